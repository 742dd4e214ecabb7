#include "report/html.hpp"

#include <algorithm>

#include "base/markup.hpp"
#include "base/text.hpp"
#include "core/names.hpp"
#include "report/json.hpp"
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
  std::string row =
      format("[{},{},{},\"{}\",{}", page_string(result.name), page_string(family_of(result.name)),
             static_cast<int>(verdict_of(result)), name_of(result.status), page_string(result.message));
  if (const auto& accuracy = result.accuracy; accuracy && accuracy->max_error) {
    row += format(",[\"{:.4g}\",{},{},{}]", *accuracy->max_error,
                  accuracy->bound ? format("\"{:.6g}\"", *accuracy->bound) : "null",
                  page_string(accuracy->error_unit), page_string(accuracy->worst_input));
  } else {
    row += ",0";
  }
  if (is_failure(result.status) || result.flaky) {
    row += format(",{},{},{}", page_string(result.output), page_string(rerun_command(run, result)),
                  page_string(result.reproducer));
  }
  return row + ']';
}

std::string page_warnings(const Run& run) {
  std::vector<std::string> warnings;
  if (run.cut_short) warnings.emplace_back("The run was cut short, so results are missing.");
  for (const Incident& incident : run.incidents) warnings.push_back("Incident: " + incident.message);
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
  const std::vector<std::pair<std::string_view, std::string>> fields{
      {"style", page_style},
      {"script", page_script},
      {"device", html_text(describe_device(run.device))},
      {"verdict", succeeded(run) ? "Passed" : "Failed"},
      {"facts", html_text(format("{}, seed {}, {} {}", run.device.version, run.seed,
                                 describe_duration(run.seconds), join(run.settings, " ")))},
      {"warnings", page_warnings(run)},
      {"rows", std::move(rows)}};

  // In one pass, so that a driver's text is never taken for a placeholder.
  std::string page;
  std::string_view layout = page_layout;
  for (std::size_t open = 0; (open = layout.find("{{")) != std::string_view::npos;) {
    const std::size_t close = layout.find("}}", open);
    const std::string_view key = layout.substr(open + 2, close - open - 2);
    page.append(layout.substr(0, open)).append(std::find_if(fields.begin(), fields.end(), [&](auto& field) {
                                                 return field.first == key;
                                               })->second);
    layout.remove_prefix(close + 2);
  }
  return page.append(layout);
}

}  // namespace cruller
