#include "suites/images/device_formats.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "image/device_image.hpp"

namespace cruller::images {
namespace {

/// The flag to ask `clGetSupportedImageFormats` with.
cl_mem_flags listing_flag(const ImageCase& test) {
  if (test.is_read_write()) return CL_MEM_KERNEL_READ_AND_WRITE;
  return test.is_write_only() ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
}

void need(bool offered, std::string_view what) {
  if (!offered) throw Skip(cruller::format("needs {}", what));
}

}  // namespace

bool DeviceFormats::is_required(const ImageCase& test, const Shape& shape, const Format& format) const {
  const Device& device = context_.device();
  const cl_channel_order order = format.id.image_channel_order;
  if (device.embedded) return !test.is_read_write() && order == CL_RGBA && is_always_required(format);
  if (test.is_read_write()) {
    return (order == CL_R || order == CL_RGBA) &&
           (!format.is_normalized() || format.id.image_channel_data_type == CL_UNORM_INT8);
  }
  const bool is_2x = device.version / 100 == 2;
  if (format.is_depth()) return shape.dimensions == 2 && (is_2x || device.has("cl_khr_depth_images"));
  if (!is_2x) return is_always_required(format);
  if (order == CL_sRGBA) return !test.is_write_only() && shape.id != CL_MEM_OBJECT_IMAGE1D_BUFFER;
  return is_always_required(format) ||
         (!format.packed && (order == CL_R || order == CL_RG || order == CL_RGBA));
}

void DeviceFormats::check_features(const ImageCase& test) const {
  const Device& device = context_.device();
  const int chosen_language = context_.programs().run_options().language();
  need(device.images, "image support");
  need(device.version >= 120, "OpenCL 1.2");
  if (test.variant == Variant::cl3_0) need(device.version >= 300, "OpenCL 3.0");
  if (test.names_language()) need(chosen_language == 0, "build options without -cl-std");
  if (test.half) need(device.has("cl_khr_fp16"), "cl_khr_fp16");
  if (test.is_read_write()) {
    need(device.has("__opencl_c_read_write_images"), "read-write images");
    need(chosen_language / 100 != 1, "OpenCL C 2.0 or newer");
  }
  if (test.format().is_depth() && test.has_kernel()) {
    need(device.has("cl_khr_depth_images") || device.version / 100 == 2, "cl_khr_depth_images");
  }
  const bool writes = test.is_write_only() || test.is_read_write();
  if (writes && test.shape().dimensions == 3) {
    need(device.has("cl_khr_3d_image_writes"), "cl_khr_3d_image_writes");
  }
  if (test.function == Function::write && test.format().is_srgb()) {
    need(device.has("cl_khr_srgb_image_writes"), "cl_khr_srgb_image_writes");
  }
  if (!device.embedded) return;
  if (test.shape().dimensions == 3 || test.target().dimensions == 3)
    need(limit(image::image3d, 0) != 0, "3D images");
  if (writes && test.shape().id == CL_MEM_OBJECT_IMAGE2D_ARRAY) {
    need(device.has("cles_khr_2d_image_array_writes"), "cles_khr_2d_image_array_writes");
  }
  need(!test.sampling().is_linear() || test.format().is_normalized(), "the full profile to filter floats");
}

void DeviceFormats::check(const ImageCase& test) {
  check_features(test);
  if (test.on_every_format()) return;
  for (const Shape& shape : {test.shape(), test.target()}) {
    if (access(test, shape, test.format()) != 0) continue;
    if (!is_required(test, shape, test.format())) throw Skip("the device does not list this format");
    throw Failure(cruller::format("the device does not list {} for {}_t, which the specification requires",
                                  test.format().name, shape.name),
                  Cause(FailureKind::assertion).add("unlisted", test.format().name));
  }
}

cl_mem_flags DeviceFormats::access(const ImageCase& test, const Shape& shape, const Format& format) {
  const auto lists = [&](cl_mem_flags flags) {
    return std::ranges::any_of(listed(flags, shape), [&](const cl_image_format& each) {
      return format.is(each.image_channel_order, each.image_channel_data_type);
    });
  };
  const cl_mem_flags flag = listing_flag(test);
  if (test.is_read_write()) return lists(flag) ? CL_MEM_READ_WRITE : 0;
  // A kernel gets the narrowest flag, and a host call the usual one.
  if (test.has_kernel() && lists(flag)) return flag;
  if (lists(CL_MEM_READ_WRITE)) return CL_MEM_READ_WRITE;
  return lists(flag) ? flag : 0;
}

const std::vector<cl_image_format>& DeviceFormats::listed(const ImageCase& test) {
  return listed(listing_flag(test), test.shape());
}

const std::vector<cl_image_format>& DeviceFormats::listed(cl_mem_flags flags, const Shape& shape) {
  const std::pair key(flags, shape.id);
  if (!listed_.contains(key)) listed_.emplace(key, listed_formats(context_, flags, shape));
  return listed_.at(key);
}

const Format& DeviceFormats::as_stored(const Shape& shape, cl_mem_flags access, const Format& format) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): every format lives in the static table.
  if (format.padded_pixel_size() == format.pixel_size) return format;
  if (!stored_.contains(&format)) {
    Format padded = format;
    padded.pixel_size = format.padded_pixel_size();
    const image::DeviceImage probe = create_image(context_, access, padded, descriptor_of(shape, {1, 1, 1}));
    const auto size = query<std::size_t>(clGetImageInfo, probe.get(), cl_image_info{CL_IMAGE_ELEMENT_SIZE});
    stored_.emplace(&format, size == padded.pixel_size ? padded : format);
  }
  return stored_.at(&format);
}

std::size_t DeviceFormats::limit(const Shape& shape, std::size_t axis) const {
  constexpr std::array<cl_device_info, 3> flat{CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT};
  constexpr std::array<cl_device_info, 3> solid{CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT,
                                                CL_DEVICE_IMAGE3D_MAX_DEPTH};
  cl_device_info name = (shape.dimensions == 3 ? solid : flat)[axis];
  if (axis == shape.dimensions) name = CL_DEVICE_IMAGE_MAX_ARRAY_SIZE;
  if (shape.id == CL_MEM_OBJECT_IMAGE1D_BUFFER) name = CL_DEVICE_IMAGE_MAX_BUFFER_SIZE;
  return query<std::size_t>(clGetDeviceInfo, context_.device().id, name);
}

}  // namespace cruller::images
