#include "supervisor/run_record.hpp"

#include <utility>

#include "base/errors.hpp"
#include "platform/interrupt.hpp"
#include "report/terminal.hpp"

namespace cruller {
namespace {

constexpr std::chrono::milliseconds tick_period{100};

}  // namespace

RunRecord::RunRecord(Run start, const UnderWay& under_way, std::vector<Case> cases,
                     const Expectations& expectations, const std::string& json_file, bool verbose)
    : run_(std::move(start)), cases_(std::move(cases)), results_(cases_.size()), expectations_(expectations) {
  for (const Case& each : cases_) positions_.emplace(each.name, positions_.size());
  for (const Result& result : run_.results) {
    if (!positions_.contains(result.name))
      throw SetupError("the stored run has " + result.name + ", which this runner would not run");
  }
  expectations_.judge(run_);
  run_.cut_short = true;
  run_.stopped_because.clear();
  run_.not_run.clear();
  if (!json_file.empty() && !is_stream(json_file)) journal_.emplace(json_file, run_, under_way);
  for (Result& result : std::exchange(run_.results, {}))
    results_[positions_.at(result.name)] = std::move(result);

  std::vector<Case> to_run;
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    if (!results_[i]) to_run.push_back(cases_[i]);
  }
  progress_.emplace(to_run, verbose || run_.benchmarks);
  ticker_ = std::jthread([this](const std::stop_token& stop) { tick_until(stop); });
}

void RunRecord::tick_until(const std::stop_token& stop) {
  std::condition_variable_any never;
  std::unique_lock lock(mutex_);
  while (!never.wait_for(lock, stop, tick_period, [&] { return stop.stop_requested(); })) {
    progress_->tick();
    if (!journal_) continue;
    try {
      journal_->write();
      lock.unlock();
      journal_->sync();
      lock.lock();
    } catch (const SetupError&) {
      write_error_ = std::current_exception();
      interrupt();
      return;
    }
  }
}

void RunRecord::write_journal() {
  UnderWay all{.suspected = suspected_};
  for (const auto& [slot, names] : under_way_) all.names.insert(all.names.end(), names.begin(), names.end());
  journal_->set(std::move(all));
  journal_->write();
}

void RunRecord::handing_out(std::size_t slot, std::span<const Case> cases) {
  working_on(slot, cases);
  // Should these cases bring the machine down, the disk must already name them.
  if (journal_) journal_->sync();
}

void RunRecord::working_on(std::size_t slot, std::span<const Case> cases) {
  const std::scoped_lock lock(mutex_);
  progress_->working_on(slot, cases);
  if (!journal_) return;
  under_way_[slot] = names_of(cases);
  write_journal();
}

void RunRecord::advanced(std::size_t slot, double fraction) {
  const std::scoped_lock lock(mutex_);
  progress_->advanced(slot, fraction);
}

void RunRecord::finished(Result&& result) {
  expectations_.judge(result);
  // A case that is listed as flaky may yet pass its rerun.
  if (fails_run(result) && !result.listed_as.contains("flaky")) has_failed_ = true;
  const std::scoped_lock lock(mutex_);
  const std::size_t position = positions_.at(result.name);
  const bool first = !results_[position];
  results_[position] = std::move(result);
  if (journal_) journal_->add(*results_[position]);
  progress_->finished(cases_[position], *results_[position], first);
}

void RunRecord::incident(Incident&& incident) {
  expectations_.judge(incident);
  if (!incident.known) has_failed_ = true;
  const std::scoped_lock lock(mutex_);
  if (journal_) journal_->add(incident);
  run_.incidents.push_back(std::move(incident));
}

void RunRecord::set_suspected(bool suspected) {
  const std::scoped_lock lock(mutex_);
  suspected_ = suspected;
}

const Result* RunRecord::result_of(const std::string& name) const {
  const std::optional<Result>& result = results_[positions_.at(name)];
  return result ? &*result : nullptr;
}

Run RunRecord::take() {
  ticker_ = {};
  show_progress("");
  if (write_error_) std::rethrow_exception(write_error_);
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    if (std::optional<Result>& result = results_[i]) {
      run_.results.push_back(std::move(*result));
    } else {
      run_.not_run.push_back(cases_[i].name);
    }
  }
  run_.cut_short = !run_.not_run.empty();
  if (run_.cut_short && !wants_more()) run_.stopped_because = "--fail-fast";
  return std::move(run_);
}

}  // namespace cruller
