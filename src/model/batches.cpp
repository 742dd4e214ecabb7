#include "model/batches.hpp"

#include <algorithm>
#include <queue>

namespace cruller {

float cost_of(std::span<const Case> cases) {
  float cost = 0;
  for (const Case& each : cases) cost += each.cost;
  return cost;
}

std::vector<std::string> names_of(std::span<const Case> cases) {
  std::vector<std::string> names;
  names.reserve(cases.size());
  for (const Case& each : cases) names.push_back(each.name);
  return names;
}

std::vector<Batch> make_batches(std::span<const Case> cases, const Settings& settings) {
  std::vector<Batch> batches;
  float room = 0;
  for (const Case& each : cases) {
    if (batches.empty() || batches.back().front().suite != each.suite || room <= 0) {
      batches.emplace_back();
      room = each.suite->batch_cost(settings);
    }
    batches.back().push_back(each);
    room -= each.cost;
  }
  return batches;
}

std::vector<Batch> split_evenly(std::span<const Case> cases, std::size_t parts) {
  std::vector<Batch> batches;
  for (parts = std::min(parts, cases.size()); parts > 0; --parts) {
    const auto part = cases.first(cases.size() / parts);
    batches.emplace_back(part.begin(), part.end());
    cases = cases.subspan(part.size());
  }
  return batches;
}

std::vector<Batch> batches_of_shard(std::vector<Batch> all, Shard shard) {
  double total = 0;
  for (const Batch& batch : all) total += cost_of(batch);
  // Neighbouring pairs often share a program, so small batches are dealt in short runs.
  const double run_cost = std::min(total / static_cast<double>(16 * shard.count), 1000.0);

  using Load = std::pair<double, std::uint64_t>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
  for (std::uint64_t index = 1; index <= shard.count; ++index) lightest.emplace(0, index);

  std::vector<Batch> mine;
  for (auto next = all.begin(); next != all.end();) {
    const auto [load, index] = lightest.top();
    lightest.pop();
    double dealt = 0;
    do {
      dealt += cost_of(*next);
      if (index == shard.index) mine.push_back(std::move(*next));
    } while (++next != all.end() && dealt < run_cost);
    lightest.emplace(load + dealt, index);
  }
  return mine;
}

}  // namespace cruller
