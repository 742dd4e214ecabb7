// The vectorised verdict on a block of results. It settles the results that are clearly right or clearly
// wrong, and leaves all others to the exact `Rule`.
#pragma once

#include <array>

#include "suites/rows/exhaustive/block_reference.hpp"

namespace cruller::rows {

struct BlockJudgement {
  std::size_t wrong = 0;
  std::array<std::uint8_t, block_size> is_wrong;  ///< Valid only if some are.
  /// The largest finite one, as far as the narrow reference can tell; 0 unless it exceeds the known one.
  double max_error = 0;
  std::size_t worst = 0;
};

class BlockJudge {
 public:
  explicit BlockJudge(const InputEnumeration& enumeration) : reference_(enumeration) {}

  /// Computes the reference for one lane of one result. Returns how many of the inputs are not judged.
  std::size_t prepare(InputEnumeration::Run run, const Rule& rule, std::size_t lane = 0);
  /// The same for a list of floats, as `BlockReference` takes it.
  std::size_t prepare(const std::uint64_t* floats, std::size_t count, const Rule& rule);
  /// Judges what a kernel gave for them.
  void judge(const void* got, double known_error, BlockJudgement& judgement);

  /// How many blocks were not plainly right, and how many results were left to the exact rule.
  std::uint64_t measured() const { return measured_; }
  std::uint64_t referred() const { return referred_; }

 private:
  /// One cheap pass: whether all results are right, and none has more than the known error.
  bool is_plainly_right(const void* got, double known_error) const;
  /// Fills `error_`, and tells whether all are within their limits.
  bool measure(const void* got);
  /// For a row that `gives_quiet_nan`, whose values tell nothing.
  void judge_quiet_nans(const void* got, BlockJudgement& judgement) const;
  /// Sorts the results beyond their limits into the surely wrong, and those that the exact rule must judge.
  void settle(const void* got, BlockJudgement& judgement);
  void find_worst(double known_error, BlockJudgement& judgement) const;
  Judgement judge_exactly(const void* got, std::size_t index);

  BlockReference reference_;
  alignas(64) double error_[block_size];
  std::int64_t outcome_[block_size];
  std::uint64_t measured_ = 0;
  std::uint64_t referred_ = 0;
};

}  // namespace cruller::rows
