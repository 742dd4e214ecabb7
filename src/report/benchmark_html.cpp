#include <algorithm>
#include <cmath>

#include "base/markup.hpp"
#include "base/text.hpp"
#include "cruller/workload.hpp"
#include "report/benchmark_files.hpp"
#include "report/benchmark_text.hpp"

namespace cruller {
namespace {

constexpr std::string_view benchmark_style = R"(
:root { color-scheme: light dark; --ink: #1c2330; --dim: #5d6778; --rule: #dfe3ea; --bar: #7ea6e0; --line: #2458a8;
  --bad: #b3261e; --good: #1b7a3d; --paper: #fff }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ef; --dim: #9aa4b5; --rule: #333b48; --bar: #3f6cb0;
  --line: #8db4f0; --bad: #ff8a80; --good: #6fd692; --paper: #14181f } }
body { font: 14px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 1280px;
  margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.6em; margin: 0 } h2 { font-size: 1.15em; margin: 2em 0 .4em }
p, small, th { color: var(--dim) } section { overflow-x: auto }
table { border-collapse: collapse; width: 100%; min-width: 900px; table-layout: fixed }
th, td { padding: 3px 8px; border-bottom: 1px solid var(--rule); text-align: left; overflow-wrap: anywhere }
th { font-weight: normal; font-size: .85em } .number { text-align: right; font-variant-numeric: tabular-nums }
.track { position: relative; height: 16px } .track * { position: absolute; box-sizing: border-box }
.bar { height: 100%; min-width: 1px; background: var(--bar) } .noisy { opacity: .5 }
.interval { top: 4px; height: 8px; border: solid var(--ink); border-width: 0 1px;
  background: linear-gradient(var(--ink), var(--ink)) center / 100% 1px no-repeat }
.before { top: -2px; height: 20px; border-left: 2px dotted var(--ink) }
.bad { color: var(--bad); font-weight: 600 } .good { color: var(--good); font-weight: 600 }
pre { white-space: pre-wrap; overflow-wrap: anywhere; margin: .2em 0 1em }
svg { width: 100%; max-width: 900px; min-width: 600px } svg text { fill: var(--dim); font-size: 12px }
svg line { stroke: var(--rule) } svg circle { fill: var(--line) } svg polygon { fill: var(--bar); opacity: .4 }
svg polyline { fill: none; stroke: var(--line); stroke-width: 2 }
)";

/// The figures that count the same thing in the same unit, and so share a scale.
using Chart = std::vector<const Result*>;

std::vector<Chart> charts_of(const Run& run) {
  std::vector<Chart> charts;
  for (const Result& result : run.results) {
    if (!result.measurement) continue;
    const auto alike = std::find_if(charts.begin(), charts.end(), [&](const Chart& chart) {
      const Measurement& first = *chart.front()->measurement;
      return first.unit == result.measurement->unit && first.counts == result.measurement->counts;
    });
    (alike != charts.end() ? *alike : charts.emplace_back()).push_back(&result);
  }
  return charts;
}

std::optional<double> earlier_figure(const Measurement& measured) {
  return measured.comparison ? measured.comparison->before : std::nullopt;
}

std::string bar_row(const Result& result, double top) {
  const Measurement& measured = *result.measurement;
  const auto place = [top](double value) { return format("{:.2f}%", 100 * value / top); };
  std::string track = format(
      R"(<div class="bar{}" style="width:{}"></div><div class="interval" style="left:{};width:{}"></div>)",
      measured.noisy ? " noisy" : "", place(measured.value), place(measured.low),
      place(measured.high - measured.low));
  if (const auto before = earlier_figure(measured))
    track += format(R"(<div class="before" style="left:{}"></div>)", place(*before));
  std::string change;
  if (const auto& compared = measured.comparison) {
    const char* tone = compared->verdict == Comparison::slower   ? "bad"
                       : compared->verdict == Comparison::faster ? "good"
                                                                 : "";
    change = format(R"(<br><span class="{}">{}</span>)", tone, html_text(comparison_text(*compared)));
  }
  return format(
      R"(<tr><td>{}<td><div class="track">{}</div><td class="number"><b>{}</b><td class="number"><small>{}</small>)"
      R"(<td class="number">{}<td><small>{}{}</small>)"
      "\n",
      html_text(result.name), track, figure_text(measured.value), interval_text(measured),
      html_text(share_text(measured)), html_text(remarks_text(measured)), change);
}

std::string bar_chart(const Chart& chart) {
  const Measurement& first = *chart.front()->measurement;
  double top = 0;
  for (const Result* result : chart) {
    top = std::max({top, result->measurement->high, earlier_figure(*result->measurement).value_or(0)});
  }
  std::string html = format(
      "<h2>{}{}{}</h2>\n<section><table>\n"
      R"(<tr><th style="width:26%">Benchmark<th>{} is better<th class="number" style="width:5%">Median)"
      R"(<th class="number" style="width:9%">Interval<th class="number" style="width:5%">{}<th style="width:24%">)"
      "\n",
      html_text(first.unit), first.counts.empty() ? "" : ": ", html_text(first.counts),
      first.lower_is_better ? "Shorter" : "Longer", first.copy_share ? "Of copy" : "");
  for (const Result* result : chart) html += bar_row(*result, top);
  return html + "</table></section>\n";
}

/// The least of 1, 2 and 5 times a power of ten that covers `range` in five steps.
double grid_step(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 5)));
  for (const double factor : {1, 2, 5}) {
    if (5 * factor * power >= range) return factor * power;
  }
  return 10 * power;
}

