// The mathematical functions of the references. Each has two forms. On `long double` it is accurate to a
// few units in the last place, at every input. On `double` it is written for a vectorised loop, and promises
// only 36 bits, for an argument that a float can hold and that is neither zero nor infinite; a result far
// outside the range of float may be replaced by another such.
#pragma once

#include <numbers>

#include "cruller/float_format.hpp"

// glibc declares its vector functions only under -ffast-math, which would spoil everything else.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#if __GLIBC_PREREQ(2, 35)
extern "C" {
#define CRULLER_LIBMVEC __attribute__((simd("notinbranch")))
CRULLER_LIBMVEC double acos(double) noexcept;
CRULLER_LIBMVEC double asin(double) noexcept;
CRULLER_LIBMVEC double asinh(double) noexcept;
CRULLER_LIBMVEC double atan(double) noexcept;
CRULLER_LIBMVEC double atan2(double, double) noexcept;
CRULLER_LIBMVEC double cbrt(double) noexcept;
CRULLER_LIBMVEC double erf(double) noexcept;
CRULLER_LIBMVEC double erfc(double) noexcept;
CRULLER_LIBMVEC double expm1(double) noexcept;
CRULLER_LIBMVEC double log(double) noexcept;
CRULLER_LIBMVEC double log1p(double) noexcept;
CRULLER_LIBMVEC double sinh(double) noexcept;
CRULLER_LIBMVEC double tanh(double) noexcept;
#undef CRULLER_LIBMVEC
}
#endif
#endif

