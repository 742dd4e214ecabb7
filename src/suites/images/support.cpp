#include "suites/images/support.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "image/device_image.hpp"

namespace cruller::image {
namespace {

/// The flag to ask `clGetSupportedImageFormats` with.
cl_mem_flags listing_flag(const Plan& plan) {
  if (plan.is_read_write()) return CL_MEM_KERNEL_READ_AND_WRITE;
  return plan.is_write_only() ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
}

void need(bool offered, std::string_view what) {
  if (!offered) throw Skip(cruller::format("needs {}", what));
}

}  // namespace

bool Support::is_required(const Plan& plan, const Shape& shape, const Format& format) const {
  const Device& device = context_.device();
  const cl_channel_order order = format.id.image_channel_order;
  if (device.embedded) return !plan.is_read_write() && order == CL_RGBA && is_always_required(format);
  if (plan.is_read_write()) {
    return (order == CL_R || order == CL_RGBA) &&
           (!format.is_normalized() || format.id.image_channel_data_type == CL_UNORM_INT8);
  }
  const bool is_2x = device.version / 100 == 2;
  if (format.is_depth()) return shape.dimensions == 2 && (is_2x || device.has("cl_khr_depth_images"));
  if (!is_2x) return is_always_required(format);
  if (order == CL_sRGBA) return !plan.is_write_only() && shape.id != CL_MEM_OBJECT_IMAGE1D_BUFFER;
  return is_always_required(format) ||
         (!format.packed && (order == CL_R || order == CL_RG || order == CL_RGBA));
}

void Support::check_features(const Plan& plan, const Settings& settings) const {
  const Device& device = context_.device();
  need(device.images, "image support");
  need(device.version >= 120, "OpenCL 1.2");
  if (plan.variant == Variant::cl3_0) need(device.version >= 300, "OpenCL 3.0");
  if (plan.names_language())
    need(settings.build_options.find("-cl-std=") == std::string::npos, "build options without -cl-std");
  if (plan.half) need(device.has("cl_khr_fp16"), "cl_khr_fp16");
  if (plan.is_read_write()) {
    need(device.has("__opencl_c_read_write_images"), "read-write images");
    need(settings.build_options.find("-cl-std=CL1.") == std::string::npos, "OpenCL C 2.0 or newer");
  }
  if (plan.format().is_depth() && plan.has_kernel()) {
    need(device.has("cl_khr_depth_images") || device.version / 100 == 2, "cl_khr_depth_images");
  }
  const bool writes = plan.is_write_only() || plan.is_read_write();
  if (writes && plan.shape().dimensions == 3) {
    need(device.has("cl_khr_3d_image_writes"), "cl_khr_3d_image_writes");
  }
  if (plan.call == Call::write && plan.format().is_srgb()) {
    need(device.has("cl_khr_srgb_image_writes"), "cl_khr_srgb_image_writes");
  }
  if (!device.embedded) return;
  if (plan.shape().dimensions == 3 || plan.target().dimensions == 3)
    need(limit(image3d, 0) != 0, "3D images");
  if (writes && plan.shape().id == CL_MEM_OBJECT_IMAGE2D_ARRAY) {
    need(device.has("cles_khr_2d_image_array_writes"), "cles_khr_2d_image_array_writes");
  }
  need(!plan.sampling().is_linear() || plan.format().is_normalized(), "the full profile to filter floats");
}

void Support::check(const Plan& plan, const Settings& settings) {
  check_features(plan, settings);
  if (plan.on_every_format()) return;
  for (const Shape& shape : {plan.shape(), plan.target()}) {
    if (access(plan, shape, plan.format()) != 0) continue;
    if (!is_required(plan, shape, plan.format())) throw Skip("the device does not list this format");
    throw Failure(cruller::format("the device does not list {} for {}_t, which the specification requires",
                                  plan.format().name, shape.name));
  }
}

cl_mem_flags Support::access(const Plan& plan, const Shape& shape, const Format& format) {
  const auto lists = [&](cl_mem_flags flags) {
    return std::ranges::any_of(listed(flags, shape), [&](const cl_image_format& each) {
      return format.is(each.image_channel_order, each.image_channel_data_type);
    });
  };
  const cl_mem_flags flag = listing_flag(plan);
  if (plan.is_read_write()) return lists(flag) ? CL_MEM_READ_WRITE : 0;
  // A kernel gets the narrowest flag, and a host call the usual one.
  if (plan.has_kernel() && lists(flag)) return flag;
  if (lists(CL_MEM_READ_WRITE)) return CL_MEM_READ_WRITE;
  return lists(flag) ? flag : 0;
}

const std::vector<cl_image_format>& Support::listed(const Plan& plan) {
  return listed(listing_flag(plan), plan.shape());
}

const std::vector<cl_image_format>& Support::listed(cl_mem_flags flags, const Shape& shape) {
  const std::pair key(flags, shape.id);
  if (!listed_.contains(key)) listed_.emplace(key, listed_formats(context_, flags, shape));
  return listed_.at(key);
}

const Format& Support::as_stored(const Shape& shape, cl_mem_flags access, const Format& format) {
  if (format.id.image_channel_order != CL_Rx && format.id.image_channel_order != CL_RGx) return format;
  if (!stored_.contains(&format)) {
    Format padded = format;
    padded.pixel_size += size_of(format.storage);
    const DeviceImage probe = create_image(context_, access, padded, descriptor_of(shape, {1, 1, 1}));
    const auto size = query<std::size_t>(clGetImageInfo, probe.get(), cl_image_info{CL_IMAGE_ELEMENT_SIZE});
    stored_.emplace(&format, size == padded.pixel_size ? padded : format);
  }
  return stored_.at(&format);
}

std::size_t Support::limit(const Shape& shape, std::size_t axis) const {
  constexpr std::array<cl_device_info, 3> flat{CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT};
  constexpr std::array<cl_device_info, 3> solid{CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT,
                                                CL_DEVICE_IMAGE3D_MAX_DEPTH};
  cl_device_info name = (shape.dimensions == 3 ? solid : flat)[axis];
  if (axis == shape.dimensions) name = CL_DEVICE_IMAGE_MAX_ARRAY_SIZE;
  if (shape.id == CL_MEM_OBJECT_IMAGE1D_BUFFER) name = CL_DEVICE_IMAGE_MAX_BUFFER_SIZE;
  return query<std::size_t>(clGetDeviceInfo, context_.device().id, name);
}

}  // namespace cruller::image
