// Every input of an overload, a tile at a time.
#include <mutex>
#include <numeric>

#include "base/text.hpp"
#include "suites/rows/exhaustive/exhaustive.hpp"
#include "suites/rows/exhaustive/pipeline.hpp"
#include "suites/rows/exhaustive/sub_devices.hpp"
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
/// Each sub-device builds the kernels anew, which does not pay for fewer inputs.
constexpr int fewest_bits_for_parts = 24;
constexpr std::size_t ranges_shown = 8;

/// How the inputs reach the kernels.
enum class Route {
  shared,           ///< In the host's memory.
  shared_in_parts,  ///< The same, with a sub-device for each thread.
  staged,           ///< Over a link.
  counted,          ///< The device writes them.
};

/// Joins the ranges, one for each tile that had a wrong input, across all but the widest gaps.
std::vector<InputRange> joined(std::vector<InputRange> ranges) {
  std::ranges::sort(ranges);
  std::vector<std::size_t> cuts;
  const auto gap_before = [&](std::size_t index) { return ranges[index].first - ranges[index - 1].second; };
  for (std::size_t index = 1; index < ranges.size(); ++index) {
    if (gap_before(index) > block_size) cuts.push_back(index);
  }
  std::ranges::stable_sort(cuts, std::greater(), gap_before);
  if (cuts.size() >= ranges_shown) cuts.erase(cuts.begin() + ranges_shown - 1, cuts.end());
  std::vector<InputRange> few;
  for (std::size_t index = 0; index < ranges.size(); ++index) {
    if (index == 0 || std::ranges::count(cuts, index) == 1) few.push_back(ranges[index]);
    few.back().second = ranges[index].second;
  }
  return few;
}

class Stream : public Stages {
 public:
  /// There is a context for each sub-device, or else one.
  Stream(const ExhaustiveJob& job, const std::vector<Context*>& contexts, Route route)
      : job_(job),
        route_(route),
        function_(job.function),
        enumeration_(function_),
        totals_(job.cases.size()),
        ranges_(job.cases.size()) {
    Context& context = *contexts.front();
    const bool shared = route == Route::shared || route == Route::shared_in_parts;
    const std::size_t room = shared ? shared_slots_bytes : context.device().global_memory / 4;
    const BufferSizes sizes = choose_tile(context.device(), shared, room);
    tiles_ = (enumeration_.blocks() + tile_blocks_ - 1) / tile_blocks_;
    // Successive tiles lie far apart, so that slow and quick inputs mix and the time left can be told.
    for (step_ = tiles_ * 618 / 1000 + 1; std::gcd(step_, tiles_) != 1;) ++step_;

    std::vector<std::vector<KernelSection>> sections;
    sections.reserve(layouts_.size());
    for (const Layout& layout : layouts_) sections.push_back({{&layout}});
    for (const Context* each : contexts) kernels_.push_back(build_kernels(*each, job.writer, sections));
    const std::size_t affordable = std::max<std::size_t>(room / (sizes.in + sizes.out), 2);
    const std::size_t count =
        route == Route::shared_in_parts ? job.threads : std::min(job.threads + (shared ? 1 : 4), affordable);
    for (std::size_t index = 0; index < std::min(count, tiles_); ++index) {
      Slot& slot = slots_.emplace_back();
      slot.tile = shared ? shared_tile(*contexts[index % contexts.size()], layouts_, sizes)
                         : staged_tile(context, layouts_, sizes,
                                       route == Route::counted ? InputWriter::device : InputWriter::host);
      slot.judge = std::make_unique<TileJudge>(enumeration_, layouts_, *slot.tile);
    }
  }

