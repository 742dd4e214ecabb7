#include "repro/host_memory.hpp"

#include <algorithm>
#include <utility>

#include "image/format.hpp"

namespace cruller::repro {
namespace {

/// The older calls for 2D and 3D images have its fields as parameters.
cl_image_desc descriptor_of(const CallSpec& spec, Arguments arguments) {
  const auto field = [&](std::size_t index) { return argument_of(spec, arguments, 'f', 1 + index); };
  if (spec.parameters.contains('D'))
    return field(0) != 0 ? *pointer_to<cl_image_desc>(field(0)) : cl_image_desc{};
  if (spec.function.ends_with("2D")) return {CL_MEM_OBJECT_IMAGE2D, field(0), field(1), 1, 1, field(2)};
  return {CL_MEM_OBJECT_IMAGE3D, field(0), field(1), field(2), 1, field(3), field(4)};
}

std::size_t new_image_bytes(const CallSpec& spec, Arguments arguments) {
  const cl_image_desc desc = descriptor_of(spec, arguments);
  std::array<std::size_t, 3> region{desc.image_width, 1, 1};
  switch (desc.image_type) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: region[1] = desc.image_array_size; break;
    case CL_MEM_OBJECT_IMAGE2D: region[1] = desc.image_height; break;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY: region = {region[0], desc.image_height, desc.image_array_size}; break;
    case CL_MEM_OBJECT_IMAGE3D: region = {region[0], desc.image_height, desc.image_depth}; break;
    default: break;
  }
  const HostView view = HostView::of_image(new_image_layout(spec, arguments), region.data(),
                                           desc.image_row_pitch, desc.image_slice_pitch);
  // The specification demands whole pitches, also after the last row.
  return view.slice_pitch * region[2];
}

}  // namespace

std::uint64_t argument_of(const CallSpec& spec, Arguments arguments, char letter, std::size_t later) {
  return arguments[spec.parameters.find(letter) + later];
}

HostView HostView::of_bytes(const void* start, std::size_t bytes) {
  return {static_cast<const char*>(start), {bytes, 1, 1}, bytes, bytes};
}

HostView HostView::of_image(ImageLayout image, const std::size_t* region, std::size_t row_pitch,
                            std::size_t slice_pitch) {
  if (region == nullptr) return {};
  HostView view{.size = {region[0] * image.pixel_size, region[1], region[2]}};
  view.row_pitch = std::max(row_pitch, view.size[0]);
  // The layers of a 1D array count as rows, but lie a slice pitch apart.
  if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch != 0)
    view.row_pitch = std::exchange(slice_pitch, 0);
  view.slice_pitch = std::max(slice_pitch, view.row_pitch * region[1]);
  return view;
}

std::size_t HostView::extent() const {
  if (std::ranges::contains(size, 0)) return 0;
  return (size[2] - 1) * slice_pitch + (size[1] - 1) * row_pitch + size[0];
}

std::string HostView::read() const {
  std::string bytes;
  for (std::size_t z = 0; z < size[2]; ++z) {
    for (std::size_t y = 0; y < size[1]; ++y) bytes.append(start + z * slice_pitch + y * row_pitch, size[0]);
  }
  return bytes;
}

std::size_t HostView::packed_offset(std::size_t offset) const {
  const std::size_t in_slice = offset % slice_pitch;
  return (offset / slice_pitch * size[1] + in_slice / row_pitch) * size[0] + in_slice % row_pitch;
}

ImageLayout new_image_layout(const CallSpec& spec, Arguments arguments) {
  const auto* id = pointer_to<cl_image_format>(argument_of(spec, arguments, 'f'));
  const image::Format* known =
      id != nullptr ? image::find_format(id->image_channel_order, id->image_channel_data_type) : nullptr;
  return {descriptor_of(spec, arguments).image_type, known != nullptr ? known->pixel_size : 0,
          known != nullptr && known->is_depth()};
}

std::size_t host_bytes(const CallSpec& spec, Arguments arguments, ImageLayout image) {
  const auto sizes = [&](std::size_t later) {
    return pointer_to<std::size_t>(argument_of(spec, arguments, '3', later));
  };
  const auto pitch = [&](std::size_t later) { return argument_of(spec, arguments, '3', later); };
  switch (spec.memory) {
    case HostMemory::sized: return argument_of(spec, arguments, '#');
    case HostMemory::color: return image.is_depth ? sizeof(cl_float) : sizeof(cl_float4);
    case HostMemory::new_image: return new_image_bytes(spec, arguments);
    case HostMemory::image_part: return HostView::of_image(image, sizes(1), pitch(2), pitch(3)).extent();
    case HostMemory::rectangle: {
      const HostView view = HostView::of_image({.pixel_size = 1}, sizes(2), pitch(5), pitch(6));
      const std::size_t* origin = sizes(1);
      return origin == nullptr
                 ? 0
                 : origin[2] * view.slice_pitch + origin[1] * view.row_pitch + origin[0] + view.extent();
    }
    default: return 0;
  }
}

}  // namespace cruller::repro
