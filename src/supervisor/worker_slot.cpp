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
      damaging_.insert_range(names_of(attempt.damaging));
      // A miscompiled kernel may have written anywhere, and would make sound cases crash long after it.
      if (!attempt.damaging.empty() && needs_own_exit(batch.back())) stop_worker();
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

void WorkerSlot::stop_worker() {
  Batch history = std::exchange(history_, {});
  const std::optional<WorkerFailure> failure = std::exchange(worker_, nullptr)->stop();
  if (!failure) return;
  // A bad exit may be the doing of a case that has failed already, such as an invalid call that the driver
  // accepted. The others must show it without those.
  if (std::erase_if(history, [this](const Case& each) { return damaging_.contains(each.name); }) > 0) {
    exit_unchecked_.append_range(history);
  } else {
    search_.blame_exit(*failure, history);
    has_seen_failure_ = true;
  }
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
  if (worker_) stop_worker();
  const Batch unchecked = std::exchange(exit_unchecked_, {});
  if (const auto failure = unchecked.empty() ? std::nullopt : search_.replay(unchecked)) {
    search_.blame_exit(*failure, unchecked);
    has_seen_failure_ = true;
  }
  supervision_.observer.working_on(index_, {});
}

}  // namespace cruller
