// The one table of what particular drivers need. No verdict on a result depends on it.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace cruller {

/// Cases whose kernel never ends on some versions of a GPU driver, and can take the device down.
struct KnownHang {
  std::string_view driver;  ///< A glob on CL_DRIVER_VERSION.
  std::string_view cases;   ///< A glob on their names.
};

struct DriverProfile {
  std::string_view platform;  ///< The start of CL_PLATFORM_NAME.
  /// The size of a pack, as `Case::cost` counts it, at which the compiler is quickest for each case. It goes
  /// by the driver's name and not by a stopwatch, since a rerun must build the very same kernel.
  float pack_cost = 150;
  /// Its compiler vectorises no vector code across work-items. So a pack loses nothing if each vector case
  /// has a function of its own, which compiles far sooner.
  bool vectors_in_functions = false;
  /// It interprets kernels, and is too slow for the dense inputs of the built-ins.
  bool simulator = false;
  /// How the lines start in which the driver reports an invalid access. Such a driver needs no guard zones.
  std::vector<std::string_view> access_reports;
  /// The environment variable that sends those reports to a file, where the runner does not see them.
  const char* log_variable = nullptr;
  /// The environment variable that keeps each of the driver's threads on a core of its own, counting from 0.
  const char* pinning_variable = nullptr;
  /// Whether clFlush runs the commands itself, and so waits for their user events. Nothing forbids that.
  bool flush_blocks = false;
  /// The usual reason why the platform has no device.
  std::string_view needs;
  std::vector<KnownHang> known_hangs;

  /// Whether the runner will hear of each invalid access from the driver itself.
  bool reports_accesses() const;
};

std::span<const DriverProfile> driver_profiles();
/// A driver that is not in the table gets the defaults.
const DriverProfile& profile_of(std::string_view platform_name);

}  // namespace cruller
