#include "suites/rows/exhaustive/exhaustive.hpp"

#include <mutex>

#include "platform/system.hpp"
#include "suites/rows/diagnosis.hpp"
#include "suites/rows/exhaustive/block_reference.hpp"
#include "suites/rows/exhaustive/pipeline.hpp"
#include "suites/rows/wording.hpp"

namespace cruller::rows {
namespace {

/// The results in a dense sample, and in one of its rounds.
constexpr std::size_t sample_size = std::size_t{1} << 24;
constexpr std::size_t round_size = std::size_t{1} << 15;
/// Constant memory holds few inputs at a time.
constexpr std::size_t constant_round_size = 64;
constexpr std::size_t constant_rounds = 4096;

class DenseSample : public Stages {
 public:
  explicit DenseSample(const ExhaustiveJob& job)
      : job_(job), findings_(job.cases.size()), first_wrong_(job.cases.size()) {
    const TestedFunction& function = job.function;
    const bool constant = function.overload.space == Space::constant;
    const std::size_t span = function.results.front().span;
    per_round_ = constant ? constant_round_size : round_size / std::bit_ceil(span);
    rounds_ = constant ? constant_rounds : sample_size / round_size;
    const int bits = function.overload.input_bits();
    const bool broadcasts = std::ranges::any_of(function.arguments, &Parameter::broadcast);
    numbered_ = !broadcasts && bits <= (constant ? 16 : 32);
    if (numbered_) {
      per_round_ = std::min(per_round_, std::size_t{1} << bits);
      rounds_ = (std::size_t{1} << bits) / per_round_;
    }
    slots_.resize(std::min(job.threads + 1, rounds_));
  }

  std::vector<Findings> run() {
    Recorder& recorder = job_.environment.recorder;
    run_pipeline(*this, {rounds_, slots_.size(), job_.threads}, [&](double done) { recorder.advance(done); });
    for (Findings& findings : findings_) findings.complete = numbered_;
    return std::move(findings_);
  }

 private:
  struct Slot {
    std::vector<CaseCalls> cases;
    std::vector<Pack> packs;
    std::vector<std::vector<unsigned char>> outputs;
  };

  void prepare(std::size_t index, std::size_t round) override {
    const TestedFunction& function = job_.function;
    const Random random(job_.environment.settings.seed ^ round << 32,
                        function.overload.row->name + type_name(function.overload.type, 1));
    const auto inputs =
        std::make_shared<Inputs>(numbered_ ? numbered_inputs(function, round * per_round_, per_round_)
                                           : sampled_inputs(function, random, per_round_));
    Slot& slot = slots_[index] = {};
    if (inputs->size() == 0) return;
    slot.cases.reserve(job_.cases.size());
    for (const CaseCalls* each : job_.cases) {
      const std::size_t lanes = each->lanes();
      const CaseCalls* calls = &slot.cases.emplace_back(
          each->function, inputs, each->width, 0, round_up((per_round_ + lanes - 1) / lanes, work_group));
      slot.packs.emplace_back(std::span(&calls, 1));
    }
  }

  void submit(std::size_t index) override {
    Slot& slot = slots_[index];
    if (kernels_.empty() && !slot.packs.empty()) {
      std::vector<std::vector<KernelSection>> sections;
      sections.reserve(slot.packs.size());
      for (const Pack& pack : slot.packs) sections.push_back(pack.sections());
      kernels_ = build_kernels(job_.environment.context, job_.writer, sections);
    }
    for (std::size_t width = 0; width < slot.packs.size(); ++width) {
      slot.outputs.push_back(slot.packs[width].run(job_.environment.context, kernels_[width].get()));
    }
  }

  void wait(std::size_t /*slot*/) override {}

  void judge(std::size_t index, std::size_t round) override {
    Slot& slot = slots_[index];
    Checker checker;
    for (std::size_t width = 0; width < slot.packs.size(); ++width) {
      const Findings seen = slot.packs[width].check(slot.outputs[width], checker).front();
      const std::lock_guard lock(mutex_);
      if (seen.mismatch && (!findings_[width].mismatch || round < first_wrong_[width])) {
        findings_[width].mismatch = seen.mismatch;
        first_wrong_[width] = round;
      }
      findings_[width].merge(seen);
    }
  }

