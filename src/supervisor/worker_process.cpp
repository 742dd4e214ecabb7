#include "supervisor/worker_process.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "opencl/driver_profile.hpp"

namespace cruller {
namespace {

using protocol::Reply;

/// Drivers leak with each program. This leaves room for one more batch below 1 GiB.
constexpr double bloated_memory = 700.0 * mebibyte;
/// Benchmarks hold large buffers on purpose, and each new worker measures the copy rate again.
constexpr double bloated_benchmark_memory = 6144.0 * mebibyte;
/// A short `--timeout` is meant for the cases, not for loading or unloading a driver on a busy machine.
constexpr double least_seconds_to_start = 10;
constexpr double least_seconds_to_exit = 2;
constexpr int starts_tried = 3;

protocol::Request request_for(std::span<const Case> batch) {
  const auto suite = std::ranges::find(suites(), batch.front().suite, &std::unique_ptr<Suite>::get);
  protocol::Request request{static_cast<std::size_t>(suite - suites().begin()), names_of(batch)};
  for (const Case& each : batch) request.keys.push_back(each.key);
  return request;
}

/// The cause of a report such as "Invalid write of size 4 at global memory address 0x1000".
Cause cause_of_access_report(const std::string& line) {
  const std::vector<std::string> words = split(line);
  return Cause(FailureKind::invalid_access).add("report", words.at(0) + ' ' + words.at(1));
}

/// A kernel that stores wrong values in a pair's buffers may have stored some elsewhere too, and a driver
/// that fails an assertion may be in any state. A wrong text or a wrong result of a built-in gives no such
/// cause.
bool may_have_done_damage(const Result& result) {
  if (!is_failure(result.status)) return false;
  const Cause cause = result.cause.value_or(Cause());
  if (cause.kind() != FailureKind::wrong_value) return cause.kind() != FailureKind::build_error;
  return std::ranges::any_of(cause.values("output"), [](const std::string& name) { return name != "text"; });
}

/// Where each case of a running batch stands.
class BatchState {
 public:
  explicit BatchState(std::span<const Case> batch)
      : batch_(batch), finished_(batch.size()), begun_(batch.size(), true), begun_lately_(batch.size()) {}

  Batch begin(std::span<const std::size_t> positions) {
    Batch cases;
    begun_.assign(batch_.size(), false);
    for (const std::size_t position : positions) {
      begun_.at(position) = true;
      begun_lately_[position] = true;
      cases.push_back(batch_[position]);
    }
    return cases;
  }

  const Case& finish(std::size_t position, const Result& result) {
    finished_.at(position) = true;
    begun_lately_ = begun_;
    if (may_have_done_damage(result)) damaging_.push_back(batch_[position]);
    return batch_[position];
  }

  /// Output comes with a result, and so may be that of any case which has run since the result before.
  void suspect_all_since_last_result() {
    for (std::size_t i = 0; i < batch_.size(); ++i) begun_[i] = begun_[i] || begun_lately_[i];
  }

  Worker::Attempt attempt(std::optional<WorkerFailure> failure) const {
    Worker::Attempt attempt{.failure = std::move(failure), .damaging = damaging_};
    for (std::size_t i = 0; i < batch_.size(); ++i) {
      Batch& list = finished_[i] ? attempt.finished : begun_[i] ? attempt.suspects : attempt.untouched;
      list.push_back(batch_[i]);
    }
    // After a failure between two pieces of work, the one to come is the only lead.
    if (attempt.failure && attempt.suspects.empty()) std::swap(attempt.suspects, attempt.untouched);
    return attempt;
  }

