// Atomics, barriers and reductions.
#include "support.hpp"

namespace {

using cruller::noise;

constexpr std::size_t largest_group = 128;
constexpr std::uint32_t steps = 65;  // Odd, so that no value comes round to its own work-item again.

/// Sets up a kernel whose output is buf[0], with a word for each work-item, and gives what one launch does.
cruller::Work prepare(const char* name, const std::string& options, const char* unit, const char* counts) {
  OCL_CREATE_KERNEL_WITH_OPTIONS(
      "benchmark/synchronisation", name,
      options + " -DSTEPS=" + std::to_string(steps) + " -DGROUP=" + std::to_string(largest_group));
  locals[0] = cruller::group_size_up_to(largest_group);
  globals[0] = cruller::slow_device() ? largest_group : cruller::test_device().compute_units * 4096;
  OCL_CREATE_BUFFER_FROM(buf[0], std::vector<cl_uint>(globals[0]));
  OCL_SET_ARGS(buf[0], cruller::launch_counter());
  return {static_cast<double>(globals[0] * steps), unit, counts};
}

double measure_launch(const cruller::Work& work, const std::function<void()>& verify) {
  return cruller::measure({.work = work, .output = buf[0], .run = [] { OCL_NDRANGE(1); }, .verify = verify});
}

/// All that a work-item puts into atomics or reductions.
std::uint32_t contribution(std::size_t item) {
  std::uint32_t sum = 0;
  for (std::uint32_t step = 0; step < steps; ++step) sum += noise(item) ^ step;
  return sum;
}

/// The counters after some launches, where each run of `sharing` work-items adds to the first one's.
std::vector<cl_uint> counters_after(std::uint32_t launches, std::size_t sharing) {
  std::vector<cl_uint> counters(globals[0]);
  for (std::size_t item = 0; item < counters.size(); ++item)
    counters[item - item % sharing] += launches * contribution(item);
  return counters;
}

enum class Counters { contended, uncontended };

cruller::Work prepare_atomics(const char* name, Counters counters) {
  return prepare(name, counters == Counters::contended ? "-DCONTENDED" : "", "G atomics/s",
                 "calls of atomic_add");
}

double atomic_global(Counters counters) {
  std::uint32_t launches = 0;
  return cruller::measure(
      {.work = prepare_atomics("atomic_global", counters),
       .run =
           [&] {
             OCL_NDRANGE(1);
             ++launches;
           },
       .verify =
           [&] {
             const std::size_t sharing = counters == Counters::contended ? globals[0] : 1;
             OCL_ASSERT_EQUAL(cruller::read_buffer<cl_uint>(buf[0]), counters_after(launches, sharing));
           },
       // Cores that fight over one cache line settle into different rhythms.
       .drift = counters == Counters::contended && support::on_cpu() ? std::optional(2.0) : std::nullopt});
}

double atomic_local(Counters counters) {
  return measure_launch(prepare_atomics("atomic_local", counters), [&] {
    const std::size_t sharing = counters == Counters::contended ? locals[0] : 1;
    OCL_ASSERT_EQUAL(cruller::read_buffer<cl_uint>(buf[0]), counters_after(1, sharing));
  });
}

double benchmark_barrier() {
  const auto value_at = [](std::uint32_t item) {
    const std::size_t place = item % locals[0];
    return noise(item - place + (place + steps) % locals[0]) + steps * (steps - 1) / 2;
  };
  return measure_launch(
      prepare("pass_round", "", "G items/s", "work-items that pass a barrier, and a word to their neighbour"),
      [&] { cruller::assert_content(buf[0], cruller::content_of(value_at)); });
}

double reduce(const char* name, const std::string& options) {
  return measure_launch(prepare(name, options, "G items/s", "values that go into a sum"),
                        [] { support::assert_total(buf[0], counters_after(1, globals[0]).front()); });
}

double benchmark_reduce_local_memory() { return reduce("reduce_by_tree", ""); }

double benchmark_reduce_work_group() {
  OCL_REQUIRE("__opencl_c_work_group_collective_functions");
  return reduce("reduce_work_group", "-DWORK_GROUP " + cruller::test_device().newest_language());
}

double benchmark_reduce_sub_group() {
  if (!cruller::test_device().has("cl_khr_subgroups")) OCL_REQUIRE("__opencl_c_subgroups");
  return reduce("reduce_sub_group", "-DSUB_GROUP " + cruller::test_device().newest_language());
}

double benchmark_atomic_global_contended() { return atomic_global(Counters::contended); }
double benchmark_atomic_global_uncontended() { return atomic_global(Counters::uncontended); }
double benchmark_atomic_local_contended() { return atomic_local(Counters::contended); }
double benchmark_atomic_local_uncontended() { return atomic_local(Counters::uncontended); }

}  // namespace

MAKE_BENCHMARK_FROM_FUNCTION(benchmark_atomic_global_contended, "G atomics/s");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_atomic_global_uncontended, "G atomics/s");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_atomic_local_contended, "G atomics/s");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_atomic_local_uncontended, "G atomics/s");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_barrier, "G items/s");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_reduce_local_memory, "G items/s");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_reduce_work_group, "G items/s");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_reduce_sub_group, "G items/s");
