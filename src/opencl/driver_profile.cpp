#include "opencl/driver_profile.hpp"

#include <cstdlib>

namespace cruller {

bool DriverProfile::reports_accesses() const {
  return !access_reports.empty() && (log_variable == nullptr || std::getenv(log_variable) == nullptr);
}

std::span<const DriverProfile> driver_profiles() {
  static const std::vector<DriverProfile> profiles{
      {.platform = "Portable Computing Language",
       .pack_cost = 1500,
       .vectors_in_functions = true,
       .pinning_variable = "POCL_AFFINITY",
       .needs = "a writable cache folder (POCL_CACHE_DIR, XDG_CACHE_HOME or ~/.cache)"},
      {.platform = "Intel", .pack_cost = 600},
      {.platform = "NVIDIA",
       .pack_cost = 300,
       .known_hangs = {{"580.*", "literal/remainder/*"}, {"580.*", "literal/remquo/*"}}},
      {.platform = "rusticl", .pack_cost = 30, .needs = "RUSTICL_ENABLE, such as RUSTICL_ENABLE=llvmpipe"},
      {.platform = "Oclgrind",
       .pack_cost = 300,
       .simulator = true,
       .access_reports = {"Invalid read ", "Invalid write ", "Invalid memory ", "Unaligned address on "},
       .log_variable = "OCLGRIND_LOG",
       .flush_blocks = true}};
  return profiles;
}

const DriverProfile& profile_of(std::string_view platform_name) {
  for (const DriverProfile& profile : driver_profiles()) {
    if (platform_name.starts_with(profile.platform)) return profile;
  }
  static const DriverProfile unknown;
  return unknown;
}

}  // namespace cruller
