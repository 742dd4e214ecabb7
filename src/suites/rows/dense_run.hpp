// Takes a pack's dense inputs through the kernel that was built for its usual ones, a launch at a time.
//
// The inputs go in blocks. A case of width N gets each block N times, turned by one more place each time, so
// that every input meets every lane. Turned back, the copies and the widths mostly give the very same bytes,
// which are then judged only once.
#pragma once

#include "suites/rows/pack.hpp"

namespace cruller::rows {

class DenseRun {
 public:
  explicit DenseRun(Pack& pack);
  ~DenseRun();

  /// Puts the next inputs into the pack's launch. False if none are left.
  bool write_next();
  /// Adds to the findings of each case of the pack.
  void check(const Bytes& out, std::span<Findings> findings);
  double fraction_done() const { return static_cast<double>(launch_) / static_cast<double>(launches_); }

 private:
  class Widths;

  Pack& pack_;
  std::vector<std::unique_ptr<Widths>> overloads_;
  std::size_t launch_ = 0;  ///< How many have been written.
  std::size_t launches_ = 0;
};

}  // namespace cruller::rows
