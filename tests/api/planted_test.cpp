// Each runtime fault must make a default case fail that passes without it.
#include <gmock/gmock.h>

#include <ranges>

#include "base/text.hpp"
#include "model/names.hpp"
#include "runtime_faults.hpp"
#include "support/command.hpp"
#include "support/scratch.hpp"

namespace cruller::testing {
namespace {

using runtime_faults::faults;

Words with_runtime_faults(const std::string& numbers) {
  return {"OPENCL_LAYERS=" + binary_path("tests/libcruller_runtime_faults.so"),
          "CRULLER_RUNTIME_FAULTS=" + numbers};
}

bool is_for_sequences(const runtime_faults::Fault& fault) { return is_glob(fault.finder); }
std::string finder_of(const runtime_faults::Fault& fault) {
  return format("api/{}/{}", is_for_sequences(fault) ? "sequence" : fault.function, fault.finder);
}

Outcome run_alone(Words arguments, const Words& variables = {}) {
  arguments.emplace_back("-j1");
  return utest_run(arguments, variables);
}

/// Each failure is reduced, so this runs few sequences at first, and starts no workers.
std::optional<Result> first_failure(std::span<const std::string> names, const Words& variables) {
  for (std::size_t count = 1; !names.empty(); count *= 3) {
    Words arguments(std::from_range, names | std::views::take(count));
    names = names.subspan(arguments.size());
    arguments.emplace_back("--in-process");
    const Outcome outcome = utest_run(arguments, variables);
    if (const Words failures = outcome.with(Status::fail); !failures.empty()) return outcome[failures[0]];
  }
  return std::nullopt;
}

/// Their corners do not meet, so one run serves them all.
TEST(RuntimeFaults, EachRuleFindsItsFault) {
  Words finders;
  std::string numbers;
  for (const auto& [number, fault] : std::views::enumerate(faults)) {
    if (is_for_sequences(fault)) continue;
    finders.push_back(finder_of(fault));
    numbers += format("{} ", number);
  }
  const Words sound = run_alone(finders).with(Status::pass);
  const Outcome faulty = run_alone(sound, with_runtime_faults(numbers));
  for (const std::string& name : sound) EXPECT_EQ(faulty[name].status, Status::fail) << name;
  std::erase_if(finders, [&](const std::string& name) { return std::ranges::contains(sound, name); });
  if (!finders.empty()) GTEST_SKIP() << "the driver itself does not pass " << join(finders, ", ");
}

TEST(RuntimeFaults, TheSequencesFindEachFaultAndReduceIt) {
  std::map<std::string, Words> sound;
  std::vector<std::ptrdiff_t> lengths;
  for (const auto& [number, fault] : std::views::enumerate(faults)) {
    if (!is_for_sequences(fault)) continue;
    const std::string theme = finder_of(fault);
    if (!sound.contains(theme)) sound[theme] = run_alone({theme}).with(Status::pass);
    if (sound[theme].empty()) GTEST_SKIP() << "the driver itself passes nothing of " << theme;
    const std::optional<Result> failure =
        first_failure(sound[theme], with_runtime_faults(std::to_string(number)));
    EXPECT_TRUE(failure) << "fault " << number << ", in " << fault.function;
    if (!failure) continue;
    lengths.push_back(std::ranges::count_if(
        lines_of(failure->message), [](std::string_view line) { return line.contains(", in queue "); }));
  }
  std::ranges::sort(lengths);
  ASSERT_FALSE(lengths.empty());
  EXPECT_THAT(lengths[lengths.size() / 2], ::testing::AllOf(::testing::Ge(1), ::testing::Le(8)));
  RecordProperty("median_commands", static_cast<int>(lengths[lengths.size() / 2]));
}

TEST(RuntimeFaults, AReproducerShowsTheFaultAndPassesWithoutIt) {
  for (const std::string_view finder : {"invalid_value.wrapping_sum", "sub_buffer_over_host_memory"}) {
    const auto* const fault = std::ranges::find(faults, finder, &runtime_faults::Fault::finder);
    const Words variables = with_runtime_faults(std::to_string(fault - faults));
    if (run_alone({finder_of(*fault)}).code != 0)
      GTEST_SKIP() << "the driver itself does not pass " << finder;
    const Scratch scratch;
    const Outcome faulty = run_alone({finder_of(*fault), "--repro", scratch.path("out")}, variables);
    const std::string program = scratch.path("repro");
    ASSERT_EQ(
        run_command({"cc", faulty[finder_of(*fault)].reproducer + "/repro.c", "-o", program, "-lOpenCL"})
            .code,
        0);
    EXPECT_EQ(run_command({program}, variables).code, 1) << finder;
    EXPECT_EQ(run_command({program}).code, 0) << finder;
  }
}

}  // namespace
}  // namespace cruller::testing
