// Copies an RGBA image with a kernel. With kernels/benchmark/copy_image.cl, a model for a benchmark pair.
#include "image_grid.hpp"

namespace {

using support::ImageCase;

double copy_image(const ImageCase& image, const std::vector<cruller::Tiling>& tilings) {
  buf[0] = image.create(CL_MEM_READ_ONLY);
  buf[1] = image.create(CL_MEM_WRITE_ONLY);
  const cruller::Content pixels = image.random_pixels();
  cruller::upload(buf[0], pixels);

  const cruller::TiledKernel copy{.file = "benchmark/copy_image",
                                  .name = "copy_image",
                                  .options = image.options(),
                                  .width = image.width,
                                  .height = image.height,
                                  .set_arguments = [&] {
                                    OCL_SET_ARGS(buf[0], buf[1], image.size_argument(),
                                                 cruller::launch_counter());
                                  }};

  return cruller::measure({.work = cruller::bytes_moved(2 * image.bytes(), "bytes read + written"),
                           .size = image.size(),
                           .output = buf[1],
                           .variants = cruller::tiled(copy, tilings),
                           .run = [] { OCL_NDRANGE(2); },
                           .verify = [&] { cruller::assert_content(buf[1], pixels); }});
}

// benchmark_copy_image_uchar, _ushort, _uint, _half and _float, each also as _4k and _large.
double tuned_copy(const ImageCase& image) { return copy_image(image, support::image_tilings()); }
const bool tuned_copies =
    support::add_image_benchmarks("benchmark_copy_image", tuned_copy, {.more_usual = true});

// The classic launch: a pixel for each work-item, in groups of 16 by 4.
double classic_copy(cl_channel_type type) {
  return copy_image(ImageCase(type, support::ImageScale::full_hd), {{.group_x = 16, .group_y = 4}});
}

double benchmark_copy_image_uchar_16x4() { return classic_copy(CL_UNSIGNED_INT8); }
double benchmark_copy_image_ushort_16x4() { return classic_copy(CL_UNSIGNED_INT16); }
double benchmark_copy_image_uint_16x4() { return classic_copy(CL_UNSIGNED_INT32); }

}  // namespace

MAKE_BENCHMARK_FROM_FUNCTION(benchmark_copy_image_uchar_16x4, "GB/s");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_copy_image_ushort_16x4, "GB/s");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_copy_image_uint_16x4, "GB/s");
