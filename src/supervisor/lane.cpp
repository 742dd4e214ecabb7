#include "supervisor/lane.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "model/shrink.hpp"

namespace cruller {
namespace {

constexpr int bad_exits_searched = 16;
/// A larger set that dies together says that the driver wears out, not that its cases are at fault.
constexpr std::size_t largest_company = 8;
constexpr int shrinking_trials = 40;
constexpr float replayed_cost = 30000;

std::string describe_cases(const Batch& cases) {
  if (cases.empty()) return "no case";
  return cases.front().name + (cases.size() > 1 ? format(" and {} more", cases.size() - 1) : "");
}

/// The latest cases, as many as are worth running again.
Batch recent(const Batch& history) {
  auto first = history.end();
  for (float cost = 0; first != history.begin() && cost < replayed_cost;) cost += (--first)->cost;
  return {first, history.end()};
}

Result result_for(const Case& guilty, const Trouble& trouble) {
  return {.name = guilty.name,
          .status = trouble.status,
          .seconds = trouble.seconds,
          .message = trouble.message,
          .output = trouble.output};
}

/// Passes on where a trial stands, but none of its results.
class TrialObserver : public Observer {
 public:
  explicit TrialObserver(Observer& real) : real_(real) {}
  void working_on(std::size_t lane, std::span<const Case> cases, bool waiting) override {
    real_.working_on(lane, cases, waiting);
  }
  void finished(Result&& result) override { last = std::move(result); }

  Result last;

