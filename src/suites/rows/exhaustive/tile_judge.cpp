#include "suites/rows/exhaustive/tile_judge.hpp"

#include <cstring>
#include <utility>

#include "suites/rows/exhaustive/simd_loops.hpp"

namespace cruller::rows {
namespace {

/// The index of the first wrong input, and of the last.
std::pair<std::size_t, std::size_t> ends_of(const BlockJudgement& judgement) {
  const std::uint8_t* const flags = judgement.is_wrong.data();
  const auto index_of = [&](const void* flag) {
    return static_cast<std::size_t>(static_cast<const std::uint8_t*>(flag) - flags);
  };
  return {index_of(std::memchr(flags, 1, block_size)), index_of(memrchr(flags, 1, block_size))};
}

void add_wrong(BlockJudgement& all, const BlockJudgement& more) {
  if (all.wrong == 0) {
    all = more;
    return;
  }
  for (std::size_t i = 0; i < block_size; ++i) all.is_wrong[i] |= more.is_wrong[i];
  all.wrong = static_cast<std::size_t>(std::ranges::count(all.is_wrong, 1));
}

}  // namespace

TileJudge::TileJudge(const InputEnumeration& enumeration, std::span<const Layout> layouts, Tile& tile)
    : enumeration_(enumeration),
      layouts_(layouts),
      function_(*layouts.front().function),
      tile_(tile),
      judge_(enumeration),
      outputs_(function_.results.size(), std::vector<Output>(layouts.size())),
      inputs_(layouts.size()) {}

void TileJudge::judge(std::size_t first_block, std::size_t blocks, std::span<TileTotals> by_width) {
  for (std::size_t result = 0; result < outputs_.size(); ++result) {
    for (std::size_t layout = 0; layout < layouts_.size(); ++layout) {
      const Slice& slice = layouts_[layout].results[result];
      outputs_[result][layout] = {tile_.output(layout, result),
                                  layouts_[layout].items / blocks * slice.stride * size_of(slice.type)};
    }
  }
  const bool poisons = tile_.is_poisoned_by_host();
  for (std::size_t block = 0; block < blocks; ++block) {
    run_ = enumeration_.run(first_block + block);
    if (run_.count == 0) break;
    std::size_t unjudged = run_.count;
    for (std::size_t result = 0; result < outputs_.size(); ++result) {
      for (std::size_t lane = 0; lane < function_.results[result].span; ++lane) {
        unjudged = std::min(unjudged, judge_.prepare(run_, function_.rules[result], lane));
        judge_widths(block, result, lane, by_width);
      }
      if (!poisons) continue;
      for (const Output& output : outputs_[result])
        std::memset(output.block(block), poison_byte, output.block_bytes);
    }
    for (std::size_t layout = 0; layout < layouts_.size(); ++layout) {
      TileTotals& totals = by_width[layout];
      totals.findings.checked += run_.count;
      totals.findings.unjudged += unjudged;
      if (inputs_[layout].wrong == 0) continue;
      const auto [low, high] = ends_of(inputs_[layout]);
      totals.wrong = InputRange(totals.wrong ? totals.wrong->first : run_[low], run_[high]);
      totals.findings.wrong += std::exchange(inputs_[layout].wrong, 0);
    }
  }
}

void TileJudge::judge_widths(std::size_t block, std::size_t result, std::size_t lane,
                             std::span<TileTotals> by_width) {
  const std::size_t bytes = block_size * size_of(function_.results[result].type);
  const void* judged = nullptr;
  double judged_above = 0;
  for (std::size_t layout = 0; layout < layouts_.size(); ++layout) {
    const void* const got = column(layout, block, result, lane);
    const Worst& worst = by_width[layout].worst;
    // An equal error is news at a lower input, since ties go to that.
    const double known = run_[0] > worst.number ? worst.error : worst.error * (1 - 0x1p-52);
    // The verdict on the same bytes holds, unless it passed over an error that is news to this width.
    const bool holds = judged != nullptr && known >= judged_above &&
                       (got == judged ? got != gathered_.data() : std::memcmp(got, judged, bytes) == 0);
    if (!holds) {
      judge_.judge(got, known, judgement_);
      judged = got;
      judged_above = known;
    }
    if (judgement_.max_error > 0 || judgement_.wrong > 0)
      note(by_width[layout], layout, {.result = result, .lane = lane}, got);
  }
}

const void* TileJudge::column(std::size_t layout, std::size_t block, std::size_t result, std::size_t lane) {
  const Output& output = outputs_[result][layout];
  const Parameter& parameter = function_.results[result];
  const unsigned char* const first = output.block(block);
  if (output.block_bytes == block_size * size_of(parameter.type)) return first;
  auto* const gathered = reinterpret_cast<unsigned char*>(gathered_.data());
  if (parameter.span == 1) {
    // The three halves of `vstorea_half3`, in order, so that each move's fourth is overwritten by the next.
    for (std::size_t item = 0; item < block_size / 3; ++item)
      std::memcpy(gathered + 6 * item, first + 8 * item, 8);
    return gathered;
  }
  with_unsigned(size_of(parameter.type), [&, span = parameter.span]<class Bits>(Bits) {
    for (std::size_t i = 0; i < block_size; ++i)
      std::memcpy(gathered + i * sizeof(Bits), first + (i * span + lane) * sizeof(Bits), sizeof(Bits));
  });
  return gathered;
}

/// Keeps the worst error and the first mismatch, while the results are at hand.
void TileJudge::note(TileTotals& totals, std::size_t layout, Worst place, const void* got) {
  const Scalar type = function_.results[place.result].type;
  if (judgement_.max_error > 0) {
    place.error = judgement_.max_error;
    place.number = run_[judgement_.worst];
    place.got = load_bits(type, got, judgement_.worst);
    if (place.beats(totals.worst)) totals.worst = place;
  }
  if (judgement_.wrong == 0) return;
  add_wrong(inputs_[layout], judgement_);
  if (totals.findings.mismatch) return;
  const std::size_t wrong = ends_of(judgement_).first;
  const std::size_t lanes = function_.overload.lanes(layouts_[layout].width);
  const std::size_t call = wrong - wrong % lanes;
  Example mismatch{
      .result = place.result, .element = wrong - call + place.lane, .got = load_bits(type, got, wrong)};
  for (std::size_t index = call; index < call + lanes; ++index)
    std::ranges::copy(enumeration_.input(run_[index]), std::back_inserter(mismatch.call));
  totals.findings.mismatch = std::move(mismatch);
}

}  // namespace cruller::rows
