// Math functions whose result is exact or correctly rounded.
#include <cruller/rows.hpp>

#include "arithmetic.hpp"
#include "relaxed.hpp"

using namespace cruller;

namespace {

constexpr int int_max = std::numeric_limits<int>::max();

constexpr auto fraction_of = []<class T>(const Call& call, T x) {
  const T below_one = 1 - static_cast<T>(format_of(call.type).epsilon) / 2;
  const T rest = sum(call, x, -std::floor(x));
  return ((x == 0) | (std::fabs(x) == infinity<T>)) ? std::copysign(T{0}, x)
         : rest > below_one                         ? below_one
                                                    : rest;
};

/// Where the formula of `fract` and the list of edge results disagree: at -0 and at -infinity.
template <class T>
bool has_negative_zero_fraction(T x) {
  return ((x == 0) & (std::copysign(T{1}, x) < 0)) | (x == -infinity<T>);
}

/// IEEE 754 gives a NaN the sign too, but OpenCL C has no word on it.
template <class T>
Answer<T> with_sign_of(T x, T sign) {
  const T value = std::copysign(x, sign);
  return either(value, std::isnan(x) ? -value : value);
}

constexpr auto next_after = []<class T>(const Call& call, T x, T y) {
  const FloatFormat format = format_of(call.type);
  const T size = std::fabs(x);
  const T inward = size == infinity<T>
                       ? format.max()
                       : size - gap_above(format, size * (1 - std::numeric_limits<T>::epsilon()));
  const T stepped =
      x == 0
          ? std::copysign(gap_above(format, size), y)
          : std::copysign(std::copysign(T{1}, x) * (y - x) > 0 ? size + gap_above(format, size) : inward, x);
  const T value = std::isunordered(x, y) ? not_a_number<T> : x == y ? y : stepped;
  // A flushing device may step from zero straight to the smallest normal value.
  const T from_zero = smallest_kept(call);
  return either(value, ((x == 0) & (std::fabs(y) > 0)) ? std::copysign(from_zero, y) : value);
};

/// The low seven bits of the quotient, with its sign; 0 where the remainder is NaN.
constexpr auto low_quotient = []<class T>(T x, T y) {
  const T rest = exact::fmod(std::fabs(x), 128 * std::fabs(y));
  const T quotient = std::rint((rest - exact::remainder(rest, y)) / std::fabs(y));
  return (std::isnan(quotient) | (quotient == 128)) ? 0 : std::copysign(quotient, x) * std::copysign(T{1}, y);
};

/// Fused, or a rounded product and then a rounded sum. A product that may be flushed is not judged.
constexpr auto multiply_add = [](const Call& call, Real x, Real y, Real z) {
  const FloatFormat format = format_of(call.type);
  const Real product = times(call, x, y);
  const Real value = fused(call, x, y, z);
  if (call.type != Scalar::f32 || call.embedded) {
    // Our own bound counts in ulps of the larger term, and holds where neither is near an end of the range.
    const Real larger_term = std::max(std::fabs(product), std::fabs(z));
    return Answer<Real>{value, value,
                        std::isfinite(value) && larger_term < format.top_binade / 2 &&
                            larger_term >= format.min_normal / format.epsilon,
                        ulp_at(format, larger_term) / ulp_at(format, value)};
  }
  return Answer<Real>{value, sum(call, round_to(format, product, call.rounding), z),
                      !(call.flushes && is_subnormal(format, product))};
};

}  // namespace