  std::vector<Findings> run() {
    const ProgressCallback progress = [&](double done) { job_.environment.recorder.advance(done); };
    if (route_ == Route::shared_in_parts) {
      run_side_by_side(*this, tiles_, slots_.size(), progress);
    } else {
      run_pipeline(*this, {tiles_, slots_.size(), job_.threads}, progress);
    }
    std::vector<Findings> all;
    for (std::size_t index = 0; index < totals_.size(); ++index) {
      Findings& findings = all.emplace_back(std::move(totals_[index].findings));
      findings.complete = findings.checked == enumeration_.inputs();
      note_exactly(totals_[index].worst, findings);
      const auto call = [&](std::uint32_t number) {
        return function_.describe(enumeration_.input(number), layouts_[index].width);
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

  BufferSizes choose_tile(const Device& device, bool shared, std::size_t room) {
    const std::size_t threads = std::bit_floor(std::max<std::size_t>(job_.threads, 2));
    const std::size_t most_bytes =
        shared ? std::min(threads * shared_bytes_per_thread, room / (job_.threads + 1))
               : device.max_allocation / 2;
    tile_blocks_ = std::min({most_tile_blocks, shared ? threads * shared_blocks_per_thread : most_tile_blocks,
                             round_up(enumeration_.blocks(), tile_block_multiple)});
    BufferSizes sizes = lay_out();
    while (sizes.out > most_bytes && tile_blocks_ % (2 * tile_block_multiple) == 0) {
      tile_blocks_ /= 2;
      sizes = lay_out();
    }
    return sizes;
  }

  BufferSizes lay_out() {
    BufferSizes sizes;
    layouts_.clear();
    for (const CaseCalls* each : job_.cases) {
      sizes.in = 0;
      layouts_.emplace_back(*each->function, each->width, tile_blocks_ * block_size / each->lanes(),
                            Layout::Spacing::dense, sizes);
    }
    return sizes;
  }

  std::size_t first_block(std::size_t turn) const { return turn * step_ % tiles_ * tile_blocks_; }

  void prepare(std::size_t slot, std::size_t turn) override {
    unsigned char* const input = slots_[slot].tile->input();
    slots_[slot].first_input = enumeration_.run(first_block(turn))[0];
    for (std::size_t block = 0; input != nullptr && block < tile_blocks_; ++block) {
      const InputEnumeration::Run run = enumeration_.run(first_block(turn) + block);
      for (std::size_t argument = 0; argument < function_.arguments.size(); ++argument) {
        const Parameter& parameter = function_.arguments[argument];
        const std::size_t at = layouts_.front().arguments[argument].at;
        enumeration_.write(run, argument,
                           input + at + block * block_size * parameter.span * size_of(parameter.type));
      }
    }
  }

  void submit(std::size_t slot) override {
    slots_[slot].tile->submit(kernels_[slot % kernels_.size()], slots_[slot].first_input);
  }
  void wait(std::size_t slot) override { slots_[slot].tile->wait(); }

  void judge(std::size_t slot, std::size_t turn) override {
    std::vector<TileTotals> by_width(layouts_.size());
    std::unique_lock lock(mutex_);
    for (std::size_t index = 0; index < by_width.size(); ++index)
      by_width[index].worst = totals_[index].worst;
    lock.unlock();
    slots_[slot].judge->judge(first_block(turn), tile_blocks_, by_width);
    lock.lock();
    for (std::size_t index = 0; index < by_width.size(); ++index) {
      const TileTotals& totals = by_width[index];
      TileTotals& total = totals_[index];
      if (totals.wrong) ranges_[index].push_back(*totals.wrong);
      if (totals.wrong && (!total.wrong || totals.wrong < total.wrong)) {
        total.wrong = totals.wrong;
        total.findings.mismatch = totals.findings.mismatch;
      }
      if (totals.worst.beats(total.worst)) total.worst = totals.worst;
      total.findings.merge(totals.findings);
    }
  }

  void note_exactly(const Worst& worst, Findings& findings) const {
    if (worst.error == 0) return;
    const Rule& rule = function_.rules[worst.result];
    const std::vector<std::uint64_t> input = enumeration_.input(worst.number);
    Expectation expected;
    rule.accept(input, worst.lane, expected);
    findings.note_error(rule.judge(expected, worst.got).error, input);
  }

  const ExhaustiveJob& job_;
  Route route_;
  const TestedFunction& function_;
  InputEnumeration enumeration_;
  std::size_t tile_blocks_;
  std::size_t tiles_;
  std::size_t step_;
  std::vector<Layout> layouts_;
  std::vector<std::vector<Kernel>> kernels_;  ///< For each context.
  std::vector<Slot> slots_;
  std::mutex mutex_;
  std::vector<TileTotals> totals_;
  std::vector<std::vector<InputRange>> ranges_;
};

}  // namespace

std::vector<Findings> stream_all_inputs(const ExhaustiveJob& job) {
  Context& whole = job.environment.context;
  const bool shared = (whole.device().type & CL_DEVICE_TYPE_CPU) != 0;
  const bool countable = size_of(job.function.rules.front().elements.front().type) == 4;
  std::optional<Stream> quick;
  std::string remark;
  // No case is to fail because a short cut does. An error in running its kernels is the case's, though.
  try {
    // A tile that moves between cores without a common cache takes twice as long.
    if (shared && job.threads <= most_parts && job.function.overload.input_bits() >= fewest_bits_for_parts) {
      // They are never released: PoCL 3.1 may still be cleaning up after a finished command, and then
      // crashes.
      static auto& parts = *new SubDevices(whole, job.threads);
      std::vector<Context*> contexts;
      for (Context& part : parts.contexts) contexts.push_back(&part);
      if (!contexts.empty()) quick.emplace(job, contexts, Route::shared_in_parts);
    } else if (!shared && countable) {
      quick.emplace(job, std::vector{&whole}, Route::counted);
    }
  } catch (const ClError& error) {
    remark = error.what();
  }
  try {
    if (quick) return quick->run();
  } catch (const CountingFailed& error) {
    remark = error.what();
  }
  quick.reset();
  std::vector<Findings> all = Stream(job, {&whole}, shared ? Route::shared : Route::staged).run();
  for (Findings& findings : all) {
    if (!remark.empty()) findings.remark = "the inputs took a slower route, since " + remark;
  }
  return all;
}

}  // namespace cruller::rows
