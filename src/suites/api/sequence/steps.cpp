// A sequence as a sample: its features, its edits and its text.
#include <algorithm>
#include <ranges>
#include <variant>

#include "base/text.hpp"
#include "suites/api/sequence/plan.hpp"

namespace cruller::api::sequence {
namespace {

using Construct = std::variant<Operation, Option>;

/// Plain reads, writes, markers and waits are what is left of any bug, and so are no features. The options
/// come last, since the removal of an operation may take some with it.
constexpr std::pair<const char*, Construct> all_features[] = {
    {"kernel", Operation::launch},
    {"map", Operation::map},
    {"migration", Operation::migrate},
    {"copy", Operation::copy},
    {"fill", Operation::fill},
    {"barrier", Operation::barrier},
    {"user event", Operation::user_event},
    {"released buffer", Operation::release_buffer},
    {"released queue", Operation::release_queue},
    {"SVM", Option::svm},
    {"rectangle", Option::rectangle},
    {"sub-buffer", Option::sub_buffer},
    {"misaligned", Option::misaligned},
    {"host pointer", Option::host_pointer},
    {"host allocation", Option::host_allocation},
    {"large buffer", Option::large},
    {"blocking call", Option::blocking},
    {"callback", Option::callback},
    {"no event", Option::no_event},
    {"released event", Option::released_event},
    {"profiling", Option::profiling},
    {"several queues", Option::several_queues},
    {"out-of-order queue", Option::out_of_order},
};

std::vector<std::pair<const char*, Construct>> features_of(const Plan& plan) {
  Options options = plan.options;
  SetOf<Operation> operations;
  for (const std::optional<Options>& queue : plan.queues) options |= queue.value_or(Options());
  for (const BufferPlan& buffer : plan.buffers) options |= buffer.options;
  for (const Call& call : plan.calls) {
    options |= call.options;
    operations[call.operation] = true;
  }
  const auto is_used = [&](const auto& feature) {
    const auto* operation = std::get_if<Operation>(&feature.second);
    return operation != nullptr ? operations.has(*operation) : options.has(std::get<Option>(feature.second));
  };
  return {std::from_range, all_features | std::views::filter(is_used)};
}

/// What waited for a dropped step now waits for what that one waited for.
void drop_step(std::vector<Step>& steps, std::size_t position) {
  const Step dropped = std::move(steps[position]);
  steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(position));
  for (Step& step : steps) {
    if (std::erase(step.after, dropped.id) == 0) continue;
    for (const std::size_t id : dropped.after) {
      if (!std::ranges::contains(step.after, id)) step.after.push_back(id);
    }
  }
}

void remove_construct(Sequence& sequence, Operation operation) {
  for (std::size_t position = sequence.steps.size(); position-- > 0;) {
    Operation& own = sequence.steps[position].operation;
    if (own != operation) continue;
    if (is_command(own)) {
      own = own == Operation::barrier ? Operation::marker : Operation::read;
    } else {
      drop_step(sequence.steps, position);
    }
  }
}

void remove_construct(Sequence& sequence, Option option) {
  // The one queue that is left can do what any of them could.
  for (const Step& step : sequence.steps) {
    if (option == Option::several_queues) sequence.queues[0] |= sequence.queues[step.queue];
  }
  sequence.options[option] = false;
  for (Options& queue : sequence.queues) queue[option] = false;
  for (Options& buffer : sequence.buffers) buffer[option] = false;
  for (Step& step : sequence.steps) step.options[option] = false;
}

/// The first step and the length of each run that a coarse edit drops.
std::vector<std::pair<std::size_t, std::size_t>> runs_of(std::size_t steps) {
  std::vector<std::pair<std::size_t, std::size_t>> runs;
  for (std::size_t length = std::bit_floor(steps); length > 0; length /= 2) {
    for (std::size_t first = 0; first < steps; first += length)
      runs.emplace_back(first, std::min(length, steps - first));
  }
  return runs;
}

constexpr void (*simplifications[])(Step&) = {
    [](Step& step) { step.options = {}; },
    [](Step& step) { step.after.resize(step.after.size() / 2); },
    [](Step& step) {
      step.after.erase(step.after.begin(), step.after.begin() + (step.after.empty() ? 0 : 1));
    },
    [](Step& step) { step.operation = is_command(step.operation) ? Operation::marker : step.operation; },
};

std::string options_text(const Options& options) {
  std::string text;
  for (const auto& [name, construct] : all_features) {
    if (const auto* option = std::get_if<Option>(&construct); option != nullptr && options[*option])
      text += format(", {}", name);
  }
  return text;
}

std::string place_text(const Call& call, const Place& place, bool is_host) {
  const std::string name =
      is_host ? "host" : format("{}buffer {}", place.in_sub_buffer ? "sub-" : "", place.buffer);
  const auto [x, y, z] = place.origin;
  if (!call.options[Option::rectangle]) return format("{} at {}", name, x);
  return format("{} at ({}, {}, {}) with pitches {} and {}", name, x, y, z, place.row_pitch,
                place.slice_pitch);
}

std::string call_text(const Call& call) {
  using enum Operation;
  constexpr std::array names{"read",
                             "write",
                             "copy",
                             "fill",
                             "map",
                             "unmap",
                             "migrate",
                             "launch",
                             "marker",
                             "barrier",
                             "create a user event",
                             "set the user event",
                             "flush",
                             "finish",
                             "wait",
                             "release",
                             "release"};
  const Operation operation = call.operation;
  std::string text = names.at(static_cast<std::size_t>(operation));
  if (operation == unmap || operation == set_user_event) {
    text += format(" #{}", call.subject);
  } else if (operation == migrate || operation == release_buffer) {
    text += format(" buffer {}", call.place.buffer);
  } else if (operation < marker) {
    const auto [width, rows, slices] = call.region;
    text += call.options[Option::rectangle] ? format(" {}x{}x{}", width, rows, slices) : format(" {}", width);
    text += " bytes of " + place_text(call, call.place, false);
    if (operation <= copy || operation == launch)
      text += (operation == read ? " to " : " from ") + place_text(call, call.other, operation < copy);
  }
  if (operation == fill) text += format(", pattern of {}", call.data.size());
  if (operation == map || operation == migrate) text += format(", flags {}", call.flags);
  if (is_command(operation) || operation == flush || operation == finish || operation == release_queue)
    text += format("{} queue {}", is_command(operation) ? ", in" : "", call.queue);
  for (std::size_t i = 0; i < call.waits.size(); ++i)
    text += format("{} #{}", i > 0 ? "" : operation == wait ? " for" : ", after", call.waits[i]);
  return text + options_text(call.options);
}

}  // namespace

