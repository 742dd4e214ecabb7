#include "base/text.hpp"
#include "report/benchmark_files.hpp"

namespace cruller {
namespace {

/// Quoted, and never taken for a formula by a spreadsheet.
std::string csv_text(std::string_view raw) {
  std::string text = printable(raw);
  if (text.empty()) return text;
  if (std::string_view("=+-@\t\n ").find(text.front()) != std::string_view::npos) text.insert(0, 1, '\'');
  return format("\"{}\"", replace_all(text, "\"", "\"\""));
}

std::string csv_number(std::optional<double> number) { return number ? format("{:.6g}", *number) : ""; }

}  // namespace

std::string benchmark_csv(const Run& run) {
  std::string csv =
      "name,status,value,low,high,unit,counts,size,launch,samples,noisy,verified,copy_share,verdict,before,"
      "speed,message,device,driver,clock\r\n";
  for (const Result& result : run.results) {
    const Measurement measured = result.measurement.value_or(Measurement{});
    const Comparison compared = measured.comparison.value_or(Comparison{});
    const auto known = [&](double number) { return result.measurement ? csv_number(number) : ""; };
    csv += join({csv_text(result.name),
                 std::string(name_of(result.status)),
                 known(measured.value),
                 known(measured.low),
                 known(measured.high),
                 csv_text(measured.unit),
                 csv_text(measured.counts),
                 csv_text(measured.size),
                 csv_text(measured.launch),
                 known(static_cast<double>(measured.samples)),
                 known(measured.noisy ? 1 : 0),
                 known(measured.verified ? 1 : 0),
                 csv_number(measured.copy_share),
                 csv_text(compared.verdict),
                 csv_number(compared.before),
                 csv_number(compared.speed),
                 csv_text(result.message),
                 csv_text(run.device.name),
                 csv_text(run.device.driver),
                 csv_text(measured.clock)},
                ",");
    csv += "\r\n";
  }
  return csv;
}

}  // namespace cruller
