// `--spirv`: OpenCL C goes through clang and llvm-spirv, and reaches the driver as a SPIR-V module. They run
// as programs, since drivers bring an LLVM of their own.
#pragma once

#include <string>
#include <vector>

#include "cruller/device.hpp"
#include "opencl/build_options.hpp"
#include "opencl/handles.hpp"

namespace cruller {

class SpirvTranslator {
 public:
  /// Throws a SetupError if the device takes no SPIR-V, or a tool is missing.
  explicit SpirvTranslator(const Device& device);

  /// Throws a Skip if the tools give no valid module, which is no fault of the driver's.
  Program create_program(cl_context context, std::string_view source, const BuildOptions& options) const;

 private:
  std::string translate(std::string_view source, const BuildOptions& options) const;

  decltype(&clCreateProgramWithIL) create_with_il_;
  std::vector<std::string> compiler_;  ///< With the arguments that describe the device.
  std::vector<std::string> translator_;
};

/// Makes a test that hands source to the driver by itself skip, since `--spirv` must not run it from source
/// in silence. Call it before any test runs.
void refuse_programs_from_source();

}  // namespace cruller
