#include "search/search.hpp"

#include <algorithm>
#include <deque>
#include <ranges>
#include <utility>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "model/json.hpp"
#include "platform/files.hpp"
#include "platform/interrupt.hpp"
#include "report/terminal.hpp"
#include "supervisor/supervisor.hpp"
#include "supervisor/worker_slot.hpp"

namespace cruller::search {
namespace {

/// Searches with other seeds start this far apart.
constexpr std::uint64_t numbers_per_seed = 1'000'000'000;
/// However often a cause has come, one in so many of the samples that may have it is run. They may hold
/// another bug that needs those features and more.
constexpr std::uint64_t rarest_admission = 32;
/// A search has no time for the run's timeout, which is made for far larger cases.
constexpr double seconds_for_a_batch = 15;
/// A theme that the device skips this often, and never runs, is given up.
constexpr std::uint64_t most_skips = 64;
constexpr double seconds_between_lines = 10;

/// Ends the search at a hang, before the supervisor would launch the same kernel again.
class StoppingWorker : public Worker {
 public:
  StoppingWorker(std::unique_ptr<Worker> worker, Observer& observer)
      : worker_(std::move(worker)), observer_(observer) {}

  DeviceIdentity device() override { return worker_->device(); }
  Attempt run(std::span<const Case> batch, Observer& observer, std::size_t slot) override {
    Attempt attempt = worker_->run(batch, observer, slot);
    if (!attempt.failure || attempt.failure->result.status != Status::timeout) return attempt;
    const std::string names = join(names_of(attempt.suspects), ", ");
    if (attempt.suspects.size() == 1) {
      attempt.failure->result.name = names;
      observer_.finished(std::move(attempt.failure->result));
    }
    throw DeviceWedged(format("a search stops at the first hang on a device that is no CPU: {}", names));
  }
  std::optional<WorkerFailure> check_device() override { return worker_->check_device(); }
  std::optional<WorkerFailure> stop() override { return worker_->stop(); }
  bool is_bloated() const override { return worker_->is_bloated(); }

 private:
  std::unique_ptr<Worker> worker_;
  Observer& observer_;
};

class Search : public Observer {
 public:
  Search(const SearchPlan& plan, const Settings& settings, const Expectations& expectations, Run& run)
      : plan_(plan),
        settings_(settings),
        expectations_(expectations),
        run_(run),
        workers_(workers_for(settings, run.device)) {
    for (const Case& each : plan.selected) {
      GeneratedSuite* suite = generator_of(each);
      if (suite == nullptr || state_of(each.name) != nullptr) continue;
      const Theme& theme = suite->themes()[suite->theme_of(each.name).value()];
      themes_.push_back(
          {suite, &theme, theme.listed + (run.seed - 1) * numbers_per_seed + run.shard.index - 1});
    }
    // A cause without features is reduced once, to learn what to steer away from.
    for (const Cause& cause : expectations.generated_causes()) {
      if (!cause.values(features_property).empty())
        findings_.push_back({cause, cause.values(features_property)});
    }
    run_.search_passes = 0;
  }

  void run() {
    const auto start_worker = [this]() -> std::unique_ptr<Worker> {
      std::unique_ptr<Worker> worker = workers_.start(workers_.timeout_for(seconds_for_a_batch));
      if (workers_.on_cpu) return worker;
      return std::make_unique<StoppingWorker>(std::move(worker), *this);
    };
    Supervision supervision{settings_, *this, start_worker};
    try {
      in_parallel(plan_.slots, [&](std::size_t index) { work(WorkerSlot(supervision, index)); });
    } catch (...) {
      for (Result& failure : waiting_) {
        failure.message += "\nThe search ended before it was reduced; its name does that.";
        keep(std::move(failure));
      }
      throw;
    }
  }

  void finished(Result&& result) override {
    const std::scoped_lock lock(mutex_);
    ThemeState& state = *state_of(result.name);
    const auto is_earlier = [&](const Result& each) { return each.name == result.name; };
    if (is_failure(result.status)) {
      std::erase_if(waiting_, is_earlier);
      std::erase_if(run_.results, is_earlier);
    }
    if (is_reducible(*state.suite->find(result.name), result)) {
      waiting_.push_back(std::move(result));
    } else if (is_failure(result.status)) {
      keep(std::move(result));
    } else if (++(result.status == Status::pass ? state.passes : state.skips) == 1) {
      run_.results.push_back(std::move(result));
    } else if (result.status == Status::pass) {
      ++*run_.search_passes;
    }
    show_state();
  }

  void incident(Incident&& incident) override {
    expectations_.judge(incident);
    const std::scoped_lock lock(mutex_);
    run_.incidents.push_back(std::move(incident));
    save();
  }

 private:
  /// How far the search of one theme has come.
  struct ThemeState {
    GeneratedSuite* suite;
    const Theme* theme;
    std::uint64_t next_number;
    double seconds = 0;
    std::uint64_t passes = 0;
    std::uint64_t skips = 0;
  };

  struct Finding {
    Cause cause;
    std::vector<std::string> features;
    std::uint64_t count = 0;
  };

  ThemeState* state_of(std::string_view name) {
    const auto found = std::ranges::find_if(themes_, [&](const ThemeState& state) {
      const std::optional<std::size_t> theme = state.suite->theme_of(name);
      return theme && &state.suite->themes()[*theme] == state.theme;
    });
    return found == themes_.end() ? nullptr : &*found;
  }

