#include "report/summary.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "model/names.hpp"
#include "report/benchmark_console.hpp"
#include "report/terminal.hpp"

namespace cruller {
namespace {

constexpr std::size_t names_shown = 6;
constexpr std::size_t output_lines_shown = 12;

using Families = std::map<std::pair<std::string, std::string>, std::vector<const Result*>>;

/// The results with a verdict, by built-in and by label.
Families families_with(const Run& run, Verdict verdict, bool each_case) {
  Families families;
  for (const Result& result : run.results) {
    if (verdict_of(result) == verdict)
      families[{each_case ? result.name : family_of(result.name), label_of(result)}].push_back(&result);
  }
  return families;
}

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
  if (results.size() > 1)
    text += format(", and {} more of {}", results.size() - 1, printable(family_of(first.name)));
  text += '\n' + indented(first.message);
  if (!first.listed_as.empty() && !first.known)
    text += format("    the baseline expects: {}\n", printable(first.listed_as));
  text += indented(first.output, verbose ? std::string::npos : output_lines_shown, "    | ");
  if (results.size() > 1) text += format("    also: {}\n", some_names(results.subspan(1)));
  for (const Result* result : results) {
    if (!result->reproducer.empty()) text += format("    reproducer: {}\n", printable(result->reproducer));
  }
  return text + format("    rerun: {}\n", printable(rerun_command(run, first)));
}

std::string baseline_news(const Run& run, bool verbose) {
  std::string text;
  for (const auto& [key, results] : families_with(run, Verdict::unexpected_pass, verbose)) {
    text += format("{} {}\n", key.second, some_names(results));
  }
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
      format("{} passed, {} failed, {} skipped", tally[Verdict::pass] + tally[Verdict::unexpected_pass],
             tally[Verdict::failure], tally[Verdict::skip]);
  if (tally[Verdict::flaky] > 0) text += format(", {} flaky", tally[Verdict::flaky]);
  if (tally[Verdict::known] > 0) text += ", " + count_of(tally[Verdict::known], "known failure");
  if (tally[Verdict::unexpected_pass] > 0)
    text += ", " + count_of(tally[Verdict::unexpected_pass], "unexpected pass");
  if (!run.incidents.empty()) text += ", " + count_of(run.incidents.size(), "incident");
  if (run.cut_short) text += ", then cut short";
  return format("{} in {}\n", painted(succeeded(run) ? Colour::green : Colour::red, text),
                describe_duration(run.seconds));
}

}  // namespace

std::string describe_device(const DeviceIdentity& device) {
  return printable(format("{} ({} {})", device.name, device.platform, device.driver));
}

std::string result_line(const Result& result) {
  if (result.measurement) return benchmark_line(result);
  std::string text = format("{} {}", label_of(result), printable(result.name));
  if (result.accuracy && result.accuracy->max_error) {
    text += format("  error {:.3g} {}", *result.accuracy->max_error, printable(result.accuracy->error_unit));
  }
  if (!is_failure(result.status) && !result.message.empty()) {
    text += "  " + painted(Colour::faint, printable(result.message.substr(0, result.message.find('\n'))));
  }
  return text + '\n';
}

std::string family_line(std::string_view family, std::span<const Result* const> results) {
  if (results.size() == 1) return result_line(*results.front());
  const auto rank = [](const Result* result) {
    return verdict_of(*result) == Verdict::skip ? -1 : static_cast<int>(verdict_of(*result));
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
  for (const Verdict verdict : {Verdict::known, Verdict::failure, Verdict::flaky}) {
    if (verdict == Verdict::known && !verbose) continue;
    for (const auto& [key, results] : families_with(run, verdict, verbose))
      text += failure_entry(run, results, verbose);
  }
  for (const Incident& incident : run.incidents) {
    text += format("\n{}\n{}", painted(incident.known ? Colour::yellow : Colour::red, "INCIDENT"),
                   indented(incident.message));
  }
  text += baseline_news(run, verbose) + '\n';
  if (const std::size_t known = families_with(run, Verdict::known, false).size(); known > 0) {
    text += format("Saw {}, counting one for each built-in or pair, as listed in {}{}\n",
                   count_of(known, "known driver bug"), printable(run.baseline),
                   verbose ? "" : " (-v shows them)");
  }
  if (const auto held = std::ranges::count(run.results, true, &Result::held_back); held > 0) {
    text += format("Did not run {} that the baseline lists as a timeout (-a runs them)\n",
                   count_of(static_cast<std::size_t>(held), "case"));
  }
  return text + counts_line(run);
}

}  // namespace cruller
