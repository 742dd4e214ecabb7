// The same planted fault gets the same verdict, and a rerun command that shows it, in every suite.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "model/json.hpp"
#include "support/command.hpp"
#include "support/scratch.hpp"

namespace cruller::testing {
namespace {

/// Two cases of one suite, and how the fault layer finds each in a program.
struct Neighbours {
  std::string suite;
  std::string victim;
  std::string neighbour;
  std::string right;       ///< A piece of the victim's source.
  std::string wrong;       ///< A miscompilation of that.
  std::string in_company;  ///< The condition under which a fault needs the neighbour.
  FailureKind miscompiled = FailureKind::wrong_value;
};

void PrintTo(const Neighbours& cases, std::ostream* out) { *out << cases.suite; }

class SameFault : public ::testing::TestWithParam<Neighbours> {
 protected:
  /// Runs the neighbour and the victim, and gives the victim's result.
  Result run_with(const std::string& fault, Words arguments = {}) {
    variables_ = planted(fault);
    arguments.append_range(Words{"-j1", cases_.neighbour, cases_.victim});
    if (cases_.suite == "piglit") {
      for (const char* name : {"neighbour", "victim"}) {
        scratch_.write(
            format("tests/{}.cl", name),
            format("/*!\n[config]\n[test]\nname: k\nkernel_name: {0}\narg_out: 0 buffer int[1] 7\n!*/\n"
                   "kernel void {0}(global int* {0}_out) {{ *{0}_out = 7; }}\n",
                   name));
      }
      arguments.push_back("--piglit=" + scratch_.path("tests"));
    }
    outcome_ = utest_run(arguments, variables_);
    EXPECT_EQ(outcome_.code, 1) << outcome_.out << outcome_.err;
    return outcome_[cases_.victim];
  }

  /// Runs a result's rerun command in a shell, under the same fault.
  void expect_rerun_to_show(const Result& result) const {
    const std::string json = scratch_.path("rerun.json");
    const Outcome again = run_command(
        {"sh", "-c", rerun_command(outcome_.run, result) + " --json " + shell_word(json)}, variables_);
    EXPECT_EQ(again.code, 1) << again.out << again.err;
    const Result shown = Outcome{.run = load_run(json)}[result.name];
    EXPECT_EQ(shown.status, result.status);
    EXPECT_EQ(shown.cause, result.cause);
    EXPECT_FALSE(shown.flaky);
  }

  void expect_only_the_victim(const Result& victim, Status status, FailureKind kind) const {
    EXPECT_EQ(victim.status, status);
    EXPECT_EQ(verdict_of(victim), Verdict::failure) << outcome_.out;
    EXPECT_EQ(victim.cause.value().kind(), kind);
    EXPECT_EQ(verdict_of(outcome_[cases_.neighbour]), Verdict::pass);
    expect_rerun_to_show(victim);
  }

  std::string replacing(const std::string& text) const {
    return format(R"(replace "{}" "{}")", cases_.right, text);
  }

  const Neighbours& cases_ = GetParam();
  Scratch scratch_;
  Words variables_;
  Outcome outcome_;
};

TEST_P(SameFault, OnceIsOneFlakyCase) {
  for (const std::string fault : {"error -5", "lose", "error -6 at=clBuildProgram"}) {
    run_with(format(R"({} once="{}")", fault, scratch_.path(std::to_string(fault.size()))));
    const Tally tally(outcome_.run.results);
    EXPECT_EQ(tally[Verdict::flaky], 1U) << fault << '\n' << outcome_.out;
    EXPECT_EQ(tally[Verdict::pass], 1U) << fault;
  }
}

TEST_P(SameFault, ASteadyMiscompilationFailsItsCaseAndItsReproducer) {
  const Result victim = run_with(replacing(cases_.wrong), {"--repro", scratch_.path("out")});
  expect_only_the_victim(victim, Status::fail, cases_.miscompiled);
  EXPECT_THAT(victim.fails_with, ::testing::IsEmpty());
  const std::string program = scratch_.path("repro");
  ASSERT_EQ(run_command({"cc", victim.reproducer + "/repro.c", "-o", program, "-lOpenCL"}).code, 0);
  EXPECT_EQ(run_command({program}, variables_).code, 1);
  EXPECT_EQ(run_command({program}).code, 0);
}

TEST_P(SameFault, ASteadyBuildErrorFailsItsCase) {
  expect_only_the_victim(run_with(replacing("no_such_name " + cases_.right)), Status::fail,
                         FailureKind::build_error);
}

TEST_P(SameFault, AMiscompilationBesideANeighbourNamesIt) {
  const Result victim = run_with(replacing(cases_.wrong) + ' ' + cases_.in_company);
  expect_only_the_victim(victim, Status::fail, cases_.miscompiled);
  EXPECT_THAT(victim.fails_with, ::testing::UnorderedElementsAre(cases_.victim, cases_.neighbour));
}

TEST_P(SameFault, ACrashIsBlamedOnItsCase) {
  expect_only_the_victim(run_with(format(R"(crash at=clBuildProgram source="{}")", cases_.right)),
                         Status::crash, FailureKind::crash);
}

INSTANTIATE_TEST_SUITE_P(
    EverySuite, SameFault,
    ::testing::Values(
        Neighbours{"pairs", "compiler_mix", "compiler_float2int", "= mix(x[", "= 1 + mix(x[",
                   "after=compiler_float2int"},
        Neighbours{"rows", "integer/clz/int2", "integer/abs/int2", "clz(", "~clz(", "source=abs("},
        Neighbours{"images", "image/read_imagef/image2d_RGBA_UNORM_INT8",
                   "image/write_imagef/image2d_RGBA_UNORM_INT8", "read_imagef(", "1 + read_imagef(",
                   "source=write_imagef"},
        Neighbours{"piglit", "piglit/victim/k", "piglit/neighbour/k", "*victim_out = 7", "*victim_out = 8",
                   "source=neighbour"},
        Neighbours{"random", "random/atomics/1", "random/atomics/2", "atomic_sub(", "atomic_add(",
                   "source=atomic_and("},
        Neighbours{"api", "api/clBuildProgram/again_with_other_options", "api/clCreateProgramWithBinary/runs",
                   "*out = VALUE", "*out = 1 + VALUE", "after=k", FailureKind::assertion}),
    [](const auto& each) { return each.param.suite; });

}  // namespace
}  // namespace cruller::testing
