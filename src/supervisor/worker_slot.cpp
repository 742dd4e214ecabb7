#include "supervisor/worker_slot.hpp"

#include <algorithm>
#include <utility>

namespace cruller {

Worker& WorkerSlot::worker() {
  if (!worker_) worker_ = supervision_.start_worker();
  return *worker_;
}

void WorkerSlot::run(Batch batch) {
  // Each suite gets a fresh worker. What one leaves behind in the driver then cannot fail the next, and a
  // later crash does not make all the pairs run again.
  if (!history_.empty() && history_.back().suite != batch.front().suite) close();

  while (!batch.empty()) {
    Worker::Attempt attempt = worker().run(batch, supervision_.observer, index_);
    history_.append_range(attempt.finished);
    if (!attempt.failure) {
      if (attempt.last_failed && needs_own_exit(batch.back())) replace_after_failed_pair();
      break;
    }

    has_seen_failure_ = true;
    worker_.reset();
    search_.note_lost_worker(*attempt.failure);
    const Batch earlier = std::exchange(history_, {});
    if (!rerun_suspects(attempt.suspects)) search_.blame_set(*attempt.failure, earlier, attempt.suspects);
    check_exit_later(earlier);
    batch = std::move(attempt.untouched);
  }
  if (worker_ && worker_->is_bloated()) close();
}

/// A miscompiled kernel may have written anywhere, and would make sound cases crash long after it.
void WorkerSlot::replace_after_failed_pair() {
  // A bad exit may be that pair's doing too, and it has failed already. Only the others are checked again.
  history_.pop_back();
  if (std::exchange(worker_, nullptr)->stop()) check_exit_later(history_);
  history_.clear();
}

/// Gives each suspect its result, and says whether a worker failed again.
bool WorkerSlot::rerun_suspects(const Batch& suspects) {
  if (suspects.size() == 1) return search_.fails_alone(suspects.front());
  WorkerSlot again(supervision_, index_);
  for (Batch& part : split_evenly(suspects, suspect_parts)) again.run(std::move(part));
  again.close();
  return again.has_seen_failure_;
}

std::optional<Result> WorkerSlot::try_alone(const Case& each) {
  QuietObserver observer(supervision_.observer);
  std::optional<WorkerFailure> failure = worker().run({&each, 1}, observer, index_).failure;
  // Packed cases are skipped by the hundred, and before they make any call, so their worker is still fresh.
  if (failure || observer.last.status != Status::skip || needs_own_exit(each)) {
    if (!failure) failure = worker_->stop();
    worker_.reset();
  }
  supervision_.observer.working_on(index_, {});
  if (!failure) return observer.last;
  // A crash that was expected says nothing of the device, but a hang may have taken it down.
  if (failure->result.status == Status::timeout) search_.note_lost_worker(*failure);
  failure->result.name = each.name;
  return failure->killed ? std::nullopt : std::optional(failure->result);
}

/// A pair can leave anything behind that goes wrong when its worker exits. The packed cases of a suite all
/// make the same calls, so any worker that exits well after some of them speaks for the rest.
bool WorkerSlot::needs_own_exit(const Case& each) const {
  const Settings& settings = supervision_.settings;
  return each.suite->batch_cost(settings) == 0 && !settings.exhaustive && !settings.unpacked;
}

void WorkerSlot::check_exit_later(std::span<const Case> cases) {
  std::ranges::copy_if(cases, std::back_inserter(exit_unchecked_),
                       [this](const Case& each) { return needs_own_exit(each); });
}

void WorkerSlot::close() {
  const auto judge_exit = [this](const std::optional<WorkerFailure>& failure, Batch& cases) {
    if (failure) search_.blame_exit(*failure, cases);
    has_seen_failure_ |= failure.has_value();
    cases.clear();
  };
  if (worker_) judge_exit(std::exchange(worker_, nullptr)->stop(), history_);
  if (!exit_unchecked_.empty()) judge_exit(search_.replay(exit_unchecked_), exit_unchecked_);
  supervision_.observer.working_on(index_, {});
}

}  // namespace cruller
