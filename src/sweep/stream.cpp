// Every input of an overload, a tile at a time. All widths share each block's reference.
#include <cstring>
#include <mutex>
#include <numeric>

#include "base/text.hpp"
#include "sweep/block_judge.hpp"
#include "sweep/exhaustive.hpp"
#include "sweep/pipeline.hpp"
#include "sweep/tiles.hpp"

namespace cruller::sweep {
namespace {

/// Enough for a launch's overhead not to count, and on a CPU few enough to stay in the last cache.
constexpr std::size_t shared_tile_blocks = 256;
constexpr std::size_t shared_tile_bytes = 10 << 20;
constexpr std::size_t staged_tile_blocks = 1024;
/// So that each width has whole work-groups.
constexpr std::size_t tile_block_multiple = 16;
constexpr std::size_t ranges_shown = 8;

using Range = std::pair<std::uint32_t, std::uint32_t>;

/// What one tile, or all so far, showed of one width.
struct Tally {
  Findings findings;
  std::optional<Range> wrong;  ///< Around all its wrong inputs.
  double rough_error = 0;
};

/// Joins the ranges, one for each tile that had a wrong input, across all but the widest gaps.
std::vector<Range> joined(std::vector<Range> ranges) {
  std::ranges::sort(ranges);
  std::vector<std::size_t> cuts;
  const auto gap_before = [&](std::size_t index) { return ranges[index].first - ranges[index - 1].second; };
  for (std::size_t index = 1; index < ranges.size(); ++index) {
    if (gap_before(index) > block_size) cuts.push_back(index);
  }
  std::ranges::stable_sort(cuts, std::greater(), gap_before);
  cuts.resize(std::min(cuts.size(), ranges_shown - 1));
  std::vector<Range> few;
  for (std::size_t index = 0; index < ranges.size(); ++index) {
    if (index == 0 || std::ranges::count(cuts, index) == 1) few.push_back(ranges[index]);
    few.back().second = ranges[index].second;
  }
  return few;
}

class Stream : public Stages {
 public:
  explicit Stream(const Depth& depth)
      : depth_(depth),
        subject_(depth.subject),
        numbering_(subject_),
        totals_(depth.cases.size()),
        ranges_(depth.cases.size()) {
    Context& context = depth.environment.context;
    const bool shared = (context.device().type & CL_DEVICE_TYPE_CPU) != 0;
    tile_blocks_ = std::min(shared ? shared_tile_blocks : staged_tile_blocks,
                            round_up(numbering_.blocks(), tile_block_multiple));
    Extent extent = lay_out();
    const std::size_t most_bytes = shared ? shared_tile_bytes : context.device().max_allocation / 2;
    while (extent.out > most_bytes && tile_blocks_ % (2 * tile_block_multiple) == 0) {
      tile_blocks_ /= 2;
      extent = lay_out();
    }
    tiles_ = (numbering_.blocks() + tile_blocks_ - 1) / tile_blocks_;
    // Successive tiles lie far apart, so that slow and quick inputs mix and the time left can be told.
    for (step_ = tiles_ * 618 / 1000 + 1; std::gcd(step_, tiles_) != 1;) ++step_;

    std::vector<std::vector<Part>> parts;
    for (const Layout& layout : layouts_) parts.push_back({{&layout}});
    kernels_ = depth.build(parts);
    // The slots together take no more than this, however many cores there are.
    const std::size_t affordable =
        (shared ? std::size_t{384} << 20 : context.device().global_memory / 4) / (extent.in + extent.out);
    std::size_t count =
        std::min({depth.threads + (shared ? 1 : 6), tiles_, std::max<std::size_t>(affordable, 2)});
    while (slots_.size() < count) {
      slots_.push_back(
          {shared ? shared_tile(context, layouts_, extent) : staged_tile(context, layouts_, extent),
           BlockJudge(subject_, numbering_)});
    }
  }

