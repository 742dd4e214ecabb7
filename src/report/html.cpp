#include "report/html.hpp"

#include <algorithm>

#include "base/markup.hpp"
#include "base/text.hpp"
#include "model/failure_groups.hpp"
#include "model/json.hpp"
#include "model/names.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"

namespace cruller {
namespace {

constexpr const char* page_layout =
#include "embedded/page.html.inc"
    ;
constexpr const char* page_style =
#include "embedded/page.css.inc"
    ;
constexpr const char* page_script =
#include "embedded/page.js.inc"
    ;

/// A JSON string that cannot end the script element around it.
std::string page_string(std::string_view text) {
  return replace_all(to_json(printable(text)), "<", "\\u003c");
}

/// The order of the fields is that of `toCase` in page.js.
std::string page_row(const Run& run, const Result& result) {
  std::string row = format("[{},{},{},\"{}\",{},{}", page_string(result.name),
                           page_string(family_of(result.name)), static_cast<int>(verdict_of(result)),
                           name_of(result.status), page_string(result.message), page_string(result.note));
  if (const auto& accuracy = result.accuracy; accuracy && accuracy->max_error) {
    row += format(",[\"{:.4g}\",{},{},{}]", *accuracy->max_error,
                  accuracy->bound ? format("\"{:.6g}\"", *accuracy->bound) : "null",
                  page_string(accuracy->error_unit), page_string(accuracy->worst_input));
  } else {
    row += ",0";
  }
  if (is_failure(result.status) || result.flaky) {
    row += format(",{},{},{},{},{},{}", page_string(result.output), page_string(rerun_command(run, result)),
                  page_string(result.reproducer), page_string(bug_of(result)),
                  page_string(result.cause ? result.cause->text() : ""), page_string(result.unlisted));
  }
  return row + ']';
}

std::string page_facts(const Run& run) {
  std::vector<std::string> facts{run.device.version, format("seed {}", run.seed),
                                 describe_duration(run.seconds),
                                 run.baseline.empty() ? "no baseline" : "baseline " + run.baseline};
  if (!run.selection.empty()) facts.push_back("selection " + join(run.selection, " "));
  if (!run.settings.empty()) facts.push_back(join(run.settings, " "));
  if (const auto held = std::ranges::count(run.results, true, &Result::held_back); held > 0)
    facts.push_back(format("{} held back", count_of(static_cast<std::size_t>(held), "known hang")));
  return join(facts, ", ");
}

std::string page_warnings(const Run& run) {
  std::vector<std::string> warnings;
  for (const Problem& problem : problems_of(run)) {
    const bool is_incident = problem.name.starts_with("incident");
    warnings.push_back(format("{}: {}",
                              problem.known ? "Known incident"
                              : is_incident ? "Incident"
                                            : "Problem",
                              problem.message));
  }
  for (const std::string& line : run.stale_lines) warnings.push_back("Stale baseline line: " + line);
  std::string text;
  for (const std::string& warning : warnings)
    text += format("<pre class=\"warning\">{}</pre>", html_text(warning));
  return text;
}

}  // namespace

std::string html_report(const Run& run) {
  std::string rows;
  for (const Result& result : run.results) rows += (rows.empty() ? "" : ",\n") + page_row(run, result);
  const std::string device = html_text(describe_device(run.device));
  const std::string facts = html_text(page_facts(run));
  const char* verdict = describe_verdict(run);
  const std::string warnings = page_warnings(run);
  return format(page_layout, verdict, device, page_style, facts, warnings, rows, page_script);
}

}  // namespace cruller
