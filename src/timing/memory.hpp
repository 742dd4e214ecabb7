// Buffers and 2-D images as rows of equal elements, so that the same code fills and checks both.
#pragma once

#include <cstddef>
#include <span>

#include "cruller/workload.hpp"

namespace cruller::timing {

class Rows {
 public:
  /// A buffer has a row for each byte. Of any other image, these are the rows of the first slice.
  Rows(cl_command_queue queue, cl_mem memory);

  /// A few bytes, or one pixel.
  struct Spot {
    std::size_t x = 0;
    std::size_t row = 0;
  };
  /// Near the middle. In a buffer that holds a grid, the very middle is the edge of a row.
  Spot middle() const;
  std::size_t spot_bytes() const;
  /// These two only enqueue: `host` must outlive the command.
  void write(Spot spot, const void* host) const;
  void read(Spot spot, void* host) const;

  void upload(const Content& content) const;
  void assert_content(const Content& content) const;

 private:
  enum class Direction { to_device, to_host };
  void transfer(Direction direction, Spot from, std::size_t width, std::size_t rows, void* host) const;
  void transfer(Direction direction, Spot spot, void* host) const;
  /// Calls `visit` with the first row and the number of rows of each piece, and room for its words.
  void for_each_piece(
      const std::function<void(std::size_t, std::size_t, std::span<std::uint32_t>)>& visit) const;

  cl_command_queue queue_;
  cl_mem memory_;
  bool image_;
  std::size_t width_ = 1;
  std::size_t row_bytes_ = 1;
  std::size_t count_;
};

/// Throws a Failure at the first of the bytes that differs from the content, where they start at word
/// `first`.
void assert_bytes(std::span<const std::byte> got, const Content& content, std::size_t first = 0);

}  // namespace cruller::timing