  std::vector<Findings> run() {
    Recorder& recorder = depth_.environment.recorder;
    run_pipeline(*this, {tiles_, slots_.size(), depth_.threads},
                 [&](double done) { recorder.advance(done); });
    std::vector<Findings> all;
    for (std::size_t index = 0; index < totals_.size(); ++index) {
      Findings& findings = all.emplace_back(std::move(totals_[index].findings));
      findings.complete = findings.checked == numbering_.inputs();
      const auto call = [&](std::uint32_t number) {
        return subject_.describe(numbering_.input(number), layouts_[index].width);
      };
      for (const auto& [first, last] : joined(std::move(ranges_[index]))) {
        findings.wrong_ranges.push_back(format("{} to {}", call(first), call(last)));
      }
    }
    return all;
  }

 private:
  struct Slot {
    std::unique_ptr<Tile> tile;
    BlockJudge judge;
  };

  Extent lay_out() {
    Extent extent;
    layouts_.clear();
    for (const Trial* each : depth_.cases) {
      extent.in = 0;
      layouts_.emplace_back(*each->subject, each->width, tile_blocks_ * block_size / each->lanes(),
                            Layout::Spacing::dense, extent);
    }
    return extent;
  }

  std::size_t first_block(std::size_t job) const { return job * step_ % tiles_ * tile_blocks_; }

  void prepare(std::size_t slot, std::size_t job) override {
    for (std::size_t argument = 0; argument < subject_.arguments.size(); ++argument) {
      const Region& region = layouts_.front().arguments[argument];
      for (std::size_t block = 0; block < tile_blocks_; ++block) {
        numbering_.write(numbering_.run(first_block(job) + block), argument,
                         slots_[slot].tile->input() + region.at + block * block_size * size_of(region.type));
      }
    }
  }

  void submit(std::size_t slot) override { slots_[slot].tile->submit(kernels_); }
  void wait(std::size_t slot) override { slots_[slot].tile->wait(); }

  void judge(std::size_t slot, std::size_t job) override {
    std::vector<Tally> tallies(layouts_.size());
    std::vector<BlockVerdict> verdicts(layouts_.size() * subject_.results.size());
    for (std::size_t block = 0; block < tile_blocks_; ++block) {
      const Numbering::Run run = numbering_.run(first_block(job) + block);
      if (run.count == 0) break;
      std::size_t unjudged = run.count;
      for (std::size_t result = 0; result < subject_.results.size(); ++result) {
        unjudged = std::min(unjudged, slots_[slot].judge.prepare(run, result));
        judge_widths(slots_[slot], run, block, result, tallies,
                     std::span(verdicts).subspan(result * layouts_.size(), layouts_.size()));
      }
      for (std::size_t index = 0; index < tallies.size(); ++index) {
        tallies[index].findings.checked += run.count;
        tallies[index].findings.unjudged += unjudged;
        count_wrong(tallies[index], run, verdicts[index],
                    verdicts[verdicts.size() - layouts_.size() + index]);
      }
    }
    const std::lock_guard lock(mutex_);
    for (std::size_t index = 0; index < tallies.size(); ++index) {
      const Tally& tally = tallies[index];
      Tally& total = totals_[index];
      if (tally.wrong) ranges_[index].push_back(*tally.wrong);
      if (tally.wrong && (!total.wrong || tally.wrong < total.wrong)) {
        total.wrong = tally.wrong;
        total.findings.mismatch = tally.findings.mismatch;
      }
      total.findings.merge(tally.findings);
    }
  }

  void judge_widths(Slot& slot, Numbering::Run run, std::size_t block, std::size_t result,
                    std::span<Tally> tallies, std::span<BlockVerdict> verdicts) const {
    const std::size_t size = size_of(subject_.results[result].type);

    std::array<std::uint64_t, block_size> without_padding;
    const void* previous = nullptr;
    for (std::size_t index = 0; index < layouts_.size(); ++index) {
      const std::span<const unsigned char> output = output_of(slot, index, result, block);
      const void* got = output.data();
      if (output.size() != block_size * size) {
        // The three halves of `vstorea_half3`, in order, so that each move's fourth is overwritten by the
        // next.
        auto* packed = reinterpret_cast<unsigned char*>(without_padding.data());
        for (std::size_t item = 0; item < block_size / 3; ++item)
          std::memcpy(packed + 6 * item, &output[8 * item], 8);
        got = packed;
      }
      BlockVerdict& verdict = verdicts[index];
      if (previous != nullptr && (got == previous || std::memcmp(got, previous, block_size * size) == 0)) {
        const BlockVerdict& same = verdicts[index - 1];
        verdict.wrong = same.wrong;
        verdict.max_error = same.max_error;
        verdict.worst = same.worst;
        if (same.wrong > 0) verdict.is_wrong = same.is_wrong;
      } else {
        // The widths that follow may take over this verdict.
        slot.judge.judge(
            got, std::ranges::min_element(tallies.subspan(index), {}, &Tally::rough_error)->rough_error,
            verdict);
      }
      note(tallies[index], run, index, result, verdict, got);
      // The next width 3 would overwrite the packed copy.
      const bool repacks =
          got != output.data() && index + 1 < layouts_.size() && layouts_[index + 1].width == 3;
      previous = repacks ? nullptr : got;
    }
    for (std::size_t index = 0; index < layouts_.size() && slot.tile->is_poisoned_by_host(); ++index) {
      std::ranges::fill(output_of(slot, index, result, block), poison);
    }
  }

