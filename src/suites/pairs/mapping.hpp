#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "cruller/opencl.hpp"

namespace cruller::pairs {

/// The whole of an image, as the origin-and-region calls count it.
struct ImageExtent {
  explicit ImageExtent(cl_mem image);
  std::size_t row_bytes() const { return region[0] * element_bytes; }
  std::size_t bytes() const { return row_bytes() * region[1] * region[2]; }

  static constexpr std::array<std::size_t, 3> origin{};
  cl_mem_object_type type;
  std::size_t element_bytes;
  std::array<std::size_t, 3> region;
};

/// A read-write map of a whole buffer or image. An image is seen tightly packed, whatever its pitches.
class Mapping {
 public:
  explicit Mapping(cl_mem memory) : memory_(memory) {}

  /// Waits for the queue.
  void* map(cl_command_queue commands);
  void unmap(cl_command_queue commands);
  /// Stores the packed view, and gives the driver's pointer for the caller to unmap.
  void* give_up();

  cl_mem memory() const { return memory_; }
  void* view() { return packed_.empty() ? mapped_ : packed_.data(); }

 private:
  enum class Direction { from_image, to_image };
  void copy_rows(Direction direction);

  cl_mem memory_;
  void* mapped_ = nullptr;
  std::size_t row_pitch_ = 0;
  std::size_t slice_pitch_ = 0;
  std::vector<unsigned char> packed_;  ///< Used only where the driver pads.
};

}  // namespace cruller::pairs
