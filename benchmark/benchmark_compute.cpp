// Rates that global memory does not limit: multiply-add, some built-in functions, and local memory.
#include <array>
#include <bit>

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

/// A kernel that slides a window over a small table in buf[1], and adds up `result` of each word in it.
struct TableFunction {
  const char* name;
  std::uint32_t (*input)(std::uint32_t random);
  std::uint32_t (*result)(std::uint32_t input);
};

double measure_table(const TableFunction& function, const std::vector<std::size_t>& widths, std::size_t items,
                     cruller::Work each_word) {
  Words table = cruller::random_bits<std::uint32_t>(table_words);
  for (std::uint32_t& word : table) word = function.input(word);
  OCL_CREATE_BUFFER_FROM(buf[1], table);
  each_word.amount *= static_cast<double>(items * window_words);
  return measure_sums({.kernel = function.name,
                       .widths = widths,
                       .work = each_word,
                       .items = [&](std::size_t) { return items; },
                       .set_arguments = [] { OCL_SET_ARGS(buf[0], buf[1], cruller::launch_counter()); },
                       .expected =
                           [&](std::size_t start, std::size_t lanes) {
                             std::uint32_t sum = 0;
                             for (std::size_t i = 0; i < window_words; ++i)
                               sum += function.result(table[start * lanes + i]);
                             return sum;
                           }});
}

std::uint32_t same_bits(std::uint32_t bits) { return bits; }
/// A float from -512 to 512 in steps of 1/256.
std::uint32_t small_float(std::uint32_t random) {
  return as_uint(static_cast<float>(random >> 14) / 256 - 512);
}
/// Two finite halves.
std::uint32_t two_halves(std::uint32_t random) { return (random & 0x9fff9fff) | 0x20002000; }
std::uint32_t widened(std::uint32_t half) { return __half_to_float(static_cast<std::uint16_t>(half)); }
std::uint32_t truncated(float value) { return static_cast<std::uint32_t>(static_cast<std::int32_t>(value)); }

// The inputs of mix are so short that every way to work it out is exact.
constexpr std::array<TableFunction, 8> built_ins{{
    {"mix", small_float,
     [](std::uint32_t x) { return as_uint(as_float(x) + (1024 - as_float(x)) * 0.375F); }},
    {"upsample", same_bits, [](std::uint32_t x) { return std::rotl(x, 16); }},
    {"int2float", same_bits,
     [](std::uint32_t x) { return as_uint(static_cast<float>(static_cast<std::int32_t>(x))); }},
    {"float2int", small_float, [](std::uint32_t x) { return truncated(as_float(x)); }},
    {"float2int_sat_rte", small_float,
     [](std::uint32_t x) { return truncated(std::nearbyint(as_float(x))); }},
    {"float2uchar_sat", small_float,
     [](std::uint32_t x) { return truncated(std::clamp(as_float(x), 0.0F, 255.0F)); }},
    {"vload_half", two_halves, [](std::uint32_t x) { return widened(x) + widened(x >> 16); }},
    {"vstore_half", [](std::uint32_t random) { return small_float(random | 1 << 14); },
     [](std::uint32_t x) -> std::uint32_t { return __float_to_half(x); }},
}};

double built_in(const TableFunction& function) {
  const std::string name = std::string("sum_") + function.name;
  const double results_a_word = function.input == two_halves ? 2 : 1;
  return measure_table({name.c_str(), function.input, function.result},
                       on_cpu() ? std::vector<std::size_t>{16} : std::vector<std::size_t>{4},
                       std::max<std::size_t>(16, many_items() / 8),
                       {results_a_word, "Gelem/s", "results, from cached inputs"});
}

double local_memory(std::size_t lanes) {
  if (cruller::test_device().local_memory < table_words * sizeof(cl_uint))
    OCL_SKIP("needs 16 KiB of local memory");
  return measure_table({"sum_local", same_bits, same_bits}, {lanes}, many_items(),
                       cruller::bytes_moved(sizeof(cl_uint), "bytes read from local memory"));
}

const bool compute = [] {
  for (const unsigned lanes : {1U, 2U, 4U, 8U, 16U}) {
    cruller::add_benchmark("benchmark_local_memory_uint" + (lanes == 1 ? "" : std::to_string(lanes)),
                           [lanes] { return local_memory(lanes); });
  }
  for (const Scalar type : {Scalar::f32, Scalar::f64, Scalar::f16, Scalar::u32}) {
    const std::string name(type == Scalar::u32 ? "int" : cruller::name_of(type));
    cruller::add_benchmark("benchmark_mad_" + name, [type] { return multiply_add(type); });
  }
  for (const TableFunction& function : built_ins) {
    cruller::add_benchmark(std::string("benchmark_") + function.name,
                           [&function] { return built_in(function); });
  }
  return true;
}();

}  // namespace
