#include "report/comparison.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "base/text.hpp"
#include "model/capabilities.hpp"
#include "model/failure_groups.hpp"
#include "model/names.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"

namespace cruller {
namespace {

/// Those up to `now_skipped` are for the worse.
enum Change {
  broke,
  new_failure,
  fails_differently,
  lost,
  slowed,
  now_skipped,
  fixed,
  partly_fixed,
  now_runs,
  unchanged
};

constexpr std::array<const char*, unchanged> change_titles{"Broke",
                                                           "Fails, and did not run before",
                                                           "Fails in a new way",
                                                           "No longer there",
                                                           "Slower",
                                                           "Now skipped",
                                                           "Fixed",
                                                           "Fails in fewer ways",
                                                           "Passes, and did not run before"};

bool is_bad(const Result& result) { return is_failure(result.status) || result.flaky; }

Change change_of(const Result* before, const Result* after) {
  const auto hangs = [](const Result* result) {
    return result != nullptr && (result->held_back || result->status == Status::timeout);
  };
  if (hangs(before) && hangs(after)) return unchanged;
  const bool ran_before = before != nullptr && before->status != Status::skip;
  if (after == nullptr) return ran_before ? lost : unchanged;
  if (after->status == Status::skip) return ran_before ? now_skipped : unchanged;
  if (after->measurement && after->measurement->regressed()) return slowed;
  if (!ran_before) return is_bad(*after) ? new_failure : now_runs;
  if (is_bad(*before) != is_bad(*after)) return is_bad(*after) ? broke : fixed;
  if (before->status != after->status || (before->flaky && !after->flaky)) return fails_differently;
  if (!before->cause || !after->cause || *before->cause == *after->cause) return unchanged;
  return after->cause->beyond(*before->cause) ? fails_differently : partly_fixed;
}

/// A result that has changed, and what it was.
struct Changed {
  const Result* result;
  const Result* before;
};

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

std::string describe_group(const std::vector<Changed>& group, Change change) {
  const auto [first, before] =
      std::ranges::min(group, {}, [](const Changed& each) { return each.result->name; });
  std::string text =
      format("  {}\n", printable(group.size() == 1 ? first->name
                                                   : format("{}: {}, such as {}", family_of(first->name),
                                                            count_of(group.size(), "case"), first->name)));
  if (change == lost || change == slowed || change == fixed || change == now_runs) return text;
  text += format("      {}: {}\n", name_of(first->status), gist_of(*first));
  if (first->cause) text += format("      cause: {}\n", first->cause->text());
  if (before != nullptr && before->cause) text += format("      was:   {}\n", before->cause->text());
  return text;
}

}  // namespace

Changes describe_changes(const Run& before, const Run& after, bool each_case) {
  std::array<std::map<std::string, std::vector<Changed>>, unchanged> groups;
  const auto note = [&](const Result* earlier, const Result* later) {
    const Change change = change_of(earlier, later);
    if (change == unchanged) return;
    const Result& result = later != nullptr ? *later : *earlier;
    const std::string key = each_case        ? result.name
                            : is_bad(result) ? bug_of(result)
                                             : family_of(result.name);
    groups[change][key].push_back({&result, earlier});
  };
  std::unordered_map<std::string_view, const Result*> unmatched(before.results.size());
  for (const Result& result : before.results) unmatched.emplace(result.name, &result);
  for (const Result& result : after.results) {
    const auto earlier = unmatched.extract(result.name);
    note(earlier ? earlier.mapped() : nullptr, &result);
  }
  for (const auto& [name, result] : unmatched) note(result, nullptr);

  Changes changes{.worse = after.cut_short};
  const auto add_section = [&](std::string_view title, bool worse, const std::string& rest) {
    changes.worse = changes.worse || worse;
    changes.text += format("\n{}: {}", painted(worse ? Colour::red : Colour::green, title), rest);
  };
  for (std::size_t change = 0; change < groups.size(); ++change) {
    std::size_t cases = 0;
    std::string lines;
    for (const auto& [key, group] : groups[change]) {
      cases += group.size();
      lines += describe_group(group, static_cast<Change>(change));
    }
    if (cases > 0)
      add_section(change_titles[change], change <= now_skipped, count_of(cases, "case") + '\n' + lines);
  }
  const std::vector<std::string> gone =
      lost_capabilities(before.device.capabilities, after.device.capabilities);
  if (!gone.empty() && !after.device.capabilities.empty())
    add_section("No longer offered", /*worse=*/true, format("\n  {}\n", printable(join(gone, "\n  "))));
  if (const std::size_t incidents = new_incidents(after); incidents > new_incidents(before))
    add_section("More incidents", /*worse=*/true, format("{}, which --merge shows\n", incidents));
  changes.text = format("before: {}\nafter:  {}\n{}", describe_run(before), describe_run(after),
                        changes.text.empty() ? "\nNo verdict changed.\n" : changes.text);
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
