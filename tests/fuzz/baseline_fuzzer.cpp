// A baseline is refused with a SetupError, or else means the same after it is written and read again.
#include <algorithm>
#include <stdexcept>

#include "base/errors.hpp"
#include "baseline/baseline.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace cruller;
  Baseline baseline;
  try {
    baseline = Baseline::parse({data, size}, "input");
  } catch (const SetupError&) {
    return 0;
  }
  baseline.fits({"cpu-skylake", "3.1+debian", "Portable Computing Language", "OpenCL 3.0"});
  Result result{.name = "math/sin/float4_aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", .status = Status::fail};
  Expectations(baseline).judge(result);
  stale_entries(baseline, {result.name});

  const Baseline again = Baseline::parse(baseline.text(), "output");
  const auto same = [](const BaselineEntry& a, const BaselineEntry& b) {
    return a.pattern == b.pattern && a.status == b.status;
  };
  if (!std::equal(baseline.entries.begin(), baseline.entries.end(), again.entries.begin(),
                  again.entries.end(), same) ||
      again.platform != baseline.platform || again.device_name != baseline.device_name ||
      again.driver != baseline.driver) {
    throw std::logic_error("writing changed the baseline");
  }
  return 0;
}
