#include "supervisor/worker.hpp"

#include <algorithm>
#include <csignal>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "model/json.hpp"
#include "supervisor/protocol.hpp"

namespace cruller {
namespace {

using protocol::Tag;

/// Drivers leak with each program. This leaves room for one more batch below 1 GiB.
constexpr std::size_t bloated_kibibytes = std::size_t{700} * 1024;
/// Benchmarks hold large buffers on purpose, and each new worker measures the copy rate again.
constexpr std::size_t bloated_benchmark_kibibytes = std::size_t{6} << 20;
/// A short `--timeout` is meant for the cases, not for loading or unloading a driver on a busy machine.
constexpr double least_seconds_to_start = 10;
constexpr double least_seconds_to_exit = 2;
constexpr int starts_tried = 3;

std::string request_for(std::span<const Case> batch) {
  std::string request;
  for (const Case& each : batch)
    request += format("{}{} {}", static_cast<char>(Tag::add), each.key, each.name) + '\0';
  const auto suite = std::find_if(suites().begin(), suites().end(),
                                  [&](auto& each) { return each.get() == batch.front().suite; });
  return request + format("{}{}", static_cast<char>(Tag::run), suite - suites().begin()) + '\0';
}

/// Where each case of a running batch stands.
class BatchState {
 public:
  explicit BatchState(std::span<const Case> batch)
      : batch_(batch), finished_(batch.size()), begun_(batch.size(), true) {}

  Batch begin(const std::string& positions) {
    Batch cases;
    begun_.assign(batch_.size(), false);
    for (const std::string& position : split(positions)) {
      begun_.at(std::stoul(position)) = true;
      cases.push_back(batch_[std::stoul(position)]);
    }
    return cases;
  }

  const Case& finish(std::size_t position) {
    finished_.at(position) = true;
    return batch_[position];
  }

  Worker::Attempt attempt(std::optional<Trouble> trouble) const {
    Worker::Attempt attempt{std::move(trouble)};
    for (std::size_t i = 0; i < batch_.size(); ++i) {
      (finished_[i] ? attempt.finished
       : begun_[i]  ? attempt.suspects
                    : attempt.untouched)
          .push_back(batch_[i]);
    }
    // Trouble between two pieces of work: the one to come is the only lead.
    if (attempt.trouble && attempt.suspects.empty()) std::swap(attempt.suspects, attempt.untouched);
    return attempt;
  }

 private:
  std::span<const Case> batch_;
  std::vector<bool> finished_;
  std::vector<bool> begun_;
};

}  // namespace

Worker::Worker(const Options& options) : options_(options) { start(); }

void Worker::start() {
  std::vector<std::string> arguments = settings_arguments(options_);
  arguments.insert(arguments.begin(),
                   {options_.arguments.front(), "--worker", format("--jobs={}", options_.settings.workers)});
  if (options_.list_devices) arguments.emplace_back("--list-devices");
  if (options_.settings.reproducers) arguments.emplace_back("--offer-reproducers");
  if (!options_.settings.image_folder.empty())
    arguments.push_back("--save-images=" + options_.settings.image_folder);
  // This path holds even if the executable is rebuilt during the run.
  process_ = std::make_unique<Process>("/proc/self/exe", arguments);
}

const std::string& Worker::greeting() {
  for (int starts = 1; !greeting_;) {
    const std::optional<std::string> message =
        process_->receive(std::max(options_.timeout, least_seconds_to_start));
    if (!message) {
      const Trouble trouble = trouble_of(process_->end(0), " while it loaded the OpenCL driver");
      if (trouble.status == Status::timeout || ++starts > starts_tried)
        throw SetupError(trouble.message + '\n' + trouble.output);
      start();
    } else if (message->starts_with(static_cast<char>(Tag::refused))) {
      throw SetupError(message->substr(1) + '\n' + process_->take_output().text);
    } else if (message->starts_with(static_cast<char>(Tag::ready))) {
      greeting_ = message->substr(1);
      on_oclgrind_ = !options_.list_devices && device_from_json(*greeting_).platform == "Oclgrind";
    }
  }
  return *greeting_;
}

Trouble Worker::trouble_of(const Ending& ending, std::string_view when) {
  return {.status = ending.timed_out ? Status::timeout : Status::crash,
          .message = format("the worker {}{}{}", ending.describe(), when,
                            ending.timed_out ? format(" (--timeout is {} s)", options_.timeout) : ""),
          .output = process_->take_output().text,
          .killed = ending.signal == SIGKILL || ending.signal == SIGTERM};
}

Worker::Attempt Worker::run(std::span<const Case> batch, Observer& observer, std::size_t lane) {
  greeting();
  observer.working_on(lane, batch, true);
  process_->send(request_for(batch));
  BatchState state(batch);
  Stopwatch under_way;
  const auto give_up = [&](Trouble trouble) {
    trouble.seconds = under_way.seconds();
    process_.reset();
    return state.attempt(std::move(trouble));
  };

  while (const std::optional<std::string> message = process_->receive(options_.timeout)) {
    try {
      const std::string text = message->substr(1);
      switch (static_cast<Tag>(message->front())) {
        case Tag::begin:
          under_way = {};
          observer.working_on(lane, state.begin(text), false);
          break;
        case Tag::advance: observer.advanced(lane, std::stod(text)); break;
        case Tag::offer:
          observer.offered(text.substr(0, text.find('\n')), text.substr(text.find('\n') + 1));
          break;
        case Tag::build:
          observer.building(text.substr(0, text.find('\n')), text.substr(text.find('\n') + 1));
          break;
        case Tag::finish: {
          Printed output = process_->take_output();
          if (on_oclgrind_ && !output.alarm.empty())
            return give_up({Status::fail, "Oclgrind reports: " + output.alarm, output.text});
          Result result = result_from_json(std::string_view(text).substr(text.find(' ')));
          result.output = std::move(output.text);
          result.name = state.finish(std::stoul(text)).name;  // JSON mends a name that is no UTF-8.
          observer.finished(std::move(result));
          break;
        }
        case Tag::broken:
          return give_up({Status::fail, text + "\nAfter that the OpenCL context no longer worked.",
                          process_->take_output().text});
        case Tag::retire:
          state.begin("");
          process_.reset();
          return state.attempt(std::nullopt);
        case Tag::done: peak_kibibytes_ = std::stoul(text); return state.attempt(std::nullopt);
        default: throw std::invalid_argument("unknown tag");
      }
    } catch (const std::logic_error&) {
      return give_up({Status::crash, "the worker sent a garbled message, so its memory may be corrupt",
                      process_->take_output().text});
    }
  }
  return give_up(trouble_of(process_->end(0), ""));
}

std::optional<Trouble> Worker::stop() {
  greeting();
  const Ending ending = process_->end(std::max(options_.timeout, least_seconds_to_exit));
  return ending.clean() ? std::nullopt : std::optional(trouble_of(ending, " while exiting"));
}

bool Worker::is_bloated() const {
  return peak_kibibytes_ >
         (options_.kind == Kind::benchmark ? bloated_benchmark_kibibytes : bloated_kibibytes);
}

}  // namespace cruller
