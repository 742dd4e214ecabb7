#include <gmock/gmock.h>

#include "platform/files.hpp"
#include "support/command.hpp"
#include "support/scratch.hpp"

namespace cruller::testing {
namespace {

using ::testing::HasSubstr;

TEST(BeignetInterface, ItsHabitsGetTheRightVerdicts) {
  const Scratch scratch;
  const Outcome outcome = run_suite("tests/classic_run", {"-j1"}, {"OCL_KERNEL_PATH=" + scratch.folder()});
  ASSERT_EQ(outcome.run.results.size(), 17) << outcome.err;
  for (const Result& result : outcome.run.results) {
    if (result.name == "opencl_2_or_skip" && result.status == Status::skip) continue;
    const Status expected = result.name.starts_with("bad_")     ? Status::fail
                            : result.name.starts_with("skips_") ? Status::skip
                                                                : Status::pass;
    EXPECT_EQ(result.status, expected) << result.name << ": " << result.message;
  }
  EXPECT_THAT(outcome["bad_after_the_restart"].message, HasSubstr("plain and poisoned"));
  EXPECT_THAT(outcome["bad_picture"].message, HasSubstr("1 of 6 pixels differ from far.bmp"));
  // The first pixel is red, and a BMP starts with it in the order blue, green, red.
  EXPECT_EQ(read_text(scratch.path("close.bmp")).substr(54, 3), std::string("\0\0\xc8", 3));
}

TEST(BeignetInterface, AProgramMayHaveItsOwnMain) {
  const std::string kernels = "OCL_KERNEL_PATH=" + source_path("tests/beignet/kernels");
  EXPECT_EQ(run_command({binary_path("tests/classic_main")}, {kernels}).code, 0);
  Words faulty = planted("lose");
  faulty.push_back(kernels);
  EXPECT_EQ(run_command({binary_path("tests/classic_main")}, faulty).code, 1);
}

}  // namespace
}  // namespace cruller::testing
