// The time of a load that depends on the one before it, as the working set grows.
#include "support.hpp"

namespace {

/// The chain visits every cache line of the set in turn, by strides that no prefetcher can follow.
struct Chain {
  /// This generator has the full period modulo any power of two.
  std::uint32_t next(std::uint32_t word) const {
    return (word / line_words * 0x9e3779b5U + 0x7f4a7c15U) * line_words & (words - 1);
  }

  std::uint32_t line_words;
  std::uint32_t words;
};

double benchmark_memory_latency() {
  // Enough to hide the cost of a launch behind the quickest cache, and odd, so that they make no whole laps.
  const cl_uint turns = (cruller::slow_device() ? 1 << 6 : support::on_cpu() ? 1 << 14 : 1 << 12) + 1;
  const std::size_t loads = 4 * std::size_t{turns};
  // One lap of this many lines fills any cache that a curve can show.
  constexpr std::size_t most_warming_loads = 1 << 20;
  OCL_CREATE_KERNEL_FROM_FILE("benchmark/latency", "follow_chain");
  globals[0] = locals[0] = 1;
  std::size_t loads_done = 0;
  const auto run = [&] {
    OCL_NDRANGE(1);
    loads_done += loads;
  };

  return cruller::measure_curve(support::doubling(8 << 10, cruller::large_bytes()), [&](std::size_t bytes) {
    const Chain chain{.line_words = support::on_cpu() ? 16U : 32U,
                      .words = static_cast<std::uint32_t>(bytes / sizeof(cl_uint))};
    const std::size_t lines = chain.words / chain.line_words;
    support::replace_buffer(buf[0], CL_MEM_READ_ONLY, bytes);
    cruller::upload(buf[0], cruller::content_of([chain](std::uint32_t i) { return chain.next(i); }));
    OCL_CREATE_BUFFER_FROM(buf[1], std::vector<cl_uint>{0});
    OCL_SET_ARGS(buf[0], buf[1], turns, cruller::launch_counter());
    for (loads_done = 0; loads_done < std::min(lines, most_warming_loads);) run();

    const auto verify = [&loads_done, chain, lines] {
      std::vector<cl_uint> place{0};
      for (std::size_t load = 0; load < loads_done % lines; ++load) place[0] = chain.next(place[0]);
      OCL_ASSERT_EQUAL(cruller::read_buffer<cl_uint>(buf[1]), place);
    };
    return cruller::Workload{
        .work = {.unit = "ns",
                 .counts = "one load that waits for the last",
                 .parts = static_cast<double>(loads)},
        .size = cruller::describe_bytes(bytes),
        .run = run,
        .verify = verify,
        // Which pages a process gets decides how often their addresses must be looked up.
        .drift = 1.5};
  });
}

}  // namespace

MAKE_BENCHMARK_FROM_FUNCTION(benchmark_memory_latency, "ns");
