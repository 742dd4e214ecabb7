#include "report/benchmark_table.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "report/benchmark_page.hpp"
#include "report/benchmark_text.hpp"
#include "report/terminal.hpp"

namespace cruller {
namespace {

constexpr std::size_t figure_column_width = 34;

/// Padded to the width of a column. `result` is null where a run lacks the benchmark.
std::string figure_cell(const Result* result) {
  std::string text(result != nullptr ? name_of(result->status) : "-");
  std::optional<Colour> colour;
  if (result != nullptr && result->measurement) {
    const Measurement& figure = *result->measurement;
    text = format("{} {}", figure_text(figure.value), printable(figure.unit));
    if (const std::optional<Comparison>& compared = figure.comparison) {
      if (compared->speed) text += format("  {:.2f}x", *compared->speed);
      if (compared->verdict != Comparison::unclear) text += "  " + compared->verdict;
      if (compared->verdict == Comparison::slower) colour = Colour::red;
      if (compared->verdict == Comparison::faster) colour = Colour::green;
    }
  }
  text = format("  {:<{}}", text, figure_column_width);
  return colour ? painted(*colour, text) : text;
}

}  // namespace

std::string figure_table(const std::vector<Run>& runs) {
  const std::vector<SideBySide> rows = side_by_side(runs);
  if (rows.empty()) return {};
  std::size_t name_width = 0;
  for (const auto& [name, results] : rows) name_width = std::max(name_width, name.size());

  std::string text = "\nFigures, with the speed relative to the first run.\n";
  const auto add_line = [&](const std::string& line) {
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  };
  std::string heading(name_width, ' ');
  for (std::size_t column = 1; column <= runs.size(); ++column)
    heading += format("  {:<{}}", column, figure_column_width);
  add_line(heading);
  for (const auto& [name, results] : rows) {
    std::string line = format("{:<{}}", printable(name), name_width);
    for (const Result* result : results) line += figure_cell(result);
    add_line(line);
  }
  return text;
}

}  // namespace cruller