namespace cruller::exact {

using Wide = long double;

template <class T>
constexpr T pi = std::numbers::pi_v<T>;

/// Clamps the magnitude, also of a NaN. libmvec is ten times slower wherever a result is not finite and
/// normal. This works on the bits, since the compiler would undo a conditional around the call.
inline double confined(double x, double low, double high) {
  const auto bits = [](double value) { return std::bit_cast<std::int64_t>(value); };
  const std::int64_t size = std::max(std::min(bits(std::fabs(x)), bits(high)), bits(low));
  return std::copysign(std::bit_cast<double>(size), x);
}

template <class T>
T nan_unless(bool valid, T result) {
  return valid ? result : not_a_number<T>;
}

template <class T>
bool is_odd(T x) {
  return std::fabs(x - 2 * std::rint(x / 2)) == 1;
}

/// An ULP doubles above 1, so a result that is a hair above must not be rounded onto it.
inline Wide above_one_if(bool above, Wide result) {
  return above && result == 1 ? 1 + std::numeric_limits<Wide>::epsilon() : result;
}

// ---- Exponentials and logarithms

inline Wide exp(Wide x) { return above_one_if(x > 0, std::exp(x)); }
inline Wide exp2(Wide x) { return above_one_if(x > 0, std::exp2(x)); }
inline Wide exp10(Wide x) { return above_one_if(x > 0, ::exp10l(x)); }
inline Wide expm1(Wide x) { return std::expm1(x); }
inline Wide log(Wide x) { return std::log(x); }
inline Wide log2(Wide x) { return std::log2(x); }
inline Wide log10(Wide x) { return std::log10(x); }
inline Wide log1p(Wide x) { return std::log1p(x); }
inline Wide cbrt(Wide x) { return std::cbrt(x); }
inline Wide hypot(Wide x, Wide y) { return std::hypot(x, y); }
inline Wide pow(Wide x, Wide y) {
  return above_one_if(x != 1 && y != 0 && std::isfinite(y) && x != -1 && (std::fabs(x) > 1) == (y > 0),
                      std::pow(x, y));
}

/// Taylor's series: 36 bits take less time than libmvec's 52, and vectorise where there is no libmvec.
inline double exp2(double x) {
  const double capped = 600 < x ? 600 : x;
  const double held = -600 > capped ? -600 : capped;
  // The sum has the nearest integer in its low bits, biased as an exponent is.
  constexpr double shifter = 0x1.8p52 + 1023;
  const double shifted = held + shifter;
  const double r = (held - (shifted - shifter)) * std::numbers::ln2;
  const double s = r * r;
  const double low = (1 + r) + s * (1. / 2 + r * (1. / 6));
  const double high =
      (1. / 24 + r * (1. / 120)) + s * (1. / 720 + r * (1. / 5040) + s * (1. / 40320 + r * (1. / 362880)));
  return (low + s * s * high) * std::bit_cast<double>(std::bit_cast<std::uint64_t>(shifted) << 52);
}
inline double exp(double x) { return exp2(x * std::numbers::log2e); }
inline double exp10(double x) { return exp2(x * (std::numbers::ln10 / std::numbers::ln2)); }
inline double expm1(double x) { return nan_unless(!std::isnan(x), std::expm1(confined(x, 0, 400))); }
inline double log(double x) {
  return nan_unless(x > 0, std::log(std::fabs(confined(x, 0x1p-1000, 0x1p1000))));
}
inline double log2(double x) { return log(x) * std::numbers::log2e; }
inline double log10(double x) { return log(x) * std::numbers::log10e; }
inline double log1p(double x) {
  // As unsigned numbers, the bits of negative doubles come after all positive ones, in order of magnitude.
  const std::uint64_t above_pole =
      std::min(std::bit_cast<std::uint64_t>(x), std::bit_cast<std::uint64_t>(0x1p-50 - 1));
  const double result = std::log1p(confined(std::bit_cast<double>(above_pole), 0, 0x1p1000));
  return x == -1 ? -infinity<double> : nan_unless(x > -1, result);
}
inline double cbrt(double x) { return std::cbrt(x); }
inline double hypot(double x, double y) { return std::sqrt(x * x + y * y); }
inline double pow(double x, double y) {
  const double size = exp(y * log(std::fabs(x)));
  return nan_unless((x > 0) | (y == std::rint(y)), ((x < 0) & is_odd(y)) ? -size : size);
}

template <class T>
T powr(T x, T y) {
  const bool indeterminate =
      ((y == 0) & ((x == 0) | (x == infinity<T>))) | ((x == 1) & (std::fabs(y) == infinity<T>));
  return nan_unless((x >= 0) & !std::isnan(y) & !indeterminate, pow(std::fabs(x), y));
}

inline Wide rootn(Wide x, Wide n) {
  if (n == 0 || (x < 0 && !is_odd(n))) return not_a_number<Wide>;
  Wide root = std::pow(std::fabs(x), 1 / n);
  // A step of Newton's method makes up for the rounding of 1 / n.
  if (std::isnormal(root)) root += root * (std::fabs(x) / std::pow(root, n) - 1) / n;
  return is_odd(n) ? std::copysign(root, x) : root;
}

// ---- Trigonometric functions

/// The sine of an angle of at most a quarter turn, given in half turns.
inline Wide sine_within(Wide half_turns) { return std::sin(pi<Wide> * half_turns); }

/// Taylor's series: libmvec would reduce the angle a second time.
inline double sine_within(double half_turns) {
  const double x = pi<double> * half_turns;
  const double s = x * x;
  const double s2 = s * s;
  const double low = (1 - s * (1. / 6)) + s2 * (1. / 120 - s * (1. / 5040));
  const double high = (1. / 362880 - s * (1. / 39916800)) +
                      s2 * (1. / 6227020800 - s * (1. / 1307674368000) + s2 * (1. / 355687428096000));
  return x * (low + s2 * s2 * high);
}

template <class T>
T sinpi(T x) {
  const T turn = x - 2 * std::rint(x / 2);
  const T folded = std::fabs(turn) > T{0.5} ? std::copysign(T{1}, turn) - turn : turn;
  return folded == 0 ? std::copysign(T{0}, x) : sine_within(folded);
}

template <class T>
T cospi(T x) {
  return sine_within(T{0.5} - std::fabs(x - 2 * std::rint(x / 2)));
}

template <class T>
T tanpi(T x) {
  return sinpi(x) / cospi(x);
}

/// sin(x + quarters * pi / 2). A float times 24 bits of 2 / pi is exact, so whole turns drop out exactly.
inline double shifted_sine(double x, double quarters) {
  static constexpr double two_over_pi[] = {0xa2f983p-24,  0x6e4e44p-48,  0x1529fcp-72,
                                           0x2757d1p-96,  0xf534ddp-120, 0xc0db62p-144,
                                           0x95993cp-168, 0x439041p-192, 0xfe5163p-216};
  // For a large x the first two give only whole turns.
  const auto piece = [large = std::fabs(x) >= 0x1p73](auto from) { return large ? from(2) : from(0); };
  double rest = 0;
#pragma GCC unroll 4
  for (int step = 0; step < 4; ++step) {
    rest += x * piece([=](int first) { return two_over_pi[first + step]; });
    const double whole = std::rint(rest);
    // A product this large is a multiple of 4.
    quarters += (step > 1 || std::fabs(whole) < 0x1p50) ? whole : 0;
    rest -= whole;
  }
  rest += x * piece([](int first) {
            return two_over_pi[first + 4] + two_over_pi[first + 5] + two_over_pi[first + 6];
          });
  const auto quadrant = std::bit_cast<std::uint64_t>(quarters + 0x1.8p52);
  const double sine = sine_within(((quadrant & 1) != 0 ? 1 - std::fabs(rest) : rest) / 2);
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(sine) ^ (quadrant & 2) << 62);
}

