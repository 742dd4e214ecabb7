#include "suites/rows/speed/speed_suite.hpp"

#include <deque>
#include <ranges>
#include <utility>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "cruller/benchmark.hpp"
#include "opencl/driver_profile.hpp"
#include "suites/rows/pack.hpp"
#include "suites/rows/speed/timed_case.hpp"
#include "suites/rows/suite.hpp"

namespace cruller::rows {
namespace {

/// Every case counts the same, since it has a kernel of its own.
constexpr float timed_case_cost = 15;
/// PoCL reads the whole program again for each kernel, so a larger one gains nothing.
constexpr float largest_program_cost = 24 * timed_case_cost;

const Overload& overload_of(const Case& listed) {
  return suite_of<RowSuite>().overloads().at(listed.key / key_widths);
}

int width_of(const Case& listed) { return static_cast<int>(listed.key % key_widths); }

/// The name with an `n` wherever the width stands.
std::string name_for_any_width(const Overload& overload) {
  std::string name = overload.name(2);
  std::ranges::transform(name, overload.name(4), name.begin(),
                         [](char one, char other) { return one == other ? one : 'n'; });
  return name;
}

/// Measures cases that can share a program.
void measure_together(std::span<const Case> listed, const Environment& environment,
                      const SourceWriter& writer) {
  Stopwatch watch;
  const auto finish = [&](const Case& each, Result result) {
    result.seconds = std::exchange(watch, {}).seconds();
    environment.recorder.finish(each, std::move(result));
  };
  environment.recorder.begin(listed);
  std::vector<Case> runnable;
  std::deque<TimedCase> timed;
  std::vector<std::vector<KernelSection>> sections;
  for (const Case& each : listed) {
    try {
      sections.push_back({timed.emplace_back(overload_of(each), width_of(each), environment).section()});
      runnable.push_back(each);
    } catch (const Skip&) {
      finish(each, cruller::result_of(std::current_exception()));
    }
  }
  if (runnable.empty()) return;

  std::vector<Kernel> kernels;
  try {
    kernels = build_kernels(environment.context, writer, sections);
  } catch (const Failure&) {
    if (runnable.size() == 1) return finish(runnable.front(), cruller::result_of(std::current_exception()));
    for (const Case& each : runnable) measure_together({&each, 1}, environment, writer);
    return;
  }
  for (std::size_t index = 0; index < runnable.size(); ++index) {
    const Case& each = runnable[index];
    environment.recorder.begin({&each, 1});
    Result result;
    try {
      Measurement& figure = result.measurement.emplace(timed[index].measure(kernels[index].get()));
      if (std::string own_name = overload_of(each).name(width_of(each)); own_name != each.name) {
        figure.size = std::move(own_name);
      } else {
        figure.overload = name_for_any_width(overload_of(each));
        figure.width = width_of(each);
      }
    } catch (const std::runtime_error&) {
      result = cruller::result_of(std::current_exception());
    }
    finish(each, std::move(result));
  }
}

}  // namespace

void SpeedSuite::list(std::vector<Case>& cases) const {
  const std::vector<Overload>& all = suite_of<RowSuite>().overloads();
  std::vector<Case> own;
  for (std::size_t index = 0; index < all.size(); ++index) {
    // A variant is an edge case of another row's function, and has no ordinary inputs.
    if (all[index].style != CallStyle::plain || !all[index].row->variant.empty()) continue;
    for (const int width : all[index].widths) {
      own.push_back({.name = all[index].name(width),
                     .key = index * key_widths + static_cast<std::uint64_t>(width),
                     .cost = timed_case_cost,
                     .tier = Tier::filtered});
    }
  }
  for (const auto& [name, row_case] : aliases_) {
    const auto found = std::ranges::find(own, row_case, &Case::name);
    if (found == own.end()) throw SetupError(format("{} stands for {}, which no row has", name, row_case));
    cases.push_back({.name = name, .key = found->key, .cost = timed_case_cost});
  }
  cases.append_range(own | std::views::as_rvalue);
}

float SpeedSuite::batch_cost(const Settings& /*settings*/) const { return largest_program_cost; }

void SpeedSuite::run(std::span<const Case> batch, const Environment& environment) {
  const DriverProfile& driver = profile_of(environment.context.device().platform_name);
  const SourceWriter writer(environment.context.kernels(), driver);
  const auto can_share = [](const Case& one, const Case& other) {
    return overload_of(one).needs_newest_language() == overload_of(other).needs_newest_language() &&
           overload_of(one).row->file == overload_of(other).row->file;
  };
  const auto most_kernels = static_cast<std::ptrdiff_t>(driver.pack_cost / timed_case_cost);
  for (const std::span<const Case> alike : batch | std::views::chunk_by(can_share)) {
    for (const std::span<const Case> some : alike | std::views::chunk(most_kernels))
      measure_together(some, environment, writer);
  }
}

}  // namespace cruller::rows

bool cruller::add_row_benchmark(std::string name, std::string row_case) {
  suite_of<rows::RowSuite>();  // Listing must add no suite.
  suite_of<rows::SpeedSuite>().add_alias(std::move(name), std::move(row_case));
  return true;
}
