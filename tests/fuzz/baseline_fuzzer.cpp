// A baseline is refused with a SetupError, or else can be updated so that it lists a new failure.
#include <stdexcept>

#include "base/errors.hpp"
#include "baseline/baseline_update.hpp"
#include "baseline/expectations.hpp"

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
  result.cause = Cause(FailureKind::wrong_value).add("inputs", "NaN");
  const Baseline updated =
      Baseline::parse(updated_baseline(baseline, {.results = {result}}, {result.name}), "output");
  Expectations(updated).judge(result);
  if (!result.known) throw std::logic_error("the updated baseline does not list the failure");
  return 0;
}
