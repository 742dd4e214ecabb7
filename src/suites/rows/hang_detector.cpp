#include "suites/rows/hang_detector.hpp"

#include <ctime>
#include <future>

#include "base/text.hpp"

namespace cruller::rows {
namespace {

/// A bit-by-bit `fmod` of doubles takes up to 2100 turns, and on most inputs far fewer.
constexpr int hang_factor = 2000;
/// So that the clock's grain and a driver's own threads do not count.
constexpr double least_hang_seconds = 1;
constexpr std::chrono::milliseconds watch_interval(500);

/// A busy machine does not stretch this. A hang that burns none is left to --timeout.
double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double usual_seconds(const Context& context, cl_kernel kernel, Launch launch) {
  std::ranges::fill(std::get<BufferArgument>(launch.arguments.front()).content, poison_byte);
  // The first launch may compile.
  run(context, kernel, launch);
  const double before = cpu_seconds();
  run(context, kernel, launch);
  return cpu_seconds() - before;
}

}  // namespace

Bytes run_watched(const Context& context, cl_kernel kernel, const Pack& pack,
                  const std::function<void(const std::string&)>& on_hang) {
  const double allowed =
      std::max(least_hang_seconds, hang_factor * usual_seconds(context, kernel, pack.launch));
  const double limit = cpu_seconds() + allowed;
  std::future<Bytes> output = std::async(std::launch::async, [&] { return pack.run(context, kernel); });
  while (output.wait_for(watch_interval) == std::future_status::timeout) {
    if (cpu_seconds() > limit)
      on_hang(format(
          "the kernel hangs: it was given up after {} times the CPU time that it takes on other inputs",
          hang_factor));
  }
  return output.get();
}

}  // namespace cruller::rows
