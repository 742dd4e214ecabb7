#include "timing/memory.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/text.hpp"
#include "opencl/handles.hpp"
#include "platform/files.hpp"

namespace cruller::timing {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint32_t);
constexpr std::size_t piece_bytes = 4 * mebibyte;

std::size_t image_info(cl_mem image, cl_image_info name) {
  return query<std::size_t>(clGetImageInfo, image, name);
}

}  // namespace

Rows::Rows(cl_command_queue queue, cl_mem memory)
    : queue_(queue),
      memory_(memory),
      image_(query<cl_mem_object_type>(clGetMemObjectInfo, memory, cl_mem_info{CL_MEM_TYPE}) !=
             CL_MEM_OBJECT_BUFFER) {
  if (image_) {
    width_ = image_info(memory, CL_IMAGE_WIDTH);
    row_bytes_ = width_ * image_info(memory, CL_IMAGE_ELEMENT_SIZE);
    count_ = std::max<std::size_t>(1, image_info(memory, CL_IMAGE_HEIGHT));
  } else {
    count_ = query<std::size_t>(clGetMemObjectInfo, memory, cl_mem_info{CL_MEM_SIZE});
  }
}

std::size_t Rows::spot_bytes() const {
  return image_ ? row_bytes_ / width_ : std::min<std::size_t>(count_, 16);
}

Rows::Spot Rows::middle() const {
  constexpr double no_round_share = 0.4142;
  const auto byte = static_cast<std::size_t>(no_round_share * static_cast<double>(count_ - spot_bytes()));
  return image_ ? Spot{width_ / 2, count_ / 2} : Spot{0, byte / 16 * 16};
}

void Rows::write(Spot spot, const void* host) const {
  transfer(Direction::to_device, spot, const_cast<void*>(host));
}

void Rows::read(Spot spot, void* host) const { transfer(Direction::to_host, spot, host); }

void Rows::transfer(Direction direction, Spot spot, void* host) const {
  transfer(direction, spot, 1, image_ ? 1 : spot_bytes(), host);
}

void Rows::transfer(Direction direction, Spot from, std::size_t width, std::size_t rows, void* host) const {
  const std::array<std::size_t, 3> origin{from.x, from.row, 0};
  const std::array<std::size_t, 3> region{width, rows, 1};
  if (image_ && direction == Direction::to_device) {
    CRULLER_CL(clEnqueueWriteImage, queue_, memory_, CL_FALSE, origin.data(), region.data(), 0, 0, host, 0,
               nullptr, nullptr);
  } else if (image_) {
    CRULLER_CL(clEnqueueReadImage, queue_, memory_, CL_FALSE, origin.data(), region.data(), 0, 0, host, 0,
               nullptr, nullptr);
  } else if (direction == Direction::to_device) {
    CRULLER_CL(clEnqueueWriteBuffer, queue_, memory_, CL_FALSE, from.row, rows, host, 0, nullptr, nullptr);
  } else {
    CRULLER_CL(clEnqueueReadBuffer, queue_, memory_, CL_FALSE, from.row, rows, host, 0, nullptr, nullptr);
  }
}

void Rows::for_each_piece(
    const std::function<void(std::size_t, std::size_t, std::span<std::uint32_t>)>& visit) const {
  // A multiple of four rows, so that each piece starts at a whole word.
  const std::size_t step = std::max<std::size_t>(1, piece_bytes / row_bytes_ / word_bytes) * word_bytes;
  const auto words_in = [&](std::size_t rows) { return (rows * row_bytes_ + word_bytes - 1) / word_bytes; };
  std::vector<std::uint32_t> words(words_in(std::min(step, count_)));
  for (std::size_t row = 0; row < count_; row += step) {
    const std::size_t rows = std::min(step, count_ - row);
    visit(row, rows, std::span(words).first(words_in(rows)));
  }
}

void Rows::upload(const Content& content) const {
  for_each_piece([&](std::size_t row, std::size_t rows, std::span<std::uint32_t> words) {
    content(row * row_bytes_ / word_bytes, words);
    transfer(Direction::to_device, {0, row}, width_, rows, words.data());
    CRULLER_CL(clFinish, queue_);
  });
}

void Rows::assert_content(const Content& content) const {
  for_each_piece([&](std::size_t row, std::size_t rows, std::span<std::uint32_t> words) {
    transfer(Direction::to_host, {0, row}, width_, rows, words.data());
    CRULLER_CL(clFinish, queue_);
    assert_bytes(std::as_bytes(words).first(rows * row_bytes_), content, row * row_bytes_ / word_bytes);
  });
}

void assert_bytes(std::span<const std::byte> got, const Content& content, std::size_t first) {
  std::array<std::uint32_t, 4096> expected{};
  for (std::size_t done = 0; done < got.size(); done += sizeof expected) {
    const std::span<const std::byte> piece = got.subspan(done, std::min(sizeof expected, got.size() - done));
    content(first + done / word_bytes,
            std::span(expected).first((piece.size() + word_bytes - 1) / word_bytes));
    if (std::memcmp(piece.data(), expected.data(), piece.size()) == 0) continue;

    auto words = expected;
    std::memcpy(words.data(), piece.data(), piece.size());
    const auto [wrong, right] = std::mismatch(words.begin(), words.end(), expected.begin());
    const std::size_t word = first + static_cast<std::size_t>(wrong - words.begin());
    throw Failure(format("wrong output at byte {0}: got {1} ({1:#010x}), expected {2} ({2:#010x})",
                         word * word_bytes + done, *wrong, *right));
  }
}

}  // namespace cruller::timing
