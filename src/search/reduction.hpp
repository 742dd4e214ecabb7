#pragma once

#include <functional>
#include <mutex>
#include <span>

#include "search/generated_suite.hpp"
#include "supervisor/crash_search.hpp"

namespace cruller::search {

/// The property under which a cause lists the features of the reduced sample.
constexpr std::string_view features_property = "uses";

/// Whether a result is a failure that its sample shows alone, and so can be reduced.
bool is_reducible(const Case& each, const Result& result);

/// What reductions run on.
struct Workers {
  /// A timeout for a short piece of work. It grows with a `--timeout` above the usual one, for a slow device.
  double timeout_for(double usual_seconds) const;

  /// Starts a worker with this timeout.
  std::function<std::unique_ptr<Worker>(double timeout)> start;
  double timeout;  ///< The run's.
  /// On any other device a hang may take the machine down, so none is brought about twice.
  bool on_cpu;
};

/// With workers that are processes.
Workers workers_for(const Settings& settings, const DeviceIdentity& device);

/// Simplifies a failure's sample for as long as it fails in the same way, and gives the result its cause, the
/// sample's text and `reduced`. The steps depend on the sample and the driver alone. They end early where the
/// sample needs exactly the features of a `known` cause. If it throws, `result` holds what was reached.
void reduce(const Case& each, Result& result, std::span<const Cause> known, const Workers& workers);

/// Passes on all that it hears but the failures to be reduced, which have no cause yet.
class FailureCollector : public Observer {
 public:
  /// `case_named` is called from several threads.
  FailureCollector(Observer& next, std::function<Case(const std::string&)> case_named)
      : next_(next), case_named_(std::move(case_named)) {}

  void handing_out(std::size_t slot, std::span<const Case> cases) override { next_.handing_out(slot, cases); }
  void working_on(std::size_t slot, std::span<const Case> cases) override { next_.working_on(slot, cases); }
  void advanced(std::size_t slot, double fraction) override { next_.advanced(slot, fraction); }
  void incident(Incident&& incident) override { next_.incident(std::move(incident)); }
  bool wants_more() override { return next_.wants_more(); }
  void finished(Result&& result) override;

  /// Reduces the failures on parallel workers, and passes them on. The outcome does not depend on how many
  /// workers there are.
  void reduce_all(std::vector<Cause> known, const Workers& workers, std::size_t slots);

 private:
  Observer& next_;
  std::function<Case(const std::string&)> case_named_;
  std::mutex mutex_;
  std::vector<Result> failures_;
};

}  // namespace cruller::search