inline Wide sin(Wide x) { return std::sin(x); }
inline Wide cos(Wide x) { return std::cos(x); }
inline Wide tan(Wide x) { return std::tan(x); }
inline Wide asin(Wide x) { return std::asin(x); }
inline Wide acos(Wide x) { return std::acos(x); }

inline double sin(double x) { return shifted_sine(x, 0); }
inline double cos(double x) { return shifted_sine(x, 1); }
inline double tan(double x) { return sin(x) / cos(x); }
inline double asin(double x) { return nan_unless(std::fabs(x) <= 1, std::asin(confined(x, 0, 1))); }
inline double acos(double x) { return nan_unless(std::fabs(x) <= 1, std::acos(confined(x, 0, 1))); }

template <class T>
T atan2pi(T y, T x) {
  const T result = std::atan2(y, x) / pi<T>;
  // Three quarters, which the two roundings may miss.
  return ((std::fabs(y) == infinity<T>)&(x == -infinity<T>)) ? std::copysign(T{0.75}, y) : result;
}

// ---- Hyperbolic functions

inline Wide sinh(Wide x) { return std::sinh(x); }
inline Wide cosh(Wide x) { return above_one_if(x != 0, std::cosh(x)); }
inline Wide acosh(Wide x) { return std::acosh(x); }
inline Wide atanh(Wide x) { return std::atanh(x); }

inline double sinh(double x) { return nan_unless(!std::isnan(x), std::sinh(confined(x, 0, 400))); }
inline double cosh(double x) {
  const double grown = exp(x);
  return (grown + 1 / grown) / 2;
}
inline double acosh(double x) {
  return nan_unless(x >= 1, log1p(x - 1 + std::sqrt(std::fabs((x - 1) * (x + 1)))));
}
inline double atanh(double x) {
  const double size = std::fabs(x);
  const double result = size == 1 ? infinity<double> : log1p(2 * size / (1 - size)) / 2;
  return nan_unless(size <= 1, std::copysign(result, x));
}

// ---- Error and gamma functions

inline Wide erfc(Wide x) { return above_one_if(x < 0, std::erfc(x)); }
inline Wide tgamma(Wide x) { return std::tgamma(x); }
inline Wide lgamma(Wide x) {
  int sign = 0;
  return ::lgammal_r(x, &sign);
}

