// The program of one file, for one device.
#pragma once

#include <string>

#include "opencl/context.hpp"
#include "suites/piglit/sections.hpp"

namespace cruller::piglit {

struct ProgramText {
  std::string content;
  std::string options;
  bool binary = false;
};

/// Throws a Skip if the device lacks what the file asks for.
ProgramText program_text(const std::string& path, const Document& document, const Config& config,
                         const Device& device);

/// Throws a BuildError.
Program build(const Context& context, const ProgramText& text);

/// The verdict on a file with no `[test]`: throws unless it builds, or fails to, as it says.
void check_build(const Context& context, const ProgramText& text, const Config& config);

}  // namespace cruller::piglit
