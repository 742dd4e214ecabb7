#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cruller {

/// SplitMix64. Unlike the standard distributions, it gives the same values with every C++ library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}
  /// The stream of one case, which depends on the run's seed and the case's name alone.
  Random(std::uint64_t seed, std::string_view name);

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  /// In [0, count).
  std::uint64_t below(std::uint64_t count) { return bits() % count; }
  /// In [low, high).
  double uniform(double low, double high) {
    return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53);
  }
  void fill(void* data, std::size_t bytes);

 private:
  std::uint64_t state_;
};

}  // namespace cruller