 private:
  Observer& real_;
};

}  // namespace

void Lane::run(Batch batch) {
  // The exit after the pairs is checked as soon as they end, so that `--resume` need not run them again.
  const bool exit_due = !unexited_.empty() || (!history_.empty() && needs_own_exit(history_.back()));
  if (exit_due && !needs_own_exit(batch.front())) close();

  while (!batch.empty()) {
    if (!worker_) worker_ = std::make_unique<Worker>(crew_.options);
    Worker::Attempt attempt = worker_->run(batch, crew_.observer, index_);
    history_.insert(history_.end(), attempt.finished.begin(), attempt.finished.end());
    if (!attempt.trouble && !worker_->has_retired()) break;

    met_trouble_ = true;
    worker_.reset();
    const Batch earlier = std::exchange(history_, {});
    if (const std::optional<Trouble>& trouble = attempt.trouble) {
      const bool alone = batch.size() == 1 && earlier.empty();
      if (alone && strikes_ >= (trouble->killed ? 2 : 1)) {
        blame(batch.front(), *trouble);
      } else if (!rerun_suspects(attempt.suspects, attempt.suspects.size() == 1 ? strikes_ + 1 : 0)) {
        explain(*trouble, earlier, attempt.suspects);
      }
    }
    owe_exit(earlier);
    batch = std::move(attempt.untouched);
  }
  if (worker_ && worker_->is_bloated()) close();
}

std::optional<Result> Lane::try_alone(const Case& each) {
  if (!worker_) worker_ = std::make_unique<Worker>(crew_.options);
  TrialObserver observer(crew_.observer);
  std::optional<Trouble> trouble = worker_->run({&each, 1}, observer, index_).trouble;
  // Packed cases are skipped by the hundred, and before they make any call.
  if (trouble || observer.last.status != Status::skip || needs_own_exit(each)) {
    if (!trouble && !worker_->has_retired()) trouble = worker_->stop();
    worker_.reset();
  }
  crew_.observer.working_on(index_, {}, false);
  if (trouble && trouble->killed) return std::nullopt;
  return trouble ? result_for(each, *trouble) : observer.last;
}

/// Packed cases all make the same calls, so the exit after the others speaks for them too.
bool Lane::needs_own_exit(const Case& each) const {
  const Settings& settings = crew_.options.settings;
  return each.suite->batch_cost(settings) == 0 && !settings.exhaustive && !settings.unpacked;
}

void Lane::owe_exit(std::span<const Case> cases) {
  std::ranges::copy_if(cases, std::back_inserter(unexited_),
                       [this](const Case& each) { return needs_own_exit(each); });
}

/// Gives each suspect its result, and says whether the trouble came back.
bool Lane::rerun_suspects(const Batch& suspects, int strikes) {
  Lane again(crew_, index_);
  again.strikes_ = strikes;
  for (Batch& part : split_evenly(suspects, suspect_parts)) again.run(std::move(part));
  again.close();
  return again.met_trouble_;
}

void Lane::close() {
  if (worker_) {
    if (const auto trouble = std::exchange(worker_, nullptr)->stop()) settle_bad_exit(*trouble, history_);
  }
  if (!unexited_.empty()) {
    if (const auto trouble = trial(unexited_)) settle_bad_exit(*trouble, unexited_);
  }
  owe_exit(std::exchange(history_, {}));
  crew_.observer.exit_checked(std::exchange(unexited_, {}));
  crew_.observer.working_on(index_, {}, false);
}

void Lane::settle_bad_exit(const Trouble& trouble, const Batch& cases) {
  met_trouble_ = true;
  if (crew_.bad_exits >= bad_exits_searched) return;
  if (!trouble.killed && trial({}) && trial({})) {
    if (crew_.bad_exits.exchange(bad_exits_searched) < bad_exits_searched) {
      crew_.observer.incident({format("{}, even with no case run\n{}", trouble.message, trouble.output)});
    }
  } else if (trouble.killed || !pin_bad_exit(cases)) {
    explain(trouble, {}, cases, /*at_exit=*/true);
  }
}

/// Blames each case after which a worker ends badly, and says whether there was one.
bool Lane::pin_bad_exit(std::span<const Case> cases) {
  if (crew_.bad_exits >= bad_exits_searched) return true;
  if (cases.size() > 1) {
    bool found = false;
    for (const auto half : {cases.first(cases.size() / 2), cases.subspan(cases.size() / 2)}) {
      if (trial(half) && pin_bad_exit(half)) found = true;
    }
    return found;
  }
  const std::optional<Trouble> trouble = cases.empty() ? std::nullopt : trial(cases);
  if (!trouble || trouble->killed) return false;
  blame(cases.front(), *trouble);
  if (++crew_.bad_exits == bad_exits_searched) {
    crew_.observer.incident(
        {format("workers end badly after {} different cases; no more were sought", bad_exits_searched)});
  }
  return true;
}

/// For trouble that no case shows alone: looks for the smallest company that does.
void Lane::explain(const Trouble& trouble, const Batch& earlier, const Batch& suspects, bool at_exit) {
  Batch company;
  if (!trouble.killed) {
    Batch all = recent(earlier);
    all.insert(all.end(), suspects.begin(), suspects.end());
    if (suspects.size() > 1 && trial(suspects)) {
      company = least_company(suspects, trouble);
    } else if (!earlier.empty() && trial(all)) {
      company = least_company(all, trouble);
    }
  }
  // Twice more, so that chance crashes are not taken for a cause.
  const bool small = !company.empty() && company.size() <= largest_company;
  const std::optional<Trouble> confirmed = small && trial(company) ? trial(company) : std::nullopt;
  if (!confirmed) {
    // No case is under way at an exit, so a flaky one among all that the worker ran is no excuse.
    crew_.observer.incident(
        {format("{}; it was {} {}, and {}\n{}", trouble.message, at_exit ? "past" : "at",
                describe_cases(suspects),
                company.size() > largest_company ? format("does so again only after {} cases", company.size())
                                                 : "did not do so again",
                trouble.output),
         at_exit && suspects.size() > 1 ? std::vector<std::string>{} : names_of(suspects)});
    return;
  }
  // A case that ran earlier left the damage, and the one under way only came upon it.
  const auto ran_earlier = [&](const Case& each) {
    return std::any_of(earlier.begin(), earlier.end(),
                       [&](const Case& other) { return other.name == each.name; });
  };
  const bool delayed = std::any_of(company.begin(), company.end(), ran_earlier);
  for (const Case& each : company) {
    if (!delayed || ran_earlier(each))
      blame(each, *confirmed, company.size() > 1 ? names_of(company) : std::vector<std::string>{});
  }
}

Batch Lane::least_company(Batch cases, const Trouble& trouble) {
  return shrink(
      std::move(cases),
      {.trials = shrinking_trials, .failure_weight = trouble.status == Status::timeout ? 4 : 1},
      [](const Case&) { return true; }, [this](const Batch& fewer) { return trial(fewer).has_value(); });
}

/// Runs cases as `-j1` with their names would, only to see whether the worker lives and exits.
std::optional<Trouble> Lane::trial(std::span<const Case> cases) {
  Worker worker(crew_.options);
  TrialObserver observer(crew_.observer);
  for (const Batch& batch : make_batches(cases, crew_.options.settings)) {
    if (auto trouble = worker.run(batch, observer, index_).trouble) return trouble;
    if (worker.has_retired()) return std::nullopt;
  }
  return worker.stop();
}

void Lane::blame(const Case& guilty, const Trouble& trouble, std::vector<std::string> company) {
  Result result = result_for(guilty, trouble);
  if (!company.empty())
    result.message += format("\nIt does so only when these run in one worker: {}", join(company, ", "));
  result.fails_with = std::move(company);
  crew_.observer.finished(std::move(result));
}

}  // namespace cruller
