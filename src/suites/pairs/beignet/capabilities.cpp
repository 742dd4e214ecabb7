// The `cl_check_...` functions, with which Beignet's tests ask what the device offers.
#include <algorithm>

#include "cruller/beignet.hpp"
#include "cruller/checks.hpp"
#include "suites/pairs/state.hpp"

namespace cruller {
namespace {

int offered(std::string_view lack) {
  if (!lack.empty()) pairs::state().missing_capability = lack;
  return lack.empty() ? 1 : 0;
}

int has_extension(std::string_view name) { return offered(test_device().lacks(name)); }
int has_subgroups_with(std::string_view name) { return cl_check_subgroups() != 0 ? has_extension(name) : 0; }

}  // namespace

}  // namespace cruller

int cl_check_half() { return cruller::offered(cruller::test_device().lacks(cruller::Scalar::f16)); }
int cl_check_double() { return cruller::offered(cruller::test_device().lacks(cruller::Scalar::f64)); }
int cl_check_beignet() {
  return cruller::test_device().version_text.find("beignet") != std::string::npos ? 1 : 0;
}

int cl_check_ocl20(bool or_beignet) {
  const std::vector<int>& languages = cruller::test_device().c_versions;
  if (std::find(languages.begin(), languages.end(), 200) != languages.end()) {
    // Beignet offered the 2.0 built-ins in every language, so its tests do not always ask for one.
    cruller::pairs::state().language = 200;
    return 1;
  }
  return cruller::offered(or_beignet && cl_check_beignet() != 0 ? "" : "needs OpenCL C 2.0");
}

decltype(utestclGetKernelSubGroupInfoKHR) utestclGetKernelSubGroupInfoKHR = nullptr;

int cl_check_subgroups() {
  if (cruller::has_extension("cl_intel_subgroups") == 0) return 0;
  utestclGetKernelSubGroupInfoKHR = reinterpret_cast<decltype(utestclGetKernelSubGroupInfoKHR)>(
      clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSubGroupInfoKHR"));
  if (utestclGetKernelSubGroupInfoKHR == nullptr) {
    throw cruller::Failure("the device lists cl_intel_subgroups, but has no clGetKernelSubGroupInfoKHR");
  }
  return 1;
}

int cl_check_subgroups_short() { return cruller::has_subgroups_with("cl_intel_subgroups_short"); }
int cl_check_reqd_subgroup() { return cruller::has_subgroups_with("cl_intel_required_subgroup_size"); }
int cl_check_media_block_io() { return cruller::has_subgroups_with("cl_intel_media_block_io"); }
int cl_check_motion_estimation() { return cruller::has_extension("cl_intel_motion_estimation"); }
int cl_check_device_side_avc_motion_estimation() {
  return cruller::has_extension("cl_intel_device_side_avc_motion_estimation");
}