std::string curve_chart(const Result& result) {
  constexpr double left = 60;
  constexpr double width = 800;
  constexpr double bottom = 280;
  constexpr double height = 265;
  const std::vector<CurvePoint>& curve = result.measurement->curve;
  const auto octave = [](const CurvePoint& point) { return std::log2(static_cast<double>(point.bytes) + 1); };
  double highest = 0;
  double first = octave(curve.front());
  double last = first;
  for (const CurvePoint& point : curve) {
    highest = std::max(highest, point.high);
    first = std::min(first, octave(point));
    last = std::max(last, octave(point));
  }
  const double step = grid_step(highest);
  const double lines = std::ceil(highest / step);
  const auto y = [&](double value) { return bottom - height * value / (lines * step); };

  std::string marks;
  for (int line = 0; line <= lines; ++line) {
    marks += format(
        R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/><text x="{3}" y="{2:.1f}" dy="4" text-anchor="end">{4:g}</text>)",
        left, left + width, y(line * step), left - 8, line * step);
  }
  std::string medians;
  std::string band;
  std::string dots;
  const std::size_t labelled = 1 + (curve.size() - 1) / 14;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    const CurvePoint& point = curve[i];
    const double x = left + width * (octave(point) - first) / std::max(1.0, last - first);
    medians += format("{:.1f},{:.1f} ", x, y(point.value));
    band = format("{0:.1f},{1:.1f} {2}{0:.1f},{3:.1f} ", x, y(point.high), band, y(point.low));
    dots += format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4"><title>{}: {}</title></circle>)", x,
                   y(point.value), describe_bytes(point.bytes), figure_text(point.value));
    if (i % labelled != 0) continue;
    marks += format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", x, bottom + 20,
                    describe_bytes(point.bytes));
  }
  return format(
      "<h2>{}: {} by size of working set</h2>\n"
      R"(<section><svg viewBox="0 0 900 310" role="img" aria-label="The figure for each size">{})"
      R"(<polygon points="{}"/><polyline points="{}"/>{}</svg></section>)"
      "\n",
      html_text(result.name), html_text(result.measurement->unit), marks, band, medians, dots);
}

std::string without_figure(const Run& run, bool failures) {
  std::string html;
  for (const Result& result : run.results) {
    if (result.measurement || is_failure(result.status) != failures) continue;
    html += format(R"(<div>{} <span class="{}">{}</span></div><pre>{}</pre>)"
                   "\n",
                   html_text(result.name), failures ? "bad" : "", name_of(result.status),
                   html_text(result.message));
  }
  if (failures) {
    for (const Incident& incident : run.incidents)
      html += format("<pre>{}</pre>\n", html_text(incident.message));
  }
  return html.empty() ? html : format("<h2>{}</h2>\n{}", failures ? "Failed, so no figure" : "Skipped", html);
}

std::string regressions(const Run& run) {
  std::vector<std::string> names;
  for (const Result& result : run.results) {
    if (result.measurement && result.measurement->regressed()) names.push_back(result.name);
  }
  return names.empty()
             ? ""
             : format("<p class=\"bad\">Slower than before: {}</p>\n", html_text(join(names, ", ")));
}

}  // namespace

std::string benchmark_html(const Run& run) {
  std::string html = format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>Benchmarks: {0}</title>\n<style>{1}</style>\n<h1>{0}</h1>\n<p>{2}, driver {3}</p>\n"
      "<p>A bar is a median, and its whisker the 95% interval. A pale bar is noisy; a dotted line marks the "
      "run "
      "compared with. &ldquo;Of copy&rdquo; is the share of this device&rsquo;s buffer-copy rate.</p>\n",
      html_text(run.device.name), benchmark_style, html_text(run.device.platform),
      html_text(run.device.driver));
  if (run.cut_short) html += "<p class=\"bad\">The run was cut short.</p>\n";
  html += regressions(run) + without_figure(run, true);
  for (const Result& result : run.results) {
    if (result.measurement && !result.measurement->curve.empty()) html += curve_chart(result);
  }
  for (const Chart& chart : charts_of(run)) html += bar_chart(chart);
  return html + without_figure(run, false) + "</html>\n";
}

}  // namespace cruller
