#include "timing/units.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace cruller::timing {
namespace {

using Factor = std::pair<std::string_view, double>;

constexpr std::array<Factor, 4> time_units{{{"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}}};
constexpr std::array<Factor, 13> unit_prefixes{{{"Ki", 0x1p10},
                                                {"Mi", 0x1p20},
                                                {"Gi", 0x1p30},
                                                {"Ti", 0x1p40},
                                                {"Pi", 0x1p50},
                                                {"Ei", 0x1p60},
                                                {"k", 1e3},
                                                {"K", 1e3},
                                                {"M", 1e6},
                                                {"G", 1e9},
                                                {"T", 1e12},
                                                {"P", 1e15},
                                                {"E", 1e18}}};

/// Whether a word is known to name what is counted. Only that tells "Gpixel" from "Pixel".
bool is_counted_thing(std::string_view word) {
  static const std::vector<std::string> things = split(
      "b bit byte word flop op iop mac fma instr elem element item key pixel pix px texel sample frame ray "
      "hash "
      "atomic update kernel hz");
  const std::string lower = lowercase(word);
  return std::ranges::any_of(
      things, [&](const std::string& thing) { return lower == thing || lower == thing + 's'; });
}

/// The factor of the prefix in such as "GFLOP", "G rows" or "rows". Nothing if that is not clear.
std::optional<double> prefix_factor(std::string_view counted) {
  if (counted.empty() || is_counted_thing(counted)) return 1;
  bool may_have_prefix = false;
  for (const auto& [prefix, factor] : unit_prefixes) {
    if (!counted.starts_with(prefix)) continue;
    const std::string_view rest = counted.substr(prefix.size());
    if (rest.empty() || rest.starts_with(' ') || is_counted_thing(rest)) return factor;
    may_have_prefix = true;
  }
  // These may be prefixes that are spelled another way, as in "gflop", "megapixel" or "10^6 rows".
  const std::string lower = lowercase(counted);
  for (const char* word : {"mega", "giga", "tera", "peta", "thousand", "million", "billion", "trillion"})
    may_have_prefix = may_have_prefix || lower.starts_with(word);
  const bool is_word = lower.front() >= 'a' && lower.front() <= 'z';
  if (may_have_prefix || !is_word || is_counted_thing(counted.substr(1))) return std::nullopt;
  return 1;
}

}  // namespace

std::optional<double> seconds_in(std::string_view unit) {
  const auto* found = std::ranges::find(time_units, unit, &Factor::first);
  return found != time_units.end() ? std::optional(found->second) : std::nullopt;
}

double rate_of(std::string_view unit) {
  const std::string lower = lowercase(unit);
  if (lower == "fps") return 1;
  const std::size_t slash = std::min(unit.find('/'), unit.size());
  // "GFLOPS" and "MHz" are rates without a slash.
  const bool implies_seconds = lower.ends_with("ops") || lower.ends_with("hz");
  const std::optional<double> period = slash < unit.size() ? seconds_in(lower.substr(slash + 1))
                                       : implies_seconds   ? std::optional(1.0)
                                                           : std::nullopt;
  if (!period) {
    throw Failure(format(
        R"(the unit "{}" is neither a rate, such as "GB/s", nor one of "s", "ms", "us" and "ns")", unit));
  }
  const std::optional<double> factor = prefix_factor(unit.substr(0, slash));
  if (!factor) {
    throw Failure(
        format(R"(it is not clear whether the unit "{}" has a prefix. Set one apart, as in "G rows/s", )"
               R"(or start with a word in lower case, as in "rows/s")",
               unit));
  }
  return *factor / *period;
}

double figure_of(const Work& work, double seconds) {
  const std::optional<double> unit = seconds_in(work.unit);
  return unit ? seconds / work.parts / *unit : work.amount / seconds / rate_of(work.unit);
}

}  // namespace cruller::timing
