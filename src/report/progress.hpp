#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/stopwatch.hpp"
#include "model/suite.hpp"

namespace cruller {

/// The console while a run goes on: how far it is, and a line for each finished case. Where those would not
/// fit on a screen, a line stands for a built-in, or else for a whole group.
class Progress {
 public:
  /// With `each_case`, every case gets a line however many there are.
  Progress(std::span<const Case> to_run, bool each_case);

  void working_on(std::size_t slot, std::span<const Case> cases);
  void advanced(std::size_t slot, double fraction);
  /// The result must stay where it is. A second one for a case gets a line at once.
  void finished(const Case& each, const Result& result, bool first);
  /// Call it several times a second.
  void tick();

 private:
  enum class LineFor { each_case, family, group };
  struct Line {
    std::size_t size = 0;
    std::vector<const Result*> results;
  };
  struct Work {
    std::string name;
    double cost = 0;
    double fraction = 0;
  };

  std::string key_of(const std::string& name) const;

  LineFor line_for_ = LineFor::each_case;
  std::unordered_map<std::string, Line> lines_;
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
