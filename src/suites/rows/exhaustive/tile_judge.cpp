#include "suites/rows/exhaustive/tile_judge.hpp"

#include <cstring>

#include "suites/rows/exhaustive/lanes.hpp"

namespace cruller::rows {
namespace {

/// The index of the first wrong input, and of the last.
std::pair<std::size_t, std::size_t> ends_of(const BlockVerdict& verdict) {
  const std::uint8_t* const flags = verdict.is_wrong.data();
  const auto index_of = [&](const void* flag) {
    return static_cast<std::size_t>(static_cast<const std::uint8_t*>(flag) - flags);
  };
  return {index_of(std::memchr(flags, 1, block_size)), index_of(memrchr(flags, 1, block_size))};
}

void add_wrong(BlockVerdict& all, const BlockVerdict& more) {
  if (all.wrong == 0) {
    all = more;
    return;
  }
  for (std::size_t i = 0; i < block_size; ++i) all.is_wrong[i] |= more.is_wrong[i];
  all.wrong = static_cast<std::size_t>(std::ranges::count(all.is_wrong, 1));
}

}  // namespace

TileJudge::TileJudge(const Numbering& numbering, std::span<const Layout> layouts, Tile& tile)
    : numbering_(numbering),
      layouts_(layouts),
      subject_(*layouts.front().subject),
      tile_(tile),
      judge_(numbering),
      outputs_(subject_.results.size(), std::vector<Output>(layouts.size())),
      inputs_(layouts.size()) {}

void TileJudge::judge(std::size_t first_block, std::size_t blocks, std::span<Tally> tallies) {
  for (std::size_t result = 0; result < outputs_.size(); ++result) {
    for (std::size_t layout = 0; layout < layouts_.size(); ++layout) {
      const Region& region = layouts_[layout].results[result];
      outputs_[result][layout] = {tile_.output(layout, result),
                                  layouts_[layout].items / blocks * region.stride * size_of(region.type)};
    }
  }
  const bool poisons = tile_.is_poisoned_by_host();
  for (std::size_t block = 0; block < blocks; ++block) {
    run_ = numbering_.run(first_block + block);
    if (run_.count == 0) break;
    std::size_t unjudged = run_.count;
    for (std::size_t result = 0; result < outputs_.size(); ++result) {
      for (std::size_t lane = 0; lane < subject_.results[result].span; ++lane) {
        unjudged = std::min(unjudged, judge_.prepare(run_, subject_.rules[result], lane));
        judge_widths(block, result, lane, tallies);
      }
      if (!poisons) continue;
      for (const Output& output : outputs_[result])
        std::memset(output.block(block), poison_byte, output.block_bytes);
    }
    for (std::size_t layout = 0; layout < layouts_.size(); ++layout) {
      Tally& tally = tallies[layout];
      tally.findings.checked += run_.count;
      tally.findings.unjudged += unjudged;
      if (inputs_[layout].wrong == 0) continue;
      const auto [low, high] = ends_of(inputs_[layout]);
      tally.wrong = Range(tally.wrong ? tally.wrong->first : run_[low], run_[high]);
      tally.findings.wrong += std::exchange(inputs_[layout].wrong, 0);
    }
  }
}

void TileJudge::judge_widths(std::size_t block, std::size_t result, std::size_t lane,
                             std::span<Tally> tallies) {
  const std::size_t bytes = block_size * size_of(subject_.results[result].type);
  const void* judged = nullptr;
  double judged_above = 0;
  for (std::size_t layout = 0; layout < layouts_.size(); ++layout) {
    const void* const got = column(layout, block, result, lane);
    const Worst& worst = tallies[layout].worst;
    const double known = run_[0] > worst.number ? worst.error : worst.error * (1 - 0x1p-52);
    // The verdict on the same bytes holds, unless it passed over an error that is news to this width.
    const bool holds = judged != nullptr && known >= judged_above &&
                       (got == judged ? got != gathered_.data() : std::memcmp(got, judged, bytes) == 0);
    if (!holds) {
      judge_.judge(got, known, verdict_);
      judged = got;
      judged_above = known;
    }
    if (verdict_.max_error > 0 || verdict_.wrong > 0)
      note(tallies[layout], layout, {.result = result, .lane = lane}, got);
  }
}

const void* TileJudge::column(std::size_t layout, std::size_t block, std::size_t result, std::size_t lane) {
  const Output& output = outputs_[result][layout];
  const Port& port = subject_.results[result];
  const unsigned char* const first = output.block(block);
  if (output.block_bytes == block_size * size_of(port.type)) return first;
  auto* const gathered = reinterpret_cast<unsigned char*>(gathered_.data());
  if (port.span == 1) {
    // The three halves of `vstorea_half3`, in order, so that each move's fourth is overwritten by the next.
    for (std::size_t item = 0; item < block_size / 3; ++item)
      std::memcpy(gathered + 6 * item, first + 8 * item, 8);
    return gathered;
  }
  with_unsigned(size_of(port.type), [&, span = port.span]<class Bits>(Bits) {
    for (std::size_t i = 0; i < block_size; ++i)
      std::memcpy(gathered + i * sizeof(Bits), first + (i * span + lane) * sizeof(Bits), sizeof(Bits));
  });
  return gathered;
}

/// Keeps the worst error and the first mismatch, while the results are at hand.
void TileJudge::note(Tally& tally, std::size_t layout, Worst place, const void* got) {
  const Scalar type = subject_.results[place.result].type;
  if (verdict_.max_error > 0) {
    place.error = verdict_.max_error;
    place.number = run_[verdict_.worst];
    place.got = load_bits(type, got, verdict_.worst);
    if (place.beats(tally.worst)) tally.worst = place;
  }
  if (verdict_.wrong == 0) return;
  add_wrong(inputs_[layout], verdict_);
  if (tally.findings.mismatch) return;
  const std::size_t wrong = ends_of(verdict_).first;
  const std::size_t lanes = subject_.overload.lanes(layouts_[layout].width);
  const std::size_t call = wrong - wrong % lanes;
  Mismatch mismatch{
      .result = place.result, .element = wrong - call + place.lane, .got = load_bits(type, got, wrong)};
  for (std::size_t index = call; index < call + lanes; ++index)
    std::ranges::copy(numbering_.input(run_[index]), std::back_inserter(mismatch.call));
  tally.findings.mismatch = std::move(mismatch);
}

}  // namespace cruller::rows
