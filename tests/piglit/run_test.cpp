// `--piglit` on a real driver.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "platform/files.hpp"
#include "support/command.hpp"
#include "support/scratch.hpp"

namespace cruller::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

/// A file whose kernel `k` must store one number.
std::string storing(int expected, const std::string& source, const std::string& config = "") {
  return format("/*!\n[config]\n{}\n[test]\nkernel_name: k\narg_out: 0 buffer int[1] {}\n!*/\n{}\n", config,
                expected, source);
}

std::string store(const std::string& statement) {
  return "kernel void k(global int* out) { " + statement + "; }";
}

TEST(PiglitRun, EveryKindOfArgumentWorksAlsoAsWindowsSavesIt) {
  const Scratch scratch;
  const std::string clean = read_text(source_path("tests/fuzz/seeds/piglit/every_key.program_test"));
  scratch.write("clean.program_test", clean);
  scratch.write("prüfung/saved.program_test", "\xef\xbb\xbf" + replace_all(clean, "\n", "\r\n\r\n"));
  scratch.write(
      "prüfung/ROTATE.CL",
      "\xef\xbb\xbf" + replace_all(read_text(source_path("examples/piglit/rotate.cl")), "\n", "\r\n"));
  const Outcome outcome = utest_run({"-j1", "--piglit", scratch.folder()});
  EXPECT_EQ(outcome.with(Status::pass).size(), 7) << outcome.out;
  EXPECT_EQ(outcome["piglit/prüfung/saved/a_wrong_value"].status, Status::pass);
}

TEST(PiglitRun, PlantedFaultsFail) {
  const std::string file = source_path("examples/piglit/rotate.cl");
  for (const char* fault : {"lose", "replace rotate( max("}) {
    const Outcome outcome = utest_run({"--piglit", file}, planted(fault));
    EXPECT_THAT(outcome["piglit/rotate/count_wraps_around"].message, HasSubstr("rotate.cl:6: argument 0: "));
    EXPECT_EQ(outcome.code, 1);
  }
}

TEST(PiglitRun, ALostReadIsNotAnImageOfZeros) {
  const Scratch scratch;
  const Words arguments{"--piglit", scratch.write("black.cl", R"(/*!
[config]
[test]
kernel_name: k
arg_out: 0 image uchar4 0 0 0 0 image_type 2d image_width 1 image_height 1 \
  image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
!*/
kernel void k(write_only image2d_t out) { write_imageui(out, (int2)0, (uint4)0); })")};
  EXPECT_EQ(utest_run(arguments).code, 0);
  EXPECT_EQ(utest_run(arguments, planted("lose at=clEnqueueReadImage")).code, 1);
}

TEST(PiglitRun, AHeaderIsReadOnceWhateverFollowsItsPragma) {
  const Scratch scratch;
  scratch.write("one.h", "#pragma once  // The usual guard.\nenum { ONE = 1 };\n");
  scratch.write("twice.cl", storing(1, "#include \"one.h\"\n#include \"one.h\"\n" + store("*out = ONE")));
  EXPECT_EQ(utest_run({"--piglit", scratch.folder()})["piglit/twice/k"].status, Status::pass);
}

TEST(PiglitRun, AHeaderMayBeItsOwnTemplate) {
  const Scratch scratch;
  scratch.write("own.h",
                "#ifndef T\n#define T int\n#include \"own.h\"\n#else\nT one(void) { return 1; }\n#endif\n");
  scratch.write("own.cl", storing(1, "#include \"own.h\"\n" + store("*out = one()")));
  EXPECT_EQ(utest_run({"--piglit", scratch.folder()})["piglit/own/k"].status, Status::pass);
}

TEST(PiglitRun, ASourceIsReadWholeOrItsFaultIsNamed) {
  const Scratch scratch;
  const auto add = [&](const std::string& name, const std::string& source) {
    scratch.write(name + ".txt", source);
    scratch.write(name + ".program_test",
                  format("[config]\nkernel_name: k\nprogram_source_file: {}.txt\n", name));
  };
  scratch.write("k.h", store(""));
  add("returns", "// Lines end in CR.\r#include \"k.h\"\r");
  add("zero", store("") + '\n' + '\0' + "nonsense");
  add("empty", "");
  add("misnamed", "kernel void other() {}");
  const Outcome outcome = utest_run({"-j1", "--piglit", scratch.folder()});
  EXPECT_THAT(outcome.with(Status::pass), ElementsAre("piglit/returns/build"));
  EXPECT_THAT(outcome["piglit/zero/build"].message, HasSubstr("zero.txt:2: a zero byte"));
  EXPECT_THAT(outcome["piglit/empty/build"].message, HasSubstr("the program has no kernel"));
  EXPECT_THAT(outcome["piglit/misnamed/build"].message, HasSubstr("the program has only other"));
}

TEST(PiglitRun, ABadFileCostsOnlyItself) {
  const Scratch scratch;
  scratch.write("good.cl", storing(1, store("*out = 1")));
  scratch.write("malformed.cl", storing(1, store("*out = 1"), "dimensions 1"));
  scratch.write("huge.cl", storing(1, store("*out = 1"), "dimensions: 2\nglobal_size: 4294967296 2 0"));
  scratch.write("overrun.cl", storing(1, store("out[0] = out[1] = 1")));
  scratch.write("skipped.cl", storing(1, "nonsense", "require_device_extensions: cl_not_there"));
  scratch.write("refused.cl", "/*!\n[config]\nexpect_build_fail: true\n!*/\nnonsense");
  scratch.write("accepted.cl", "/*!\n[config]\nexpect_build_fail: true\n!*/\n" + store(""));
  const Outcome outcome = utest_run({"-j1", "--piglit", scratch.folder()});
  EXPECT_THAT(outcome.with(Status::pass), UnorderedElementsAre("piglit/good/k", "piglit/refused/build"));
  EXPECT_THAT(outcome.with(Status::skip), ElementsAre("piglit/skipped/k"));
  EXPECT_THAT(outcome["piglit/malformed/build"].message,
              HasSubstr("malformed.cl:3: expected [section] or key: value"));
  EXPECT_THAT(outcome["piglit/huge/k"].message, HasSubstr("huge.cl:5: the global size is past the limit"));
  EXPECT_THAT(outcome["piglit/overrun/k"].message, HasSubstr("past the end"));
  EXPECT_THAT(outcome["piglit/accepted/build"].message, HasSubstr("expect_build_fail is set"));
  EXPECT_EQ(utest_run({"--piglit", scratch.path("refused.cl"), "--build-options=-bogus"}).code, 1);
  EXPECT_EQ(utest_run({"--piglit", scratch.path("missing")}).code, 2);
}

TEST(PiglitRun, FilesShareABuildButNotTheirNames) {
  const Scratch scratch;
  scratch.write("a.cl", storing(1, "int helper(void) { return VALUE; }\n" + store("*out = helper()"),
                                "build_options: -D VALUE=1"));
  scratch.write("b.cl", storing(2, "#ifndef VALUE\nint helper(void) { return 2; }\n#endif\n" +
                                       store("*out = helper()")));
  const Outcome shared =
      utest_run({"-j1", "--piglit", scratch.folder()}, planted("error -6 at=clBuildProgram skip=1"));
  EXPECT_EQ(shared.with(Status::pass).size(), 2) << shared.out;

  scratch.write("c.cl", storing(1, store("*out = helper()")));
  const Outcome leaning = utest_run({"-j1", "--piglit", scratch.folder()});
  EXPECT_THAT(leaning.with(Status::fail), ElementsAre("piglit/c/k"));
}

}  // namespace
}  // namespace cruller::testing
