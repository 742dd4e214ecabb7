// The specification's table for -cl-unsafe-math-optimizations. It allows 8192 ulp, or a formula derived from
// other relaxed functions; the absolute errors here are what those formulas can lose.
#pragma once

#include <cruller/exact.hpp>
#include <cruller/rows.hpp>

namespace cruller::relaxed {

/// 4096 ulp become twice as many in a product, which adds its own rounding.
constexpr double derived_ulps = 8194;

inline Allowance inverse_circular(const Real* /*x*/, Real /*exact*/, double /*bound*/) { return {4096}; }
inline Allowance derived(const Real* x, Real /*exact*/, double /*bound*/) {
  return {.ulps = derived_ulps, .defined = *x != 0};
}

/// A sum or a logarithm near 1 is good to 2^-21 absolute.
template <int Limit>
Allowance derived_near_one(const Real* x, Real /*exact*/, double /*bound*/) {
  return {derived_ulps, 0x1p-20, Limit == 0 || std::fabs(*x) <= Limit};
}

inline Allowance acosh(const Real* x, Real exact, double /*bound*/) {
  return {derived_ulps, 0x1p-20 + 0x1p-23 / std::max(static_cast<double>(exact), 0x1p-12), *x < 0x1p63};
}

inline Allowance asinh(const Real* x, Real /*exact*/, double /*bound*/) {
  const auto cancelled = static_cast<double>(std::min<Real>(*x, 0));
  return {derived_ulps, 0x1p-19 * (1 + cancelled * cancelled), *x > -256 && *x < 0x1p63};
}

inline Allowance atan2(const Real* x, Real /*exact*/, double /*bound*/) {
  const auto moderate = [](Real value) { return std::fabs(value) >= 0x1p-62 && std::fabs(value) <= 0x1p62; };
  return {.ulps = 2 * derived_ulps, .defined = moderate(x[0]) && moderate(x[1])};
}

/// Beyond a half turn the table says only that the error is larger, so the bound for the next few is our own.
inline Allowance sine_at(Real half_turns) {
  if (std::fabs(half_turns) <= 1) return {0, 0x1p-11};
  return {.absolute = 0x1p-5, .defined = std::fabs(half_turns) <= 32, .own = true};
}
inline Allowance sine(const Real* x, Real /*exact*/, double /*bound*/) {
  return sine_at(*x / exact::pi<Real>);
}
inline Allowance sine_pi(const Real* x, Real /*exact*/, double /*bound*/) { return sine_at(*x); }

/// A `native_` function's range is the driver's choice, but none is of use without these angles.
inline Allowance native_angle(const Real* x, Real /*exact*/, double /*bound*/) {
  return {.defined = std::fabs(*x) <= 1.5};
}

/// The table leaves a remainder exact. Without the table it may come from a rough quotient, and so from the
/// other side of a jump.
inline Allowance remainder(const Real* x, Real /*exact*/, double bound) {
  const Real halves = std::fabs(2 * x[0] / x[1]);
  return {.defined =
              bound != Bounds::unspecified || (halves < 16 && std::fabs(halves - std::rint(halves)) > 0.125)};
}

/// A sine over a cosine, each off by 2^-11.
inline Allowance tangent_within(bool in_domain, Real exact) {
  const auto size = static_cast<double>(std::fabs(exact));
  const double cosine = 1 / std::sqrt(1 + size * size);
  return {derived_ulps, 0x1.01p-11 * (1 + size) / (cosine - 0x1.01p-11), in_domain && cosine > 0x1p-9};
}
inline Allowance tangent(const Real* x, Real exact, double /*bound*/) {
  return tangent_within(std::fabs(*x) <= exact::pi<Real>, exact);
}
inline Allowance tangent_pi(const Real* x, Real exact, double /*bound*/) {
  return tangent_within(std::fabs(*x) <= 1, exact);
}

inline Allowance exponential(const Real* x, Real /*exact*/, double bound) {
  return {bound + std::floor(std::fabs(2 * static_cast<double>(*x)))};
}

inline Allowance logarithm(const Real* x, Real /*exact*/, double bound) {
  return *x >= 0.5 && *x <= 2 ? Allowance{0, 0x1p-21} : Allowance{bound};
}

/// The exponent multiplies the absolute error of a logarithm near 1.
inline Allowance power(const Real* x, Real /*exact*/, double /*bound*/) {
  const double exponent = std::fabs(static_cast<double>(x[1]));
  const bool near_one = std::fabs(x[0]) >= 0.5 && std::fabs(x[0]) <= 2;
  return {.ulps = derived_ulps + (near_one ? 8 * exponent : 0),
          .defined = x[0] != 0 && exponent <= (near_one ? 0x1p16 : 0x1p24)};
}

}  // namespace cruller::relaxed
