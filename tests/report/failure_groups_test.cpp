#include "model/failure_groups.hpp"

#include <gtest/gtest.h>

namespace cruller {
namespace {

std::string bug(const std::string& name, std::string_view cause) {
  return bug_of({.name = name, .status = Status::fail, .cause = Cause::parse(cause)});
}

TEST(FailureGroups, OneBugIsOneGroupInEveryTypeAndWayOfCalling) {
  const std::string zero =
      bug("math/cospi/float4", "wrong value; inputs: -halfway, halfway; lanes: all; results: sign of zero");
  EXPECT_EQ(zero, "cospi: wrong value; results: sign of zero");
  EXPECT_EQ(bug("literal/cospi/double", "wrong value; inputs: -halfway; lanes: 0; results: sign of zero"),
            zero);
  EXPECT_EQ(bug("literal/convert_int4_sat_rte/float4", "crash"),
            bug("literal/convert_uchar_sat_rte/double", "crash"));
  EXPECT_EQ(bug("api/clEnqueueTask/invalid_event_wait_list.null_in_list", "crash"),
            bug("api/clEnqueueCopyImage/invalid_event_wait_list.null_in_list", "crash"));
  EXPECT_EQ(bug("compiler_mix", "crash; ending: SIGBUS"), bug("compiler_mix", "crash; ending: SIGSEGV"));
  EXPECT_EQ(bug("image/read_imagef/image2d", "crash"), bug("image/read_imageui/image3d", "crash"));
  EXPECT_EQ(bug("compiler_printf_int2_unoptimised", "crash"), bug("compiler_printf_double", "crash"));
}

TEST(FailureGroups, TwoBugsAreTwoGroups) {
  EXPECT_NE(bug("math/tgamma/float", "wrong value; lanes: all; results: a few ulp"),
            bug("math/tgamma/double", "wrong value; lanes: all; results: infinity"));
  EXPECT_NE(bug("math/sin/float", "crash"), bug("math/cos/float", "crash"));
  EXPECT_NE(bug("image/read_imagef/image2d", "crash"), bug("image/write_imagef/image2d", "crash"));
  EXPECT_NE(bug("compiler_loop_break", "crash"), bug("compiler_loop_continue", "crash"));
}

}  // namespace
}  // namespace cruller
