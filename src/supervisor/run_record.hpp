#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "baseline/expectations.hpp"
#include "report/progress.hpp"
#include "supervisor/journal.hpp"
#include "supervisor/worker.hpp"

namespace cruller {

/// Gathers a run's results as they come, judges them by the baseline, and keeps the console and the
/// `--json` file up to date.
class RunRecord : public Observer {
 public:
  /// `start` may hold the results of an earlier part of the run, and `under_way` where that stopped.
  RunRecord(Run start, const UnderWay& under_way, std::vector<Case> cases, const Expectations& expectations,
            const std::string& json_file, bool verbose);

  void handing_out(std::size_t slot, std::span<const Case> cases) override;
  void working_on(std::size_t slot, std::span<const Case> cases) override;
  void advanced(std::size_t slot, double fraction) override;
  void finished(Result&& result) override;
  void incident(Incident&& incident) override;
  bool wants_more() override { return !(fail_fast_ && has_failed_); }

  void stop_at_first_failure() { fail_fast_ = true; }
  /// Whether what runs from now on is suspected of having cut the run short before.
  void set_suspected(bool suspected);

  // These are for the times when no worker runs.
  /// Without its results.
  const Run& run() const { return run_; }
  const Case& case_named(const std::string& name) const { return cases_[positions_.at(name)]; }
  const Result* result_of(const std::string& name) const;
  const std::vector<Case>& cases() const { return cases_; }
  /// Ends the record. Throws if a write to the `--json` file has failed meanwhile.
  Run take();

 private:
  void tick_until(const std::stop_token& stop);
  void write_journal();

  Run run_;
  std::vector<Case> cases_;
  std::unordered_map<std::string_view, std::size_t> positions_;
  std::vector<std::optional<Result>> results_;
  const Expectations& expectations_;
  std::optional<Progress> progress_;
  std::optional<Journal> journal_;
  std::map<std::size_t, std::vector<std::string>> under_way_;
  bool suspected_ = false;
  bool fail_fast_ = false;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr write_error_;
  std::mutex mutex_;
  std::jthread ticker_;
};

}  // namespace cruller
