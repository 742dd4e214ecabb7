// The vectorised verdict of --exhaustive. It settles the results that are clearly right or clearly wrong,
// and leaves all others to the exact `Rule`.
#pragma once

#include <array>
#include <memory>

#include "sweep/numbering.hpp"

namespace cruller::sweep {

struct BlockVerdict {
  std::size_t wrong = 0;
  std::array<std::uint8_t, block_size> is_wrong;  ///< Valid only if some are.
  double max_error = 0;  ///< The largest finite one, as far as the narrow reference can tell.
  std::size_t worst = 0;
};

class BlockJudge {
 public:
  static bool can_judge(const Subject& subject);

  BlockJudge(const Subject& subject, const Numbering& numbering);
  BlockJudge(BlockJudge&&) noexcept;
  ~BlockJudge();

  /// Computes the reference for one result of a block's inputs. Returns how many of them are not judged.
  std::size_t prepare(Numbering::Run run, std::size_t result);
  /// Judges what a kernel gave for them. `worst` is found only for an error above `known_error`.
  void judge(const void* got, double known_error, BlockVerdict& verdict);

  /// How many results have been left to the exact rule.
  std::uint64_t referred() const { return referred_; }

 private:
  struct Columns;

  void read_arguments();
  void prepare_tolerances();
  void settle(const void* got, BlockVerdict& verdict);
  Verdict judge_exactly(const void* got, std::size_t index);

  const Subject& subject_;
  const Numbering& numbering_;
  std::unique_ptr<Columns> columns_;
  Numbering::Run run_{};
  const Rule* rule_ = nullptr;
  Accepted accepted_;
  std::uint64_t referred_ = 0;
};

}  // namespace cruller::sweep
