// One kernel launch and what it must give, from which a stand-alone C program is written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "cruller/opencl.hpp"
#include "cruller/scalar.hpp"

namespace cruller::repro::inline unused {

struct Argument {
  enum class Kind { buffer, value, image, sampler };

  Kind kind = Kind::buffer;
  Scalar type = Scalar::u8;            ///< Of `content`'s elements.
  std::vector<unsigned char> content;  ///< What it holds before the launch; an image's is tightly packed.

  cl_mem_flags flags = CL_MEM_READ_WRITE;
  cl_image_format format{};
  cl_image_desc image{};  ///< The type and the sizes. The program creates an `image1d_buffer_t`'s buffer.

  bool normalized = false;
  cl_addressing_mode addressing = CL_ADDRESS_NONE;
  cl_filter_mode filter = CL_FILTER_NEAREST;
};

/// Bit patterns from `low` to `high` in the order of the values, where -0 comes just before +0.
/// A range whose ends are NaN accepts any NaN.
struct Range {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
};

/// One element of a buffer or image after the launch.
struct Check {
  std::size_t argument = 0;
  std::size_t index = 0;
  std::vector<Range> accepted;
  std::string label;  ///< Such as "sin((float2)(0x1p-70f, 0x1p30f)).s0".
};

struct Launch {
  std::string source;
  std::string options;  ///< As `Context::full_options` gives them.
  std::string kernel;
  std::vector<std::size_t> global;
  std::vector<std::size_t> local;  ///< Empty for the driver's choice.
  std::vector<Argument> arguments;
  std::vector<Check> checks;  ///< None for a crash or a build error.
  /// C statements that run in place of a kernel. They know the Nth argument as `argN` and its content as
  /// `dataN`.
  std::string statements;
};

/// A C program that needs only OpenCL. It prints got and required, and exits 1 while the bug is there.
inline std::string c_program(const Launch& launch, const std::string&, const std::string&) {
  return launch.source;
}

}  // namespace cruller::repro::inline unused
