#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>
#include <span>
#include <utility>

#include "cruller/random.hpp"

namespace cruller::search {

/// How often a generator takes each of its choices. A theme is such a table. `Choice` is an enumeration that
/// counts from 0 and ends with `count`.
template <class Choice>
class Weights {
 public:
  using Entries = std::initializer_list<std::pair<Choice, unsigned>>;

  /// A choice that is not named is never taken.
  constexpr Weights(Entries entries) {
    for (const auto& [choice, weight] : entries) (*this)[choice] = weight;
  }

  constexpr unsigned& operator[](Choice choice) { return weights_[std::to_underlying(choice)]; }
  constexpr unsigned operator[](Choice choice) const { return weights_[std::to_underlying(choice)]; }

  /// This table with some weights replaced.
  constexpr Weights with(Entries entries) const {
    Weights changed = *this;
    for (const auto& [choice, weight] : entries) changed[choice] = weight;
    return changed;
  }

  /// The table for one sample, with about half of the choices switched off, as in swarm testing. A sample
  /// then uses few constructs often, and some samples avoid any given bug.
  Weights swarm(Random& random) const {
    Weights some = *this;
    for (unsigned& weight : some.weights_) weight *= static_cast<unsigned>(random.below(2));
    return some;
  }

  /// One of some choices, by their weights. Nothing if all of them are off.
  std::optional<Choice> pick(Random& random, std::span<const Choice> among) const {
    unsigned total = 0;
    for (const Choice choice : among) total += (*this)[choice];
    if (total == 0) return std::nullopt;
    std::uint64_t left = random.below(total);
    return *std::ranges::find_if(
        among, [&](Choice choice) { return std::exchange(left, left - (*this)[choice]) < (*this)[choice]; });
  }

 private:
  std::array<unsigned, std::to_underlying(Choice::count)> weights_{};
};

}  // namespace cruller::search
