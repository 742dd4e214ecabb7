#include "report/benchmark_console.hpp"

#include "base/text.hpp"
#include "report/terminal.hpp"

namespace cruller {

std::string benchmark_line(const Result& result) {
  const Measurement& figure = *result.measurement;
  return format("{} {:<40} {:.4g} {} ({:.4g} to {:.4g})\n", label_of(result), printable(result.name),
                figure.value, printable(figure.unit), figure.low, figure.high);
}

}  // namespace cruller
