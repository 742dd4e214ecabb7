#include "suites/pairs/mapping.hpp"

#include <cstring>
#include <utility>

#include "image/device_image.hpp"
#include "opencl/call_table.hpp"
#include "opencl/handles.hpp"

namespace cruller::pairs {
namespace {

cl_mem_object_type type_of(cl_mem memory) {
  return query<cl_mem_object_type>(clGetMemObjectInfo, memory, cl_mem_info{CL_MEM_TYPE});
}

}  // namespace

ImageExtent::ImageExtent(cl_mem image)
    : type(type_of(image)),
      element_bytes(query<std::size_t>(clGetImageInfo, image, cl_image_info{CL_IMAGE_ELEMENT_SIZE})),
      region(image::extent_of(image)) {}

void* Mapping::map(cl_command_queue commands) {
  constexpr cl_map_flags access = CL_MAP_READ | CL_MAP_WRITE;
  // These calls go round the table, which would take them for the test's own.
  cl_int status = CL_SUCCESS;
  if (type_of(memory_) == CL_MEM_OBJECT_BUFFER) {
    const auto bytes = query<std::size_t>(clGetMemObjectInfo, memory_, cl_mem_info{CL_MEM_SIZE});
    mapped_ = driver_calls().clEnqueueMapBuffer(commands, memory_, CL_TRUE, access, 0, bytes, 0, nullptr,
                                                nullptr, &status);
    check(status, "clEnqueueMapBuffer");
    return mapped_;
  }
  const ImageExtent extent(memory_);
  mapped_ = driver_calls().clEnqueueMapImage(commands, memory_, CL_TRUE, access, extent.origin.data(),
                                             extent.region.data(), &row_pitch_, &slice_pitch_, 0, nullptr,
                                             nullptr, &status);
  check(status, "clEnqueueMapImage");
  // The layers of a 1D array count as rows, but lie a slice pitch apart.
  if (extent.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) row_pitch_ = slice_pitch_;
  const bool padded = (extent.region[1] > 1 && row_pitch_ != extent.row_bytes()) ||
                      (extent.region[2] > 1 && slice_pitch_ != extent.row_bytes() * extent.region[1]);
  packed_.resize(padded ? extent.bytes() : 0);
  if (padded) copy_rows(Direction::from_image);
  return view();
}

void Mapping::unmap(cl_command_queue commands) {
  if (mapped_ == nullptr) return;
  check(driver_calls().clEnqueueUnmapMemObject(commands, memory_, give_up(), 0, nullptr, nullptr),
        "clEnqueueUnmapMemObject");
}

void* Mapping::give_up() {
  if (!packed_.empty()) copy_rows(Direction::to_image);
  return std::exchange(mapped_, nullptr);
}

void Mapping::copy_rows(Direction direction) {
  const bool to_image = direction == Direction::to_image;
  const ImageExtent extent(memory_);
  unsigned char* packed = packed_.data();
  for (std::size_t z = 0; z < extent.region[2]; ++z) {
    for (std::size_t y = 0; y < extent.region[1]; ++y, packed += extent.row_bytes()) {
      unsigned char* row = static_cast<unsigned char*>(mapped_) + z * slice_pitch_ + y * row_pitch_;
      std::memcpy(to_image ? row : packed, to_image ? packed : row, extent.row_bytes());
    }
  }
}

}  // namespace cruller::pairs
