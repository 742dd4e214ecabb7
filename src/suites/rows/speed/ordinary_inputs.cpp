#include "suites/rows/speed/ordinary_inputs.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"

namespace cruller::rows {
namespace {

/// Ordinary numbers lie within so many octaves of 1: moderate even for half, and inside and outside the
/// domains that end at 1.
constexpr double ordinary_octaves = 3;
/// Beside a float, an integer is an exponent or the like.
constexpr std::uint64_t largest_exponent = 8;
/// Enough to find a domain that holds one draw in a hundred.
constexpr int most_draws = 2000;

/// Each is tried only if those before it give no input.
enum class Reach { ordinary, any_size, any_result };

class OrdinaryDraws {
 public:
  OrdinaryDraws(const TestedFunction& function, Random random) : function_(function), random_(random) {
    for (const Parameter& parameter : function.arguments)
      columns_.insert(columns_.end(), parameter.span, parameter);
    input_.resize(columns_.size());
    has_float_ = std::ranges::any_of(columns_, [](const Parameter& each) { return is_float(each.type); });
    for (const Reach reach : {Reach::ordinary, Reach::any_size, Reach::any_result}) {
      reach_ = reach;
      if (draw(0)) return;
    }
    throw Skip("no input has a defined result with these build options");
  }

  /// The lanes after the first keep its scalar arguments. Where nothing is found, the last input serves
  /// again.
  const std::vector<std::uint64_t>& next(std::size_t lane) {
    draw(lane);
    return input_;
  }

 private:
  bool draw(std::size_t lane) {
    std::vector<std::uint64_t> drawn = input_;
    for (int tries = 0; tries < most_draws; ++tries) {
      for (std::size_t column = 0; column < columns_.size(); ++column) {
        if (lane == 0 || !columns_[column].broadcast) drawn[column] = value(columns_[column].type);
      }
      if (!std::ranges::all_of(function_.rules, [&](const Rule& rule) { return suits(rule, drawn); }))
        continue;
      input_ = drawn;
      return true;
    }
    return false;
  }

  std::uint64_t value(Scalar type) {
    const bool negative = is_signed(type) && random_.below(2) == 0;
    if (is_float(type)) {
      const FloatFormat format = format_of(type);
      const double octaves = reach_ == Reach::any_size ? std::log2(format.top_binade) : ordinary_octaves;
      const Real size = std::exp2(random_.uniform(-octaves, octaves));
      return bits_of(type, round_to(format, negative ? -size : size, Rounding::nearest_even));
    }
    const std::uint64_t size = has_float_ && reach_ != Reach::any_size
                                   ? 1 + random_.below(largest_exponent)
                                   : (random_.bits() & highest(type)) >>
                                         random_.below(static_cast<std::uint64_t>(bits_in(type)) - 1);
    return (negative ? -size : size) & all_ones(type);
  }

  bool suits(const Rule& rule, Rule::Input input) {
    rule.accept(input, 0, expected_);
    if (expected_.unjudged) return false;
    if (!is_float(rule.type) || reach_ == Reach::any_result) return true;
    return std::fabs(expected_.exact) <= rule.format.max() && !is_subnormal(rule.format, expected_.exact);
  }

  const TestedFunction& function_;
  Random random_;
  std::vector<Parameter> columns_;
  bool has_float_ = false;
  Reach reach_ = Reach::ordinary;
  std::vector<std::uint64_t> input_;
  Expectation expected_;
};

}  // namespace

Inputs ordinary_inputs(const TestedFunction& function, int width, std::size_t calls, Random random) {
  OrdinaryDraws draws(function, random);
  const std::size_t lanes = function.overload.lanes(width);
  Inputs inputs{.columns = function.rules.front().elements.size(), .run = lanes};
  for (std::size_t index = 0; index < calls * lanes; ++index)
    inputs.bits.append_range(draws.next(index % lanes));
  return inputs;
}

}  // namespace cruller::rows
