// The kernels of the image cases, made from the templates in kernels/image.
#pragma once

#include <exception>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "opencl/context.hpp"
#include "suites/images/plan.hpp"

namespace cruller::image {

/// One kernel. It serves every format of its colour type.
struct Recipe {
  Plan plan;
  Scalar coordinate = Scalar::i32;

  bool packed = false;  ///< With the constant samplers of the other addressing modes too.

  /// The same for two recipes exactly if their packed kernels are.
  std::string name() const;
  std::size_t coordinate_width() const { return plan.shape().axes() == 3 ? 4 : plan.shape().axes(); }
  /// How many ints a query answers with.
  std::size_t answer_width() const { return plan.call == Call::dim ? 2 * plan.shape().dimensions - 2 : 1; }
};

/// What makes the kernel of a constant sampler use one addressing mode.
constexpr unsigned addressing_bit(cl_addressing_mode mode) { return 1U << (mode - CL_ADDRESS_NONE); }

/// One for each kind of coordinate that a case may use; none for a host call.
std::vector<Recipe> recipes_of(const Plan& plan);

class Kernels {
 public:
  Kernels(const Context& context, const Settings& settings) : context_(context), settings_(settings) {}

  /// Builds many kernels in few programs. What fails here is left to `get`.
  void prepare(std::span<const Recipe> recipes);
  /// Builds the kernel alone unless it is prepared, so that an error is this kernel's own.
  cl_kernel get(const Recipe& recipe);

  /// The program that holds this kernel alone, and its build options.
  std::string source(const Recipe& recipe);
  std::string options(const Recipe& recipe) const;

 private:
  struct Built {
    Kernel kernel;
    std::exception_ptr error;
  };

  const std::string& text_of(const std::string& file);
  std::string pragmas(const Recipe& recipe);
  std::string definition(const Recipe& recipe);

  const Context& context_;
  const Settings& settings_;
  std::map<std::string, std::string> templates_;
  std::map<std::string, Kernel> prepared_;  ///< By name.
  std::map<std::string, Built> lone_;       ///< By source.
};

}  // namespace cruller::image
