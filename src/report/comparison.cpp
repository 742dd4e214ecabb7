#include "report/comparison.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "base/text.hpp"
#include "model/names.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"

namespace cruller {
namespace {

enum Change { broke, new_failure, fails_differently, lost, fixed, now_skipped, now_runs, unchanged };

constexpr std::array<const char*, unchanged> change_titles{
    "Broke",       "Fails, and did not run before", "Fails in another way", "No longer there", "Fixed",
    "Now skipped", "Passes, and did not run before"};

bool is_bad(const Result& result) { return is_failure(result.status) || result.flaky; }

Change change_of(const Result* before, const Result* after) {
  const bool ran_before = before != nullptr && before->status != Status::skip;
  if (after == nullptr) return ran_before ? lost : unchanged;
  if (after->status == Status::skip) return ran_before ? now_skipped : unchanged;
  if (!ran_before) return is_bad(*after) ? new_failure : now_runs;
  if (is_bad(*before) != is_bad(*after)) return is_bad(*after) ? broke : fixed;
  return before->status == after->status ? unchanged : fails_differently;
}

std::size_t new_incidents(const Run& run) {
  return static_cast<std::size_t>(std::ranges::count(run.incidents, false, &Incident::known));
}

std::string describe_run(const Run& run) {
  return format("{}, seed {}{}", describe_device(run.device), run.seed, run.cut_short ? ", cut short" : "");
}

/// The first line that says something particular: many messages open with a count.
std::string gist_of(const Result& result) {
  const std::vector<std::string_view> lines = lines_of(result.message);
  const bool opens_list = lines.size() > 1 && lines[0].ends_with(':');
  return lines.empty() ? "" : printable(trim(lines[opens_list ? 1 : 0]).substr(0, 160));
}

}  // namespace

Changes describe_changes(const Run& before, const Run& after, bool each_case) {
  std::array<std::map<std::string, std::vector<const Result*>>, unchanged> groups;
  const auto note = [&](Change change, const Result& result) {
    if (change != unchanged)
      groups[change][each_case ? result.name : family_of(result.name)].push_back(&result);
  };
  std::unordered_map<std::string_view, const Result*> unmatched(before.results.size());
  for (const Result& result : before.results) unmatched.emplace(result.name, &result);
  for (const Result& result : after.results) {
    const auto earlier = unmatched.extract(result.name);
    note(change_of(earlier ? earlier.mapped() : nullptr, &result), result);
  }
  for (const auto& [name, result] : unmatched) note(change_of(result, nullptr), *result);

  Changes changes{format("before: {}\nafter:  {}\n", describe_run(before), describe_run(after)),
                  after.cut_short};
  bool any = false;
  for (std::size_t change = 0; change < groups.size(); ++change) {
    std::size_t cases = 0;
    std::string lines;
    for (const auto& [family, results] : groups[change]) {
      cases += results.size();
      const Result& first = **std::ranges::min_element(results, {}, &Result::name);
      lines += "  " +
               printable(results.size() == 1 ? first.name
                                             : format("{}: {}, such as {}", family,
                                                      count_of(results.size(), "case"), first.name)) +
               '\n';
      if (change < lost) lines += format("      {}: {}\n", name_of(first.status), gist_of(first));
    }
    if (cases == 0) continue;
    any = true;
    changes.worse = changes.worse || change <= lost;
    const Colour colour = change <= lost          ? Colour::red
                          : change == now_skipped ? Colour::yellow
                                                  : Colour::green;
    changes.text +=
        format("\n{}: {}\n{}", painted(colour, change_titles[change]), count_of(cases, "case"), lines);
  }
  if (const std::size_t incidents = new_incidents(after); incidents > new_incidents(before)) {
    any = changes.worse = true;
    changes.text +=
        format("\n{}: {}, which --merge shows\n", painted(Colour::red, "More incidents"), incidents);
  }
  if (!any) changes.text += "\nNo verdict changed.\n";
  return changes;
}

std::string driver_table(const std::vector<Run>& runs, bool all) {
  struct Cell {
    std::size_t ran = 0;
    std::size_t bad = 0;
  };
  std::map<std::string, std::vector<Cell>> rows;
  std::string text;
  std::size_t name_width = 0;
  for (std::size_t column = 0; column < runs.size(); ++column) {
    text += format("{}: {}\n", column + 1, describe_run(runs[column]));
    for (const Result& result : runs[column].results) {
      Cell& cell = rows.try_emplace(printable(family_of(result.name)), runs.size()).first->second[column];
      cell.ran += result.status != Status::skip ? 1U : 0U;
      cell.bad += is_bad(result) ? 1U : 0U;
    }
  }
  const std::size_t hidden = std::erase_if(rows, [&](const auto& row) {
    return !all && std::none_of(row.second.begin(), row.second.end(), [](Cell cell) { return cell.bad > 0; });
  });
  for (const auto& [family, cells] : rows) name_width = std::max(name_width, family.size());

  text += format("\nFailing cases of those that ran; - where none ran.\n{:<{}}", "", name_width);
  for (std::size_t column = 0; column < runs.size(); ++column) text += format("{:>11}", column + 1);
  for (const auto& [family, cells] : rows) {
    text += format("\n{:<{}}", family, name_width);
    for (const Cell cell : cells) {
      text += cell.bad > 0 ? painted(Colour::red, format("{:>11}", format("{}/{}", cell.bad, cell.ran)))
                           : format("{:>11}", cell.ran > 0 ? "ok" : "-");
    }
  }
  return text + (hidden > 0 ? format("\n\n{} more fail nowhere; -v shows them.\n", hidden) : "\n");
}

}  // namespace cruller
