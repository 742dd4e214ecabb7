// A suite that packs its cases and builds nothing, so that the supervisor's tests are quick.
// PROBE_CRASH names cases that crash the worker when all of them share a pack; PROBE_FAIL those that fail.
// PROBE_REPORT names one that prints Oclgrind's report of an invalid read; its pack's results come last.
// PROBE_LOG names a file that gets a line for each pack.
#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "base/text.hpp"
#include "model/batches.hpp"
#include "opencl/context.hpp"

namespace cruller {
namespace {

std::vector<std::string> names_in(const char* variable) {
  const char* value = std::getenv(variable);
  return split(value != nullptr ? value : "");
}

class PackedProbes : public Suite {
 public:
  void list(std::vector<Case>& cases) const override {
    for (const char* built_in : {"first", "second", "third"}) {
      for (int index = 0; index < 20; ++index) cases.push_back({format("packed/{}/int{}", built_in, index)});
    }
  }

  float batch_cost(const Settings& /*settings*/) const override { return 20; }

  void run(std::span<const Case> batch, const Environment& environment) override {
    const std::vector<std::string> crashing = names_in("PROBE_CRASH");
    const std::vector<std::string> failing = names_in("PROBE_FAIL");
    const std::vector<std::string> reporting = names_in("PROBE_REPORT");
    Batch late;
    while (!batch.empty()) {
      const auto pack = batch.first(std::min<std::size_t>(batch.size(), 5));
      batch = batch.subspan(pack.size());
      environment.recorder.begin(pack);
      if (const char* log = std::getenv("PROBE_LOG"))
        std::ofstream(log, std::ios::app) << join(names_of(pack), " ") << '\n';
      environment.context.finish();
      const auto in_pack = [&](const std::string& name) {
        return std::any_of(pack.begin(), pack.end(), [&](const Case& each) { return each.name == name; });
      };
      if (!crashing.empty() && std::all_of(crashing.begin(), crashing.end(), in_pack)) std::abort();
      if (std::ranges::any_of(reporting, in_pack)) {
        std::fputs("\nInvalid read of size 4\n", stderr);
        late.append_range(pack);
        continue;
      }
      for (const Case& each : pack) {
        const bool fails = std::find(failing.begin(), failing.end(), each.name) != failing.end();
        environment.recorder.finish(each, {.status = fails ? Status::fail : Status::pass});
      }
    }
    for (const Case& each : late) environment.recorder.finish(each, {});
  }
};

[[maybe_unused]] const Suite& packed_probes = suite_of<PackedProbes>();

}  // namespace
}  // namespace cruller
