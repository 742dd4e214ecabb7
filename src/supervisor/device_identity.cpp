#include "supervisor/device_identity.hpp"

#include "base/text.hpp"
#include "image/format.hpp"
#include "model/capabilities.hpp"
#include "opencl/driver_profile.hpp"

namespace cruller {
namespace {

void add_image_formats(const Context& context, std::vector<std::string>& capabilities) {
  constexpr std::pair<const char*, cl_mem_object_type> types[]{
      {"image1d", CL_MEM_OBJECT_IMAGE1D},
      {"image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER},
      {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY},
      {"image2d", CL_MEM_OBJECT_IMAGE2D},
      {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY},
      {"image3d", CL_MEM_OBJECT_IMAGE3D}};
  std::vector<std::pair<const char*, cl_mem_flags>> uses{{"read", CL_MEM_READ_ONLY},
                                                         {"write", CL_MEM_WRITE_ONLY}};
  if (context.device().has("__opencl_c_read_write_images"))
    uses.emplace_back("read_write", CL_MEM_KERNEL_READ_AND_WRITE);
  for (const auto& [use, flags] : uses) {
    for (const auto& [type_name, type] : types) {
      // A driver that refuses the query offers no such format. The image cases report the refusal.
      cl_uint count = 0;
      if (clGetSupportedImageFormats(context.handle(), flags, type, 0, nullptr, &count) != CL_SUCCESS ||
          count == 0)
        continue;
      std::vector<cl_image_format> formats(count);
      clGetSupportedImageFormats(context.handle(), flags, type, count, formats.data(), nullptr);
      for (const cl_image_format& each : formats) {
        if (const auto* known = image::find_format(each.image_channel_order, each.image_channel_data_type))
          capabilities.push_back(format("{}_{}/{}", use, type_name, known->name));
      }
    }
  }
}

}  // namespace

bool is_simulator(const DeviceIdentity& device) { return profile_of(device.platform).simulator; }

DeviceIdentity identify_device(const Context& context) {
  const Device& device = context.device();
  std::vector<std::string> capabilities = device.extensions;
  for (const int version : device.c_versions)
    capabilities.push_back(format("OpenCL_C_{}.{}", version / 100, version / 10 % 10));
  for (const int version : {120, 200, 210, 220, 300, 310}) {
    if (version <= device.version)
      capabilities.push_back(format("OpenCL_{}.{}", version / 100, version / 10 % 10));
  }
  if (!device.embedded) capabilities.emplace_back("full_profile");
  if (query<cl_bool>(clGetDeviceInfo, device.id, cl_device_info{CL_DEVICE_COMPILER_AVAILABLE}) != CL_FALSE)
    capabilities.emplace_back("compiler");
  // A device that denies these is held to looser rules.
  for (const auto& [type, config] : {std::pair{"half", device.half_config}, {"float", device.float_config}}) {
    for (const auto& [name, bit] : {std::pair{"denormals", CL_FP_DENORM},
                                    {"inf_nan", CL_FP_INF_NAN},
                                    {"round_to_nearest", CL_FP_ROUND_TO_NEAREST},
                                    {"fma", CL_FP_FMA},
                                    {"correctly_rounded_divide_sqrt", CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT}}) {
      if ((config & static_cast<cl_device_fp_config>(bit)) != 0)
        capabilities.push_back(format("{}_{}", type, name));
    }
  }
  if (device.images) {
    capabilities.emplace_back("images");
    add_image_formats(context, capabilities);
  }
  return {device.name,
          device.driver,
          device.platform_name,
          device.version_text,
          join_capabilities(capabilities),
          (device.type & CL_DEVICE_TYPE_CPU) != 0};
}

}  // namespace cruller
