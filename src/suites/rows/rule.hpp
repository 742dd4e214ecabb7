// The verdict on one result: a row's rule, fitted to a device and to the build options.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "numeric/accepted.hpp"
#include "numeric/format.hpp"
#include "suites/rows/float_rules.hpp"
#include "suites/rows/overload.hpp"

namespace cruller::rows {

/// What a rule says of one input.
struct Expectation {
  bool unjudged = false;
  Accepted accepted;
  /// The result that is usual but not required. Another one gives a note.
  std::optional<std::uint64_t> customary;

  Real exact = 0;
  Real unit = 1;           ///< Of the reported error.
  Real tolerance = 0;      ///< In that unit.
  bool own_bound = false;  ///< The tolerance is Cruller's and not the specification's.
  bool measured = true;    ///< False where a flush may make a right result look far off.
};

struct Judgement {
  bool unjudged = false;
  bool wrong = false;
  bool unusual = false;  ///< Allowed, but not the customary result.
  double error = 0;
};

/// The sizes from 1 over this up to this are moderate: no formula in use overflows or cancels much on them.
constexpr double moderate_limit(Scalar type) { return type == Scalar::f16 ? 8 : 256; }

/// The rule for one output of an overload. An input is the bits of all its arguments' elements.
struct Rule {
  using Input = std::span<const std::uint64_t>;

  Rule(const Overload& overload, std::size_t output_index, const FloatRules& float_rules);

  /// Whether the specification says anything of this input.
  bool defines(Input input) const;
  /// Whether some result for it would be wrong.
  bool judges(Input input) const;
  /// The result before rounding, for a `real` reference.
  Real exact(Input input) const;
  /// Reuses `expected`, to save an allocation.
  void accept(Input input, std::size_t lane, Expectation& expected) const;
  Judgement judge(const Expectation& expected, std::uint64_t got) const;

  bool is_exact() const { return bound == 0 && !coarse; }
  /// Whether the tolerance and the domain come from `allowance`.
  bool has_allowance() const { return coarse || relaxed != nullptr; }
  Allowance allowance(const Real* arguments, Real value) const;
  std::string_view unit_name() const { return is_float(type) && !output->absolute ? "ulp" : "absolute"; }

  struct Element {
    Scalar type;
    bool flushes;
    bool finite_only;
    bool without_nan;
  };

  const Output* output;
  Call call;
  std::vector<Element> elements;
  Scalar type;
  FloatFormat format;
  double bound;  ///< As in `Bounds`, with Cruller's own in place of an unspecified one.
  bool own_bound;
  bool coarse;  ///< Neither the range nor the accuracy is specified, so only gross errors at moderate inputs
                ///< count.
  bool has_custom;      ///< The row is `customary`.
  bool only_customary;  ///< The device is older than the rule.
  Edges edges;
  Relaxed relaxed = nullptr;
  Rounding rounding;
  bool flushes;  ///< The result may be flushed.
  bool finite_only;
  bool signless_zeros;
  bool unsafe;
};

/// An overload, ready to be judged on one device.
struct TestedFunction {
  TestedFunction(const Overload& overload, const FloatRules& float_rules);

  /// Such as "pow(2 (0x40000000), 0.5 (0x3f000000))".
  std::string describe(Rule::Input input, int width) const;

  Overload overload;
  std::vector<Parameter> arguments;
  std::vector<Parameter> results;
  std::vector<Rule> rules;  ///< One for each result.
};

}  // namespace cruller::rows
