// The kernels of the image cases, made from the templates in kernels/image.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "opencl/context.hpp"
#include "suites/images/image_case.hpp"

namespace cruller::images {

/// What makes the kernel of a constant sampler use one addressing mode.
constexpr unsigned addressing_bit(cl_addressing_mode mode) { return 1U << (mode - CL_ADDRESS_NONE); }

/// One kernel. It serves every format of its colour type.
struct KernelSpec {
  /// The same for two specs exactly if one kernel can serve both.
  std::string name() const;
  std::size_t coordinate_width() const { return test.shape().axes() == 3 ? 4 : test.shape().axes(); }
  /// How many ints a query answers with.
  std::size_t answer_width() const {
    return test.function == Function::dim ? 2 * test.shape().dimensions - 2 : 1;
  }

  ImageCase test;
  Scalar coordinate = Scalar::i32;
  /// The addressing modes that it has constant samplers for: in a shared program, those of several cases.
  unsigned modes = addressing_bit(test.sampling().addressing);
};

/// One for each kind of coordinate that a case may use; none for a host call.
std::vector<KernelSpec> kernels_of(const ImageCase& test);

class Kernels {
 public:
  explicit Kernels(Context& context) : context_(context) {}

  /// Builds many kernels in few programs. Throws if one of these fails though its kernels build alone.
  void share(std::span<const KernelSpec> specs);
  /// The shared kernel if there is one. Otherwise it is built alone, so that an error is its own.
  cl_kernel get(const KernelSpec& spec);

 private:
  const std::string& text_of(const std::string& file);
  std::string pragmas(const KernelSpec& spec);
  std::string source(const KernelSpec& spec);
  std::string options(const KernelSpec& spec) const;
  bool builds_alone(const KernelSpec& spec);

  Context& context_;
  std::map<std::string, std::string> templates_;
  std::map<std::string, Kernel> shared_;  ///< By name.
  std::map<std::string, Kernel> lone_;    ///< By source.
};

}  // namespace cruller::images
