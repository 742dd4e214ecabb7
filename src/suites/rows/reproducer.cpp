#include "suites/rows/reproducer.hpp"

#include "base/text.hpp"
#include "repro/launch.hpp"

namespace cruller::rows {
namespace {

/// Past this, a crash that needs company gets no program: there would be one for every case of every pack.
constexpr std::size_t most_crashing_together = 8;

repro::Launch launch_of(const Environment& environment, const SourceWriter& writer, const Pack& pack,
                        std::size_t guilty) {
  const Context& context = environment.context;
  const Layout& layout = pack.layouts[guilty];
  const std::vector<Part> parts = pack.parts();
  const std::size_t items = pack.work_items();
  return {
      .source = writer.program({&parts, 1}),
      .options = context.programs().options(options_for(layout.subject->overload, context.device())).text(),
      .kernel = SourceWriter::kernel_name(0),
      .global = {items},
      .local = {std::min(items, group_size(context, nullptr, pack.layouts))},
      .arguments = {{.type = layout.arguments.front().type, .content = pack.in},
                    {.type = layout.results.front().type,
                     .content = std::vector<unsigned char>(pack.extent.out, poison_byte)}}};
}

void add_check(repro::Launch& launch, const Layout& layout, const Mismatch& mismatch, std::size_t item) {
  const Subject& subject = *layout.subject;
  const Region& region = layout.results[mismatch.result];
  const Accepted accepted = accepted_for(subject, mismatch);
  repro::Check check{.argument = 1,
                     .index = region.first(item) + mismatch.element,
                     .label = describe_call(subject, layout.width, mismatch)};
  for (const Span span : accepted.spans) {
    check.accepted.push_back({bits_at(region.type, span.low), bits_at(region.type, span.high)});
  }
  if (accepted.nan) check.accepted.push_back({all_ones(region.type), all_ones(region.type)});
  launch.arguments[1].type = region.type;
  launch.checks.push_back(std::move(check));
}

void add_poison_check(repro::Launch& launch, std::size_t byte, bool must_stay) {
  launch.arguments[1].type = Scalar::u8;
  const std::vector<repro::Range> changed{{0, poison_byte - 1}, {poison_byte + 1, 0xff}};
  launch.checks.push_back({1, byte,
                           must_stay ? std::vector<repro::Range>{{poison_byte, poison_byte}} : changed,
                           must_stay ? "a byte that belongs to no result" : "a byte of the first result"});
}

/// The same call in every work-item.
Trial repeating(const Trial& trial, std::vector<std::uint64_t> call, std::size_t items) {
  auto inputs = std::make_shared<Inputs>(Inputs{.columns = trial.inputs->columns, .bits = std::move(call)});
  return {trial.subject, std::move(inputs), trial.width, 0, items};
}

Trial first_items(Trial trial, std::size_t items) {
  trial.picks.resize(std::min(trial.picks.size(), items * trial.lanes()));
  return trial;
}

}  // namespace

void offer_for_crash(const Environment& environment, const SourceWriter& writer,
                     std::span<Candidate* const> group) {
  if (group.size() > most_crashing_together) return;
  for (const std::size_t items : {std::size_t{1} << 20, work_group, std::size_t{1}}) {
    std::vector<Trial> trials;
    std::vector<const Trial*> members;
    trials.reserve(group.size());
    for (const Candidate* candidate : group)
      members.push_back(&trials.emplace_back(first_items(candidate->trial, items)));
    const repro::Launch launch = launch_of(environment, writer, Pack(members), 0);
    for (const Candidate* candidate : group) {
      environment.recorder.offer(candidate->listed, repro::c_program(launch, candidate->listed.name,
                                                                     environment.context.device().name));
    }
  }
}

void offer_for_failure(const Environment& environment, const SourceWriter& writer,
                       const Candidate& candidate) {
  const Findings& findings = candidate.findings;
  if (!findings.failed() && candidate.error.empty()) return;
  const auto offer = [&](const Trial& trial, std::size_t item) {
    std::vector<const Trial*> members;
    for (const Candidate* other : candidate.company)
      members.push_back(other == &candidate ? &trial : &other->trial);
    if (members.empty()) members.push_back(&trial);
    const auto guilty = static_cast<std::size_t>(std::ranges::find(members, &trial) - members.begin());
    const Pack pack(members);
    const Layout& layout = pack.layouts[guilty];
    repro::Launch launch = launch_of(environment, writer, pack, guilty);
    if (candidate.error.empty() && findings.mismatch) {
      add_check(launch, layout, *findings.mismatch, item);
    } else if (candidate.error.empty()) {
      add_poison_check(launch, layout.results.front().at + findings.stray.value_or(0),
                       findings.stray.has_value());
    }
    environment.recorder.offer(
        candidate.listed, repro::c_program(launch, candidate.listed.name, environment.context.device().name));
  };

  const Trial& trial = candidate.trial;
  if (!findings.mismatch || !candidate.error.empty()) {
    offer(trial, 0);
    if (!candidate.error.empty()) offer(first_items(trial, 1), 0);
    return;
  }
  const Mismatch& mismatch = *findings.mismatch;
  const bool literal = trial.subject->overload.literal;
  // A mismatch of --exhaustive lies outside this trial, and only the offers that repeat its call can show it.
  const Rule::Input first_lane = std::span(mismatch.call).first(trial.inputs->columns);
  if (mismatch.item < trial.items() && std::ranges::equal(trial.input(mismatch.item, 0), first_lane)) {
    offer(trial, mismatch.item);
  }
  if (!literal) offer(repeating(trial, mismatch.call, work_group), mismatch.item % work_group);
  offer(repeating(trial, mismatch.call, 1), 0);
}

}  // namespace cruller::rows
