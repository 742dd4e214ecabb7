#pragma once

#include <exception>
#include <list>
#include <optional>
#include <string>
#include <string_view>

#include "cruller/device.hpp"
#include "opencl/build_options.hpp"
#include "opencl/handles.hpp"
#include "opencl/spirv_translator.hpp"

namespace cruller {

/// Makes every program. Each route adds the run's options to the caller's, and throws a BuildError, or a
/// Skip if the device has no compiler or linker.
class ProgramBuilder {
 public:
  ProgramBuilder(cl_context context, cl_device_id device, BuildOptions run_options);

  const BuildOptions& run_options() const { return run_options_; }
  /// From now on source reaches the driver as SPIR-V.
  void build_through(SpirvTranslator translator) { spirv_ = std::move(translator); }

  /// What the driver is given for `own`: they and `--build-options`, whose language wins.
  BuildOptions options(std::string_view own = {}) const;

  Program build(std::string_view source, std::string_view own_options = {}) const;
  /// The same, built once. It stays valid until some more have been cached; retain it to keep it longer.
  cl_program cached(std::string_view source, std::string_view own_options = {});
  Program build_binary(std::string_view binary, std::string_view own_options) const;
  Program compile(std::string_view source, std::string_view own_options) const;
  /// The run's options are not added here: they are the compiler's.
  Program link(cl_program compiled, const std::string& link_options) const;

  std::string log(cl_program program) const;

 private:
  struct CacheEntry {
    std::string source;
    std::string own_options;
    Program program;
    std::exception_ptr error;
    int failures = 0;
  };

  void require(cl_device_info tool, const char* reason) const;
  Program from_source(std::string_view source, const BuildOptions& full) const;
  Program built(Program program, const BuildOptions& full) const;

  cl_context context_;
  cl_device_id device_;
  BuildOptions run_options_;
  std::optional<SpirvTranslator> spirv_;
  std::list<CacheEntry> cache_;  ///< The most recently used first.
};

}  // namespace cruller