CRULLER_ROWS(math_exact) {
  const auto add = [&](const char* name) -> Row& {
    return rows.add("math", name).types(float_types).keeps_infinities();
  };
  constexpr auto floor = [](auto x) { return std::floor(x); };
  constexpr auto trunc = [](auto x) { return std::trunc(x); };
  constexpr auto remainder = [](auto x, auto y) { return exact::remainder(x, y); };

  add("ceil").real([](auto x) { return std::ceil(x); });
  add("floor").real(floor);
  add("trunc").real(trunc);
  add("rint").real([](auto x) { return std::rint(x); });
  add("round").real([]<class T>(T x) {
    const T whole = std::trunc(x);
    return whole + std::copysign(std::fabs(x - whole) >= T{0.5} ? T{1} : T{0}, x);
  });

  constexpr const char* signed_nan =
      "IEEE 754 sets the sign of a NaN too, on which the specification is silent";
  add("fabs").customary(signed_nan).real([]<class T>(T x) { return with_sign_of(x, T{1}); });
  add("copysign").customary(signed_nan).real([](auto x, auto y) { return with_sign_of(x, y); });
  add("fdim").real([]<class T>(const Call& call, T x, T y) { return x <= y ? T{0} : sum(call, x, -y); });
  for (const Operand other : {gentype, sgentype}) {
    add("fmax").customary(first_zero).takes({gentype, other}).real([](auto x, auto y) {
      return larger(x, y);
    });
    add("fmin").customary(first_zero).takes({gentype, other}).real([](auto x, auto y) {
      return smaller(x, y);
    });
  }
  add("maxmag").customary(first_zero).real([](auto x, auto y) {
    return larger(std::fabs(y) > std::fabs(x) ? y : x, std::fabs(x) > std::fabs(y) ? x : y);
  });
  add("minmag").customary(first_zero).real([](auto x, auto y) {
    return smaller(std::fabs(y) < std::fabs(x) ? y : x, std::fabs(x) < std::fabs(y) ? x : y);
  });
  add("nextafter").real(next_after).rounds(Rounding::nearest_even);
  add("nan").takes({ugentype}).gives_quiet_nan().real([]<class T>(T /*code*/) { return not_a_number<T>; });

  add("fma").real([](const Call& call, auto x, auto y, auto z) { return fused(call, x, y, z); });
  add("mad")
      .real(multiply_add)
      .ulps({0, unspecified, unspecified, unspecified})
      .own_bounds({0, 8192, 8192, 16})
      .edges({});
  add("fmod").loops().relaxed(relaxed::remainder).real([](auto x, auto y) { return exact::fmod(x, y); });
  add("remainder").loops().relaxed(relaxed::remainder).real(remainder);
  add("remquo")
      .loops()
      .relaxed(relaxed::remainder)
      .form("call_with_quotient")
      .real(remainder)
      .stores(Scalar::i32)
      .real(low_quotient);

  for (const Operand exponent : {Operand(Scalar::i32), Operand(Scalar::i32).of(1)}) {
    add("ldexp")
        .takes({gentype, exponent})
        .rounds(Rounding::nearest_even)
        .also({-25, -126, -149, -150, 277, -277, 1023, -1074, -1075, 2097, -2098})
        .real(
            [](Real x, Real n) { return std::ldexp(x, static_cast<int>(std::clamp<Real>(n, -4096, 4096))); });
  }
  add("logb").real([](auto x) { return exact::logb(x); });
  // FP_ILOGB0 is INT_MIN or -INT_MAX, and FP_ILOGBNAN is INT_MAX or INT_MIN.
  add("ilogb").gives(Scalar::i32).real([]<class T>(T x) {
    const T exponent = x == 0 ? -int_max : is_finite(x) ? exact::logb(x) : int_max;
    return either(exponent, ((x == 0) | std::isnan(x)) ? T{-int_max - 1} : exponent);
  });
  add("frexp").real([](auto x) { return exact::fraction(x); }).stores(Scalar::i32).real([](auto x) {
    return ((x != 0) & is_finite(x)) ? exact::logb(x) + 1 : 0;
  });
  add("modf")
      .real(
          []<class T>(T x) { return std::copysign(std::fabs(x) == infinity<T> ? 0 : x - std::trunc(x), x); })
      .stores(gentype)
      .real(trunc);

  add("fract")
      .real([](const Call& call, auto x) {
        return only_if(!has_negative_zero_fraction(x), fraction_of(call, x));
      })
      .stores(gentype)
      .real(floor);
  // The list of edge results says -0, which most drivers miss; that must not hide their other results.
  add("fract")
      .variant("negative_zero")
      .real([]<class T>(T x) { return only_if(has_negative_zero_fraction(x), -T{0}); })
      .stores(gentype)
      .spaces({Space::private_})
      .real([](auto x) { return only_if(has_negative_zero_fraction(x), x); });
}
