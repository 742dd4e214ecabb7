// --spirv. PoCL 3.1 takes none, so these tests make it claim to, and see how far a kernel gets.
#include "base/text.hpp"
#include "cruller/opencl.hpp"
#include "runner/probe.hpp"

namespace cruller::testing {
namespace {

std::string offering(const char* languages) {
  return format("answer {} \"{}\"\n", CL_DEVICE_IL_VERSION, languages);
}

/// Any program from source would crash.
const std::string no_source = "crash at=clCreateProgramWithSource\n";

TEST(Spirv, IsRefusedWithoutADeviceForItOrWithoutTheTools) {
  const Outcome no_device = probe_command({"--spirv", "pass_fill"}, planted(offering("")));
  EXPECT_EQ(no_device.code, 2);
  EXPECT_THAT(no_device.err, HasSubstr("takes no SPIR-V"));

  Words no_tools = planted(offering("SPIR-V_1.0"));
  no_tools.emplace_back("PATH=/nonexistent");
  EXPECT_THAT(probe_command({"--spirv", "pass_fill"}, no_tools).err, HasSubstr("llvm-spirv-15"));
}

TEST(Spirv, AKernelReachesTheDriverAsAModuleOrIsSkipped) {
  const Words faults = planted(offering("SPIR-V_1.0") + no_source + "error -30 at=clCreateProgramWithIL");
  const Outcome outcome = probe_run({"--spirv", "pass_fill", "fail_broken_file"}, faults);
  if (outcome.err.contains("--spirv needs")) GTEST_SKIP() << outcome.err;
  EXPECT_EQ(outcome["pass_fill"].cause,
            Cause::parse("API error; call: clCreateProgramWithIL; error: CL_INVALID_VALUE"));
  EXPECT_THAT(outcome.out, HasSubstr("--spirv pass_fill\n"));
  EXPECT_EQ(outcome["fail_broken_file"].status, Status::skip);
  EXPECT_THAT(outcome["fail_broken_file"].message, HasSubstr("cannot be translated"));
}

TEST(Spirv, ACaseThatCannotBeTranslatedLeavesItsPackToTheDriver) {
  const Words faults = planted(offering("SPIR-V_1.0") + no_source + "error -30 at=clCreateProgramWithIL");
  const Outcome outcome = utest_run(
      {"--spirv", "--build-options=-Dclz=undeclared", "integer/abs/int", "integer/clz/int"}, faults);
  if (outcome.err.contains("--spirv needs")) GTEST_SKIP() << outcome.err;
  EXPECT_THAT(outcome.with(Status::skip), ElementsAre("integer/clz/int"));
  EXPECT_THAT(outcome.with(Status::fail), ElementsAre("integer/abs/int"));
}

}  // namespace
}  // namespace cruller::testing
