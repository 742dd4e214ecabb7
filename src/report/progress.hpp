#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/stopwatch.hpp"
#include "model/suite.hpp"

namespace cruller {

/// The console while a run goes on: a line for each finished pair or built-in, and how far the run is.
class Progress {
 public:
  /// With `each_case`, every overload gets a line.
  Progress(std::span<const Case> to_run, bool each_case);

  void working_on(std::size_t slot, std::span<const Case> cases);
  void advanced(std::size_t slot, double fraction);
  /// The result must stay where it is. A second one for a case gets a line at once.
  void finished(const Case& each, const Result& result, bool first);
  /// Call it several times a second.
  void tick();

 private:
  struct Family {
    std::size_t size = 0;
    std::vector<const Result*> results;
  };
  struct Work {
    std::string name;
    double cost = 0;
    double fraction = 0;
  };

  std::string key_of(const std::string& name) const;

  bool each_case_;
  std::unordered_map<std::string, Family> families_;
  std::map<std::size_t, Work> slots_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::size_t failed_ = 0;
  double total_cost_;
  double done_cost_ = 0;
  Stopwatch elapsed_;
  Stopwatch since_line_;
};

}  // namespace cruller
