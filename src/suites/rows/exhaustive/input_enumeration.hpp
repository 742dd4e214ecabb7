// Every input of an overload with at most 32 bits of arguments, in blocks.
#pragma once

#include "suites/rows/exhaustive/simd_loops.hpp"
#include "suites/rows/rule.hpp"

namespace cruller::rows {

/// An input's number holds the bits of all its arguments, with the scalars beside vectors at the top. They
/// stay the same within a block, so a block can be read as vectors of any width.
class InputEnumeration {
 public:
  explicit InputEnumeration(const TestedFunction& function);

  /// The numbers of one block. Those from `count` on repeat earlier ones.
  struct Run {
    std::uint32_t operator[](std::size_t index) const {
      return ((first + static_cast<std::uint32_t>(index)) & moving) | fixed;
    }

    std::uint32_t first;
    std::uint32_t moving;
    std::uint32_t fixed;
    std::size_t count;
  };

  std::uint64_t inputs() const { return std::uint64_t{1} << bits_; }
  std::size_t blocks() const { return blocks_per_row_ << (bits_ - vector_bits_); }
  /// Past the last block, `count` is 0.
  Run run(std::size_t block) const;

  /// Of one element of an input, as a `Rule` counts them.
  int shift(std::size_t element) const { return shifts_[element]; }
  std::vector<std::uint64_t> input(std::uint32_t number) const;
  /// Writes one argument of a block's inputs, as a kernel reads it.
  void write(Run run, std::size_t argument, void* elements) const;

 private:
  std::vector<Parameter> arguments_;
  std::vector<Parameter> elements_;  ///< The argument of each.
  std::vector<int> shifts_;
  int bits_ = 0;
  int vector_bits_ = 0;
  std::size_t blocks_per_row_;
};

}  // namespace cruller::rows
