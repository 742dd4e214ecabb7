#include "search/reduction.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>
#include <utility>

#include "base/text.hpp"
#include "opencl/error.hpp"
#include "supervisor/supervisor.hpp"
#include "supervisor/worker.hpp"

namespace cruller::search {
namespace {

/// Each is a build. Most reductions end after a third of these.
constexpr int most_trials = 250;
/// A sample builds and runs in well under a second, also on a busy machine.
constexpr double seconds_for_a_trial = 10;
/// Where the hang is the very failure, each good edit costs a timeout. That is kept short, and counts for
/// many trials. The last sample is confirmed with the long one.
constexpr double seconds_to_see_a_hang = 3;
constexpr int trials_for_a_hang = 20;
/// If the last sample does not fail in a fresh worker, so many earlier ones are tried.
constexpr std::size_t steps_taken_back = 4;

/// What a driver said as it aborted. The C library's words on a damaged heap tell no bugs apart.
std::string last_words(const Result& crash) {
  if (!std::ranges::contains(crash.cause->values("ending"), "SIGABRT")) return "";
  std::vector<std::string> lines = split(crash.output, "\r\n");
  // An LLVM tool goes on to print the state that it was in, and Rust a backtrace or a word on how to get one.
  const auto reports = [](const std::string& line) {
    return line.contains("Assertion") || line.contains("ERROR") || line.contains("UNREACHABLE") ||
           line.contains("panicked");
  };
  const auto report = std::ranges::find_if(lines, reports);
  if (lines.empty()) return "";
  const std::string& line = report != lines.end() ? *report : lines.back();
  for (const std::string_view heap : {"free()", "alloc", "corrupt", "stack smashing", "munmap_chunk"}) {
    if (report == lines.end() && line.contains(heap)) return "";
  }
  // The gist leaves out what is quoted, and Rust quotes its whole message.
  if (const std::size_t panic = line.find("panicked"); panic != std::string::npos)
    return gist_of_log("error: " + replace_all(replace_all(line.substr(panic), "'", ""), "`", ""));
  return gist_of_log("error: " + line);
}

/// What a driver said as it gave up on a kernel and went on. Oclgrind does that in the line after a heading.
std::string complaint_in(std::string_view output) {
  const std::vector<std::string> lines = split(output, "\r\n");
  const auto heading =
      std::ranges::find_if(lines, [](const auto& line) { return line.contains("FATAL ERROR"); });
  if (lines.end() - heading < 2) return "";
  // The gist of `llvm.fshl.i32` is then the function without its type.
  return gist_of_log("error: " + replace_all(heading[1], ".", " "));
}

/// What a simpler sample must share with a failure. One bug shows as several signals, so they do not count.
Cause symptom_of(const Result& result) {
  if (!result.cause) return {};
  if (result.status == Status::crash) return Cause(FailureKind::crash).add("log", last_words(result));
  return Cause(*result.cause).add("log", complaint_in(result.output));
}

/// A driver's own words name its bug better than the features do. Those of a Rust `unwrap` are the same for
/// any bug.
bool names_the_bug(const Cause& symptom) {
  const std::vector<std::string> words = symptom.values("log");
  return !words.empty() && !words.front().contains("unwrap()");
}

Cause with_features(Cause symptom, std::span<const std::string> features) {
  if (names_the_bug(symptom)) return symptom;
  for (const std::string& feature : features) symptom.add(features_property, feature);
  return symptom;
}

class Reduction {
 public:
  Reduction(const Case& each, const Result& failure, std::span<const Cause> known, const Workers& workers)
      : suite_(*generator_of(each)), known_(known), workers_(workers), symptom_(symptom_of(failure)) {
    steps_.push_back({each.name, suite_.sample_of(each), failure});
  }