  std::span<unsigned char> output_of(const Slot& slot, std::size_t layout, std::size_t result,
                                     std::size_t block) const {
    const Region& region = layouts_[layout].results[result];
    const std::size_t bytes = block_size / region.count * region.stride * size_of(region.type);
    return {slot.tile->output(layout, result) + block * bytes, bytes};
  }

  /// Keeps a tile's worst error and first mismatch, while the results are at hand.
  void note(Tally& tally, Numbering::Run run, std::size_t layout, std::size_t result,
            const BlockVerdict& verdict, const void* got) const {
    const Rule& rule = subject_.rules[result];
    if (verdict.max_error > tally.rough_error) {
      tally.rough_error = verdict.max_error;
      const std::vector<std::uint64_t> input = numbering_.input(run[verdict.worst]);
      Accepted accepted;
      rule.accept(input, 0, accepted);
      tally.findings.note_error(rule.judge(accepted, load_bits(rule.type, got, verdict.worst)).error, input);
    }
    if (verdict.wrong == 0 || tally.findings.mismatch) return;
    const auto first =
        static_cast<std::size_t>(std::ranges::find(verdict.is_wrong, 1) - verdict.is_wrong.begin());
    const auto width = static_cast<std::size_t>(layouts_[layout].width);
    Mismatch mismatch{
        .item = 0, .result = result, .element = first % width, .got = load_bits(rule.type, got, first)};
    for (std::size_t lane = 0; lane < width; ++lane) {
      for (const std::uint64_t bits : numbering_.input(run[first - mismatch.element + lane]))
        mismatch.call.push_back(bits);
    }
    tally.findings.mismatch = std::move(mismatch);
  }

  /// An input is wrong if either of its results is. With one result, the two verdicts are one.
  static void count_wrong(Tally& tally, Numbering::Run run, BlockVerdict& first, const BlockVerdict& second) {
    if (first.wrong == 0 && second.wrong == 0) return;
    if (&first != &second && first.wrong > 0 && second.wrong > 0) {
      for (std::size_t i = 0; i < block_size; ++i) first.is_wrong[i] |= second.is_wrong[i];
      first.wrong = static_cast<std::size_t>(std::ranges::count(first.is_wrong, 1));
    }
    const BlockVerdict& both = first.wrong > 0 ? first : second;
    const auto index_of = [&](const void* flag) {
      return static_cast<std::size_t>(static_cast<const std::uint8_t*>(flag) - both.is_wrong.data());
    };
    const std::uint32_t low = run[index_of(std::memchr(both.is_wrong.data(), 1, block_size))];
    const std::uint32_t high = run[index_of(memrchr(both.is_wrong.data(), 1, block_size))];
    tally.wrong = Range(tally.wrong ? tally.wrong->first : low, high);
    tally.findings.wrong += both.wrong;
  }

  const Depth& depth_;
  const Subject& subject_;
  Numbering numbering_;
  std::size_t tile_blocks_;
  std::size_t tiles_;
  std::size_t step_;
  std::vector<Layout> layouts_;
  std::vector<Kernel> kernels_;
  std::vector<Slot> slots_;
  std::mutex mutex_;
  std::vector<Tally> totals_;
  std::vector<std::vector<Range>> ranges_;
};

}  // namespace

std::vector<Findings> stream_all_inputs(const Depth& depth) { return Stream(depth).run(); }

}  // namespace cruller::sweep
