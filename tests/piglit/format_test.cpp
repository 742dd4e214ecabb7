// The parser, the comparison and the sharing of programs, with no driver.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>

#include "../fuzz/piglit.hpp"
#include "base/text.hpp"
#include "support/command.hpp"

namespace cruller::piglit {
namespace {

/// "LINE: CAUSE" of the first fault.
std::string fault_in(const std::string& text, FileKind kind = FileKind::program_test) try {
  const Document document = parse_document(text, kind);
  const Config config = parse_config(document, kind);
  for (const Section& section : document.tests) parse_test(section, config);
  return "none";
} catch (const Malformed& fault) {
  return format("{}: {}", fault.line, fault.what());
}

Argument output(const std::string& value) { return parse_argument({1, "arg_out", value}); }

bool accepts_float(const std::string& expected, float got) {
  const Argument argument = output("0 buffer float[1] " + expected);
  return accepted_at(argument, 0).contains(std::bit_cast<std::uint32_t>(got));
}

TEST(PiglitFormat, NamesTheLineAndCauseOfAFault) {
  const std::string head = "[config]\nprogram_source_file: a\nkernel_name: k\n[test]\n";
  for (const auto& [body, fault] : std::initializer_list<std::pair<const char*, const char*>>{
           {"arg_in: 0 buffer int[3] 1 \\\n\n 2 3\n", "none"},
           {"arg_in: 0 buffer int[3] 1 2\n", "5: arg_in: expected 3 values, but found 2"},
           {"\narg_in: 0 int5 1\n", "6: arg_in: expected a type such as int or float4, but found \"int5\""},
           {"arg_in: 0 uint -1\n", "5: arg_in: expected a value of type uint"},
           {"arg_in: 0 float 1,5\n", "5: arg_in: expected a number, but found \"1,5\""},
           {"arg_in: 0 long 99999999999999999999\n", "5: arg_in: expected a value of type long"},
           {"arg_in: 0 int 1\narg_in: 0 int 1\n", "6: arg_in: argument 0 is given twice"},
           {"arg_in: 0 buffer int[1] 1\narg_out: 0 buffer int[2] 1 1\n",
            "6: arg_out: argument 0 is also on line 5"},
           {"arg_out: 0 buffer int[1] random\n", "5: arg_out: an output needs its expected values"},
           {"arg_out: 0 buffer int[1] 1 tolerance 1 ulp\n", "5: arg_out: an integer has no ulp"},
           {"arg_out: 0 buffer float[1] 1 tolerance nan\n", "5: arg_out: a tolerance must be finite"},
           {"arg_in: 0 buffer double16[4000000000] repeat 0\n",
            "5: arg_in: 512000000000 bytes are past the limit"},
           {"arg_in: 0 buffer int[50000000] random\narg_in: 1 buffer int[50000000] random\n",
            "6: the arguments together are past"},
           {"arg_in: 0 image uchar 1 image_type 2d image_width 1 image_height 1 image_channel_order RGBA "
            "image_channel_data_type FLOAT\n",
            "5: arg_in: a pixel of this format has 16 bytes"},
           {"dimensions: 2\nglobal_size: 4 0 0\n", "4: a global or local size is 0 in dimension 2"},
           {"arg_ouy: 0 buffer int[1] 1\n", "5: [test] has no key \"arg_ouy\""},
           {"[tests]\n", "5: unknown section"},
           {"name:\n", "5: \"name\" has no value"}}) {
    EXPECT_TRUE(fault_in(head + body).starts_with(fault)) << fault_in(head + body);
  }
}

TEST(PiglitFormat, TestsOutsideTheCommentAreNotSilentlyDropped) {
  EXPECT_EQ(fault_in("\n", FileKind::cl), "1: the file is empty");
  EXPECT_TRUE(fault_in("/*!\r[config]\r!*/", FileKind::cl).starts_with("1: the lines end in a lone"));
  EXPECT_EQ(fault_in("/*! A note. */ kernel void k() {}", FileKind::cl), "none");
  EXPECT_TRUE(
      fault_in("/*!\n[config]\n[test]\n*/", FileKind::cl).starts_with("2: this section is not between"));
  EXPECT_TRUE(fault_in("/*!\n[config]\n!*/\n/*!\n[test]\n!*/", FileKind::cl).starts_with("5: this section"));
}

TEST(PiglitFormat, ThreeVectorsArePaddedAndIntegersWrap) {
  Random random(1);
  EXPECT_EQ(content_of(output("0 buffer char3[2] repeat 0x181 -1"), random),
            (Bytes{0x81, 0xff, 0x81, 0, 0xff, 0x81, 0xff, 0}));
}

TEST(PiglitFormat, ToleranceHasNoLoopholes) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_TRUE(accepts_float("1 tolerance 2 ulp", 1 + 0x2p-23F));
  EXPECT_FALSE(accepts_float("1 tolerance 2 ulp", 1 + 0x3p-23F));
  EXPECT_TRUE(accepts_float("1 tolerance 0.125", 1.125F));
  EXPECT_FALSE(accepts_float("1 tolerance 0.125", 1.126F));
  EXPECT_TRUE(accepts_float("nan", -NAN));
  EXPECT_TRUE(accepts_float("0", -0.0F) && accepts_float("-0", 0));
  EXPECT_FALSE(accepts_float("nan tolerance 4 ulp", 1));
  EXPECT_FALSE(accepts_float("1 tolerance 4 ulp", NAN));
  EXPECT_FALSE(accepts_float("inf tolerance 4 ulp", 1));
  EXPECT_FALSE(accepts_float("inf", -infinity));
  EXPECT_FALSE(accepts_float("0x1.fffffep127", 0));
  EXPECT_TRUE(accepts_float("1 tolerance 16777216 ulp", NAN));
  const Argument wide = output("0 buffer long[1] -9223372036854775808 tolerance 1");
  EXPECT_FALSE(accepted_at(wide, 0).contains(0x7fffffffffffffff));
}

TEST(PiglitFormat, ASecondBugAddsAFactToTheCause) {
  const piglit::Test test{.inputs = {parse_argument({1, "arg_in", "1 buffer float2[2] nan 1 2 3"})},
                          .outputs = {output("0 buffer float2[2] 5 6 7 8")}};
  const auto cause_for = [&](const std::string& got) {
    Random random(1);
    return compare(test, test.outputs[0], content_of(output("0 buffer float2[2] " + got), random))
        .value()
        .cause;
  };
  const Cause first = cause_for("0 6 7 8");
  EXPECT_EQ(first.text(), "wrong value; inputs: NaN; lanes: 0; results: number");
  EXPECT_EQ(cause_for("9 6 7 8"), first);
  for (const char* with_second : {"0 6 0 8", "0 0 7 8", "nan 6 7 8"})
    EXPECT_TRUE(cause_for(with_second).beyond(first)) << with_second;
}

TEST(PiglitFormat, PoisonIsNeverAccepted) {
  for (const char* value : {"char[3] 0 -1 -91", "uint[2] 0 0xa5a5a5a5 tolerance 9", "half[3] nan 0 inf",
                            "float[3] nan 0 -1 tolerance 0.5", "double[2] nan 0 tolerance 9 ulp"}) {
    const Argument argument = output(std::string("0 buffer ") + value);
    const Bytes poison = poison_for(argument);
    for (std::size_t i = 0; i < argument.count(); ++i) {
      EXPECT_FALSE(accepted_at(argument, i).contains(load_bits(argument.type, poison.data(), i))) << value;
    }
  }
}

TEST(PiglitSharing, RefusesWhatCouldReachANeighbour) {
  const std::string kernel = "kernel void k() {}\n";
  EXPECT_TRUE(make_shareable(kernel, "-D A=1 -DB -cl-std=CL1.2", {"k"}));
  EXPECT_FALSE(make_shareable(kernel, "-Werror", {"k"}));
  for (const char* tail : {"/* open", "void f() {", "#if 1\n", "#endif\n", "#include <a.h>\n", "static",
                           "#pragma OPENCL FP_CONTRACT OFF\n"}) {
    EXPECT_FALSE(make_shareable(kernel + tail, "", {"k"})) << tail;
  }
  EXPECT_NE(make_shareable("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + kernel, "", {"k"})->setting,
            make_shareable(kernel, "", {"k"})->setting);
}

TEST(PiglitFormat, SurvivesMutatedFiles) {
  const std::string seed = read_text(testing::source_path("tests/fuzz/seeds/piglit/every_key.program_test"));
  ASSERT_EQ(fault_in(seed), "none");
  Random random(7);
  for (int round = 0; round < 3000; ++round) {
    std::string text = seed;
    for (int edit = 0; edit < 2; ++edit) {
      text.replace(random.below(text.size()), random.below(8),
                   seed.substr(random.below(seed.size()), random.below(8)));
    }
    ASSERT_NO_THROW(exercise(text, FileKind::program_test)) << text;
  }
}

}  // namespace
}  // namespace cruller::piglit
