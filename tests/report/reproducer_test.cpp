#include <gmock/gmock.h>

#include <bit>
#include <cstring>

#include "repro/launch.hpp"
#include "support/command.hpp"
#include "support/scratch.hpp"

namespace cruller {
namespace {

/// Builds and runs the program for a kernel that copies one float, which must lie in the ranges.
testing::Outcome run_copy(float value, const std::vector<std::pair<float, float>>& ranges,
                          const testing::Words& variables = {}) {
  repro::Launch launch{.source =
                           "// \"quotes\", \\ and ?\?/ stay text */\n#define CONTINUED \\\n\n"
                           "kernel void copy(global float* data) { data[1] = data[0]; }",
                       .kernel = "copy",
                       .global = {1}};
  repro::Argument& data = launch.arguments.emplace_back(
      repro::Argument{.type = Scalar::f32, .content = std::vector<unsigned char>(8)});
  std::memcpy(data.content.data(), &value, sizeof value);
  repro::Check& check = launch.checks.emplace_back(repro::Check{.index = 1, .label = "100% copy"});
  for (const auto& [low, high] : ranges)
    check.accepted.push_back({std::bit_cast<std::uint32_t>(low), std::bit_cast<std::uint32_t>(high)});
  const testing::Scratch scratch;
  const std::string source = scratch.write("repro.c", repro::c_program(launch, "a */ name", "a \"device\""));
  return testing::run_command(
      {"sh", "-c", R"(cc -Wall -Wextra -Werror "$0" -o "$0.out" -lOpenCL && exec "$0.out")", source},
      variables);
}

TEST(CProgram, ExitsWithOneExactlyWhileTheValueIsOutsideItsRanges) {
  const float nan = std::bit_cast<float>(0x7fc00000U);
  EXPECT_EQ(run_copy(-1.5F, {{4.0F, 5.0F}, {-2.0F, -1.0F}}).code, 0);
  EXPECT_EQ(run_copy(-nan, {{nan, nan}}).code, 0);
  EXPECT_EQ(run_copy(nan, {{-2.0F, 2.0F}}).code, 1);
  const testing::Outcome zero = run_copy(-0.0F, {{0.0F, 1.0F}});
  EXPECT_EQ(zero.code, 1);
  EXPECT_THAT(zero.out,
              ::testing::HasSubstr(
                  "100% copy\n  got      0x80000000  WRONG\n  required 0 (0x00000000) to 1 (0x3f800000)"));
}

TEST(CProgram, ExitsWithOneWhenTheDriverFailsToBuild) {
  const testing::Outcome outcome =
      run_copy(1.0F, {{1.0F, 1.0F}}, testing::planted("replace data[0] missing_name"));
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, ::testing::HasSubstr("missing_name"));
}

TEST(CProgram, ExitsWithOneWhenTheDriverCrashes) {
  // A trap in the kernel itself, since the layer's crashes go past every handler.
  const testing::Outcome outcome = run_copy(
      1.0F, {{1.0F, 1.0F}}, testing::planted("replace \"data[1] =\" \"__builtin_trap(); data[1] =\""));
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, ::testing::HasSubstr("the driver crashed"));
}

}  // namespace
}  // namespace cruller
