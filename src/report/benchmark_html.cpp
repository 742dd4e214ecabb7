#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/markup.hpp"
#include "base/text.hpp"
#include "report/benchmark_files.hpp"
#include "report/benchmark_page.hpp"
#include "report/benchmark_text.hpp"

namespace cruller {
namespace {

constexpr std::string_view benchmark_style =
#include "embedded/benchmark.css.inc"
    ;
constexpr std::size_t run_colours = 5;

/// The figures that count the same thing in the same unit, and so share a scale.
using Chart = std::vector<const SideBySide*>;

std::vector<Chart> charts_of(std::span<const SideBySide> benchmarks) {
  std::vector<Chart> charts;
  for (const SideBySide& benchmark : benchmarks) {
    const Measurement& figure = benchmark.first_figure();
    if (figure.width) continue;
    const auto alike = std::ranges::find_if(charts, [&](const Chart& chart) {
      const Measurement& first = chart.front()->first_figure();
      return first.unit == figure.unit && first.counts == figure.counts;
    });
    (alike != charts.end() ? *alike : charts.emplace_back()).push_back(&benchmark);
  }
  std::ranges::stable_sort(charts, {}, [](const Chart& chart) { return chart.front()->first_figure().unit; });
  return charts;
}

/// That of `--compare`. Among several runs the first has a bar of its own.
std::optional<double> earlier_figure(const SideBySide& benchmark) {
  const std::optional<Comparison>& compared = benchmark.first_figure().comparison;
  return benchmark.results.size() == 1 && compared ? compared->before : std::nullopt;
}

std::string bar_of(const SideBySide& benchmark, std::size_t run, double top) {
  const std::string tag = run_tag(run, benchmark.results.size());
  const Measurement* figure = benchmark.figure(run);
  if (figure == nullptr) return format(R"(<div class="figure"><small>{}no figure</small></div>)", tag);

  const auto place = [top](double value) { return format("{:.2f}%", 100 * value / top); };
  std::string track;
  const bool on_scale = figure->unit == benchmark.first_figure().unit;
  if (on_scale) {
    track = format(
        R"(<div class="bar{}" style="width:{}"></div><div class="interval" style="left:{};width:{}"></div>)",
        figure->noisy ? " noisy" : "", place(figure->value), place(figure->low),
        place(figure->high - figure->low));
  }
  if (const auto before = earlier_figure(benchmark))
    track += format(R"(<div class="before" style="left:{}"></div>)", place(*before));
  std::string remarks =
      html_text((figure->copy_share ? share_text(*figure) + " of copy; " : "") + remarks_text(*figure));
  if (const auto& compared = figure->comparison)
    remarks = format(R"(<span class="{}">{}</span><br>{})", tone_of(*compared),
                     html_text(comparison_text(*compared)), remarks);
  return format(
      R"(<div class="figure {}"><div class="track">{}</div><div class="value">{}<b>{}</b> <small>{}</small></div>)"
      "<small>{}</small></div>",
      run_class(run), track, tag, figure_text(figure->value),
      on_scale ? interval_text(*figure) : html_text(figure->unit), remarks);
}

std::string bar_chart(const Chart& chart) {
  const Measurement& first = chart.front()->first_figure();
  const std::size_t runs = chart.front()->results.size();
  double top = 0;
  for (const SideBySide* benchmark : chart) {
    top = std::max(top, earlier_figure(*benchmark).value_or(0));
    for (std::size_t run = 0; run < runs; ++run) {
      const Measurement* figure = benchmark->figure(run);
      if (figure != nullptr && figure->unit == first.unit) top = std::max(top, figure->high);
    }
  }
  std::string html =
      format("<h2>{}{}{}{}</h2>\n", html_text(first.unit), first.counts.empty() ? "" : ": ",
             html_text(first.counts), first.lower_is_better ? " <small>(less is better)</small>" : "");
  for (const SideBySide* benchmark : chart) {
    html += format(R"(<div class="benchmark"><div>{}</div>)", html_text(benchmark->name));
    for (std::size_t run = 0; run < runs; ++run) html += bar_of(*benchmark, run, top);
    html += "</div>\n";
  }
  return html;
}

/// The run's device and copy rate, and all that went wrong in it.
std::string run_heading(const Run& run, const std::string& tag) {
  std::string html = format("<p>{}{}, driver {}.", tag.empty() ? "" : tag + html_text(run.device.name) + ". ",
                            html_text(run.device.platform), html_text(run.device.driver));
  if (const std::optional<double> rate = copy_rate_of(run))
    html +=
        format(" &ldquo;Of copy&rdquo; is the share of its buffer-copy rate, <b>{} GB/s</b> read + written.",
               figure_text(*rate));
  html += "</p>\n";
  if (run.cut_short) html += "<p class=\"bad\">The run was cut short.</p>\n";
  std::vector<std::string> slower;
  std::string failures;
  for (const Result& result : run.results) {
    if (result.measurement && result.measurement->regressed()) slower.push_back(result.name);
    if (!is_failure(result.status)) continue;
    failures += format(
        R"(<details><summary>{} <span class="bad">{}, so no figure</span></summary><pre>{}</pre></details>)"
        "\n",
        html_text(result.name), name_of(result.status), html_text(result.message));
  }
  if (!slower.empty())
    html += format("<p class=\"bad\">Slower than before: {}</p>\n", html_text(join(slower, ", ")));
  for (const Incident& incident : run.incidents)
    failures += format("<pre>{}</pre>\n", html_text(incident.message));
  return html + failures;
}

std::string skips_by_reason(const Run& run, const std::string& tag) {
  std::map<std::string_view, std::vector<std::string>> skipped;
  for (const Result& result : run.results) {
    if (result.status == Status::skip) skipped[result.message].push_back(result.name);
  }
  std::string html;
  for (const auto& [reason, names] : skipped) {
    html += format("<details><summary>{}{}: {}</summary><p>{}</p></details>\n", tag, html_text(reason),
                   count_of(names.size(), "benchmark"), html_text(join(names, ", ")));
  }
  return html;
}

}  // namespace

const Measurement& SideBySide::first_figure() const {
  std::size_t run = 0;
  while (figure(run) == nullptr) ++run;
  return *figure(run);
}

std::vector<SideBySide> side_by_side(std::span<const Run> runs) {
  std::vector<SideBySide> benchmarks;
  std::unordered_map<std::string_view, std::size_t> places;
  for (const Run& run : runs) {
    for (const Result& result : run.results) {
      if (result.measurement && places.emplace(result.name, benchmarks.size()).second)
        benchmarks.push_back({result.name, std::vector<const Result*>(runs.size())});
    }
  }
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const Result& result : runs[run].results) {
      if (const auto place = places.find(result.name);
          place != places.end() && benchmarks[place->second].figure(run) == nullptr)
        benchmarks[place->second].results[run] = &result;
    }
  }
  return benchmarks;
}