  const ExhaustiveJob& job_;
  std::size_t per_round_;
  std::size_t rounds_;
  bool numbered_;
  std::vector<Slot> slots_;
  std::vector<Kernel> kernels_;
  std::mutex mutex_;
  std::vector<Findings> findings_;
  std::vector<std::size_t> first_wrong_;  ///< The round of each width's mismatch.
};

/// The directed inputs are among all inputs, and may repeat, so they count only if no other is wrong.
void add_depth(Findings& findings, const Findings& deep) {
  const std::uint64_t directed_wrong = findings.wrong;
  findings.merge(deep);
  findings.wrong_ranges = deep.wrong_ranges;
  findings.remark = deep.remark;
  if (!deep.complete) return;
  findings.complete = true;
  findings.checked = deep.checked;
  findings.unjudged = deep.unjudged;
  findings.wrong = deep.wrong > 0 ? deep.wrong : directed_wrong;
}

bool can_go_deeper(const PackedCase& packed) {
  const Overload& overload = packed.calls.function->overload;
  const Result& result = packed.result;
  const bool stands_alone = result.accuracy && !result.flaky && result.fails_with.empty();
  return stands_alone && !result.accuracy->all_inputs && overload.style == CallStyle::plain &&
         overload.row->variant.empty();
}

std::vector<Findings> go_deep(const Environment& environment, const SourceWriter& writer, CaseGroup group) {
  const std::size_t threads = std::max<std::size_t>(1, usable_cores() / environment.settings.workers);
  ExhaustiveJob job{environment, writer, *group.front()->calls.function, {}, threads};
  for (const PackedCase* packed : group) job.cases.push_back(&packed->calls);
  environment.recorder.begin(listed_cases(group));
  const bool streams =
      BlockReference::exists_for(job.function) && job.function.overload.space != Space::constant;
  return streams ? stream_all_inputs(job) : sample_densely(job);
}

/// A cause stays that of the default depth, so that one baseline serves both.
Result deepened(PackedCase& packed, const Findings& deep) {
  Findings& findings = packed.findings;
  add_depth(findings, deep);
  Result result = result_of(packed.calls, findings);
  if (findings.failed()) result.cause = packed.result.cause.value_or(rare_cause());
  return result;
}

}  // namespace

std::vector<Findings> sample_densely(const ExhaustiveJob& job) { return DenseSample(job).run(); }

bool share_reference(const PackedCase& a, const PackedCase& b) {
  const Overload& first = a.calls.function->overload;
  const Overload& second = b.calls.function->overload;
  return first.row == second.row && first.type == second.type &&
         first.widths.data() == second.widths.data() && first.style == second.style;
}

void exhaust(const Environment& environment, const SourceWriter& writer, CaseGroup alike) {
  std::vector<PackedCase*> group;
  std::ranges::copy_if(alike, std::back_inserter(group),
                       [](const PackedCase* each) { return can_go_deeper(*each); });
  if (group.empty()) return;
  // Each case has a kernel and an output of its own, so only errors need isolating, and no wrong result.
  std::vector<Findings> deep(group.size());
  const auto attempt = [&](std::span<const std::size_t> members, Packing /*packing*/,
                           const TakeResult& take) {
    std::vector<PackedCase*> some;
    for (const std::size_t member : members) some.push_back(group[member]);
    std::vector<Findings> found = go_deep(environment, writer, some);
    for (std::size_t index = 0; index < members.size(); ++index) {
      deep[members[index]] = std::move(found[index]);
      take(members[index], {});
    }
  };
  isolate(listed_cases(group), attempt, [&](std::size_t member, Result result) {
    PackedCase& packed = *group[member];
    const bool ran = result.status == Status::pass || result.flaky;
    Result judged = ran ? deepened(packed, deep[member]) : result;
    // A wrong result counts for more than an error that did not come again.
    packed.result = result.flaky && !is_failure(judged.status) ? std::move(result) : std::move(judged);
  });
}

}  // namespace cruller::rows