  void run() {
    const bool hangs = symptom_.kind() == FailureKind::hang;
    if (hangs && !workers_.on_cpu) return;
    // The supervisor has seen a crash or a hang twice already.
    if (Result& first = steps_.back().result; first.status == Status::fail) {
      // In a batch, the driver's words may have been about another sample.
      symptom_ = first.cause.value_or(Cause());
      Result alone = outcome_of(steps_.back(), seconds_for_a_trial);
      flaky_ = !is_failure(alone.status) || alone.cause != first.cause;
      if (flaky_) return;
      first = std::move(alone);
      symptom_ = symptom_of(first);
    }
    const double timeout = hangs ? seconds_to_see_a_hang : seconds_for_a_trial;
    if (!leap_to_known_cause(timeout)) descend(timeout);
    const std::size_t last = steps_.size();
    while (steps_.size() > 1 && !(worker_.reset(), fails(steps_.back(), seconds_for_a_trial)))
      steps_.resize(last - steps_.size() < steps_taken_back ? steps_.size() - 1 : 1);
  }

  void describe(Result& result) const {
    const Step& step = steps_.back();
    result.flaky = flaky_;
    result.reduced = step.name;
    result.cause = flaky_ ? symptom_ : cause_of(step);
    result.output = step.result.output;
    result.message = format("{}\n{}\n{}", trim(step.result.message),
                            flaky_              ? "It did not fail when it was run again."
                            : steps_.size() > 1 ? "Reduced to:"
                                                : "Not reduced:",
                            step.sample->text());
  }

 private:
  struct Step {
    std::string name;
    std::shared_ptr<const Sample> sample;
    Result result;
  };

  Cause cause_of(const Step& step) const { return with_features(symptom_, step.sample->features()); }

  static std::optional<Step> after(const Step& step, Edit edit) {
    std::unique_ptr<Sample> sample = step.sample->clone();
    sample->apply(edit);
    if (!sample->is_valid()) return std::nullopt;
    return Step{edited_name(step.name, edit), std::move(sample)};
  }

  /// A worker serves until it is lost.
  Result outcome_of(const Step& step, double timeout) {
    if (!worker_ || timeout != worker_timeout_) worker_ = workers_.start(workers_.timeout_for(timeout));
    worker_timeout_ = timeout;
    Observer nobody;
    QuietObserver observer(nobody);
    const Case each = suite_.find(step.name).value();
    if (std::optional<WorkerFailure> failure = worker_->run({&each, 1}, observer, 0).failure) {
      worker_.reset();
      observer.last = std::move(failure->result);
    }
    const bool hung = observer.last.status == Status::timeout;
    if (hung && !workers_.on_cpu)
      throw DeviceWedged(format("{} hung, on a device that is no CPU", step.name));
    trials_ += hung ? trials_for_a_hang : 1;
    return std::move(observer.last);
  }

  /// Runs a step's sample, and says whether it shows the symptom.
  bool fails(Step& step, double timeout) {
    Result outcome = outcome_of(step, timeout);
    if (!is_failure(outcome.status) || symptom_of(outcome) != symptom_) return false;
    step.result = std::move(outcome);
    return true;
  }

  /// The same for a candidate, of which no two alike are run.
  bool still_fails(Step& candidate, double timeout) {
    const auto [trial, is_new] = outcomes_.try_emplace(candidate.sample->text());
    if (is_new && fails(candidate, timeout)) trial->second = candidate.result;
    if (trial->second) candidate.result = *trial->second;
    return trial->second.has_value();
  }

  /// Whether a sample has just the features of a known cause, and fails without none of them.
  bool shows_known_cause(const Step& step, double timeout) {
    if (!std::ranges::contains(known_, cause_of(step))) return false;
    if (names_the_bug(symptom_)) return true;
    const std::size_t count = step.sample->features().size();
    return std::ranges::none_of(std::views::iota(0UZ, count), [&](std::size_t index) {
      std::optional<Step> fewer = after(step, {Edit::Kind::feature, index});
      return fewer && fewer->sample->features().size() < count && still_fails(*fewer, timeout);
    });
  }

  /// Removes at once all features that a known cause lacks, which spares a known failure most of its trials.
  bool leap_to_known_cause(double timeout) {
    if (shows_known_cause(steps_.back(), timeout)) return true;
    for (const Cause& cause : known_) {
      if (cause.beyond(cause_of(steps_.back()))) continue;
      const std::vector<std::string> needed = cause.values(features_property);
      Step step = steps_.back();
      for (const std::string& feature : step.sample->features()) {
        const std::vector<std::string> left = step.sample->features();
        const auto index = static_cast<std::size_t>(std::ranges::find(left, feature) - left.begin());
        if (index < left.size() && !std::ranges::contains(needed, feature))
          step = after(step, {Edit::Kind::feature, index}).value_or(step);
      }
      if (cause_of(step) == cause && still_fails(step, timeout) && shows_known_cause(step, timeout)) {
        steps_.push_back(std::move(step));
        return true;
      }
    }
    return false;
  }

