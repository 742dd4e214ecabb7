#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cruller {

/// The figure for one size of working set.
struct CurvePoint {
  std::uint64_t bytes = 0;
  double value = 0;
  double low = 0;
  double high = 0;

  static void fields(auto& self, auto&& field) {
    field("bytes", self.bytes);
    field("value", self.value);
    field("low", self.low);
    field("high", self.high);
  }
};

/// How a figure stands to that of an earlier run.
struct Comparison {
  static constexpr std::string_view faster = "faster";
  static constexpr std::string_view slower = "slower";
  static constexpr std::string_view unclear = "no clear change";
  static constexpr std::string_view incomparable = "not comparable";

  std::string verdict;
  std::optional<double> before;
  std::optional<double> speed;  ///< Relative to before, over all the runs: above 1 is faster, in any unit.
  std::vector<double> reruns;   ///< The figures from fresh processes that checked a suspected change.
  std::string note;

  static void fields(auto& self, auto&& field) {
    field("verdict", self.verdict);
    field("before", self.before);
    field("speed", self.speed);
    field("reruns", self.reruns);
    field("note", self.note);
  }
};

/// A benchmark's figure: the median, and the interval that holds it.
struct Measurement {
  double value = 0;
  double low = 0;
  double high = 0;
  std::string unit;
  bool lower_is_better = false;
  std::string counts;  ///< What the figure counts: "bytes read + written".
  std::string size;    ///< Of the problem. Figures compare only at the same size.
  std::string launch;  ///< The variant that the search chose.
  /// What timed it: "device", which leaves out the host's enqueueing, or "host". Empty if it timed itself.
  std::string clock;
  /// Of a table row: the name that its widths share, such as "math/sin/floatn".
  std::string overload;
  std::optional<std::uint64_t> width;
  std::uint64_t samples = 0;
  std::uint64_t batch = 1;  ///< Runs in each sample.
  bool noisy = false;
  bool verified = false;
  double waiting = 0;  ///< The share of the threads' time that other processes took.
  /// For a CPU device, what the host itself reached at that time: the GB/s of a plain copy, and the 10^9
  /// operations a second of a core.
  std::optional<double> host_copy;
  std::optional<double> host_arithmetic;
  /// The factor by which the figure is known to vary between processes, if any.
  std::optional<double> drift;
  std::optional<double> event_seconds;  ///< Of one run, if the device's clock timed it.
  std::optional<double> copy_share;     ///< Of the device's buffer-copy rate, for a figure in GB/s.
  std::vector<CurvePoint> curve;
  std::optional<Comparison> comparison;

  bool regressed() const { return comparison && comparison->verdict == Comparison::slower; }

  /// Names each member for the result files, where they stand beside the result's own.
  static void fields(auto& self, auto&& field) {
    field("value", self.value);
    field("low", self.low);
    field("high", self.high);
    field("unit", self.unit);
    field("lower_is_better", self.lower_is_better);
    field("counts", self.counts);
    field("size", self.size);
    field("launch", self.launch);
    field("clock", self.clock);
    field("overload", self.overload);
    field("width", self.width);
    field("samples", self.samples);
    field("batch", self.batch);
    field("noisy", self.noisy);
    field("verified", self.verified);
    field("waiting", self.waiting);
    field("host_copy", self.host_copy);
    field("host_arithmetic", self.host_arithmetic);
    field("drift", self.drift);
    field("event_seconds", self.event_seconds);
    field("copy_share", self.copy_share);
    field("curve", self.curve);
    field("comparison", self.comparison);
  }
};

}  // namespace cruller
