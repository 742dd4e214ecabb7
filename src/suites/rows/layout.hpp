// Where a case's arguments and results lie in its kernel's two buffers.
#pragma once

#include <vector>

#include "opencl/guarded_buffer.hpp"
#include "suites/rows/rule.hpp"

namespace cruller::rows {

/// One argument or result of every work-item. A work-item's elements lie side by side, also for width 3.
struct Slice {
  /// The index, in the whole buffer, of a work-item's first element.
  std::size_t first(std::size_t item) const {
    return at / size_of(type) + (item * strides + item / 17 % offsets) * stride + item % shifts * step;
  }

  Scalar type;
  std::size_t at;     ///< In bytes.
  std::size_t bytes;  ///< With the guard bytes that follow.
  std::size_t count;  ///< Elements that one call reads or writes.
  std::size_t stride = count;
  // For `vload` and `vstore`, the offset and the shift of the base vary, as in templates.cl.
  std::size_t strides = 1;
  std::size_t offsets = 1;
  std::size_t shifts = 1;
  std::size_t step = 1;
};

/// The bytes of the two buffers that have been given out.
struct BufferSizes {
  std::size_t in = 0;
  std::size_t out = 0;
};

struct Layout {
  enum class Spacing { shifted, dense };

  /// Takes room after what `used` holds.
  Layout(const TestedFunction& function, int width, std::size_t items, Spacing spacing, BufferSizes& used);

  const TestedFunction* function;
  int width;
  std::size_t items;
  std::vector<Slice> arguments;
  std::vector<Slice> results;
  std::size_t scratch = 0;  ///< Where a pointer argument to global memory points.
};

constexpr std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace cruller::rows