inline double erfc(double x) { return nan_unless(!std::isnan(x), std::erfc(confined(x, 0, 20))); }

/// Stirling's series, moved up by 8 for a small argument, and reflected for a negative one. Near its zeros
/// the error is 2^-45 absolute, which serves `tgamma`; `lgamma` has no bound to check.
inline double lgamma(double x) {
  const double z = std::fabs(x);
  const double small = confined(z, 0, 8);
  const double product =
      small * (small + 1) * (small + 2) * (small + 3) * (small + 4) * (small + 5) * (small + 6) * (small + 7);
  const double w = z < 8 ? z + 8 : z;
  const double r = 1 / w;
  const double s = r * r;
  const double series =
      r *
      (1. / 12 -
       s * (1. / 360 - s * (1. / 1260 - s * (1. / 1680 - s * (1. / 1188 - s * (691. / 360360 - s / 156))))));
  const double stirling = (w - 0.5) * log(w) - w + 0.91893853320467274178 + series;
  const double sine = std::fabs(sinpi(z));
  const double correction = log((z < 8 ? 1 / product : 1) * (x < 0 ? z * sine / pi<double> : 1));
  const double result = x < 0 ? -(stirling + correction) : stirling + correction;
  return ((x < 0) & (sine == 0)) ? infinity<double> : ((x == 1) | (x == 2)) ? 0 : result;
}

/// Of the gamma function; 0 at its poles.
template <class T>
T gamma_sign(T x) {
  const T below = std::floor(x);
  return x > 0 ? 1 : x == below ? 0 : is_odd(below) ? -1 : 1;
}

inline double tgamma(double x) { return nan_unless(gamma_sign(x) != 0, gamma_sign(x) * exp(lgamma(x))); }

// ---- Exact operations. On `double` these hold at every argument, but the binary ones only for halves.

inline Wide logb(Wide x) { return std::logb(x); }
inline Wide fraction(Wide x) {
  int exponent = 0;
  return std::frexp(x, &exponent);
}
inline Wide fmod(Wide x, Wide y) { return std::fmod(x, y); }
inline Wide remainder(Wide x, Wide y) { return std::remainder(x, y); }

inline double logb(double x) {
  const std::uint64_t field = std::bit_cast<std::uint64_t>(std::fabs(x)) >> 52;
  const double exponent =
      std::bit_cast<double>(field | std::bit_cast<std::uint64_t>(0x1p52)) - (0x1p52 + 1023);
  return x == 0 ? -infinity<double> : std::fabs(x) < infinity<double> ? exponent : std::fabs(x);
}
inline double fraction(double x) {
  const std::uint64_t kept =
      std::bit_cast<std::uint64_t>(x) & ~std::bit_cast<std::uint64_t>(infinity<double>);
  return ((x != 0) & (std::fabs(x) < infinity<double>))
             ? std::bit_cast<double>(kept | std::bit_cast<std::uint64_t>(0.5))
             : x;
}
inline double left_over(double x, double y, double quotient) {
  // An infinite y has the quotient 0.
  const double rest = x - confined(y, 0, 0x1p1000) * quotient;
  return rest == 0 ? std::copysign(0.0, x) : rest;
}
inline double fmod(double x, double y) { return left_over(x, y, std::trunc(x / y)); }
inline double remainder(double x, double y) { return left_over(x, y, std::rint(x / y)); }

/// x + y, off by so little, and on such a side, that it rounds to float or half as the exact sum does.
template <class T>
T sum_to_round(T x, T y) {
  const T sum = x + y;
  const T from_y = sum - x;
  const T lost = (x - (sum - from_y)) + (y - from_y);
  const bool on_grid = (std::fabs(lost) > 0) & (static_cast<T>(static_cast<double>(sum)) == sum);
  return on_grid ? sum + std::copysign(sum * std::numeric_limits<T>::epsilon(), lost) : sum;
}

}  // namespace cruller::exact
