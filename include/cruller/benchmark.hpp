// Benchmarks: the classic macros, and the call that measures. See docs/benchmarks.md.
#pragma once

#include <sys/time.h>

#include "cruller/workload.hpp"

/// Registers `double function()`, which returns a figure in the unit given second, by default "GB/s".
#define MAKE_BENCHMARK_FROM_FUNCTION(function, ...)                 \
  [[maybe_unused]] static const bool cruller_benchmark_##function = \
      ::cruller::add_benchmark(#function, [] { return (function)(); } __VA_OPT__(, ) __VA_ARGS__);

/// The same: programs are cached whatever `keep` says.
#define MAKE_BENCHMARK_FROM_FUNCTION_KEEP_PROGRAM(function, keep, ...) \
  MAKE_BENCHMARK_FROM_FUNCTION(function __VA_OPT__(, ) __VA_ARGS__)

/// Decimal GB/s.
#define BANDWIDTH(bytes, milliseconds) (static_cast<double>(bytes) / ((milliseconds) * 1e6))

/// The milliseconds from `earlier` to `later`, or -1 if they are the wrong way round. `difference` may be
/// null.
double time_subtract(const timeval* later, const timeval* earlier, timeval* difference);

namespace cruller {

/// Whether a benchmark runs by default, or only with `-a` or a filter.
enum class Inclusion { usual, extra };

/// Registers a benchmark under a computed name. A body that calls `measure` runs once, and must return what
/// that gave it; any other is repeated. Returns true, so that it can initialise a static variable.
bool add_benchmark(std::string name, std::function<double()> body, std::string unit = "GB/s",
                   Inclusion inclusion = Inclusion::usual);

/// Gives the benchmark of a table row's case, such as "math/sin/float4", a further name, under which it runs
/// by default. The row must be linked into the runner. Returns true.
bool add_row_benchmark(std::string name, std::string row_case);

/// Picks the fastest variant, warms up, times batches of runs on `queue` and verifies. Gives the median.
double measure(const Workload& workload);

/// Measures a workload for each size of working set, in bytes. Gives the figure of the last.
double measure_curve(const std::vector<std::size_t>& sizes,
                     const std::function<Workload(std::size_t bytes)>& workload);

/// A buffer to pass to `count_launch` (kernels/benchmark/common.cl) in one kernel of each run. `measure`
/// then fails unless every single run took place, from its first work-group to its last.
cl_mem launch_counter();

/// The size of a buffer beyond every cache: a power of two, of which the device can hold four.
std::size_t large_bytes();
/// Whether the device is as slow as a simulator, and needs about a thousandth of the usual work.
bool slow_device();

struct ImageSize {
  std::size_t width = 0;
  std::size_t height = 0;
};

/// The size that `--image-size` gave, else the preferred one; shrunk to what the device can handle.
ImageSize image_size(ImageSize preferred, std::size_t pixel_bytes);

/// Skips if the device has no images, or lacks a format that it need not have.
void require_image(cl_mem_flags access, cl_mem_object_type type, const cl_image_format& layout);

/// Writes the whole of a buffer or 2-D image, and waits.
void upload(cl_mem memory, const Content& content);
/// Fails, with the first wrong word, unless a buffer, a 2-D image or some host memory holds the content.
void assert_content(cl_mem memory, const Content& content);
void assert_content(std::span<const std::uint32_t> words, const Content& content);

/// How a launch covers its elements. A 1-D launch has no `group_y`.
struct Tiling {
  std::size_t group_x = 1;  ///< The work-group's shape.
  std::size_t group_y = 0;
  std::size_t item_x = 1;  ///< The elements of each work-item: `ITEM_X` and `ITEM_Y` in the kernel.
  std::size_t item_y = 1;
  bool spread = false;  ///< In 1-D they lie a whole launch apart, not a work-group. Defines `SPREAD`.
};

/// A kernel that works under any tiling. In 2-D it must skip the elements past the edges.
struct TiledKernel {
  std::string file;  ///< Without ".cl".
  std::string name;
  std::string options{};
  std::size_t width = 0;  ///< In elements.
  std::size_t height = 1;
  std::function<void()> set_arguments;
};

/// A variant for each tiling, which sets `kernel`, its arguments, `globals` and `locals`.
std::vector<Variant> tiled(const TiledKernel& tiled_kernel, const std::vector<Tiling>& tilings);

}  // namespace cruller