std::vector<std::string> Sequence::features() const {
  return {std::from_range, features_of(plan_of(*this)) | std::views::keys};
}

std::size_t Sequence::edit_count(search::Edit::Kind kind) const {
  return kind == search::Edit::Kind::coarse ? runs_of(steps.size()).size()
                                            : steps.size() * std::size(simplifications);
}

void Sequence::apply(search::Edit edit) {
  if (edit.kind == search::Edit::Kind::coarse) {
    const auto [first, length] = runs_of(steps.size()).at(edit.index);
    for (std::size_t i = 0; i < length; ++i) drop_step(steps, first);
  } else if (edit.kind == search::Edit::Kind::feature) {
    std::visit([&](auto construct) { remove_construct(*this, construct); },
               features_of(plan_of(*this)).at(edit.index).second);
  } else {
    simplifications[edit.index / steps.size()](steps[edit.index % steps.size()]);
  }
}

std::string Sequence::text() const {
  const Plan plan = plan_of(*this);
  std::string text;
  for (std::size_t i = 0; i < queue_count; ++i) {
    if (const std::optional<Options>& queue = plan.queues.at(i))
      text += format("queue {}{}\n", i, options_text(*queue));
  }
  for (std::size_t i = 0; i < buffer_count; ++i) {
    const BufferPlan& buffer = plan.buffers.at(i);
    if (buffer.content.empty()) continue;
    text += format("buffer {} of {} bytes{}{}", i, buffer.content.size(),
                   plan.options[Option::svm] ? ", SVM" : "", options_text(buffer.options));
    text += buffer.options[Option::sub_buffer]
                ? format(" ({} bytes at {})\n", buffer.part.size, buffer.part.origin)
                : "\n";
  }
  for (std::size_t i = 0; i < plan.calls.size(); ++i) text += format("#{} {}\n", i, call_text(plan.calls[i]));
  return text;
}

}  // namespace cruller::api::sequence
