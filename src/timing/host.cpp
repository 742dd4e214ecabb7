#include "timing/host.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <future>
#include <thread>

#include "base/stopwatch.hpp"
#include "timing/statistics.hpp"

namespace cruller::timing {
namespace {

constexpr std::size_t piece = 1 << 16;

/// Not memcpy, whose stores may bypass the caches as a kernel's do not.
void copy_piece(const std::uint64_t* __restrict from, std::uint64_t* __restrict to) {
  for (std::size_t i = 0; i < piece; ++i) to[i] = from[i] + 1;
}

/// The chains are independent, so that they keep all of a core's units busy, as a vectorised kernel does.
double arithmetic_rate() {
  constexpr std::size_t bursts = 9;
  constexpr int turns = 1 << 15;
  constexpr std::size_t chains = 14;
  using Lanes [[gnu::vector_size(16)]] = float;
  volatile float step = 1;
  std::array<Lanes, chains> sums{};
  std::vector<double> seconds(bursts);
  for (double& each : seconds) {
    const Stopwatch watch;
    const float addend = step;
    for (std::size_t chain = 0; chain < chains; ++chain)
      sums[chain] = Lanes{} + addend * static_cast<float>(chain);
    for (int turn = 0; turn < turns; ++turn) {
#pragma GCC unroll 14
      for (Lanes& sum : sums) sum = sum * 0.5F + addend;
    }
    const Lanes all = std::ranges::fold_left(sums, Lanes{}, std::plus());
    step = std::min(all[0] + all[1] + all[2] + all[3], 1.0F);
    each = watch.seconds();
  }
  return 2.0 * 4 * chains * turns / estimate(seconds).median / 1e9;
}

}  // namespace

double waiting_share(const CoreUse& before, const CoreUse& after) {
  const double running = after.running - before.running;
  // The threads also wait for each other, which is the driver's own doing.
  const double others = after.busy - before.busy - running - core_use_tick;
  const double waiting = std::min(after.waiting - before.waiting, others);
  // A thread that ended takes its times with it.
  return running > 0 && waiting > 0 ? waiting / (running + waiting) : 0;
}

HostCopy::HostCopy(std::size_t bytes, std::size_t threads)
    : from_(bytes / sizeof(std::uint64_t), 1), to_(from_.size()), threads_(threads) {}

double HostCopy::rate() {
  constexpr std::size_t passes = 5;
  const std::size_t pieces = from_.size() / piece;
  // One pass follows another without a pause, so that starting the threads is not timed.
  std::atomic<std::size_t> next = 0;
  std::vector<double> starts(passes + 1);
  const Stopwatch watch;
  const auto work = [&] {
    for (std::size_t ticket = 0; (ticket = next++) <= passes * pieces;) {
      if (ticket % pieces == 0) starts[ticket / pieces] = watch.seconds();
      if (ticket < passes * pieces)
        copy_piece(&from_[ticket % pieces * piece], &to_[ticket % pieces * piece]);
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t i = 1; i < threads_; ++i) others.emplace_back(work);
    work();
  }
  std::vector<double> seconds(passes);
  for (std::size_t pass = 0; pass < passes; ++pass) seconds[pass] = starts[pass + 1] - starts[pass];
  return 2.0 * static_cast<double>(pieces * piece * sizeof(std::uint64_t)) / estimate(seconds).median / 1e9;
}

double host_arithmetic_rate(std::size_t threads) {
  std::vector<std::future<double>> rates(threads);
  for (auto& rate : rates) rate = std::async(std::launch::async, arithmetic_rate);
  double sum = 0;
  for (auto& rate : rates) sum += rate.get();
  return sum / static_cast<double>(threads);
}

}  // namespace cruller::timing
