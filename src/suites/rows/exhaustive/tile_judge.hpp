// Judges a tile's results at all widths, which share each block's reference.
#pragma once

#include <optional>

#include "suites/rows/checker.hpp"
#include "suites/rows/exhaustive/block_judge.hpp"
#include "suites/rows/exhaustive/tiles.hpp"

namespace cruller::rows {

/// The numbers of two inputs.
using InputRange = std::pair<std::uint32_t, std::uint32_t>;

/// The result with the largest error. A tie goes to the lower input, so that the order of tiles does not
/// show.
struct Worst {
  bool beats(const Worst& other) const {
    return error > other.error || (error == other.error && number < other.number);
  }

  double error = 0;  ///< As far as the narrow reference can tell.
  std::uint32_t number = 0;
  std::size_t result = 0;
  std::size_t lane = 0;
  std::uint64_t got = 0;
};

/// What one tile, or all so far, showed of one width.
struct TileTotals {
  Findings findings;
  std::optional<InputRange> wrong;  ///< Around all its wrong inputs.
  Worst worst;
};

class TileJudge {
 public:
  TileJudge(const InputEnumeration& enumeration, std::span<const Layout> layouts, Tile& tile);

  /// Adds to a tally for each layout. The larger their `worst` is already, the less is left to measure.
  void judge(std::size_t first_block, std::size_t blocks, std::span<TileTotals> by_width);

 private:
  /// Where the blocks of one result of one layout lie.
  struct Output {
    unsigned char* block(std::size_t index) const { return first + index * block_bytes; }

    unsigned char* first;
    std::size_t block_bytes;
  };

  void judge_widths(std::size_t block, std::size_t result, std::size_t lane, std::span<TileTotals> by_width);
  /// One lane of a block's results, side by side.
  const void* column(std::size_t layout, std::size_t block, std::size_t result, std::size_t lane);
  void note(TileTotals& totals, std::size_t layout, Worst place, const void* got);

  const InputEnumeration& enumeration_;
  std::span<const Layout> layouts_;
  const TestedFunction& function_;
  Tile& tile_;
  BlockJudge judge_;
  InputEnumeration::Run run_{};
  std::vector<std::vector<Output>> outputs_;  ///< By result, then by layout.
  BlockJudgement judgement_;
  std::vector<BlockJudgement> inputs_;  ///< Of each layout: an input is wrong if any of its results is.
  std::array<std::uint64_t, block_size> gathered_;
};

}  // namespace cruller::rows
