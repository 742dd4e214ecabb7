// Each kind of failure gets a program that exits with 1 under the fault, and with 0 without it.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "cruller/opencl.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "support/command.hpp"
#include "support/scratch.hpp"

namespace cruller::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* wrong_step = R"(replace "x + STEP" "x + STEP + x / 40")";

class Reproduced {
 public:
  Reproduced(Words arguments, const std::string& faults, const Words& variables = {}) {
    const std::string name = arguments.front();
    arguments.append_range(Words{"-j1", "--repro", scratch_.folder()});
    Words all = planted(faults);
    all.append_range(variables);
    result = run_suite("tests/recorded_run", arguments, all)[name];
    source = read_text(result.reproducer + "/repro.c");
    notes = read_text(result.reproducer + "/README.txt");
    const Outcome compiled = run_command({"cc", "-Wall", "-Wextra", "-Werror", result.reproducer + "/repro.c",
                                          "-o", scratch_.path("a.out"), "-lOpenCL"});
    EXPECT_EQ(compiled.code, 0) << compiled.err;
  }

  int exit_code(const std::string& faults, Words arguments = {}) const {
    arguments.insert(arguments.begin(), scratch_.path("a.out"));
    return run_command(arguments, planted(faults)).code;
  }

  Result result;
  std::string source;
  std::string notes;

 private:
  Scratch scratch_;
};

struct Planted {
  const char* name;
  Words arguments;
  const char* faults;
  Words present;  ///< In the program.
  Words absent;
  const char* cause = nullptr;
};

void PrintTo(const Planted& planted, std::ostream* out) { *out << planted.name; }

class EachKind : public ::testing::TestWithParam<Planted> {};

TEST_P(EachKind, ExitsWithOneOnlyUnderItsFault) {
  const Planted& each = GetParam();
  const Reproduced program(each.arguments, each.faults);
  EXPECT_THAT(program.notes, HasSubstr("It showed the bug."));
  EXPECT_EQ(program.exit_code(""), 0) << program.source;
  if (each.cause != nullptr) {
    EXPECT_EQ(program.result.cause.value().text(), each.cause);
  }
  for (const std::string& part : each.present) EXPECT_THAT(program.source, HasSubstr(part));
  for (const std::string& part : each.absent) EXPECT_THAT(program.source, Not(HasSubstr(part)));
}

