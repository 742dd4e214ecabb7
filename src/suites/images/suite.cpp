// The image cases as the runner sees them.
#include "model/suite.hpp"

#include <filesystem>
#include <functional>
#include <set>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "launch/isolate.hpp"
#include "repro/recorder.hpp"
#include "suites/images/case_run.hpp"

namespace cruller::images {
namespace {

void run_checks(CaseRun& run) {
  switch (run.test.function) {
    case Function::read:
    case Function::sample: return test_reads(run);
    case Function::write:
    case Function::fence: return test_writes(run);
    case Function::supported_formats: return test_supported_formats(run);
    case Function::image_info: return test_image_info(run);
    default: return run.test.has_kernel() ? test_query(run) : test_host_call(run);
  }
}

/// Gives a line for the message.
std::string save_picture(const image::Picture& picture, const std::string& folder, const Case& listed) try {
  const std::string stem = std::filesystem::path(folder) / replace_all(listed.name, "/", ".");
  std::filesystem::create_directories(folder);
  save_pngs(picture, stem);
  return format("\nsaved as {}.{{expected,got,difference}}.png", stem);
} catch (const std::runtime_error& error) {
  return format("\nthe images were not saved: {}", error.what());
}

class BatchRun {
 public:
  BatchRun(const Environment& environment, std::set<std::string>& seen_alone)
      : environment_(environment), seen_alone_(seen_alone) {}

  void run(std::span<const Case> batch) {
    for (const Case& each : batch) {
      try {
        formats_.check(ImageCase::of(each));
      } catch (...) {
        environment_.recorder.finish(each, result_of(std::current_exception()));
        continue;
      }
      if (ImageCase::of(each).has_kernel()) {
        cases_.push_back(each);
      } else {
        environment_.recorder.finish(each, result_with(each, lone_));
      }
    }
    isolate(
        cases_, std::bind_front(&BatchRun::attempt, this),
        [&](std::size_t member, Result result) {
          result.seconds += build_seconds_ / static_cast<double>(cases_.size());
          environment_.recorder.finish(cases_[member], std::move(result));
        },
        environment_.settings.unpacked ? Packing::apart : Packing::together);
  }

 private:
  void attempt(std::span<const std::size_t> members, Packing packing, const TakeResult& take) {
    if (packing == Packing::apart || members.size() == 1) {
      for (const std::size_t member : members) take(member, result_alone(cases_[member]));
      return;
    }
    std::vector<Case> cases;
    std::vector<KernelSpec> specs;
    for (const std::size_t member : members)
      specs.append_range(kernels_of(ImageCase::of(cases.emplace_back(cases_[member]))));
    environment_.recorder.begin(cases);
    const Stopwatch building;
    packed_.clear();
    shared_.emplace(environment_.context).share(specs);
    build_seconds_ += building.seconds();
    for (const std::size_t member : members) {
      Result result = result_with(cases_[member], *shared_);
      if (result.status == Status::fail) packed_[cases_[member].key] = bug_of(cases_[member], result);
      take(member, std::move(result));
    }
  }

  /// A driver's one bug hits the kernels of many image types and samplers. To build each of them alone would
  /// take longer than all the rest, so a bug that has been seen in a lone kernel is only run again as it is.
  Result result_alone(const Case& listed) {
    const auto packed = packed_.find(listed.key);
    if (packed != packed_.end() && seen_alone_.contains(packed->second)) return result_with(listed, *shared_);
    Result result = result_with(listed, lone_);
    if (result.status == Status::fail) seen_alone_.insert(bug_of(listed, result));
    return result;
  }

  static std::string bug_of(const Case& listed, const Result& failure) {
    const ImageCase test = ImageCase::of(listed);
    return format("{} {} {} {}", test.function_name(), test.suffix(), test.format().name,
                  failure.cause.value_or(Cause()).text());
  }

  Result result_with(const Case& listed, Kernels& kernels) {
    const Settings& settings = environment_.settings;
    environment_.recorder.begin({&listed, 1});
    const Stopwatch stopwatch;
    const auto findings_for = [&](std::uint64_t seed) {
      CaseRun run{ImageCase::of(listed),    environment_.context, settings, formats_, kernels,
                  Random(seed, listed.name)};
      run_checks(run);
      return std::move(run.findings);
    };
    Result result;
    try {
      const Findings findings = findings_for(settings.seed);
      if (findings.failures == 0) {
        result = {.message = findings.remark, .note = findings.note};
      } else {
        result = {.status = Status::fail, .message = findings.message, .cause = findings.cause()};
        if (findings.picture && !settings.image_folder.empty())
          result.message += save_picture(*findings.picture, settings.image_folder, listed);
        // Which kinds of input a bug happens to meet depends on the seed, and a cause must not.
        if (const std::uint64_t usual_seed = Settings().seed;
            settings.seed != usual_seed && !repro::recording()) {
          if (const Findings usual = findings_for(usual_seed); usual.failures > 0)
            result.cause = usual.cause();
        }
      }
      if (findings.accuracy.checked != 0) result.accuracy = findings.accuracy;
    } catch (...) {
      result = result_of(std::current_exception());
    }
    result.seconds = stopwatch.seconds();
    return result;
  }

  const Environment& environment_;
  std::set<std::string>& seen_alone_;
  DeviceFormats formats_{environment_.context};
  std::vector<Case> cases_;  ///< Those with a kernel that the device can run.
  Kernels lone_{environment_.context};
  std::optional<Kernels> shared_;                ///< Of the last attempt together.
  std::map<std::uint64_t, std::string> packed_;  ///< By key, the bug of each case that failed in it.
  double build_seconds_ = 0;
};

class ImageSuite : public Suite {
 public:
  void list(std::vector<Case>& cases) const override { list_image_cases(cases); }

  float batch_cost(const Settings& settings) const override { return settings.exhaustive ? 200 : 4000; }

  void run(std::span<const Case> batch, const Environment& environment) override {
    BatchRun(environment, seen_alone_).run(batch);
  }

 private:
  std::set<std::string> seen_alone_;  ///< The bugs that this worker has seen in a kernel built alone.
};

[[maybe_unused]] const Suite& registered = suite_of<ImageSuite>();

}  // namespace
}  // namespace cruller::images
