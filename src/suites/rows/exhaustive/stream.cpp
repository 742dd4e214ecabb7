// Every input of an overload, a tile at a time.
#include <mutex>
#include <numeric>

#include "base/text.hpp"
#include "suites/rows/exhaustive/exhaustive.hpp"
#include "suites/rows/exhaustive/pipeline.hpp"
#include "suites/rows/exhaustive/tile_judge.hpp"

namespace cruller::rows {
namespace {

/// Enough for a launch's overhead not to count, and on a CPU few enough to stay in the caches.
constexpr std::size_t most_tile_blocks = 2048;
constexpr std::size_t shared_blocks_per_thread = 128;
constexpr std::size_t shared_bytes_per_thread = 5 << 20;
/// For all slots together, however many cores there are.
constexpr std::size_t shared_slots_bytes = 384 << 20;
/// So that each width has whole work-groups.
constexpr std::size_t tile_block_multiple = 16;
/// On 16 cores PoCL was a little slower with sub-devices than without.
constexpr std::size_t most_parts = 4;
constexpr std::size_t ranges_shown = 8;

/// How the inputs reach the kernels.
enum class Route {
  shared,           ///< In the host's memory.
  shared_in_parts,  ///< The same, with a sub-device for each thread.
  staged,           ///< Over a link.
  counted,          ///< The device writes them.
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
  if (cuts.size() >= ranges_shown) cuts.erase(cuts.begin() + ranges_shown - 1, cuts.end());
  std::vector<Range> few;
  for (std::size_t index = 0; index < ranges.size(); ++index) {
    if (index == 0 || std::ranges::count(cuts, index) == 1) few.push_back(ranges[index]);
    few.back().second = ranges[index].second;
  }
  return few;
}

class Stream : public Stages {
 public:
  Stream(const Depth& depth, Context& context, Route route)
      : depth_(depth),
        route_(route),
        subject_(depth.subject),
        numbering_(subject_),
        totals_(depth.cases.size()),
        ranges_(depth.cases.size()) {
    const bool shared = route == Route::shared || route == Route::shared_in_parts;
    const std::size_t room = shared ? shared_slots_bytes : context.device().global_memory / 4;
    const Extent extent = choose_tile(context.device(), shared, room);
    tiles_ = (numbering_.blocks() + tile_blocks_ - 1) / tile_blocks_;
    // Successive tiles lie far apart, so that slow and quick inputs mix and the time left can be told.
    for (step_ = tiles_ * 618 / 1000 + 1; std::gcd(step_, tiles_) != 1;) ++step_;

    std::vector<std::vector<Part>> parts;
    for (const Layout& layout : layouts_) parts.push_back({{&layout}});
    kernels_ = depth.build(context, parts);
    const std::size_t affordable = std::max<std::size_t>(room / (extent.in + extent.out), 2);
    const std::size_t count = route == Route::shared_in_parts
                                  ? depth.threads
                                  : std::min(depth.threads + (shared ? 1 : 4), affordable);
    for (std::size_t index = 0; index < std::min(count, tiles_); ++index) {
      Slot& slot = slots_.emplace_back();
      slot.tile = shared ? shared_tile(context, context.create_queue(0, index), layouts_, extent)
                         : staged_tile(context, layouts_, extent, route == Route::counted);
      slot.judge = std::make_unique<TileJudge>(numbering_, layouts_, *slot.tile);
    }
  }

