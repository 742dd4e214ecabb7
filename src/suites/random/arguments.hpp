#pragma once

#include <optional>
#include <vector>

#include "suites/random/tree.hpp"

namespace cruller::generated {

/// One argument of the kernel, as the host sees it.
struct KernelArgument {
  std::optional<std::size_t> variable;  ///< Nothing for `out`, which comes first.
  Storage storage;
  Scalar unit;  ///< In which its bytes are best shown.
  std::vector<unsigned char> before;
  std::vector<unsigned char> after;  ///< Empty unless the kernel may write it.
  /// Which units of `after` hold no value, in rising order. They are zero there.
  std::vector<std::size_t> padding;
};

/// Whether every device of the full profile has room for the arguments, and a pair has enough buffers.
bool is_within_limits(const Program& program);

/// Sets `padding`.
void clear_padding(const Program& program, KernelArgument& buffer);

}  // namespace cruller::generated
