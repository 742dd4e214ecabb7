#include "timing/memory_view.hpp"

#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "numeric/mismatch.hpp"
#include "platform/files.hpp"

namespace cruller::timing {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint32_t);
constexpr std::size_t piece_bytes = 4 * mebibyte;

std::size_t words_in(std::size_t bytes) { return (bytes + word_bytes - 1) / word_bytes; }

std::size_t image_info(cl_mem image, cl_image_info name) {
  return query<std::size_t>(clGetImageInfo, image, name);
}

}  // namespace

MemoryView::MemoryView(const Context& context, cl_mem memory)
    : context_(context),
      memory_(memory),
      image_(query<cl_mem_object_type>(clGetMemObjectInfo, memory, cl_mem_info{CL_MEM_TYPE}) !=
             CL_MEM_OBJECT_BUFFER) {
  if (image_) {
    element_bytes_ = image_info(memory, CL_IMAGE_ELEMENT_SIZE);
    row_bytes_ = image_info(memory, CL_IMAGE_WIDTH) * element_bytes_;
    rows_ = std::max<std::size_t>(1, image_info(memory, CL_IMAGE_HEIGHT));
  } else {
    rows_ = query<std::size_t>(clGetMemObjectInfo, memory, cl_mem_info{CL_MEM_SIZE});
  }
}

MemoryView::Box MemoryView::box_of(std::size_t offset, std::size_t count) const {
  return {.origin = {offset % row_bytes_ / element_bytes_, offset / row_bytes_, 0},
          .region = {std::min(count, row_bytes_) / element_bytes_,
                     std::max<std::size_t>(1, count / row_bytes_), 1}};
}

void MemoryView::write(std::size_t offset, std::span<const std::byte> host, cl_bool blocking) const {
  if (image_) {
    const Box box = box_of(offset, host.size());
    CRULLER_CL(clEnqueueWriteImage, context_.queue(), memory_, blocking, box.origin.data(), box.region.data(),
               0, 0, host.data(), 0, nullptr, nullptr);
  } else {
    CRULLER_CL(clEnqueueWriteBuffer, context_.queue(), memory_, blocking, offset, host.size(), host.data(), 0,
               nullptr, nullptr);
  }
}

void MemoryView::read(std::size_t offset, std::span<std::byte> host, cl_bool blocking) const {
  if (image_) {
    const Box box = box_of(offset, host.size());
    CRULLER_CL(clEnqueueReadImage, context_.queue(), memory_, blocking, box.origin.data(), box.region.data(),
               0, 0, host.data(), 0, nullptr, nullptr);
  } else {
    CRULLER_CL(clEnqueueReadBuffer, context_.queue(), memory_, blocking, offset, host.size(), host.data(), 0,
               nullptr, nullptr);
  }
}

void MemoryView::enqueue_write(std::size_t offset, std::span<const std::byte> host) const {
  write(offset, host, CL_FALSE);
}

void MemoryView::enqueue_read(std::size_t offset, std::span<std::byte> host) const {
  read(offset, host, CL_FALSE);
}

void MemoryView::for_each_piece(
    const std::function<void(std::size_t, std::size_t, std::span<std::uint32_t>)>& visit) const {
  // A multiple of four rows, so that each piece starts at a whole word.
  const std::size_t step =
      std::max<std::size_t>(1, piece_bytes / row_bytes_ / word_bytes) * word_bytes * row_bytes_;
  std::vector<std::uint32_t> words(words_in(std::min(step, bytes())));
  for (std::size_t offset = 0; offset < bytes(); offset += step) {
    const std::size_t count = std::min(step, bytes() - offset);
    visit(offset, count, std::span(words).first(words_in(count)));
  }
}

void MemoryView::upload(const Content& content) const {
  for_each_piece([&](std::size_t offset, std::size_t count, std::span<std::uint32_t> words) {
    content(offset / word_bytes, words);
    write(offset, std::as_bytes(words).first(count), CL_TRUE);
  });
  context_.finish();
}

void MemoryView::assert_content(const Content& content) const {
  for_each_piece([&](std::size_t offset, std::size_t count, std::span<std::uint32_t> words) {
    const std::span<std::byte> piece = std::as_writable_bytes(words).first(count);
    read(offset, piece, CL_TRUE);
    assert_bytes(piece, content, offset / word_bytes);
  });
}

void assert_bytes(std::span<const std::byte> got, const Content& content, std::size_t first) {
  std::array<std::uint32_t, 4096> expected{};
  for (std::size_t done = 0; done < got.size(); done += sizeof expected) {
    const std::span<const std::byte> piece = got.subspan(done, std::min(sizeof expected, got.size() - done));
    content(first + done / word_bytes, std::span(expected).first(words_in(piece.size())));
    if (std::memcmp(piece.data(), expected.data(), piece.size()) == 0) continue;

    auto words = expected;
    std::memcpy(words.data(), piece.data(), piece.size());
    const auto [wrong, right] = std::ranges::mismatch(words, expected);
    const std::size_t word = first + static_cast<std::size_t>(wrong - words.begin());
    const Mismatch mismatch{.label = format("wrong output at byte {}", word * word_bytes + done),
                            .got = *wrong,
                            .accepted = Accepted{.type = Scalar::u32}.add(*right),
                            .unwritten = *wrong == poison_word};
    throw Failure(describe(mismatch), cause_of(mismatch));
  }
}

}  // namespace cruller::timing