std::string run_class(std::size_t run) { return format("run{}", run % run_colours); }

std::string run_tag(std::size_t run, std::size_t runs) {
  return runs == 1 ? "" : format(R"(<span class="tag {}">{}</span> )", run_class(run), run + 1);
}

std::string_view tone_of(const Comparison& comparison) {
  return comparison.verdict == Comparison::slower   ? "bad"
         : comparison.verdict == Comparison::faster ? "good"
                                                    : "";
}

std::string benchmark_html(std::span<const Run> runs) {
  std::string html = format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>Benchmarks: {0}</title>\n<style>{1}</style>\n<h1>{0}</h1>\n",
      runs.size() == 1 ? html_text(runs.front().device.name) : format("{} runs side by side", runs.size()),
      benchmark_style);
  std::string skips;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    html += run_heading(runs[run], run_tag(run, runs.size()));
    skips += skips_by_reason(runs[run], run_tag(run, runs.size()));
  }
  const std::vector<SideBySide> benchmarks = side_by_side(runs);
  const std::vector<Chart> charts = charts_of(benchmarks);
  if (runs.size() > 1) html += "<p>Speeds are relative to the first run.</p>\n";
  if (!charts.empty()) {
    html += format("<p>A bar is a median, and its whisker the 95% interval. A pale bar is noisy.{}</p>\n",
                   std::ranges::any_of(
                       benchmarks, [](const SideBySide& each) { return earlier_figure(each).has_value(); })
                       ? " A dotted line marks the earlier run."
                       : "");
  }
  for (const Chart& chart : charts) html += bar_chart(chart);
  for (const SideBySide& benchmark : benchmarks) html += curve_html(benchmark);
  return html + width_grid_html(benchmarks) + (skips.empty() ? "" : "<h2>Skipped</h2>\n" + skips) +
         "</html>\n";
}

}  // namespace cruller
