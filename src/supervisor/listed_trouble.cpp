#include "supervisor/listed_trouble.hpp"

#include <algorithm>
#include <atomic>

#include "supervisor/lane.hpp"
#include "supervisor/supervisor.hpp"

namespace cruller {
namespace {

/// Each costs a worker and a build in vain. After so many, the baseline is taken to be out of date.
constexpr int most_unconfirmed = 16;

}  // namespace

void hold_back_hangs(const Expectations& expectations, RunRecord& record, const Options& options) {
  // A strict run must see whether a hang is gone.
  if (options.selection.known_issues != KnownIssues::without || options.strict_baseline) return;
  for (const Case& each : record.cases()) {
    if (!expectations.lists(each.name, Status::timeout) || record.result_of(each.name) != nullptr ||
        std::ranges::count(options.selection.filters, each.name) > 0) {
      continue;
    }
    record.finished({.name = each.name,
                     .status = Status::skip,
                     .message = "not run, since the baseline lists it as a timeout",
                     .held_back = true});
  }
}

void confirm_listed_trouble(const Expectations& expectations, RunRecord& record, const Options& options,
                            std::unique_ptr<Worker>& started) {
  Batch listed;
  std::ranges::copy_if(record.cases(), std::back_inserter(listed), [&](const Case& each) {
    return (expectations.lists(each.name, Status::crash) || expectations.lists(each.name, Status::timeout)) &&
           record.result_of(each.name) == nullptr;
  });
  if (listed.empty()) return;

  Crew crew{options, record};
  std::atomic<std::size_t> next = 0;
  std::atomic<int> unconfirmed = 0;
  in_parallel(std::min(options.settings.workers, listed.size()), [&](std::size_t index) {
    Lane lane(crew, index, index == 0 ? std::move(started) : nullptr);
    for (std::size_t taken = 0; unconfirmed < most_unconfirmed && (taken = next++) < listed.size();) {
      std::optional<Result> result = lane.try_alone(listed[taken]);
      if (result && result->status > Status::fail && expectations.lists(result->name, result->status)) {
        record.finished(std::move(*result));
      } else if (!result || result->status != Status::skip) {
        ++unconfirmed;
      }
    }
  });
}

}  // namespace cruller
