#include "report/benchmark_console.hpp"

#include <map>

#include "base/text.hpp"
#include "report/benchmark_text.hpp"
#include "report/terminal.hpp"

namespace cruller {
namespace {

std::string figure_notes(const Run& run) {
  const std::optional<double> copy_rate = copy_rate_of(run);
  std::size_t noisy = 0;
  for (const Result& result : run.results) {
    if (result.measurement && result.measurement->noisy) ++noisy;
  }
  std::string text;
  if (copy_rate)
    text += format("The device's buffer-copy rate is {} GB/s, read + written.\n", figure_text(*copy_rate));
  if (noisy > 0)
    text +=
        format("Noisy: {}. An idle machine or a larger --sample-seconds helps.\n", count_of(noisy, "figure"));
  return text;
}

std::string comparison_table(const Run& run) {
  std::string text;
  std::map<std::string_view, std::size_t> counts;
  for (const Result& result : run.results) {
    if (!result.measurement || !result.measurement->comparison) continue;
    const Comparison& comparison = *result.measurement->comparison;
    ++counts[comparison.verdict];
    const Colour colour = comparison.verdict == Comparison::slower   ? Colour::red
                          : comparison.verdict == Comparison::faster ? Colour::green
                                                                     : Colour::faint;
    text += format("{:<42} {}\n", printable(result.name),
                   painted(colour, printable(comparison_text(comparison))));
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts) parts.push_back(format("{} {}", count, printable(verdict)));
  return text.empty() ? text : format("\n{}Compared with the earlier run: {}.\n", text, join(parts, ", "));
}

}  // namespace

std::string benchmark_line(const Result& result) {
  const Measurement& figure = *result.measurement;
  const std::string share = figure.copy_share ? share_text(figure) + " of copy" : "";
  const std::string remarks = figure.counts + (figure.counts.empty() ? "" : "; ") + remarks_text(figure);
  return format("{} {:<40} {:>6} {:<7} {:<16} {:>13}  {}\n", label_of(result), printable(result.name),
                figure_text(figure.value), printable(figure.unit), format("({})", interval_text(figure)),
                share,
                painted(figure.noisy ? Colour::yellow : Colour::faint,
                        printable(remarks.substr(0, remarks.find_last_not_of("; ") + 1))));
}

std::string benchmark_summary(const Run& run) {
  const std::string notes = figure_notes(run);
  return (notes.empty() ? notes : '\n' + notes) + comparison_table(run);
}

}  // namespace cruller
