#include "report/summary.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "model/failure_groups.hpp"
#include "model/names.hpp"
#include "report/benchmark_console.hpp"
#include "report/terminal.hpp"

namespace cruller {
namespace {

constexpr std::size_t names_shown = 6;
constexpr std::size_t message_lines_shown = 30;
constexpr std::size_t output_lines_shown = 12;

using Group = std::vector<const Result*>;

/// The failures for which `wanted` holds, a bug or else a case at a time.
std::vector<Group> failures_of(const Run& run, bool (*wanted)(const Result&), bool each_case) {
  std::vector<Group> groups;
  for (const std::vector<std::size_t>& indexes : failure_groups(run.results, wanted)) {
    for (const std::size_t index : indexes) {
      if (each_case || index == indexes.front()) groups.emplace_back();
      groups.back().push_back(&run.results[index]);
    }
  }
  return groups;
}

bool is_known(const Result& result) { return result.known; }

std::string indented(std::string_view text, std::size_t most_lines = std::string::npos,
                     std::string_view margin = "    ") {
  const std::string safe = printable(trim(text));
  const std::vector<std::string_view> lines = lines_of(safe);
  std::string block;
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i)
    block += format("{}{}\n", margin, lines[i]);
  if (lines.size() > most_lines)
    block += format("{}({} more; -v shows them)\n", margin, count_of(lines.size() - most_lines, "line"));
  return block;
}

/// A long message, such as a build log, cut to its first line and its errors.
std::string gist_of_message(const std::string& message) {
  const std::vector<std::string_view> lines = lines_of(message);
  if (lines.size() <= message_lines_shown) return indented(message);
  std::string errors;
  for (const std::string_view line : std::span(lines).subspan(1)) {
    if (lowercase(line).contains("error")) errors += format("{}\n", line);
  }
  if (errors.empty()) return indented(message, message_lines_shown);
  return indented(lines.front()) + indented(errors, output_lines_shown) +
         format("    (the errors among {} lines; -v shows all)\n", lines.size());
}

std::string some_names(std::span<const Result* const> results) {
  std::vector<std::string> names;
  for (const Result* result : results.first(std::min(results.size(), names_shown)))
    names.push_back(printable(result->name));
  return join(names, ", ") +
         (results.size() > names_shown ? format(" and {} more", results.size() - names_shown) : "");
}

std::string failure_entry(const Run& run, std::span<const Result* const> results, bool verbose) {
  const Result& first = *results.front();
  std::string text = format("\n{} {}", label_of(first), painted(Colour::bold, printable(first.name)));
  if (results.size() > 1) text += format(", and {} more", results.size() - 1);
  text += '\n' + (verbose ? indented(first.message) : gist_of_message(first.message));
  if (first.cause) text += format("    cause: {}\n", first.cause->text());
  if (!first.unlisted.empty()) {
    text += format("    the baseline lists it, but not with: {}\n", printable(first.unlisted));
  } else if (!first.listed_as.empty() && !first.known) {
    text += format("    the baseline expects: {}\n", printable(first.listed_as));
  }
  text += indented(first.output, verbose ? std::string::npos : output_lines_shown, "    | ");
  if (results.size() > 1) text += format("    also: {}\n", some_names(results.subspan(1)));
  if (!first.reproducer.empty()) text += format("    reproducer: {}\n", printable(first.reproducer));
  return text + format("    rerun: {}\n", printable(rerun_command(run, first)));
}

std::string baseline_news(const Run& run, bool verbose) {
  std::map<std::string, Group> fixed;
  for (const Result& result : run.results) {
    if (verdict_of(result) == Verdict::unexpected_pass)
      fixed[verbose ? result.name : family_of(result.name)].push_back(&result);
  }
  std::string text;
  for (const auto& [family, results] : fixed)
    text += format("{} {}\n", label_of(*results.front()), some_names(results));
  for (const std::string& line : run.stale_lines)
    text += format("{} {}\n", painted(Colour::yellow, "stale  "), printable(line));
  if (text.empty()) return text;
  return format(
      "\nThese lines of {} expect a failure that is gone, or name no case; --write-baseline updates "
      "them:\n{}",
      printable(run.baseline), text);
}

std::string counts_line(const Run& run) {
  const Tally tally(run.results);
  std::string text =
      format("{} passed, {} failed, {} skipped",
             tally[Verdict::pass] + tally[Verdict::unexpected_pass] + run.search_passes.value_or(0),
             tally[Verdict::failure], tally[Verdict::skip]);
  if (tally[Verdict::flaky] > 0) text += format(", {} flaky", tally[Verdict::flaky]);
  if (tally[Verdict::known] > 0) text += ", " + count_of(tally[Verdict::known], "known failure");
  if (tally[Verdict::unexpected_pass] > 0)
    text += ", " + count_of(tally[Verdict::unexpected_pass], "unexpected pass");
  if (!run.incidents.empty()) text += ", " + count_of(run.incidents.size(), "incident");
  if (run.cut_short) text += ", then cut short";
  const RunVerdict verdict = verdict_of(run);
  const Colour colour = verdict == RunVerdict::passed ? Colour::green : Colour::red;
  return format("{}{} in {}\n", verdict == RunVerdict::nothing_tested ? "Nothing was tested.\n" : "",
                painted(colour, text), describe_duration(run.seconds));
}

}  // namespace

