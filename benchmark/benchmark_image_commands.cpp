// The driver's own commands that copy and fill images.
#include "image_grid.hpp"

namespace {

using support::ImageCase;
using support::origin;

/// Times a command that copies buf[0] to buf[1].
double measure_copy(const ImageCase& image, const std::function<void()>& copy) {
  const cruller::Content pixels = image.random_pixels();
  cruller::upload(buf[0], pixels);
  return cruller::measure({.work = cruller::bytes_moved(2 * image.bytes(), "bytes read + written"),
                           .size = image.size(),
                           .output = buf[1],
                           .run = copy,
                           .verify = [&] { cruller::assert_content(buf[1], pixels); }});
}

double enqueue_copy_image(const ImageCase& image) {
  buf[0] = image.create(CL_MEM_READ_ONLY);
  buf[1] = image.create(CL_MEM_WRITE_ONLY);
  return measure_copy(image, [&] {
    OCL_CALL(clEnqueueCopyImage, queue, buf[0], buf[1], origin.data(), origin.data(), image.region().data(),
             0, nullptr, nullptr);
  });
}

double buffer_to_image(const ImageCase& image) {
  buf[0] = support::plain_buffer(CL_MEM_READ_ONLY, image.bytes());
  buf[1] = image.create(CL_MEM_WRITE_ONLY);
  return measure_copy(image, [&] {
    OCL_CALL(clEnqueueCopyBufferToImage, queue, buf[0], buf[1], 0, origin.data(), image.region().data(), 0,
             nullptr, nullptr);
  });
}

double image_to_buffer(const ImageCase& image) {
  buf[0] = image.create(CL_MEM_READ_ONLY);
  buf[1] = support::plain_buffer(CL_MEM_WRITE_ONLY, image.bytes());
  return measure_copy(image, [&] {
    OCL_CALL(clEnqueueCopyImageToBuffer, queue, buf[0], buf[1], origin.data(), image.region().data(), 0, 0,
             nullptr, nullptr);
  });
}

double fill_image(const ImageCase& image) {
  buf[0] = image.create(CL_MEM_WRITE_ONLY);
  // One random pixel, repeated to four words, and the colour that stores it exactly.
  std::array<std::uint32_t, 4> words{};
  image.random_pixels()(0, words);
  const std::size_t pixel_words = image.format.pixel_size() / sizeof(cl_uint);
  for (std::size_t i = pixel_words; i < words.size(); ++i) words[i] = words[i - pixel_words];
  std::array<std::uint32_t, 4> color{};
  for (std::size_t i = 0; i < color.size(); ++i)
    color[i] = image.format.color_of(cruller::load_bits(image.format.storage, words.data(), i));
  return cruller::measure({.work = cruller::bytes_moved(image.bytes(), "bytes written, one colour"),
                           .size = image.size(),
                           .output = buf[0],
                           .run =
                               [&] {
                                 OCL_CALL(clEnqueueFillImage, queue, buf[0], color.data(), origin.data(),
                                          image.region().data(), 0, nullptr, nullptr);
                               },
                           .verify =
                               [&] {
                                 cruller::assert_content(
                                     buf[0],
                                     cruller::content_of([words](std::uint32_t i) { return words[i % 4]; }));
                               }});
}

const bool image_commands =
    support::add_image_benchmarks("benchmark_enqueue_copy_image", enqueue_copy_image) &&
    support::add_image_benchmarks("benchmark_buffer_to_image", buffer_to_image) &&
    support::add_image_benchmarks("benchmark_image_to_buffer", image_to_buffer) &&
    support::add_image_benchmarks("benchmark_fill_image", fill_image);

}  // namespace
