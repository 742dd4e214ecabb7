// Rates that global memory does not limit: multiply-add, and reads of local and constant memory.
#include <numeric>

#include "support.hpp"

namespace {

using cruller::Scalar;
using support::on_cpu;
using Words = std::vector<std::uint32_t>;

// These are also in kernels/benchmark/compute.cl.
constexpr std::size_t group_size = 128;  // Each work-item of a group starts at a place of its own.
constexpr std::size_t mad_chains = 8;
constexpr std::size_t mad_steps = 1024;
constexpr std::size_t table_words = 4096;
constexpr std::size_t window_words = 2048;

/// A kernel in which each work-item adds up results of its own, in vectors of any of several widths.
struct Summing {
  std::string kernel;
  std::string options;
  std::vector<std::size_t> widths;
  cruller::Work work;  ///< Of all the work-items.
  /// The number of work-items at a width.
  std::function<std::size_t(std::size_t lanes)> items;
  std::function<void()> set_arguments;
  /// The sum of the work-item that starts at a place.
  std::function<std::uint32_t(std::size_t start, std::size_t lanes)> expected;
};

/// Enough work-items to fill the device many times over.
std::size_t many_items() {
  if (cruller::slow_device()) return 16;
  // A GPU's compute unit does some ten times the work of a core, and needs many groups to hide its tail.
  return cruller::test_device().compute_units * (on_cpu() ? 16384 : 65536);
}

double measure_sums(const Summing& summing) {
  buf[0] = support::plain_buffer(CL_MEM_WRITE_ONLY, summing.items(summing.widths.front()) * sizeof(cl_uint));
  std::size_t chosen = 0;
  std::vector<cruller::Variant> variants;
  for (const std::size_t lanes : summing.widths) {
    const cruller::TiledKernel tiled_kernel{.file = "benchmark/compute",
                                            .name = summing.kernel,
                                            .options = summing.options + " -DLANES=" + std::to_string(lanes),
                                            .width = summing.items(lanes),
                                            .set_arguments = summing.set_arguments};
    variants.emplace_back([&chosen, lanes, variant = cruller::tiled(tiled_kernel, {{group_size}}).front()] {
      chosen = lanes;
      variant();
      return "group " + std::to_string(locals[0]) + ", lanes " + std::to_string(lanes);
    });
  }
  const auto verify = [&] {
    Words sums(locals[0]);
    for (std::size_t start = 0; start < sums.size(); ++start) sums[start] = summing.expected(start, chosen);
    cruller::assert_content(support::read_words(buf[0], globals[0]),
                            cruller::content_of([&](std::uint32_t i) { return sums[i % sums.size()]; }));
  };
  return cruller::measure({.work = summing.work,
                           .output = buf[0],
                           .variants = variants,
                           .run = [] { OCL_NDRANGE(1); },
                           .verify = verify});
}

double multiply_add(Scalar type) {
  OCL_REQUIRE(type);
  const bool floating = cruller::is_float(type);
  const std::size_t all_lanes = many_items();
  // Floating-point chains count up exactly, fused or not. Integer ones square, which no compiler can fold.
  const auto chain_end = [floating](std::uint32_t x) {
    for (std::size_t step = 0; step < mad_steps; ++step) x = (floating ? x : x * x) + 1;
    return x;
  };
  return measure_sums(
      {.kernel = "multiply_add",
       .options = "-DTYPE=" + std::string(cruller::name_of(type)) + (floating ? " -DFLOATING" : ""),
       .widths = on_cpu() ? std::vector<std::size_t>{8, 16} : std::vector<std::size_t>{1, 2, 4},
       .work = {2.0 * static_cast<double>(all_lanes * mad_chains * mad_steps), floating ? "GFLOP/s" : "GOP/s",
                "multiplies + adds"},
       .items = [&](std::size_t lanes) { return all_lanes / lanes; },
       .set_arguments = [] { OCL_SET_ARGS(buf[0], cl_uint{1}, cl_uint{1}, cruller::launch_counter()); },
       .expected =
           [&](std::size_t start, std::size_t lanes) {
             std::uint32_t sum = 0;
             for (std::size_t i = 0; i < mad_chains * lanes; ++i)
               sum += chain_end(static_cast<std::uint32_t>(start + i));
             return sum;
           }});
}

/// Each work-item adds up a window of a table. In local memory each starts at a place of its own.
double read_table(const std::string& space, std::size_t lanes) {
  const cruller::Device& facts = cruller::test_device();
  const bool local = space == "local";
  if ((local ? facts.local_memory : facts.constant_memory) < table_words * sizeof(cl_uint))
    OCL_SKIP("needs 16 KiB of " + space + " memory");
  const Words table = cruller::random_bits<std::uint32_t>(table_words);
  OCL_CREATE_BUFFER_FROM(buf[1], table);
  // Some drivers load constants one lane at a time.
  const std::size_t items = std::max<std::size_t>(16, many_items() / (local ? 1 : 8));
  return measure_sums({.kernel = "sum_" + space,
                       .widths = {lanes},
                       .work = cruller::bytes_moved(items * window_words * sizeof(cl_uint),
                                                    "bytes read from " + space + " memory"),
                       .items = [&](std::size_t) { return items; },
                       .set_arguments = [] { OCL_SET_ARGS(buf[0], buf[1], cruller::launch_counter()); },
                       .expected =
                           [&](std::size_t start, std::size_t) {
                             const auto window =
                                 std::span(table).subspan(local ? start * lanes : 0, window_words);
                             return std::accumulate(window.begin(), window.end(), std::uint32_t{0});
                           }});
}

const bool compute = [] {
  for (const std::string space : {"local", "constant"}) {
    for (const unsigned lanes : {1U, 2U, 4U, 8U, 16U}) {
      cruller::add_benchmark(
          "benchmark_" + space + "_memory_uint" + (lanes == 1 ? "" : std::to_string(lanes)),
          [space, lanes] { return read_table(space, lanes); }, "GB/s",
          support::usual_if(lanes == 1 || lanes == 4));
    }
  }
  for (const Scalar type : {Scalar::f32, Scalar::f64, Scalar::f16, Scalar::u32}) {
    const std::string name(type == Scalar::u32 ? "int" : cruller::name_of(type));
    cruller::add_benchmark("benchmark_mad_" + name, [type] { return multiply_add(type); });
  }
  return true;
}();

}  // namespace
