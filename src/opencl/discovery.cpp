#include "opencl/discovery.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/text.hpp"
#include "opencl/driver_profile.hpp"
#include "opencl/handles.hpp"
#include "platform/files.hpp"
#include "platform/symbols.hpp"

namespace cruller {
namespace {

constexpr const char* system_vendors = "/etc/OpenCL/vendors";

/// The libraries that the ICD loader is told to load, or in `remarks` why there are none.
std::vector<std::string> driver_libraries(std::vector<std::string>& remarks) {
  const char* named = std::getenv("OCL_ICD_FILENAMES");
  std::vector<std::string> libraries = split(named != nullptr ? named : "", ":");
  const char* chosen = std::getenv("OCL_ICD_VENDORS");
  const std::filesystem::path vendors = chosen != nullptr && *chosen != '\0' ? chosen : system_vendors;

  std::vector<std::filesystem::path> files;
  std::error_code error;
  if (vendors.extension() == ".icd") {
    files.push_back(std::filesystem::exists(vendors, error) ? vendors : system_vendors / vendors);
  } else if (vendors.string().find(".so") != std::string::npos &&
             !std::filesystem::is_directory(vendors, error)) {
    libraries.push_back(vendors);
  } else {
    for (const auto& entry : std::filesystem::directory_iterator(vendors, error)) {
      if (entry.path().extension() == ".icd") files.push_back(entry.path());
    }
    if (files.empty() && libraries.empty()) {
      remarks.push_back(
          format("{} holds no .icd file: install a driver, such as pocl-opencl-icd", vendors.string()));
    }
  }
  for (const auto& file : files) {
    try {
      libraries.emplace_back(trim(read_text(file)));
    } catch (const SetupError& unreadable) {
      remarks.emplace_back(unreadable.what());
    }
  }
  return libraries;
}

/// The loader passes over a broken driver in silence, so load each again to learn the cause.
[[noreturn]] void explain_absence(const std::vector<cl_platform_id>& platforms) {
  std::vector<std::string> remarks{"no OpenCL device"};
  for (const std::string& library : driver_libraries(remarks)) {
    if (const auto loaded = load_library(library); !loaded) {
      remarks.push_back(format("the driver {} does not load: {}", library, loaded.error()));
    } else if (platforms.empty()) {
      remarks.push_back(format("the driver {} loads, but offers no platform", library));
    }
  }
  for (cl_platform_id platform : platforms) {
    const std::string name = query_text(clGetPlatformInfo, platform, cl_platform_info{CL_PLATFORM_NAME});
    const std::string_view needs = profile_of(name).needs;
    remarks.push_back(
        format("the platform {} has no device{}{}", name, needs.empty() ? "" : "; it needs ", needs));
  }
  throw SetupError(join(remarks, "\n  "));
}

std::vector<cl_device_id> all_devices() {
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS) count = 0;
  std::vector<cl_platform_id> platforms(count);
  if (count > 0) CRULLER_CL(clGetPlatformIDs, count, platforms.data(), nullptr);

  std::vector<cl_device_id> devices;
  for (cl_platform_id platform : platforms) {
    count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0)
      continue;
    devices.resize(devices.size() + count);
    CRULLER_CL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, count, &devices[devices.size() - count],
               nullptr);
  }
  if (devices.empty()) explain_absence(platforms);
  return devices;
}

cl_device_id default_device(const std::vector<cl_device_id>& devices) {
  const auto gpu = std::find_if(devices.begin(), devices.end(), [](cl_device_id id) {
    return (query<cl_device_type>(clGetDeviceInfo, id, cl_device_info{CL_DEVICE_TYPE}) &
            CL_DEVICE_TYPE_GPU) != 0;
  });
  return gpu != devices.end() ? *gpu : devices.front();
}

/// Asks for little, so that one faulty device does not hide the others.
std::string title_of(cl_device_id id) {
  auto* platform = query<cl_platform_id>(clGetDeviceInfo, id, cl_device_info{CL_DEVICE_PLATFORM});
  return format("{} ({} {})", trim(query_text(clGetDeviceInfo, id, cl_device_info{CL_DEVICE_NAME})),
                query_text(clGetPlatformInfo, platform, cl_platform_info{CL_PLATFORM_NAME}),
                trim(query_text(clGetDeviceInfo, id, cl_device_info{CL_DRIVER_VERSION})));
}

/// Every comparison reads the device's bytes as the host's.
Device usable(cl_device_id id) {
  if (query<cl_bool>(clGetDeviceInfo, id, cl_device_info{CL_DEVICE_ENDIAN_LITTLE}) == CL_FALSE)
    throw SetupError(format("{} is big-endian; only little-endian devices can be tested", title_of(id)));
  return Device(id);
}

}  // namespace

Device choose_device(std::string_view selector) {
  const std::vector<cl_device_id> devices = all_devices();
  if (selector.empty()) return usable(default_device(devices));
  // Longer numbers are parts of names, such as 4090.
  const bool is_index = selector.size() <= 2 && selector.find_first_not_of("0123456789") == std::string::npos;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (is_index ? selector == std::to_string(i)
                 : lowercase(title_of(devices[i])).find(lowercase(selector)) != std::string::npos) {
      return usable(devices[i]);
    }
  }
  throw SetupError(
      format("no device matches '{}'. The devices are:\n{}", selector, trim(describe_devices())));
}

std::string describe_devices() {
  const std::vector<cl_device_id> devices = all_devices();
  cl_device_id chosen = default_device(devices);
  std::string text;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    text += format("{}: {}{}\n", i, title_of(devices[i]), devices[i] == chosen ? " [default]" : "");
  }
  return text;
}

}  // namespace cruller
