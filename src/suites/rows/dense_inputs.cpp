#include "suites/rows/dense_inputs.hpp"

#include "numeric/values.hpp"
#include "suites/rows/layout.hpp"

namespace cruller::rows {
namespace {

/// The points in a binade: where a result needs computing, where it does not, and far out.
constexpr std::uint64_t fine_points = 1024;
constexpr std::uint64_t coarse_points = 64;
constexpr std::uint64_t far_points = 1;

/// The exponents up to which, in size, a grid is fine and is at least coarse.
struct Reach {
  int fine;
  int coarse;
};
/// Only one float has a vectorised reference. For the others the grid thins out where tables and seams end.
constexpr Reach of_one_float{150, 150};
constexpr Reach of_one_double_approximated{10, 64};
constexpr Reach of_one_double_exact{4, 64};
constexpr Reach of_several_approximated{4, 32};
constexpr Reach of_several_exact{0, 16};

/// So many points of a binade tell whether its results are constant, or are the arguments.
constexpr int probes = 8;
/// How often the other arguments are drawn: for a defined result, and for one that depends on this argument.
constexpr int draws_for_defined = 12;
constexpr int draws_for_telling = 4;

/// All cases of a pack share its launches, so each spreads its inputs over about as many.
constexpr std::size_t most_launches = 32;
/// A launch costs about so much anyway, for the usual inputs.
constexpr std::size_t smallest_launch = 3 * detail::block_size;

/// The bit patterns from `first` on that have one sign and one exponent.
struct Binade {
  std::uint64_t first;
  std::uint64_t size;
  int exponent;
};

std::vector<Binade> binades_of(Scalar type) {
  const std::uint64_t normal = std::uint64_t{1} << format_of(type).fraction_bits;
  const std::uint64_t end = bits_of(type, infinity<Real>);
  std::vector<Binade> binades;
  for (const std::uint64_t sign : {std::uint64_t{0}, top_bit(type)}) {
    int exponent = std::ilogb(value_of(type, 1));
    for (std::uint64_t first = 1; first < end; first += binades.back().size)
      binades.push_back({sign | first, std::min(first, normal), exponent++});
  }
  return binades;
}

class Grid {
 public:
  explicit Grid(const TestedFunction& function)
      : function_(function),
        elements_(function.rules.front().elements),
        random_(0, function.overload.name(function.overload.widths.front())),
        input_(elements_.size()) {
    inputs_.columns = elements_.size();
  }

  Inputs take() {
    const Overload& overload = function_.overload;
    const bool lone = elements_.size() == 1;
    const bool approximated = overload.is_approximated() && !overload.row->whole_vector;
    const Reach reach = !lone ? (approximated ? of_several_approximated : of_several_exact)
                        : elements_.front().type == Scalar::f32 ? of_one_float
                        : approximated                          ? of_one_double_approximated
                                                                : of_one_double_exact;
    for (std::size_t argument = 0; argument < function_.arguments.size(); ++argument) {
      const Parameter& parameter = function_.arguments[argument];
      if (!is_float(parameter.type)) continue;
      const std::size_t column = overload.column_of(argument);
      for (const Binade& binade : binades_of(parameter.type)) {
        const auto within = [&](int limit) { return binade.exponent >= -limit && binade.exponent < limit; };
        const bool fine = within(reach.fine) && (!lone || needs_computing(binade));
        const std::uint64_t points = fine ? fine_points : within(reach.coarse) ? coarse_points : far_points;
        // With equal steps, no window as wide as one of them is missed.
        if (lone && is_undefined(binade.first) && is_undefined(binade.first + binade.size - 1)) continue;
        const std::uint64_t step = std::max<std::uint64_t>(binade.size / points, 1);
        for (std::uint64_t at = random_.below(step); at < binade.size; at += step) {
          if (lone) {
            inputs_.bits.push_back(binade.first + at);
          } else {
            add_with_others(column + at / step % parameter.span, binade.first + at, reach.fine > 0);
          }
        }
      }
    }
    return std::move(inputs_);
  }

 private:
  /// An input outside the domain shows nothing, and a driver need not keep it from spoiling the other lanes.
  bool is_undefined(std::uint64_t bits) {
    return std::ranges::all_of(function_.rules, [&](const Rule& rule) {
      rule.accept(std::span(&bits, 1), 0, expected_);
      return expected_.unjudged;
    });
  }

  /// Whether some judged result is neither constant nor simply the argument.
  bool needs_computing(const Binade& binade) {
    for (const Rule& rule : function_.rules) {
      std::optional<Real> first;
      bool constant = true;
      bool argument = true;
      for (int probe = 0; probe < probes; ++probe) {
        input_[0] = binade.first + (probe == 0   ? 0
                                    : probe == 1 ? binade.size - 1
                                                 : random_.below(binade.size));
        rule.accept(input_, 0, expected_);
        if (expected_.unjudged || std::isnan(expected_.exact)) continue;
        const Real result = is_float(rule.type)
                                ? round_to(rule.format, expected_.exact, Rounding::nearest_even)
                                : expected_.exact;
        if (!first) first = result;
        constant &= result == *first;
        argument &= result == value_of(elements_[0].type, input_[0]);
      }
      if (!constant && !argument) return true;
    }
    return false;
  }

  /// Of about the size of 1; a quarter of them are whole numbers.
  std::uint64_t moderate_value(Scalar type) {
    const double value = random_.uniform(-8, 8);
    const std::uint64_t kind = random_.below(4);
    if (!is_float(type) || kind == 0) return bits_of(type, std::rint(value));
    return bits_of(type, kind == 1 ? value : std::fabs(value) / 8);
  }

  /// The other arguments are by turns moderate and near this one, since `pow` needs the first and `atan2` the
  /// second. The way that worked last is tried first.
  void add_with_others(std::size_t walking, std::uint64_t bits, bool wants_telling) {
    const Rule& rule = function_.rules.front();
    const Scalar type = elements_[walking].type;
    for (int draw = 1; draw <= draws_for_defined; ++draw, near_ = !near_) {
      for (std::size_t column = 0; column < elements_.size(); ++column) {
        input_[column] = column == walking                         ? bits
                         : near_ && elements_[column].type == type ? bits ^ random_.below(2 * quiet_bit(type))
                                                                   : moderate_value(elements_[column].type);
      }
      if (!rule.defines(input_)) continue;
      if (wants_telling && draw < draws_for_telling) {
        const Real size = std::fabs(rule.exact(input_));
        if (std::isnan(size) || size < rule.format.min_normal || size > rule.format.max()) continue;
      }
      inputs_.bits.append_range(input_);
      // An exact function gives no sign of which way suits it, so it gets both.
      if (!wants_telling || random_.below(8) == 0) near_ = !near_;
      return;
    }
  }

  const TestedFunction& function_;
  std::span<const Rule::Element> elements_;
  Random random_;
  std::vector<std::uint64_t> input_;
  Expectation expected_;
  bool near_ = false;
  Inputs inputs_;
};

}  // namespace

Inputs dense_inputs(const TestedFunction& function) { return Grid(function).take(); }

std::size_t dense_launch_size(const Inputs& dense) {
  return std::max(smallest_launch, round_up(dense.size() / most_launches, detail::block_size));
}

}  // namespace cruller::rows