  void work(WorkerSlot slot) {
    while (ThemeState* state = next_theme()) {
      const Stopwatch stopwatch;
      slot.run(next_batch(*state));
      {
        const std::scoped_lock lock(mutex_);
        state->seconds += stopwatch.seconds();
      }
      reduce_waiting();
    }
    slot.close();
    reduce_waiting();
  }

  ThemeState* next_theme() {
    const std::scoped_lock lock(mutex_);
    ThemeState* least = nullptr;
    for (ThemeState& state : themes_) {
      const bool runs = state.passes > 0 || state.skips < most_skips;
      if (runs && (least == nullptr || state.seconds < least->seconds)) least = &state;
    }
    if (least == nullptr || (has_started_ && elapsed_.seconds() >= plan_.seconds)) return nullptr;
    has_started_ = true;
    // Slots that ask at the same time get different themes.
    least->seconds += 1e-3;
    return least;
  }

  Batch next_batch(ThemeState& state) {
    std::vector<Finding> found;
    const auto take_number = [&] {
      const std::scoped_lock lock(mutex_);
      return std::exchange(state.next_number, state.next_number + run_.shard.count);
    };
    {
      const std::scoped_lock lock(mutex_);
      std::ranges::copy_if(findings_, std::back_inserter(found), [](auto& each) { return each.count > 0; });
    }
    Batch batch;
    while (batch.empty() || cost_of(batch) < state.suite->batch_cost(settings_)) {
      throw_if_interrupted();
      const std::uint64_t number = take_number();
      Case each = state.suite->find(state.theme->prefix + std::to_string(number)).value();
      if (found.empty() || Random(number).below(rarity_of(each, found)) == 0)
        batch.push_back(std::move(each));
    }
    return batch;
  }

  /// One in how many of such samples is run.
  static std::uint64_t rarity_of(const Case& each, std::span<const Finding> found) {
    const std::vector<std::string> features = generator_of(each)->sample_of(each)->features();
    const auto is_used = [&](const std::string& feature) { return std::ranges::contains(features, feature); };
    std::uint64_t count = 0;
    for (const Finding& finding : found) {
      if (std::ranges::all_of(finding.features, is_used)) count = std::max(count, finding.count);
    }
    return std::min((count + 1) * (count + 1), rarest_admission);
  }

  void reduce_waiting() {
    for (std::unique_lock lock(mutex_); !waiting_.empty();) {
      Result failure = std::move(waiting_.front());
      waiting_.pop_front();
      GeneratedSuite& suite = *state_of(failure.name)->suite;
      const auto known = findings_ | std::views::transform(&Finding::cause) | std::ranges::to<std::vector>();
      ++reducing_;
      show_state();
      lock.unlock();
      std::exception_ptr error;
      try {
        reduce(suite.find(failure.name).value(), failure, known, workers_);
      } catch (...) {
        error = std::current_exception();
      }
      lock.lock();
      --reducing_;
      keep(std::move(failure));
      if (error) std::rethrow_exception(error);
    }
  }

  void keep(Result failure) {
    expectations_.judge(failure);
    const Cause cause = failure.cause.value_or(Cause());
    auto finding = std::ranges::find(findings_, cause, &Finding::cause);
    if (finding == findings_.end()) {
      GeneratedSuite& suite = *state_of(failure.name)->suite;
      const Case reduced = suite.find(failure.reduced.empty() ? failure.name : failure.reduced).value();
      finding = findings_.insert(finding, {cause, suite.sample_of(reduced)->features()});
    }
    if (++finding->count == 1) print(format("{} {}  {}\n", label_of(failure), failure.name, cause.text()));
    run_.results.push_back(std::move(failure));
    save();
  }

  /// A crash of the machine must not lose what was found.
  void save() const {
    if (plan_.json_file.empty() || is_stream(plan_.json_file)) return;
    Run so_far = run_;
    so_far.cut_short = true;
    so_far.seconds = elapsed_.seconds();
    write_whole(plan_.json_file, json_report(so_far));
  }

  void show_state() {
    if (since_shown_.seconds() < (on_terminal() ? 0.1 : seconds_between_lines)) return;
    since_shown_ = {};
    std::size_t passes = 0;
    std::size_t failures = 0;
    std::size_t causes = 0;
    for (const ThemeState& state : themes_) passes += state.passes;
    for (const Finding& finding : findings_) {
      failures += finding.count;
      causes += finding.count > 0 ? 1 : 0;
    }
    const std::string text =
        format("[{} of {}] {} passed, {} failed with {}{}", describe_duration(elapsed_.seconds()),
               describe_duration(plan_.seconds), passes, failures, count_of(causes, "cause"),
               reducing_ > 0 ? format(", reducing {}", reducing_) : "");
    on_terminal() ? show_progress(text) : print(text + '\n');
  }

  const SearchPlan& plan_;
  const Settings& settings_;
  const Expectations& expectations_;
  Run& run_;
  Workers workers_;
  Stopwatch elapsed_;

  std::mutex mutex_;  ///< For `run_` and all below.
  std::vector<ThemeState> themes_;
  std::vector<Finding> findings_;
  std::deque<Result> waiting_;  ///< Failures that are not reduced yet.
  std::size_t reducing_ = 0;
  bool has_started_ = false;
  Stopwatch since_shown_;
};

}  // namespace

void run_search(const SearchPlan& plan, const Settings& settings, const Expectations& expectations,
                Run& run) {
  Search(plan, settings, expectations, run).run();
}

}  // namespace cruller::search