  void descend(double timeout) {
    std::unordered_set<std::string> visited{steps_.back().sample->text()};
    for (std::size_t before = 0; std::exchange(before, steps_.size()) < steps_.size();) {
      for (const Edit::Kind kind : {Edit::Kind::coarse, Edit::Kind::feature, Edit::Kind::fine}) {
        // After a good edit, the same index stands for the next one.
        for (std::size_t index = 0; index < count_of_edits(*steps_.back().sample, kind);) {
          if (trials_ >= most_trials) return;
          std::optional<Step> next = after(steps_.back(), {kind, index});
          if (!next || !visited.insert(next->sample->text()).second || !still_fails(*next, timeout)) {
            ++index;
            continue;
          }
          const bool has_other_features = cause_of(*next) != cause_of(steps_.back());
          steps_.push_back(std::move(*next));
          if (has_other_features && shows_known_cause(steps_.back(), timeout)) return;
        }
      }
    }
  }

  GeneratedSuite& suite_;
  std::span<const Cause> known_;
  const Workers& workers_;
  Cause symptom_;
  std::vector<Step> steps_;  ///< Each fails, and is simpler than the one before.
  std::unordered_map<std::string, std::optional<Result>> outcomes_;  ///< By the sample's text.
  std::unique_ptr<Worker> worker_;
  double worker_timeout_ = 0;
  int trials_ = 0;
  bool flaky_ = false;
};

}  // namespace

bool is_reducible(const Case& each, const Result& result) {
  return is_failure(result.status) && generator_of(each) != nullptr && !result.flaky &&
         result.fails_with.empty() && result.cause && result.cause->kind() != FailureKind::other &&
         !std::ranges::contains(result.cause->values("stage"), "exit");
}

double Workers::timeout_for(double usual_seconds) const {
  return std::min(timeout, usual_seconds * std::max(1.0, timeout / Settings().timeout));
}

Workers workers_for(const Settings& settings, const DeviceIdentity& device) {
  const auto start = [settings](double timeout) {
    Settings own = settings;
    own.timeout = timeout;
    return start_worker(own);
  };
  return {start, settings.timeout, device.cpu};
}

void reduce(const Case& each, Result& result, std::span<const Cause> known, const Workers& workers) {
  Reduction reduction(each, result, known, workers);
  try {
    reduction.run();
  } catch (...) {
    reduction.describe(result);
    result.message.insert(0, "Its reduction was cut short, so its cause may name too much.\n");
    throw;
  }
  reduction.describe(result);
}

void FailureCollector::finished(Result&& result) {
  if (!is_failure(result.status) || !is_reducible(case_named_(result.name), result))
    return next_.finished(std::move(result));
  const std::scoped_lock lock(mutex_);
  std::erase_if(failures_, [&](const Result& earlier) { return earlier.name == result.name; });
  failures_.push_back(std::move(result));
}

void FailureCollector::reduce_all(std::vector<Cause> known, const Workers& workers, std::size_t slots) {
  std::vector<Result> failures = std::exchange(failures_, {});
  std::ranges::sort(failures, {}, &Result::name);
  // Each round is twice as large as the last, and knows the causes of those before it.
  std::span<Result> rest = failures;
  for (std::size_t size = 2; !rest.empty(); size *= 2) {
    const std::span<Result> round = rest.first(std::min(size, rest.size()));
    rest = rest.subspan(round.size());
    std::atomic<std::size_t> next = 0;
    in_parallel(std::min(slots, round.size()), [&](std::size_t slot) {
      for (std::size_t taken = 0; (taken = next++) < round.size();) {
        const Case each = case_named_(round[taken].name);
        next_.handing_out(slot, {&each, 1});
        reduce(each, round[taken], known, workers);
        next_.finished(Result(round[taken]));
      }
      next_.working_on(slot, {});
    });
    for (const Result& result : round) {
      if (!result.flaky && !std::ranges::contains(known, *result.cause)) known.push_back(*result.cause);
    }
  }
}

}  // namespace cruller::search
