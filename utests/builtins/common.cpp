// Common functions.
#include <cruller/rows.hpp>

#include "arithmetic.hpp"

using namespace cruller;

namespace {

template <class T>
Answer<T> if_finite(T x, T y, Answer<T> answer) {
  return {answer.value, answer.other, is_finite(std::fabs(x) / 2 + std::fabs(y) / 2)};
}

constexpr auto clamped = [](Real x, Real low, Real high) {
  const Answer<Real> raised = larger(x, low);
  const Answer<Real> lowered = smaller(raised.value, high);
  const bool either_zero = lowered.value == 0 && std::signbit(raised.other) != std::signbit(lowered.value);
  return Answer<Real>{lowered.value, either_zero ? -lowered.value : lowered.other, low <= high};
};

constexpr double mix_bound = 1e-3;
/// The formula rounds three times, which toward zero can cost 5 epsilons of the larger end.
constexpr int mix_epsilons = 8;

/// The specification's bound is absolute, so rounding alone breaks it for large ends. There it grows with
/// them.
constexpr auto mixed = [](const Call& call, Real x, Real y, Real weight) {
  const FloatFormat format = format_of(call.type);
  Answer<Real> answer =
      only_if(weight >= 0 && weight <= 1 && std::fabs(y - x) <= format.max(), x + (y - x) * weight);
  answer.scale =
      std::max<Real>(1, mix_epsilons * format.epsilon * std::max(std::fabs(x), std::fabs(y)) / mix_bound);
  return answer;
};

/// Judged where the differences in the specification's own formula neither overflow nor underflow.
constexpr auto smooth_step = [](const Call& call, Real low, Real high, Real x) {
  const FloatFormat format = format_of(call.type);
  const Real t = std::clamp<Real>((x - low) / (high - low), 0, 1);
  const bool moderate =
      high - low >= std::sqrt(format.min_normal) && high - low <= std::sqrt(format.top_binade);
  return only_if(moderate && !std::isnan(x), t * t * (3 - 2 * t));
};

}  // namespace

CRULLER_ROWS(common) {
  const auto add = [&](const char* name) -> Row& { return rows.add("common", name).types(float_types); };

  add("degrees").real([]<class T>(T x) { return x * (180 / exact::pi<T>); }).ulps({2});
  add("radians").real([]<class T>(T x) { return x * (exact::pi<T> / 180); }).ulps({2});
  add("sign").real([]<class T>(T x) {
    const T value = std::isnan(x) ? 0 : std::copysign(static_cast<T>(x != 0), x);
    return either(value, std::isnan(x) ? -value : value);
  });
  for (const Operand other : {gentype, sgentype}) {
    add("clamp").takes({gentype, other, other}).real(clamped);
    add("max").takes({gentype, other}).customary(first_zero).real([](auto x, auto y) {
      return if_finite(x, y, larger(x, y));
    });
    add("min").takes({gentype, other}).customary(first_zero).real([](auto x, auto y) {
      return if_finite(x, y, smaller(x, y));
    });
    add("mix")
        .takes({gentype, gentype, other})
        .real(mixed)
        .absolute({mix_bound, unspecified, unspecified, unspecified})
        .own_bounds({mix_bound})
        .also({0.25, 64, -64});
    add("step").takes({other, gentype}).real([]<class T>(T edge, T x) {
      return only_if(!std::isunordered(edge, x), x < edge ? T{0} : T{1});
    });
    add("smoothstep")
        .takes({other, other, gentype})
        .real(smooth_step)
        .absolute({1e-5, unspecified, unspecified, unspecified})
        // In half, the formula's six roundings can add up to 0.01.
        .own_bounds({0, 1e-3, 1e-5, 0x1p-5})
        .also({0.25, 2, -2});
  }

  // These follow from the formulas alone, and must not hide the functions' other results.
  add("clamp").variant("nan_limit").no_literals().real([](Real x, Real low, Real high) {
    Answer<Real> answer = clamped(x, low, high);
    answer.defined = std::isunordered(low, high);
    return answer;
  });
  add("step").variant("nan").no_literals().real(
      []<class T>(T edge, T x) { return only_if(std::isunordered(edge, x), T{1}); });
}
