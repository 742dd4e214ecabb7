// The one record from which every report is drawn.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/cause.hpp"
#include "model/accuracy.hpp"
#include "model/measurement.hpp"

namespace cruller {

enum class Status { pass, skip, fail, timeout, crash };

std::string_view name_of(Status status);
std::optional<Status> status_named(std::string_view name);
inline bool is_failure(Status status) { return status >= Status::fail; }

struct Result {
  std::string name;
  Status status = Status::pass;
  double seconds = 0;
  std::string message;         ///< Why it failed or was skipped; for a pass, a remark or nothing.
  std::optional<Cause> cause;  ///< Of a failure. Files of release 0.1 have none.
  /// Of a pass: how the result departs from what is recommended or customary, but not required.
  std::string note;
  std::string output;  ///< What the test and the driver printed.
  /// The cases, in running order and with this one among them, if it fails only together with them.
  std::vector<std::string> fails_with;
  std::string reduced;    ///< Of a generated failure: the name of the simplest sample that shows it.
  bool flaky = false;     ///< It both failed and passed in this run.
  std::string listed_as;  ///< What the baseline expects of it, if anything.
  bool known = false;     ///< It failed, or is flaky, just as the baseline says.
  std::string unlisted;   ///< The part of its cause that the baseline's lines for it lack.
  /// It was not launched, being known to hang. That is a skip if the baseline lists it, and else a timeout.
  bool held_back = false;
  std::string reproducer;  ///< The folder that `--repro` wrote for it.
  std::optional<Accuracy> accuracy;
  std::optional<Measurement> measurement;

  static void fields(auto& self, auto&& field) {
    field("name", self.name);
    field("status", self.status);
    field("seconds", self.seconds);
    field("message", self.message);
    field("cause", self.cause);
    field("note", self.note);
    field("output", self.output);
    field("fails_with", self.fails_with);
    field("reduced", self.reduced);
    field("flaky", self.flaky);
    field("listed_as", self.listed_as);
    field("known", self.known);
    field("unlisted", self.unlisted);
    field("held_back", self.held_back);
    field("reproducer", self.reproducer);
    field("accuracy", self.accuracy);
  }
};

/// The result that an exception stands for: a skip for `Skip`, a failure for anything else.
Result result_of(const std::exception_ptr& error);

/// What a result means for the run. The last two fail it.
enum class Verdict { pass, skip, known, unexpected_pass, flaky, failure };

Verdict verdict_of(const Result& result);
inline bool fails_run(const Result& result) { return verdict_of(result) >= Verdict::flaky; }

}  // namespace cruller
