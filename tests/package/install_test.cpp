// An installed copy, moved to another folder, as its users meet it.
#include <gmock/gmock.h>

#include <filesystem>

#include "base/text.hpp"
#include "package/manual.hpp"
#include "platform/files.hpp"
#include "support/command.hpp"
#include "support/scratch.hpp"

namespace cruller::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class Installed : public ::testing::Test {
 protected:
  void SetUp() override {
    succeed({CMAKE, "--install", binary_path(""), "--prefix", scratch.path("first")});
    std::filesystem::rename(scratch.path("first"), prefix);
  }

  static std::string succeed(const Words& command, const Words& variables = {}) {
    const Outcome outcome = run_command(command, variables);
    EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
    return outcome.out;
  }

  Scratch scratch;
  const std::string prefix = scratch.path("moved");
  const std::string utest_run = prefix + "/bin/utest_run";
  const std::string new_pair = prefix + "/bin/cruller-new-pair";
};

TEST(Layers, TheCheckRefusesAnIncludeThatTheTableDoesNotAllow) {
  for (const auto& [file, header, complaint] :
       {std::tuple{"src/model/a.cpp", "\"report/html.hpp\"", "model may not use report"},
        {"src/suites/rows/exhaustive/a.cpp", "\"suites/images/a.hpp\"", "may not use suites/images"},
        {"src/report/a.cpp", "<unistd.h>", "belong in src/platform"},
        {"src/new/a.cpp", "<string>", "no layer new"},
        {"utests/a.cpp", "\"base/text.hpp\"", "private"}}) {
    const Scratch scratch;
    scratch.write("docs/architecture.md", read_text(source_path("docs/architecture.md")));
    scratch.write(file, format("#include {}\n", header));
    EXPECT_THAT(run_command({source_path("scripts/check-layers.sh"), scratch.folder()}).out,
                HasSubstr(complaint));
  }
}

TEST_F(Installed, RunsItsOwnKernelsNotThoseOfTheCheckout) {
  succeed({utest_run, "compiler_mix"});
  write_whole(prefix + "/share/cruller/kernels/compiler_mix.cl", "#error the installed kernel\n");
  EXPECT_THAT(run_command({utest_run, "compiler_mix"}).out, HasSubstr("the installed kernel"));
}

TEST_F(Installed, BuildsTheExamplesAndANewPairForCTest) {
  const std::string project = scratch.path("project");
  const std::string build = scratch.path("build");
  std::filesystem::copy(prefix + "/share/cruller/examples/suite", project,
                        std::filesystem::copy_options::recursive);
  succeed({new_pair, "fresh_pair", project});
  scratch.write("project/utests/group.cpp", R"(#include <cruller/checks.hpp>
    static const bool added = cruller::add_test("group/passes", [] {}) && cruller::add_test("group/skips", [] { OCL_SKIP("no"); });)");
  write_manual_examples(project);
  succeed({CMAKE, "-S", project, "-B", build, "-G", GENERATOR, "-DCMAKE_PREFIX_PATH=" + prefix,
           std::string("-DCMAKE_CXX_COMPILER=") + COMPILER, std::string("-DCMAKE_CXX_FLAGS=") + FLAGS});
  succeed({CMAKE, "--build", build});

  const std::string report = succeed({CTEST, "--test-dir", build}, planted("hide cl_khr_fp16"));
  for (const char* line :
       {"my_tests.example_add [. ]*Passed", "my_tests.fresh_pair [. ]*Passed", "my_tests.group [. ]*Passed",
        "my_tests.compiler_halve [. ]*Passed", "my_tests.mine [. ]*Passed",
        "my_tests.example_half [.*]*Skipped", "my_benchmarks.example_bandwidth [. ]*Passed"}) {
    EXPECT_THAT(report, ContainsRegex(line));
  }
  const Outcome faulty = run_command({CTEST, "--test-dir", build, "-R", "fresh_pair"}, planted("lose"));
  EXPECT_THAT(faulty.out, ContainsRegex("my_tests.fresh_pair [.*]*Failed"));
}

TEST_F(Installed, NewPairOverwritesNothingAndRefusesBadNames) {
  const std::string kernel = scratch.write("kernels/my_pair.cl", "mine");
  for (const char* name : {"my_pair", "int", "../my_other", "my pair", "2_pairs", ""}) {
    EXPECT_EQ(run_command({new_pair, name, scratch.folder()}).code, 2) << name;
  }
  EXPECT_EQ(read_text(kernel), "mine");
  EXPECT_FALSE(std::filesystem::exists(scratch.path("utests")));
}

TEST_F(Installed, ManPageAndCompletionKnowEveryOption) {
  for (const std::string runner : {"utest_run", "benchmark_run"}) {
    const std::string program = prefix + "/bin/" + runner;
    const auto complete = [&](const char* word, const char* previous) {
      return split(
          succeed({"bash", "-c", R"(. "$1"; shift; _cruller "$@"; echo "${COMPREPLY[@]}")", "bash",
                   prefix + "/share/bash-completion/completions/" + runner, program, word, previous}));
    };
    const Words offered = complete("--", "");
    const std::string page = replace_all(read_text(prefix + "/share/man/man1/" + runner + ".1"), "\\-", "-");
    for (const std::string& line : split(succeed({program, "--help"}), "\n")) {
      if (!line.starts_with("  -")) continue;
      const std::string option = split(line.substr(line.find("--")), " ,").front();
      EXPECT_THAT(offered, ::testing::Contains(option));
      EXPECT_THAT(page, ContainsRegex("\n\\.B (-., ?)?" + option));
    }
    EXPECT_THAT(complete("--list-", ""), ::testing::ElementsAre("--list-devices"));
    EXPECT_THAT(complete("", "--json"), ::testing::IsEmpty());
    const char* name = runner == "utest_run" ? "compiler_mix" : "benchmark_copy_image_uchar";
    EXPECT_THAT(complete(std::string(name, 11).c_str(), "--exclude"), ::testing::Contains(name));
  }
}

}  // namespace
}  // namespace cruller::testing
