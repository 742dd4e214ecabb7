#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "base/markup.hpp"
#include "base/text.hpp"
#include "cruller/workload.hpp"
#include "report/benchmark_page.hpp"
#include "report/benchmark_text.hpp"

namespace cruller {
namespace {

/// So many fit into a narrow window.
constexpr std::size_t most_size_labels = 5;

/// Places values on a logarithmic scale, in percent.
struct LogAxis {
  double place(double value) const {
    return high > low && value > 0 ? 100 * std::log(value / low) / std::log(high / low) : 0;
  }

  double low;
  double high;
};

/// Round values that enclose a range: 1, 2 and 5 times the powers of ten, or for a wide one only the powers.
std::vector<double> round_values(double low, double high) {
  std::vector<double> values;
  for (double exponent = std::floor(std::log10(low));; ++exponent) {
    for (const double factor : {1, 2, 5}) {
      if (factor > 1 && high / low > 1000) continue;
      const double value = factor * std::pow(10, exponent);
      if (value <= low) values.clear();
      values.push_back(value);
      if (value >= high && values.size() > 1) return values;
    }
  }
}

/// The points of each size, by run. A run that lacks the size has a null.
using PointsBySize = std::map<std::uint64_t, std::vector<const CurvePoint*>>;

std::string curve_table(const PointsBySize& points, std::size_t runs) {
  std::string html = "<div class=\"scrolls\"><table><tr><th>Size";
  for (const auto& [bytes, by_run] : points) html += "<th>" + describe_bytes(bytes);
  for (std::size_t run = 0; run < runs; ++run) {
    html += "\n<tr><th>Median " + run_tag(run, runs);
    for (const auto& [bytes, by_run] : points)
      html += "<td>" + (by_run[run] != nullptr ? figure_text(by_run[run]->value) : "");
  }
  return html + "</table></div>\n";
}

}  // namespace

std::string curve_html(const SideBySide& benchmark) {
  const std::size_t runs = benchmark.results.size();
  PointsBySize points;
  // The medians alone set the scale, so that one wide interval cannot flatten the steps.
  std::vector<double> medians;
  for (std::size_t run = 0; run < runs; ++run) {
    if (benchmark.figure(run) == nullptr) continue;
    for (const CurvePoint& point : benchmark.figure(run)->curve) {
      if (!std::isnormal(point.value) || point.value < 0 || point.bytes == 0) continue;
      points.try_emplace(point.bytes, runs).first->second[run] = &point;
      medians.push_back(point.value);
    }
  }
  if (points.empty()) return {};
  const std::vector<double> levels = round_values(std::ranges::min(medians), std::ranges::max(medians));
  const LogAxis across{static_cast<double>(points.begin()->first),
                       static_cast<double>(points.rbegin()->first)};
  const auto x = [&](std::uint64_t bytes) { return across.place(static_cast<double>(bytes)); };
  const auto y = [&](double value) { return 100 - LogAxis{levels.front(), levels.back()}.place(value); };

  std::string marks;
  for (const double level : levels) {
    marks += format(
        R"(<line x2="100%" y1="{0:.1f}%" y2="{0:.1f}%"/><text x="-8" y="{0:.1f}%" dy="4" text-anchor="end">{1:g}</text>)",
        y(level), level);
  }
  const auto labelled = static_cast<std::ptrdiff_t>(1 + (points.size() - 1) / most_size_labels);
  for (const std::uint64_t bytes : points | std::views::keys | std::views::stride(labelled)) {
    marks += format(
        R"(<line x1="{0:.1f}%" x2="{0:.1f}%" y2="100%"/><text x="{0:.1f}%" y="100%" dy="18" text-anchor="middle">{1}</text>)",
        x(bytes), describe_bytes(bytes));
  }
  for (std::size_t run = 0; run < runs; ++run) {
    std::string line;
    std::string band;
    std::string dots;
    for (const auto& [bytes, by_run] : points) {
      const CurvePoint* point = by_run[run];
      if (point == nullptr) continue;
      line += format("{:.1f},{:.1f} ", x(bytes), y(point->value));
      band = format("{0:.1f},{1:.1f} {2}{0:.1f},{3:.1f} ", x(bytes), y(point->high), band, y(point->low));
      dots += format(R"(<circle cx="{:.1f}%" cy="{:.1f}%" r="3"/>)", x(bytes), y(point->value));
    }
    // Only the lines stretch with the window; the text and the dots keep their size.
    marks += format(R"(<g class="{}"><svg viewBox="0 0 100 100" preserveAspectRatio="none">)"
                    R"(<polygon points="{}"/><polyline points="{}"/></svg>{}</g>)",
                    run_class(run), band, line, dots);
  }
  return format(
      "<h2>{}: {} by size</h2>\n<p>The line joins the medians, and the band their 95% intervals. Both scales "
      "are "
      "logarithmic.</p>\n"
      R"(<div class="curve"><svg role="img" aria-label="The figures of the table below">{}</svg></div>)"
      "\n{}",
      html_text(benchmark.name), html_text(benchmark.first_figure().unit), marks, curve_table(points, runs));
}

}  // namespace cruller
