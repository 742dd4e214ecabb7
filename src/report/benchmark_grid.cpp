#include <algorithm>
#include <array>
#include <map>

#include "base/markup.hpp"
#include "base/text.hpp"
#include "model/names.hpp"
#include "report/benchmark_page.hpp"
#include "report/benchmark_text.hpp"

namespace cruller {
namespace {

constexpr std::array<std::uint64_t, 6> grid_widths{1, 2, 3, 4, 8, 16};
/// A vector is behind its scalar below this share of it. Two kernels with the same code differ by less.
constexpr double behind_share = 0.9;

using ByWidth = std::map<std::uint64_t, const SideBySide*>;

const Measurement* figure_at(const ByWidth& cells, std::uint64_t width, std::size_t run) {
  const auto found = cells.find(width);
  return found != cells.end() ? found->second->figure(run) : nullptr;
}

std::string width_cell(const Measurement* figure, const Measurement* scalar) {
  if (figure == nullptr) return "<td>";
  const bool behind =
      scalar != nullptr && figure->high < scalar->low && figure->value < behind_share * scalar->value;
  std::string html =
      format(R"(<td{} title="{}; {}">{}{})", behind ? R"( class="behind")" : "", interval_text(*figure),
             html_text(remarks_text(*figure)), behind ? "&#9660;" : "", figure_text(figure->value));
  if (const auto& compared = figure->comparison; compared && compared->speed) {
    const std::string_view tone = tone_of(*compared);
    html += format(R"(<br><small class="{}">{:.2f}x {}</small>)", tone, *compared->speed,
                   tone.empty() ? "" : html_text(compared->verdict));
  }
  return html;
}

}  // namespace

std::string width_grid_html(std::span<const SideBySide> benchmarks) {
  std::map<std::string_view, std::map<std::string_view, ByWidth>> groups;
  for (const SideBySide& benchmark : benchmarks) {
    const Measurement& figure = benchmark.first_figure();
    if (figure.width) groups[group_of(figure.overload)][figure.overload][*figure.width] = &benchmark;
  }
  std::string html;
  for (const auto& [group, overloads] : groups) {
    const SideBySide& any = *overloads.begin()->second.begin()->second;
    html += format(
        "<h2>{}: {} by type and width</h2>\n<p>Each lane is a result. <span class=\"behind\">&#9660;</span> "
        "marks a "
        "width that gives fewer than its scalar.</p>\n<div class=\"scrolls\"><table "
        "class=\"widths\"><tr><th>",
        html_text(group), html_text(any.first_figure().unit));
    for (const std::uint64_t width : grid_widths)
      html += width == 1 ? "<th>scalar" : format("<th>n = {}", width);
    for (const auto& [overload, cells] : overloads) {
      for (std::size_t run = 0; run < any.results.size(); ++run) {
        html += format("\n<tr><th>{}{}", run_tag(run, any.results.size()),
                       replace_all(html_text(overload.substr(overload.find('/') + 1)), "/", "/<wbr>"));
        for (const std::uint64_t width : grid_widths)
          html += width_cell(figure_at(cells, width, run), figure_at(cells, 1, run));
      }
    }
    html += "</table></div>\n";
  }
  return html;
}

}  // namespace cruller
