#include "cruller/device.hpp"

#include <algorithm>
#include <cstdio>

#include "base/text.hpp"
#include "opencl/handles.hpp"

namespace cruller {
namespace {

template <class T>
T device_fact(cl_device_id id, cl_device_info name) {
  return query<T>(clGetDeviceInfo, id, name);
}

std::string device_text(cl_device_id id, cl_device_info name) {
  return std::string(trim(query_text(clGetDeviceInfo, id, name)));
}

/// From "OpenCL 3.0 ..." or "OpenCL C 1.2 ...".
int version_in(const std::string& text) {
  int major = 0;
  int minor = 0;
  return std::sscanf(text.c_str(), "%*[^0-9]%d.%d", &major, &minor) == 2 ? 100 * major + 10 * minor : 0;
}

void add_languages(Device& device) {
  if (device.version >= 300) {
    for (const auto& each : query_list<cl_name_version>(clGetDeviceInfo, device.id,
                                                        cl_device_info{CL_DEVICE_OPENCL_C_ALL_VERSIONS})) {
      device.c_versions.push_back(
          static_cast<int>(100 * CL_VERSION_MAJOR(each.version) + 10 * CL_VERSION_MINOR(each.version)));
    }
    for (const auto& each : query_list<cl_name_version>(clGetDeviceInfo, device.id,
                                                        cl_device_info{CL_DEVICE_OPENCL_C_FEATURES})) {
      device.extensions.emplace_back(each.name);
    }
    return;
  }
  const int newest = version_in(device_text(device.id, CL_DEVICE_OPENCL_C_VERSION));
  for (const int version : {100, 110, 120, 200}) {
    if (version <= newest) device.c_versions.push_back(version);
  }
  if (newest < 200) return;
  for (const char* feature : {"atomic_order_acq_rel", "atomic_order_seq_cst", "atomic_scope_device",
                              "atomic_scope_all_devices", "device_enqueue", "generic_address_space", "pipes",
                              "program_scope_global_variables", "work_group_collective_functions"}) {
    device.extensions.push_back(std::string("__opencl_c_") + feature);
  }
  if (device.images) device.extensions.emplace_back("__opencl_c_read_write_images");
}

/// Whether `name` is `right` without its prefix, or with one letter added, lost, changed or out of turn.
bool is_typo_of(std::string_view name, std::string_view right) {
  if (right.ends_with(format("_{}", name))) return true;
  while (!name.empty() && right.starts_with(name.front())) name.remove_prefix(1), right.remove_prefix(1);
  while (!name.empty() && right.ends_with(name.back())) name.remove_suffix(1), right.remove_suffix(1);
  return (name.size() <= 1 && right.size() <= 1) ||
         (name.size() == 2 && std::ranges::is_permutation(name, right));
}

}  // namespace

Device::Device(cl_device_id id)
    : id(id),
      platform(device_fact<cl_platform_id>(id, CL_DEVICE_PLATFORM)),
      name(device_text(id, CL_DEVICE_NAME)),
      driver(device_text(id, CL_DRIVER_VERSION)),
      platform_name(query_text(clGetPlatformInfo, platform, cl_platform_info{CL_PLATFORM_NAME})),
      version_text(device_text(id, CL_DEVICE_VERSION)),
      version(version_in(version_text)),
      extensions(split(device_text(id, CL_DEVICE_EXTENSIONS))),
      type(device_fact<cl_device_type>(id, CL_DEVICE_TYPE)),
      embedded(device_text(id, CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE"),
      images(device_fact<cl_bool>(id, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE),
      compute_units(device_fact<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS)),
      max_work_group_size(device_fact<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
      max_work_item_sizes(
          query_list<std::size_t>(clGetDeviceInfo, id, cl_device_info{CL_DEVICE_MAX_WORK_ITEM_SIZES})),
      base_alignment(device_fact<cl_uint>(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8),
      max_allocation(device_fact<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
      global_memory(device_fact<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE)),
      local_memory(device_fact<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE)),
      constant_memory(device_fact<cl_ulong>(id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)),
      float_config(device_fact<cl_device_fp_config>(id, CL_DEVICE_SINGLE_FP_CONFIG)) {
  add_languages(*this);
  // Some drivers answer these two queries with an error unless they list the extension.
  if (has("cl_khr_fp16")) half_config = device_fact<cl_device_fp_config>(id, CL_DEVICE_HALF_FP_CONFIG);
  if (has("cl_khr_fp64")) double_config = device_fact<cl_device_fp_config>(id, CL_DEVICE_DOUBLE_FP_CONFIG);
}

bool Device::has(std::string_view extension_or_feature) const {
  return std::find(extensions.begin(), extensions.end(), extension_or_feature) != extensions.end();
}

std::string Device::lacks(std::string_view extension_or_feature) const {
  if (has(extension_or_feature)) return {};
  // A typo matters only where it costs a test, which is where the device offers what was meant.
  const auto meant = std::ranges::find_if(extensions, [&](const std::string& offered) {
    return is_typo_of(lowercase(extension_or_feature), lowercase(offered));
  });
  return format("needs {}{}", extension_or_feature,
                meant == extensions.end() ? "" : format(" (a typo? The device has {})", *meant));
}

std::string_view Device::lacks(Scalar scalar) const {
  if (scalar == Scalar::f16 && !has("cl_khr_fp16")) return "needs cl_khr_fp16";
  if (scalar == Scalar::f64 && !has("cl_khr_fp64")) return "needs cl_khr_fp64";
  const bool is_long = scalar == Scalar::i64 || scalar == Scalar::u64;
  if (is_long && embedded && !has("cles_khr_int64") && !has("__opencl_c_int64"))
    return "needs cles_khr_int64";
  return {};
}

cl_device_fp_config Device::fp_config(Scalar scalar) const {
  return scalar == Scalar::f16 ? half_config : scalar == Scalar::f64 ? double_config : float_config;
}

std::string Device::newest_language() const {
  const auto newest = std::max_element(c_versions.begin(), c_versions.end());
  if (newest == c_versions.end() || *newest < 200) return {};
  return format("-cl-std=CL{}.{}", *newest / 100, *newest / 10 % 10);
}

}  // namespace cruller
