// The themes, and the generator of steps.
#include <ranges>
#include <utility>

#include "base/stopwatch.hpp"
#include "repro/recorder.hpp"
#include "search/weights.hpp"
#include "suites/api/sequence/run.hpp"

namespace cruller::api::sequence {
namespace {

using Operations = search::Weights<Operation>;
/// In percent.
using Chances = search::Weights<Option>;

struct SequenceTheme {
  const char* name;
  Operations operations;
  Chances chances;
  std::uint64_t listed = 16;
};

constexpr std::size_t steps_per_sequence = 60;
/// A wait list names some of so many latest steps.
constexpr std::size_t recent_steps = 6;

std::span<const SequenceTheme> sequence_themes() {
  using enum Operation;
  static constexpr Operations transfers{{read, 8}, {write, 6}, {copy, 6}, {fill, 6}};
  static constexpr Operations events =
      transfers.with({{marker, 4}, {user_event, 3}, {set_user_event, 2}, {flush, 2}, {wait, 1}, {finish, 1}});
  static constexpr Operations all = events.with({{map, 4}, {unmap, 3}, {migrate, 2}, {launch, 4}});
  static constexpr Chances memory{{Option::sub_buffer, 30},   {Option::whole_buffer, 5},
                                  {Option::blocking, 8},      {Option::no_event, 30},
                                  {Option::host_pointer, 40}, {Option::host_allocation, 40}};
  static constexpr Chances ordered{{Option::rectangle, 25},
                                   {Option::wait_list, 50},
                                   {Option::several_queues, 100},
                                   {Option::out_of_order, 60}};
  // What many drivers get wrong has a theme to itself, so that it hides nothing else.
  static constexpr SequenceTheme themes[] = {
      {"transfers", transfers, memory.with({{Option::large, 10}})},
      {"rectangles", transfers, memory.with({{Option::rectangle, 70}, {Option::sub_buffer, 3}})},
      {"maps", transfers.with({{map, 12}, {unmap, 8}, {migrate, 3}, {launch, 4}}), memory},
      {"misaligned", all,
       memory.with({{Option::host_pointer, 100}, {Option::misaligned, 100}, {Option::sub_buffer, 4}})},
      // A lost dependency shows only if nothing else holds the command, which takes more tries.
      {"order", all, ordered, 64},
      {"barriers", events.with({{barrier, 10}, {user_event, 5}}),
       ordered.with({{Option::out_of_order, 100}, {Option::several_queues, 30}})},
      {"callbacks", all, ordered.with({{Option::callback, 40}, {Option::released_event, 30}})},
      {"profiling", all, ordered.with({{Option::profiling, 100}})},
      {"releases", all.with({{release_buffer, 1}, {release_queue, 1}}),
       memory.with({{Option::wait_list, 30},
                    {Option::several_queues, 100},
                    {Option::out_of_order, 50},
                    {Option::released_event, 50}})},
      {"svm", all, ordered.with({{Option::svm, 100}, {Option::sub_buffer, 30}, {Option::blocking, 5}})},
  };
  return themes;
}

Options options_between(Option first, Option last, const Chances& chances, Random& random) {
  Options options;
  for (int each = std::to_underlying(first); each <= std::to_underlying(last); ++each)
    options[Option{each}] = random.below(100) < chances[Option{each}];
  return options;
}

Step next_step(std::span<const Step> earlier, Operation operation, const Chances& chances, Random& random) {
  Step step{.id = earlier.size(),
            .operation = operation,
            .options = options_between(Option::rectangle, Option::wait_list, chances, random),
            .queue = random.below(queue_count),
            .buffer = random.below(buffer_count),
            .source = random.below(buffer_count),
            .seed = random.bits()};
  if (earlier.empty()) return step;
  if (step.options[Option::wait_list] || operation == Operation::wait) {
    for (std::size_t count = 1 + random.below(3); count > 0; --count)
      step.after.push_back(earlier.size() - 1 - random.below(std::min(earlier.size(), recent_steps)));
  }
  // A user event proves nothing unless something waits for it.
  if (earlier.back().operation == Operation::user_event) {
    step.after.insert(step.after.begin() + static_cast<std::ptrdiff_t>(random.below(step.after.size() + 1)),
                      earlier.back().id);
  }
  return step;
}

class SequenceSuite : public search::GeneratedSuite {
 public:
  SequenceSuite()
      : GeneratedSuite(
            {std::from_range, sequence_themes() | std::views::transform([](const SequenceTheme& theme) {
                                return search::Theme{std::string("api/sequence/") + theme.name + '_',
                                                     theme.listed, 2};
                              })}) {}

  float batch_cost(const Settings& /*settings*/) const override { return 200; }

  void run(std::span<const Case> batch, const Environment& environment) override {
    for (const Case& each : batch) {
      environment.recorder.begin({&each, 1});
      repro::start_whole_run();
      const Stopwatch stopwatch;
      Result result;
      try {
        run_plan(plan_of(static_cast<const Sequence&>(*sample_of(each))), environment, each);
      } catch (...) {
        result = result_of(std::current_exception());
      }
      result.seconds = stopwatch.seconds();
      environment.recorder.finish(each, std::move(result));
    }
  }

 protected:
  std::unique_ptr<search::Sample> generate(std::size_t theme, Random& random) const override {
    const auto& [name, weights, chances, listed] = sequence_themes()[theme];
    // Every other sequence has all of its theme's operations, since some bugs need many of them.
    const Operations operations =
        random.below(2) == 0 ? weights : weights.swarm(random).with({{Operation::read, 4}});
    std::array<Operation, std::to_underlying(Operation::count)> all{};
    for (int each = 0; Operation& operation : all) operation = Operation{each++};

    auto sequence = std::make_unique<Sequence>();
    sequence->seed = random.bits();
    sequence->options = options_between(Option::several_queues, Option::svm, chances, random);
    for (Options& queue : sequence->queues)
      queue = options_between(Option::out_of_order, Option::profiling, chances, random);
    for (Options& buffer : sequence->buffers)
      buffer = options_between(Option::host_pointer, Option::large, chances, random);
    std::vector<Step>& steps = sequence->steps;
    while (steps.size() < steps_per_sequence - buffer_count)
      steps.push_back(next_step(steps, operations.pick(random, all).value(), chances, random));
    for (std::size_t buffer = 0; buffer < buffer_count; ++buffer) {
      steps.push_back({.id = steps.size(), .buffer = buffer});
      steps.back().options[Option::whole_buffer] = true;
    }
    return sequence;
  }
};

[[maybe_unused]] const Suite& sequence_suite = suite_of<SequenceSuite>();

}  // namespace
}  // namespace cruller::api::sequence
