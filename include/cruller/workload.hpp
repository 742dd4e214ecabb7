// How a benchmark describes what is to be timed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cruller/opencl.hpp"

namespace cruller {

/// What one run does, which turns its time into a figure.
struct Work {
  double amount = 0;  ///< Such as the bytes or the operations, with no prefix.
  /// A rate, such as "GB/s", "TFLOP/s", "MiB/s" or "M rows/s". With "s", "ms", "us" or "ns" the figure is the
  /// time itself, by the host's clock.
  std::string unit;
  std::string counts;  ///< What is counted, in words.
  double parts = 1;    ///< A time is given for one of so many equal parts of a run.
};

/// A figure in GB/s. `counts` is such as "bytes read + written".
inline Work bytes_moved(std::size_t bytes, const std::string& counts) {
  return {static_cast<double>(bytes), "GB/s", counts};
}

/// Such as "128 MiB" or "1.5 KiB".
std::string describe_bytes(std::uint64_t bytes);

/// Sets up one way to do the work and describes it, or returns nothing if the device cannot use it.
using Variant = std::function<std::string()>;

struct Workload {
  Work work;
  std::string size{};  ///< Of the problem, in words.
  /// The buffer or image that each run writes afresh. It is poisoned before the timed runs, and watched
  /// for runs that the driver lost or cut short. Leave it out if a run also reads it.
  cl_mem output = nullptr;
  std::span<std::byte> host_output{};  ///< The same, for an output in the host's memory.
  std::vector<Variant> variants{};     ///< The fastest is measured. Put the likeliest first.
  /// Enqueues the work once on `queue`. If it only launches, copies and fills there, a rate counts the
  /// device's time alone. If it also waits or transfers, the host's time counts too.
  std::function<void()> run;
  std::function<void()> verify{};  ///< Throws unless the output is right. It is not timed.
  /// For a figure that is known to differ between processes: the factor below which `--compare` sees no
  /// change.
  std::optional<double> drift{};
};

/// The bytes of a buffer or a tightly packed image, made piece by piece so that the host never holds them.
/// Fills `words` with the 32-bit words from number `first` on.
using Content = std::function<void(std::size_t first, std::span<std::uint32_t> words)>;

/// Well-mixed bits for each number. `noise` in kernels/benchmark/common.cl gives the same.
constexpr std::uint32_t noise(std::size_t number) {
  std::uint32_t bits = static_cast<std::uint32_t>(number) * 0x9e3779b1U;
  bits = (bits ^ (bits >> 15)) * 0x85ebca6bU;
  return bits ^ (bits >> 13);
}

/// The content whose word number i is `word(i)`.
template <class Function>
Content content_of(Function word) {
  return [word](std::size_t first, std::span<std::uint32_t> words) {
    // At -O2, GCC vectorises only a loop of known length that cannot write to what it reads.
    constexpr std::size_t block = 16;
    const Function own = word;
    const auto start = static_cast<std::uint32_t>(first);
    std::size_t done = 0;
    for (; done + block <= words.size(); done += block) {
      const auto base = static_cast<std::uint32_t>(start + done);
      std::uint32_t* const out = words.data() + done;
      for (std::uint32_t i = 0; i < block; ++i) out[i] = own(base + i);
    }
    for (; done < words.size(); ++done) words[done] = own(static_cast<std::uint32_t>(start + done));
  };
}

/// Incompressible words: `noise(seed + i)`.
inline Content noise_from(std::uint32_t seed) {
  return content_of([seed](std::uint32_t i) { return noise(seed + i); });
}

}  // namespace cruller
