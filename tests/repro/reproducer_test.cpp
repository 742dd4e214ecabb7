// Each kind of failure gets a program that exits with 1 under the fault, and with 0 without it.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "platform/files.hpp"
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
};

void PrintTo(const Planted& planted, std::ostream* out) { *out << planted.name; }

class EachKind : public ::testing::TestWithParam<Planted> {};

TEST_P(EachKind, ExitsWithOneOnlyUnderItsFault) {
  const Planted& each = GetParam();
  const Reproduced program(each.arguments, each.faults);
  EXPECT_THAT(program.notes, HasSubstr("It showed the bug."));
  EXPECT_EQ(program.exit_code(""), 0) << program.source;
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
                {"triple", "other_helper", "clCreateSubBuffer"}},
        Planted{"beyond_a_bound", {"bounds"}, R"(replace 3.0f 3.00001f)", {" to "}, {"helper"}},
        Planted{"assertion", {"asserts_by_hand"}, wrong_step, {"is_same(", "memcpy(mapped"}, {"triple"}},
        Planted{"events", {"waits_for_events"}, wrong_step, {"clSetUserEventStatus", "is_wrong("}, {}},
        Planted{"image",
                {"copies_a_mapped_image"},
                "lose at=clEnqueueCopyImage",
                {"CL_RGBA", "is_wrong("},
                {"clBuildProgram"}},
        Planted{"printf", {"prints"}, "replace hello hullo", {"is_wrong_text("}, {"helper"}},
        Planted{"stray_write",
                {"compares"},
                R"x(replace "= helper(" "= out[64] = helper(")x",
                {"past the end", " ... 8191]"},
                {"triple"}},
        Planted{"build_error", {"compares"}, R"(replace "/ 3.0f" "/ three")", {"third"}, {"helper", "greet"}},
        Planted{"api_error", {"compares"}, "error -5 kernel=increment", {"bug_status = -5"}, {"triple"}},
        Planted{"crash", {"compares"}, "crash kernel=increment", {}, {"triple", "0x0000003f"}},
        Planted{"exit", {"compares"}, "exit kernel=increment", {}, {"triple"}},
        Planted{"crash_in_build",
                {"compares"},
                "crash at=clBuildProgram source=other_helper",
                {"triple"},
                {"increment"}},
        Planted{"other_kernel", {"bounds"}, R"(replace 3.0f 3.1f source=greet)", {"greet"}, {"increment"}},
        Planted{"earlier_launch", {"compares"}, "lose kernel=increment after=triple", {"triple"}, {"greet"}},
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
  EXPECT_EQ(program.exit_code("replace STEP; 2;"), 1);
  EXPECT_EQ(program.exit_code("error -5 at=clCreateBuffer"), 125);
  EXPECT_EQ(program.exit_code("replace STEP; missing;"), 125);
  EXPECT_EQ(program.exit_code("crash"), 125);
  EXPECT_EQ(program.exit_code("exit"), 125);
  EXPECT_EQ(program.exit_code(wrong_step, {"no such device"}), 125);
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
                planted("error -5 kernel=i\nreplace hello hullo"));
  EXPECT_NE(outcome["compares"].reproducer, "");
  EXPECT_EQ(outcome["compares"].reproducer, outcome["bounds"].reproducer);
  EXPECT_NE(outcome["compares"].reproducer, outcome["prints"].reproducer);
}

std::string cause_under(const std::string& name, const std::string& faults) {
  return run_suite("tests/recorded_run", {name}, planted(faults))[name].cause.value().text();
}

TEST(CausesOfPairs, TellOutputsElementsAndResultsApart) {
  EXPECT_EQ(cause_under("compares", wrong_step),
            "wrong value; elements: first of a group, some; output: buf[1]; results: number");
  EXPECT_EQ(cause_under("compares", "lose"),
            "wrong value; elements: all; output: buf[1]; results: unwritten");
  EXPECT_EQ(cause_under("bounds", R"x(replace "/ 3.0f" "/ (get_global_id(0) < 32 ? NAN : 4.0f)")x"),
            "wrong value; elements: all; output: buf[1]; results: NaN, number");
  EXPECT_EQ(cause_under("asserts_by_hand", wrong_step),
            "assertion; condition: static_cast<int*>(buf_data[1])[i] == i + 6");
  EXPECT_EQ(cause_under("prints", "replace hello hullo"), "wrong value; missing: hello; output: text");
}

}  // namespace
}  // namespace cruller::testing