 private:
  std::span<const Case> batch_;
  std::vector<bool> finished_;
  std::vector<bool> begun_;
  std::vector<bool> begun_lately_;  ///< At or after the last result.
  Batch damaging_;
};

}  // namespace

WorkerProcess::WorkerProcess(Settings settings) : settings_(std::move(settings)) { start(); }

void WorkerProcess::start() {
  process_ = Process::of_this_program({settings_.program, "--worker"});
  process_->send(protocol::to_bytes(settings_));
}

const Reply& WorkerProcess::greeting() {
  for (int starts = 1; !greeting_; ++starts) {
    const auto message = process_->receive(std::max(settings_.timeout, least_seconds_to_start));
    if (!message) {
      const Result result = failure_of(process_->end(0), Stage::start).result;
      if (result.status == Status::timeout || starts == starts_tried)
        throw SetupError(result.message + '\n' + result.output);
      start();
      continue;
    }
    Reply reply = protocol::from_bytes<Reply>(*message);
    if (reply.type != Reply::Type::ready) throw SetupError(reply.text + '\n' + process_->take_output().text);
    for (const std::string_view report :
         profile_of(reply.device ? reply.device->platform : "").access_reports)
      process_->watch_output_for(report);
    greeting_ = std::move(reply);
  }
  return *greeting_;
}

WorkerFailure WorkerProcess::failure_of(const Ending& ending, Stage stage) {
  Cause cause(ending.timed_out ? FailureKind::hang : FailureKind::crash);
  cause.add("stage", stage == Stage::exit ? "exit" : "run");
  if (!ending.timed_out)
    cause.add("ending", ending.signal != 0 ? ending.signal_name() : format("exit code {}", ending.code));
  std::string message = "the worker " + ending.describe();
  if (stage != Stage::run)
    message += stage == Stage::exit ? " while exiting" : " while it loaded the OpenCL driver";
  if (ending.timed_out) message += format(" (--timeout is {} s)", settings_.timeout);
  return {{.status = ending.timed_out ? Status::timeout : Status::crash,
           .message = message,
           .cause = cause,
           .output = process_->take_output().text},
          ending.was_killed()};
}

Worker::Attempt WorkerProcess::run(std::span<const Case> batch, Observer& observer, std::size_t slot) {
  greeting();
  observer.handing_out(slot, batch);
  process_->send(protocol::to_bytes(request_for(batch)));
  BatchState state(batch);
  Stopwatch under_way;
  const auto give_up = [&](WorkerFailure failure) {
    if (failure.result.output.empty()) failure.result.output = process_->take_output().text;
    failure.result.seconds = under_way.seconds();
    process_.reset();
    return state.attempt(std::move(failure));
  };

  while (const std::optional<std::string> message = process_->receive(settings_.timeout)) {
    try {
      Reply reply = protocol::from_bytes<Reply>(*message);
      if (reply.result.has_value() !=
          (reply.type == Reply::Type::finish || reply.type == Reply::Type::give_up))
        throw std::invalid_argument("a reply lacks its result");
      switch (reply.type) {
        case Reply::Type::begin:
          under_way = {};
          observer.working_on(slot, state.begin(reply.positions));
          break;
        case Reply::Type::advance: observer.advanced(slot, reply.number); break;
        case Reply::Type::finish: {
          Printed output = process_->take_output();
          // The report does not name its case, so it is traced like a crash.
          if (!output.watched_line.empty()) {
            state.suspect_all_since_last_result();
            return give_up(
                {{.status = Status::fail,
                  .message = format("{} reports: {}", greeting().device->platform, output.watched_line),
                  .cause = cause_of_access_report(output.watched_line),
                  .output = output.text}});
          }
          reply.result->output = std::move(output.text);
          reply.result->name = state.finish(reply.positions.at(0), *reply.result).name;
          observer.finished(std::move(*reply.result));
          break;
        }
        case Reply::Type::give_up: return give_up({std::move(*reply.result)});
        case Reply::Type::done: peak_memory_ = reply.number; return state.attempt(std::nullopt);
        default: throw std::invalid_argument("a reply is out of place");
      }
    } catch (const std::logic_error&) {
      return give_up({{.status = Status::crash,
                       .message = "the worker sent a garbled message, so its memory may be corrupt",
                       .cause = Cause(FailureKind::crash).add("ending", "garbled message")}});
    }
  }
  return give_up(failure_of(process_->end(0), Stage::run));
}

std::optional<WorkerFailure> WorkerProcess::check_device() {
  greeting();
  process_->send(protocol::to_bytes(protocol::Request{}));
  if (process_->receive(std::max(settings_.timeout, least_seconds_to_start))) return std::nullopt;
  return failure_of(process_->end(0), Stage::run);
}

std::optional<WorkerFailure> WorkerProcess::stop() {
  greeting();
  const Ending ending = process_->end(std::max(settings_.timeout, least_seconds_to_exit));
  return ending.clean() ? std::nullopt : std::optional(failure_of(ending, Stage::exit));
}

bool WorkerProcess::is_bloated() const {
  return peak_memory_ > (settings_.kind == Kind::benchmark ? bloated_benchmark_memory : bloated_memory);
}

}  // namespace cruller
