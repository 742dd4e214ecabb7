// Runs under random faults. CRULLER_SOAK_RUNS sets how many.
#include <cstdlib>
#include <filesystem>

#include "base/text.hpp"
#include "cruller/random.hpp"
#include "model/json.hpp"
#include "runner/probe.hpp"

namespace cruller::testing {
namespace {

/// Each launches a kernel of its own name.
const Words soaked{"compiler_mix",       "compiler_upsample_int", "compiler_int2float",
                   "compiler_float2int", "compiler_vload_half",   "compiler_vstore_half"};

struct Plan {
  std::string faults;
  std::map<std::string, Status> guilty;
  std::string mishap;  ///< What strikes once, at a random call.
};

Plan random_plan(Random& random, const std::string& marker) {
  const std::vector<std::pair<const char*, Status>> lasting{
      {"crash", Status::crash},           {"abort", Status::crash},   {"exit", Status::crash},
      {"crash when=exit", Status::crash}, {"error -5", Status::fail}, {"lose", Status::fail},
      {"hang", Status::timeout}};
  Plan plan;
  for (std::uint64_t count = random.below(3); count > 0; --count) {
    const auto& [fault, status] = lasting[random.below(lasting.size())];
    const std::string& name = soaked[random.below(soaked.size())];
    if (plan.guilty.emplace(name, status).second) plan.faults += format("{} kernel={}\n", fault, name);
  }
  const Words mishaps{"", "crash", "hang", "kill", "kill-supervisor", "kill-supervisor", "error -5"};
  const Words calls{"clCreateBuffer", "clBuildProgram", "clEnqueueNDRangeKernel", "clEnqueueReadBuffer",
                    "clFinish"};
  plan.mishap = mishaps[random.below(mishaps.size())];
  if (!plan.mishap.empty()) {
    plan.faults += format("{} at={} skip={} once=\"{}\"\n", plan.mishap, calls[random.below(calls.size())],
                          random.below(4), marker);
  }
  return plan;
}

void check_outcome(const Plan& plan, const Outcome& outcome, bool mishap_struck) {
  EXPECT_FALSE(outcome.run.cut_short);
  ASSERT_EQ(outcome.run.results.size(), soaked.size());
  for (const Result& result : outcome.run.results) {
    if (plan.guilty.contains(result.name)) {
      // A mishap that strikes a guilty case may change how it fails, but not that it does.
      EXPECT_TRUE(mishap_struck ? is_failure(result.status) : result.status == plan.guilty.at(result.name))
          << result.name;
    } else {
      EXPECT_TRUE(result.status == Status::pass || (result.flaky && plan.mishap == "error -5"))
          << result.name;
    }
  }
  const bool eventful = !plan.guilty.empty() || (mishap_struck && plan.mishap != "kill-supervisor");
  EXPECT_EQ(outcome.code, eventful ? 1 : 0);
}

TEST(Soak, RandomFaultsLoseNoResultAndBlameNoSoundCase) {
  const char* wanted = std::getenv("CRULLER_SOAK_RUNS");
  ASSERT_EQ(utest_run(soaked).code, 0);  // With the kernels cached, a short timeout is safe.
  for (int round = 0; round < (wanted != nullptr ? std::stoi(wanted) : 4); ++round) {
    Random random(static_cast<std::uint64_t>(round), "soak");
    const Scratch scratch;
    const Scratch markers;
    const Plan plan = random_plan(random, markers.path("once"));
    Words variables = planted(plan.faults);
    variables.push_back("TMPDIR=" + scratch.folder());
    const std::string json = scratch.path("r.json");
    Words command{binary_path("utests/utest_run"), "--timeout=2", format("-j{}", 1 + random.below(3)),
                  "--json", json};
    command.insert(command.end(), soaked.begin(), soaked.end());

    Outcome outcome = run_command(command, variables);
    if (outcome.code == 137) outcome = run_command({command.front(), "--resume", json}, variables);
    SCOPED_TRACE(format("round {}:\n{}{}{}", round, plan.faults, outcome.out, outcome.err));
    outcome.run = load_run(json);
    check_outcome(plan, outcome, std::filesystem::exists(markers.path("once")));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.folder()), {}), 1);
    EXPECT_EQ(
        run_command({"sh", "-c", "grep -lsaF \"TMPDIR=$0\" /proc/[0-9]*/environ", scratch.folder()}).out, "");
  }
}

}  // namespace
}  // namespace cruller::testing
