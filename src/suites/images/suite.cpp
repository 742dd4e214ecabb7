// The image cases as the runner sees them.
#include "model/suite.hpp"

#include "base/stopwatch.hpp"
#include "suites/images/plan.hpp"
#include "suites/images/recipe.hpp"
#include "suites/images/support.hpp"
#include "suites/images/trial.hpp"

namespace cruller::image {
namespace {

void run_checks(Trial& trial) {
  switch (trial.plan.call) {
    case Call::read:
    case Call::sample: return test_reads(trial);
    case Call::write:
    case Call::fence: return test_writes(trial);
    case Call::supported_formats: return test_supported_formats(trial);
    case Call::image_info: return test_image_info(trial);
    default: return trial.plan.has_kernel() ? test_query(trial) : test_host_call(trial);
  }
}

Result outcome_of(Trial trial, double shared_seconds) {
  const Stopwatch stopwatch;
  Result result;
  try {
    run_checks(trial);
    result.message = trial.remark;
  } catch (...) {
    result = result_of(std::current_exception());
  }
  if (trial.accuracy.checked != 0) result.accuracy = trial.accuracy;
  result.seconds = shared_seconds + stopwatch.seconds();
  return result;
}

class ImageSuite : public Suite {
 public:
  void list(std::vector<Case>& cases) const override { list_plans(cases); }

  float batch_cost(const Settings& settings) const override { return settings.exhaustive ? 200 : 4000; }

  void run(std::span<const Case> batch, const Environment& environment) override {
    Recorder& recorder = environment.recorder;
    Support support(environment.context);
    std::vector<Case> runnable;
    std::vector<Recipe> recipes;
    for (const Case& each : batch) {
      try {
        support.check(Plan::of(each), environment.settings);
        runnable.push_back(each);
        for (const Recipe& recipe : recipes_of(Plan::of(each))) recipes.push_back(recipe);
      } catch (...) {
        recorder.finish(each, result_of(std::current_exception()));
      }
    }
    Kernels kernels(environment.context, environment.settings);
    const bool alone = runnable.size() == 1;
    const Stopwatch building;
    if (runnable.size() > 1 && !environment.settings.unpacked) {
      recorder.begin(runnable);
      kernels.prepare(recipes);
    }
    const double share = building.seconds() / static_cast<double>(std::max<std::size_t>(runnable.size(), 1));
    for (const Case& each : runnable) {
      recorder.begin({&each, 1});
      recorder.finish(each, outcome_of({each, environment, support, kernels, alone}, share));
    }
  }
};

[[maybe_unused]] const Suite& registered = suite_of<ImageSuite>();

}  // namespace
}  // namespace cruller::image