INSTANTIATE_TEST_SUITE_P(
    Reproducers, EachKind,
    ::testing::Values(
        Planted{"wrong_value",
                {"compares"},
                wrong_step,
                {"#define STEP", "41 (0x00000029)"},
                {"triple", "other_helper", "clCreateSubBuffer"},
                "wrong value; elements: some; output: buf[1]; results: number"},
        Planted{"beyond_a_bound",
                {"bounds"},
                R"x(replace "/ 3.0f" "/ (get_global_id(0) < 32 ? NAN : 3.00001f)")x",
                {" to "},
                {"helper"},
                "wrong value; elements: all; output: buf[1]; results: NaN, number"},
        Planted{"assertion",
                {"asserts_by_hand"},
                wrong_step,
                {"is_same(", "memcpy(mapped"},
                {"triple"},
                "assertion; condition: static_cast<int*>(buf_data[1])[i] == i + 6"},
        Planted{"events", {"waits_for_events"}, wrong_step, {"clSetUserEventStatus", "is_wrong("}, {}},
        Planted{"late_map", {"maps_behind_an_event"}, wrong_step, {"CL_FALSE", "is_wrong("}, {}},
        Planted{"image",
                {"copies_a_mapped_image"},
                "lose at=clEnqueueCopyImage",
                {"CL_RGBA", "is_wrong("},
                {"clBuildProgram"}},
        Planted{"printf",
                {"prints"},
                "replace hello hullo",
                {"is_wrong_text("},
                {"helper"},
                "wrong value; missing: hello; output: text"},
        Planted{"printed_line", {"prints_a_table"}, "replace hello hullo", {"is_wrong_line("}, {}},
        Planted{"stray_write",
                {"compares"},
                R"x(replace "= helper(" "= out[64] = helper(")x",
                {"past the end", " ... 8191]"},
                {"triple"}},
        Planted{"build_error", {"compares"}, R"(replace "/ 3.0f" "/ three")", {"third"}, {"helper", "greet"}},
        Planted{"api_error", {"compares"}, "error -5 kernel=increment", {"bug_status = -5"}, {"triple"}},
        Planted{"crash", {"compares"}, "crash kernel=increment", {}, {"triple", "0x0000003f"}},
        Planted{"crash_in_build",
                {"compares"},
                "crash at=clBuildProgram source=other_helper",
                {"triple"},
                {"increment"}},
        Planted{"other_kernel", {"bounds"}, "lose source=greet", {"greet"}, {"increment"}},
        Planted{"earlier_launch",
                {"compares"},
                "lose kernel=increment after=triple",
                {"triple"},
                {"greet"},
                "wrong value; elements: all; output: buf[1]; results: unwritten"},
        Planted{"earlier_case",
                {"compares", "then_launches_third", "prints"},
                "crash kernel=third after=triple",
                {"triple"},
                {"greet"}}),
    ::testing::PrintToStringParamName());

TEST(Reproducers, AHangCountsOnlyWhereTheBugIsOne) {
  const Reproduced program({"compares", "--timeout=4"}, "hang kernel=increment");
  EXPECT_THAT(program.notes, HasSubstr("FAIL: the driver hung"));
  EXPECT_EQ(program.exit_code("crash"), 125);
}

TEST(Reproducers, CannotTellWhenSomethingElseGoesWrong) {
  const Reproduced program({"compares"}, wrong_step);
  EXPECT_EQ(program.exit_code(wrong_step), 1);
  EXPECT_EQ(program.exit_code("lose"), 1);
  EXPECT_EQ(program.exit_code("error -5 at=clCreateBuffer"), 125);
  EXPECT_EQ(program.exit_code("replace STEP; missing;"), 125);
  EXPECT_EQ(program.exit_code("crash"), 125);
  EXPECT_EQ(program.exit_code("exit"), 125);
  EXPECT_EQ(program.exit_code(wrong_step, {"no such device"}), 125);
}

TEST(Reproducers, CannotTellWhereAnOutputThatTheTestBuiltOnDiffers) {
  const Reproduced program({"builds_on_an_output"}, wrong_step);
  EXPECT_EQ(program.exit_code(wrong_step), 1);
  EXPECT_EQ(program.exit_code(""), 0);
  EXPECT_EQ(program.exit_code(R"(replace "x * 3" "x * 5")"), 125);
}

TEST(Reproducers, WithoutACompilerItIsWrittenAndMarked) {
  const Reproduced program({"compares"}, wrong_step, {"CC=/no/such/compiler"});
  EXPECT_THAT(program.source, HasSubstr("It was not tried"));
  EXPECT_THAT(program.notes, HasSubstr("It was not tried"));
  EXPECT_EQ(program.exit_code(wrong_step), 1);
  EXPECT_EQ(program.exit_code(""), 0);
}

TEST(Reproducers, ACallThatCannotBeWrittenIsNamed) {
  EXPECT_THAT(Reproduced({"uses_an_unrecorded_call"}, wrong_step).notes,
              HasSubstr("cannot write clCreateKernelsInProgram"));
}

TEST(Reproducers, FailuresOfOneCauseShareOne) {
  const Scratch scratch;
  const Outcome outcome =
      run_suite("tests/recorded_run", {"compares", "bounds", "prints", "--repro", scratch.folder()},
                planted("error -5 kernel=i\nlose kernel=greet"));
  EXPECT_NE(outcome["compares"].reproducer, "");
  EXPECT_EQ(outcome["compares"].reproducer, outcome["bounds"].reproducer);
  EXPECT_NE(outcome["compares"].reproducer, outcome["prints"].reproducer);
}

TEST(Reproducers, ShowWhatTheRecordedRunDidIfThatFailedInAnotherWay) {
  const Reproduced program({"differs_when_recorded"}, "lose kernel=increment\ncrash kernel=third");
  EXPECT_EQ(program.result.status, Status::fail);
  EXPECT_THAT(program.notes, HasSubstr("FAIL: the driver crashed"));
  EXPECT_EQ(program.exit_code(""), 0);
}

/// PoCL 3.1 takes no SPIR-V, so it is made to claim that it does, and then refuses the module.
TEST(Reproducers, HoldTheModuleUnderSpirv) {
  const std::string faults =
      format("answer {} \"SPIR-V_1.0\"\nerror -30 at=clCreateProgramWithIL", CL_DEVICE_IL_VERSION);
  if (!std::ranges::all_of(Words{"clang-15", "llvm-spirv-15", "spirv-val"}, is_on_path))
    GTEST_SKIP() << "needs the tools of --spirv";
  const Reproduced program({"compares", "--spirv"}, faults);
  EXPECT_THAT(program.notes, HasSubstr("It showed the bug."));
  const std::string module = read_bytes(program.result.reproducer + "/module.spv");
  const std::array<std::string, 4> kernels{"increment", "triple", "third", "greet"};
  EXPECT_EQ(std::ranges::count_if(kernels, [&](const auto& name) { return module.contains(name); }), 1);
  for (const std::string& name : kernels) EXPECT_EQ(program.source.contains(name), module.contains(name));
}

TEST(CausesOfPairs, AreTheSameUnderAnySeedAndGainAFactWithAWiderFault) {
  const auto result = [](const char* name, const char* seed, const char* faults) {
    return run_suite("tests/recorded_run", {name, seed}, planted(faults))[name];
  };
  const Result usual = result("prints_a_random_number", "--seed=1", "lose");
  const Result other = result("prints_a_random_number", "--seed=2", "lose");
  EXPECT_NE(usual.message, other.message);
  EXPECT_EQ(usual.cause, other.cause);

  const Cause some = result("compares", "--seed=1", wrong_step).cause.value();
  EXPECT_EQ(result("compares", "--seed=1", "lose").cause.value().beyond(some),
            Cause::parse("wrong value; elements: all; results: unwritten"));
}

}  // namespace
}  // namespace cruller::testing
