#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace cruller {

struct ShrinkLimits {
  int trials;
  int failure_weight = 1;  ///< How many trials one counts for if it fails.
  std::size_t fewest = 1;  ///< No smaller set is tried.
};

/// Drops ever smaller runs of the items that `may_go`, for as long as the rest `still_fail`. Keeps the order.
template <class T>
std::vector<T> shrink(std::vector<T> items, ShrinkLimits limits, auto may_go, auto still_fail) {
  for (std::size_t run = (items.size() + 1) / 2; run > 0; run = run == 1 ? 0 : (run + 1) / 2) {
    for (std::size_t first = 0; first < items.size() && limits.trials > 0;) {
      std::vector<T> rest;
      for (std::size_t i = 0; i < items.size(); ++i) {
        if (i < first || i >= first + run || !may_go(items[i])) rest.push_back(items[i]);
      }
      const bool worth_trying = rest.size() >= limits.fewest && rest.size() < items.size();
      if (worth_trying && still_fail(rest)) {
        items = std::move(rest);
        limits.trials -= limits.failure_weight;
      } else {
        first += run;
        limits.trials -= worth_trying ? 1 : 0;
      }
    }
  }
  return items;
}

}  // namespace cruller
