#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "cruller/opencl.hpp"
#include "cruller/scalar.hpp"

namespace cruller {

/// What a device says of itself. Versions are written as in `__OPENCL_C_VERSION__`: 120, 300.
struct Device {
  explicit Device(cl_device_id id);

  /// Whether an extension ("cl_khr_fp16") or an OpenCL C feature ("__opencl_c_subgroups") is offered.
  bool has(std::string_view extension_or_feature) const;
  /// Why a case that needs it cannot run, with a hint if the name looks mistyped; empty if it is offered.
  std::string lacks(std::string_view extension_or_feature) const;
  /// Why kernels cannot compute in a type; empty if they can.
  std::string_view lacks(Scalar type) const;
  /// The `CL_FP_*` bits of a floating-point type; 0 if the device lacks the type.
  cl_device_fp_config fp_config(Scalar type) const;
  /// The `-cl-std` option for the newest language from 2.0 on; empty if there is none.
  std::string newest_language() const;

  cl_device_id id;
  cl_platform_id platform;
  std::string name;
  std::string driver;
  std::string platform_name;
  std::string version_text;
  int version;
  std::vector<int> c_versions;
  std::vector<std::string> extensions;  ///< With the features; a 2.x device gets those that 2.0 requires.
  cl_device_type type;
  bool embedded;
  bool images;
  std::size_t compute_units;
  std::size_t max_work_group_size;
  std::vector<std::size_t> max_work_item_sizes;
  std::size_t base_alignment;  ///< Of a sub-buffer, in bytes.
  cl_ulong max_allocation;
  cl_ulong global_memory;
  cl_ulong local_memory;
  cl_ulong constant_memory;
  cl_device_fp_config half_config = 0;
  cl_device_fp_config float_config;
  cl_device_fp_config double_config = 0;
};

}  // namespace cruller
