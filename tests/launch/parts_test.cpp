// The parts of the shared layer that need no driver.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "cruller/random.hpp"
#include "launch/kernel_template.hpp"
#include "numeric/format.hpp"
#include "numeric/mismatch.hpp"
#include "opencl/build_options.hpp"
#include "opencl/handles.hpp"

namespace cruller {
namespace {

TEST(Accepted, HoldsExactlyTheValuesBetweenTwoNumbers) {
  Random random(1);
  for (const Scalar type : {Scalar::i8, Scalar::u8, Scalar::i16, Scalar::f16}) {
    for (int round = 0; round < 12; ++round) {
      const double scale = std::exp2(random.uniform(-26, 18));
      const double low = scale * random.uniform(-1, 1);
      const double high = low + scale * random.uniform(0, 1);
      const Accepted accepted = Accepted{type}.add_between(low, high);
      for (std::uint64_t bits = 0; bits <= all_ones(type); ++bits) {
        const long double value = value_of(type, bits);
        // Which zeros an end stands for is the next test's subject.
        if (value == 0 && is_float(type)) continue;
        ASSERT_EQ(accepted.contains(bits), low <= value && value <= high)
            << low << ' ' << high << ' ' << bits;
      }
    }
  }
}

TEST(Accepted, TellsZerosAndNaNsApart) {
  EXPECT_FALSE(Accepted{Scalar::f32}.add_between(0.0, 1).contains(0x80000000));
  EXPECT_TRUE(Accepted{Scalar::f32}.add_between(-0.0, 1).contains(0x80000000));
  EXPECT_FALSE(Accepted{Scalar::f32}.add_between(-INFINITY, INFINITY).contains(0x7fc00000));
  EXPECT_TRUE(Accepted{Scalar::f32}.add_between(NAN, NAN).contains(0xffc00001));
  EXPECT_FALSE(Accepted{Scalar::f32}.add(0x7fc00000).contains(0x7fc00001));
}

TEST(Mismatch, GivesAMessageAndACause) {
  const Mismatch zero{
      .label = "f(0)", .got = 0x80000000, .accepted = Accepted{Scalar::f32}.add(0), .rule = "exactly"};
  EXPECT_EQ(describe(zero), "f(0)\n  got      -0 (0x80000000)\n  required 0 (0x00000000), exactly");
  EXPECT_EQ(cause_of(zero).text(), "wrong value; results: sign of zero");
  EXPECT_EQ(cause_of({.got = 0x7fc00000, .accepted = zero.accepted}).text(), "wrong value; results: NaN");
}

TEST(KernelTemplate, RefusesAnUnknownWord) {
  EXPECT_EQ(fill_template("$A_$AB2", {{"A", "$AB"}, {"AB", "y"}}, "t.cl"), "$AB_y2");
  EXPECT_THROW(fill_template("$ABC", {{"AB", "y"}}, "t.cl"), Failure);
}

TEST(BuildOptions, NameOneLanguageAndTheLaterWins) {
  const BuildOptions own("-cl-std=CL3.0 -DA=\"x  y\"");
  EXPECT_EQ(own.followed_by(BuildOptions("-cl-std=CL1.2")).text(), "-DA=\"x  y\" -cl-std=CL1.2");
  EXPECT_EQ(own.followed_by(BuildOptions("-w")).language(), 300);
  EXPECT_EQ(own.or_language(120).text(), own.text());
  EXPECT_EQ(BuildOptions().or_language(200).text(), "-cl-std=CL2.0");
  EXPECT_FALSE(BuildOptions("-DX=-cl-fast-relaxed-math").unsafe_math());
}

TEST(BuildError, ItsGistHasNoPathLineOrName) {
  for (const char* log :
       {"warning: x.cl:1:1: an error-prone cast\n"
        "error: /tmp/pocl/tempfile_Ab.cl:3:5 <Spelling=/a.h:1:2>: use of undeclared identifier 'v12'",
        "Compilation started\n1:30:2: error: use of undeclared identifier 'sinpi'; did you mean 'sin'?"}) {
    EXPECT_EQ(BuildError("clBuildProgram", CL_BUILD_PROGRAM_FAILURE, "-w", log).cause.text(),
              "build error; log: use of undeclared identifier");
  }
  EXPECT_EQ(gist_of_log("Device pthread-haswell failed to build the program"), "failed to build the program");
  EXPECT_EQ(gist_of_log("Error(s) while linking: \nCannot find symbol _Z5sinpiDv4_f in kernel library"),
            "error(s) while linking: cannot find symbol in kernel library");
}

TEST(Query, AnErrorNamesTheFunctionAndTheParameter) {
  EXPECT_THAT(
      [] { query<cl_uint>(clGetImageInfo, cl_mem{}, cl_image_info{CL_IMAGE_WIDTH}); },
      ::testing::ThrowsMessage<ClError>("clGetImageInfo(CL_IMAGE_WIDTH) gave CL_INVALID_MEM_OBJECT (-38)"));
}

}  // namespace
}  // namespace cruller