std::string describe_device(const DeviceIdentity& device) {
  return printable(format("{} ({} {})", device.name, device.platform, device.driver));
}

const char* describe_verdict(const Run& run) {
  switch (verdict_of(run)) {
    case RunVerdict::passed: return "Passed";
    case RunVerdict::nothing_tested: return "Untested";
    case RunVerdict::failed: break;
  }
  return "Failed";
}

std::string result_line(const Result& result) {
  if (result.measurement) return benchmark_line(result);
  std::string text = format("{} {}", label_of(result), printable(result.name));
  if (result.accuracy && result.accuracy->max_error) {
    text += format("  error {:.3g} {}", *result.accuracy->max_error, printable(result.accuracy->error_unit));
  }
  const std::string& remark = result.note.empty() ? result.message : result.note;
  if (!is_failure(result.status) && !remark.empty())
    text += "  " + painted(Colour::faint, printable(remark.substr(0, remark.find('\n'))));
  return text + '\n';
}

std::string family_line(std::string_view family, std::span<const Result* const> results) {
  if (results.size() == 1) return result_line(*results.front());
  const auto rank = [](const Result* result) {
    return std::tuple(verdict_of(*result) != Verdict::skip, verdict_of(*result), !result->note.empty());
  };
  const Result& worst =
      **std::max_element(results.begin(), results.end(), [&](auto* a, auto* b) { return rank(a) < rank(b); });
  std::map<Status, std::size_t> counts;
  for (const Result* result : results) ++counts[result->status];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts) parts.push_back(format("{} {}", count, name_of(status)));
  const std::string reason = worst.status == Status::skip ? ": " + printable(worst.message) : "";
  return format("{} {}  {}\n", label_of(worst), printable(family),
                painted(Colour::faint, join(parts, ", ") + reason));
}

std::string summary(const Run& run, bool verbose) {
  std::string text = benchmark_summary(run);
  const std::vector<Group> known = failures_of(run, is_known, /*each_case=*/false);
  if (verbose) {
    for (const Result& result : run.results) {
      if (!result.note.empty())
        text += format("\n{} {}\n{}", label_of(result), printable(result.name), indented(result.note));
    }
    for (const Group& group : failures_of(run, is_known, verbose)) text += failure_entry(run, group, verbose);
  }
  for (const Group& group : failures_of(run, fails_run, verbose)) text += failure_entry(run, group, verbose);
  for (const Problem& problem : problems_of(run)) {
    const char* heading = problem.name.starts_with("incident") ? "INCIDENT" : "RUN FAILED";
    text += format("\n{}\n{}", painted(problem.known ? Colour::yellow : Colour::red, heading),
                   indented(problem.message));
  }
  text += baseline_news(run, verbose) + '\n';
  const char* hint = verbose ? "" : " (-v shows them)";
  if (!known.empty())
    text += format("Saw {}, as listed in {}{}\n", count_of(known.size(), "known cause"),
                   printable(run.baseline), hint);
  const auto count = [&](auto predicate) {
    return static_cast<std::size_t>(std::ranges::count_if(run.results, predicate));
  };
  if (const std::size_t notes = count([](const Result& each) { return !each.note.empty(); }); notes > 0)
    text += format("{} passed with a note: allowed, but not what is recommended or customary{}\n",
                   count_of(notes, "case"), hint);
  if (const std::size_t held = count(&Result::held_back); held > 0)
    text += format("Did not run {} known to hang (-a runs them)\n", count_of(held, "case"));
  return text + counts_line(run);
}

}  // namespace cruller
