#include "supervisor/known_crashes.hpp"

#include <algorithm>
#include <atomic>

#include "model/names.hpp"
#include "opencl/driver_profile.hpp"
#include "supervisor/supervisor.hpp"
#include "supervisor/worker_slot.hpp"

namespace cruller {
namespace {

/// Each costs a worker and a build in vain. After so many, the baseline is taken to be out of date.
constexpr int most_unconfirmed = 16;

bool hangs_on(const DeviceIdentity& device, const std::string& name) {
  return std::ranges::any_of(profile_of(device.platform).known_hangs, [&](const KnownHang& hang) {
    return matches_glob(std::string(hang.cases), name) &&
           matches_glob(std::string(hang.driver), device.driver);
  });
}

/// Gives `result` to each case that has none yet, is not named exactly, and is one for which `applies` holds.
void pass_over(RunRecord& record, const CaseChoice& choice, Result result, auto applies) {
  for (const Case& each : record.cases()) {
    if (!applies(each.name) || record.result_of(each.name) != nullptr ||
        std::ranges::contains(choice.filters, each.name))
      continue;
    result.name = each.name;
    record.finished(Result(result));
  }
}

}  // namespace

void hold_back_hangs(const Expectations& expectations, RunRecord& record, const CaseChoice& choice) {
  if (choice.known_issues != KnownIssues::without) return;
  pass_over(
      record, choice,
      {.message = "not launched, since it is known to hang; -a or its exact name runs it", .held_back = true},
      [&](const std::string& name) {
        // A strict run must see whether a listed hang is gone, but not at the price of a GPU.
        return (!record.run().strict && expectations.lists(name, Status::timeout)) ||
               hangs_on(record.run().device, name);
      });
}

void skip_known_crashes(const Expectations& expectations, RunRecord& record, const CaseChoice& choice) {
  pass_over(record, choice,
            {.status = Status::skip, .message = "its listed crash would end a run in one process"},
            [&](const std::string& name) { return expectations.lists(name, Status::crash); });
}

void confirm_known_crashes(const Expectations& expectations, RunRecord& record, const Settings& settings,
                           std::unique_ptr<Worker>& started) {
  Batch listed;
  std::ranges::copy_if(record.cases(), std::back_inserter(listed), [&](const Case& each) {
    return (expectations.lists(each.name, Status::crash) || expectations.lists(each.name, Status::timeout)) &&
           record.result_of(each.name) == nullptr;
  });
  if (listed.empty()) return;

  Supervision supervision = supervision_for(settings, record);
  std::atomic<std::size_t> next = 0;
  std::atomic<int> unconfirmed = 0;
  in_parallel(std::min(settings.workers, listed.size()), [&](std::size_t index) {
    WorkerSlot slot(supervision, index, index == 0 ? std::move(started) : nullptr);
    for (std::size_t taken = 0; unconfirmed < most_unconfirmed && (taken = next++) < listed.size();) {
      std::optional<Result> result = slot.try_alone(listed[taken]);
      if (result && result->status > Status::fail && expectations.lists(result->name, result->status)) {
        record.finished(std::move(*result));
      } else if (!result || result->status != Status::skip) {
        ++unconfirmed;
      }
    }
  });
}

}  // namespace cruller
