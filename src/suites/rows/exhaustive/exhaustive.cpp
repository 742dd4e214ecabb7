#include "suites/rows/exhaustive/exhaustive.hpp"

#include <sched.h>

#include <mutex>

#include "suites/rows/exhaustive/block_reference.hpp"
#include "suites/rows/exhaustive/pipeline.hpp"

namespace cruller::rows {
namespace {

/// The results in a dense sample, and in one of its rounds.
constexpr std::size_t sample_size = std::size_t{1} << 24;
constexpr std::size_t round_size = std::size_t{1} << 15;
/// Constant memory holds few inputs at a time.
constexpr std::size_t constant_round_size = 64;
constexpr std::size_t constant_rounds = 4096;

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<std::size_t>(CPU_COUNT(&cores)) : 1;
}

class Sampling : public Stages {
 public:
  explicit Sampling(const Depth& depth)
      : depth_(depth), findings_(depth.cases.size()), first_wrong_(depth.cases.size()) {
    const Subject& subject = depth.subject;
    const bool constant = subject.overload.space == Space::constant;
    const std::size_t span = subject.results.front().span;
    per_round_ = constant ? constant_round_size : round_size / std::bit_ceil(span);
    rounds_ = constant ? constant_rounds : sample_size / round_size;
    const int bits = subject.overload.input_bits();
    const bool broadcasts = std::ranges::any_of(subject.arguments, &Port::broadcast);
    numbered_ = !broadcasts && bits <= (constant ? 16 : 32);
    if (numbered_) {
      per_round_ = std::min(per_round_, std::size_t{1} << bits);
      rounds_ = (std::size_t{1} << bits) / per_round_;
    }
    slots_.resize(std::min(depth.threads + 1, rounds_));
  }

  std::vector<Findings> run() {
    Recorder& recorder = depth_.environment.recorder;
    run_pipeline(*this, {rounds_, slots_.size(), depth_.threads},
                 [&](double done) { recorder.advance(done); });
    for (Findings& findings : findings_) findings.complete = numbered_;
    return std::move(findings_);
  }

 private:
  struct Slot {
    std::vector<Trial> trials;
    std::vector<Pack> packs;
    std::vector<std::vector<unsigned char>> outputs;
  };

  void prepare(std::size_t index, std::size_t round) override {
    const Subject& subject = depth_.subject;
    const Random random(depth_.environment.settings.seed ^ round << 32,
                        subject.overload.row->name + type_name(subject.overload.type, 1));
    const auto inputs =
        std::make_shared<Inputs>(numbered_ ? numbered_inputs(subject, round * per_round_, per_round_)
                                           : sampled_inputs(subject, random, per_round_));
    Slot& slot = slots_[index] = {};
    if (inputs->size() == 0) return;
    slot.trials.reserve(depth_.cases.size());
    for (const Trial* each : depth_.cases) {
      const std::size_t lanes = each->lanes();
      const Trial* trial = &slot.trials.emplace_back(each->subject, inputs, each->width, 0,
                                                     round_up((per_round_ + lanes - 1) / lanes, work_group));
      slot.packs.emplace_back(std::span(&trial, 1));
    }
  }

  void submit(std::size_t index) override {
    Slot& slot = slots_[index];
    if (kernels_.empty() && !slot.packs.empty()) {
      std::vector<std::vector<Part>> parts;
      for (const Pack& pack : slot.packs) parts.push_back(pack.parts());
      kernels_ = depth_.build(depth_.environment.context, parts);
    }
    for (std::size_t width = 0; width < slot.packs.size(); ++width) {
      slot.outputs.push_back(
          outputs_of(depth_.environment.context, kernels_[width].get(), slot.packs[width]));
    }
  }

  void wait(std::size_t /*slot*/) override {}

  void judge(std::size_t index, std::size_t round) override {
    Slot& slot = slots_[index];
    Checker checker;
    for (std::size_t width = 0; width < slot.packs.size(); ++width) {
      const Findings seen = check_outputs(slot.packs[width], std::move(slot.outputs[width]), checker).front();
      const std::lock_guard lock(mutex_);
      if (seen.mismatch && (!findings_[width].mismatch || round < first_wrong_[width])) {
        findings_[width].mismatch = seen.mismatch;
        first_wrong_[width] = round;
      }
      findings_[width].merge(seen);
    }
  }

  const Depth& depth_;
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
  if (!deep.complete) return;
  findings.complete = true;
  findings.checked = deep.checked;
  findings.unjudged = deep.unjudged;
  findings.wrong = deep.wrong > 0 ? deep.wrong : directed_wrong;
}

}  // namespace

std::vector<Kernel> Depth::build(const Context& context, std::span<const std::vector<Part>> parts) const {
  const Program program =
      context.programs().build(writer.program(parts), options_for(subject.overload, context.device()));
  std::vector<Kernel> kernels;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    kernels.push_back(context.create_kernel(program.get(), SourceWriter::kernel_name(index)));
  }
  return kernels;
}

std::vector<Findings> sample_densely(const Depth& depth) { return Sampling(depth).run(); }

bool share_reference(const Candidate& a, const Candidate& b) {
  const Overload& first = a.trial.subject->overload;
  const Overload& second = b.trial.subject->overload;
  return first.row == second.row && first.type == second.type &&
         first.widths.data() == second.widths.data() && first.literal == second.literal;
}

void exhaust(const Environment& environment, const SourceWriter& writer, std::span<Candidate* const> group) {
  const std::size_t threads = std::max<std::size_t>(1, usable_cores() / environment.settings.workers);
  Depth depth{environment, writer, *group.front()->trial.subject, {}, threads};
  const Overload& overload = depth.subject.overload;
  std::vector<Candidate*> built;
  for (Candidate* candidate : group) {
    if (!candidate->error.empty() || candidate->findings.complete || overload.literal) continue;
    built.push_back(candidate);
    depth.cases.push_back(&candidate->trial);
  }
  if (built.empty()) return;
  announce(environment.recorder, built);
  try {
    const bool streams = BlockReference::exists_for(depth.subject) && overload.space != Space::constant;
    const std::vector<Findings> deep = streams ? stream_all_inputs(depth) : sample_densely(depth);
    for (std::size_t index = 0; index < built.size(); ++index) add_depth(built[index]->findings, deep[index]);
  } catch (const ClError& error) {
    if (built.size() == 1) built.front()->error = error.what();
    for (std::size_t index = 0; built.size() > 1 && index < built.size(); ++index)
      exhaust(environment, writer, {&built[index], 1});
  }
}

}  // namespace cruller::rows
