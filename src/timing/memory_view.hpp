// A buffer or a 2-D image as one run of bytes, so that the same code fills and checks both.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "cruller/workload.hpp"
#include "opencl/context.hpp"
#include "opencl/guarded_buffer.hpp"

namespace cruller::timing {

constexpr std::uint32_t poison_word = 0x01010101U * poison_byte;

class MemoryView {
 public:
  /// Of an image with layers, it shows the first. Commands go to the queue that the context has at the time.
  MemoryView(const Context& context, cl_mem memory);

  bool is_image() const { return image_; }
  std::size_t bytes() const { return rows_ * row_bytes_; }
  /// A pixel's, or 1.
  std::size_t element_bytes() const { return element_bytes_; }

  /// `host` must outlive the command. In an image, the bytes are whole pixels of one row, or whole rows.
  void enqueue_write(std::size_t offset, std::span<const std::byte> host) const;
  void enqueue_read(std::size_t offset, std::span<std::byte> host) const;

  void upload(const Content& content) const;
  void assert_content(const Content& content) const;

 private:
  void write(std::size_t offset, std::span<const std::byte> host, cl_bool blocking) const;
  void read(std::size_t offset, std::span<std::byte> host, cl_bool blocking) const;

  struct Box {
    std::array<std::size_t, 3> origin;
    std::array<std::size_t, 3> region;
  };
  Box box_of(std::size_t offset, std::size_t count) const;
  /// Calls `visit` with the offset and the bytes of each piece of a few mebibytes, and room for its words.
  void for_each_piece(
      const std::function<void(std::size_t, std::size_t, std::span<std::uint32_t>)>& visit) const;

  const Context& context_;
  cl_mem memory_;
  bool image_;
  std::size_t element_bytes_ = 1;
  std::size_t row_bytes_ = 1;  ///< A buffer has a row for each byte.
  std::size_t rows_;
};

/// Throws a Failure at the first word that differs from the content. The bytes start at its word `first`.
void assert_bytes(std::span<const std::byte> got, const Content& content, std::size_t first = 0);

}  // namespace cruller::timing