  std::vector<Findings> run() {
    const Progress progress = [&](double done) { depth_.environment.recorder.advance(done); };
    if (route_ == Route::shared_in_parts) {
      run_side_by_side(*this, tiles_, slots_.size(), progress);
    } else {
      run_pipeline(*this, {tiles_, slots_.size(), depth_.threads}, progress);
    }
    std::vector<Findings> all;
    for (std::size_t index = 0; index < totals_.size(); ++index) {
      Findings& findings = all.emplace_back(std::move(totals_[index].findings));
      findings.complete = findings.checked == numbering_.inputs();
      note_exactly(totals_[index].worst, findings);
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
    std::unique_ptr<TileJudge> judge;
    std::uint32_t first_input = 0;
  };

  Extent choose_tile(const Device& device, bool shared, std::size_t room) {
    const std::size_t threads = std::bit_floor(std::max<std::size_t>(depth_.threads, 2));
    const std::size_t most_bytes =
        shared ? std::min(threads * shared_bytes_per_thread, room / (depth_.threads + 1))
               : device.max_allocation / 2;
    tile_blocks_ = std::min({most_tile_blocks, shared ? threads * shared_blocks_per_thread : most_tile_blocks,
                             round_up(numbering_.blocks(), tile_block_multiple)});
    Extent extent = lay_out();
    while (extent.out > most_bytes && tile_blocks_ % (2 * tile_block_multiple) == 0) {
      tile_blocks_ /= 2;
      extent = lay_out();
    }
    return extent;
  }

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
    unsigned char* const input = slots_[slot].tile->input();
    slots_[slot].first_input = numbering_.run(first_block(job))[0];
    for (std::size_t block = 0; input != nullptr && block < tile_blocks_; ++block) {
      const Numbering::Run run = numbering_.run(first_block(job) + block);
      for (std::size_t argument = 0; argument < subject_.arguments.size(); ++argument) {
        const Port& port = subject_.arguments[argument];
        const std::size_t at = layouts_.front().arguments[argument].at;
        numbering_.write(run, argument, input + at + block * block_size * port.span * size_of(port.type));
      }
    }
  }

  void submit(std::size_t slot) override { slots_[slot].tile->submit(kernels_, slots_[slot].first_input); }
  void wait(std::size_t slot) override { slots_[slot].tile->wait(); }

  void judge(std::size_t slot, std::size_t job) override {
    std::vector<Tally> tallies(layouts_.size());
    std::unique_lock lock(mutex_);
    for (std::size_t index = 0; index < tallies.size(); ++index) tallies[index].worst = totals_[index].worst;
    lock.unlock();
    slots_[slot].judge->judge(first_block(job), tile_blocks_, tallies);
    lock.lock();
    for (std::size_t index = 0; index < tallies.size(); ++index) {
      const Tally& tally = tallies[index];
      Tally& total = totals_[index];
      if (tally.wrong) ranges_[index].push_back(*tally.wrong);
      if (tally.wrong && (!total.wrong || tally.wrong < total.wrong)) {
        total.wrong = tally.wrong;
        total.findings.mismatch = tally.findings.mismatch;
      }
      if (tally.worst.beats(total.worst)) total.worst = tally.worst;
      total.findings.merge(tally.findings);
    }
  }

  void note_exactly(const Worst& worst, Findings& findings) const {
    if (worst.error == 0) return;
    const Rule& rule = subject_.rules[worst.result];
    const std::vector<std::uint64_t> input = numbering_.input(worst.number);
    Accepted accepted;
    rule.accept(input, worst.lane, accepted);
    findings.note_error(rule.judge(accepted, worst.got).error, input);
  }

  const Depth& depth_;
  Route route_;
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

std::vector<Findings> stream_all_inputs(const Depth& depth) {
  Context& whole = depth.environment.context;
  const bool shared = (whole.device().type & CL_DEVICE_TYPE_CPU) != 0;
  try {
    // A tile that moves between cores without a common cache takes twice as long.
    Context* const parts = shared && depth.threads <= most_parts ? whole.in_parts(depth.threads) : nullptr;
    if (parts != nullptr) return Stream(depth, *parts, Route::shared_in_parts).run();
    const std::vector<Rule::Element>& elements = depth.subject.rules.front().elements;
    if (!shared && size_of(elements.front().type) == 4) return Stream(depth, whole, Route::counted).run();
  } catch (const ClError&) {
    // No case is to fail because a short cut does.
  }
  return Stream(depth, whole, shared ? Route::shared : Route::staged).run();
}

}  // namespace cruller::rows
