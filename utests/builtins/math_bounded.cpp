// Math functions with a bound in ULPs, and their half_ and native_ forms.
// Bounds are for float, float on the embedded profile, double, half, and half on the embedded profile.
#include <cruller/rows.hpp>

#include "arithmetic.hpp"
#include "relaxed.hpp"

using namespace cruller;

namespace {

/// C99's Annex F prescribes the result at zero, infinity and NaN, and wherever it is exactly zero.
constexpr Edges annex_f{.zero_argument = true, .infinite_argument = true, .zero_result = true};
/// For a function that can underflow even in `long double`, to a zero of no promised sign.
constexpr Edges underflowing{.zero_argument = true, .infinite_argument = true};
constexpr Edges of_powers{.zero_argument = true, .infinite_argument = true, .unit_base = true};
constexpr Edges at_infinity{.infinite_argument = true};

/// The float and the double that come closest to a multiple of pi / 2, and others that need a long reduction.
constexpr std::initializer_list<Real> hard_angles{
    0x1.f37c8ap+95L, 0x1.6ac5b262ca1ffp+849L, 0x1.f9cbe2p+7L, 0x1p-70L, 0x1p30L, 1e22L, 355};

/// The domain of the half_ forms.
template <class T>
Answer<T> within_2_to_16(T x, T value) {
  return only_if(std::fabs(x) <= 65536, value);
}

/// The specification bounds none, and drivers lose digits in a difference of large terms. Below 1 the error
/// counts as at 1, since `lgamma` has zeros that no such method comes close to.
constexpr Bounds log_gamma_bounds{8192, 8192, 0x1p20, 32};
constexpr auto log_gamma = []<class T>(const Call& call, T x) {
  const T value = exact::lgamma(x);
  const T size = std::fabs(value);
  // The usual series has a term that overflows a little before the result does.
  const T early = size < format_of(call.type).top_binade ? value : value * infinity<T>;
  return Answer<T>{value, early, true, ((size < 1) & (size > 0)) ? 1 / size : 1};
};

}  // namespace

CRULLER_ROWS(math_bounded) {
  const auto add = [&](const std::string& name) -> Row& {
    // A device that rounds its arithmetic toward zero must still let these overflow.
    return rows.add("math", name)
        .types(float_types)
        .edges(annex_f)
        .rounds(Rounding::nearest_even)
        .keeps_infinities();
  };
  // Gives the `native_` row.
  const auto add_approximations = [&](const std::string& name, const Reference& reference,
                                      Edges edges) -> Row& {
    add("half_" + name).types({Scalar::f32}).reference(reference).ulps({8192}).edges(edges).always_flushes();
    return add("native_" + name)
        .types({Scalar::f32})
        .reference(reference)
        .ulps({unspecified})
        .always_flushes();
  };
  // Gives the accurate function's row.
  const auto add_all_three = [&](const std::string& name, auto function, Edges edges = annex_f) -> Row& {
    Row& accurate = add(name).real(function).edges(edges);
    add_approximations(name, real_reference(function), edges);
    return accurate;
  };

  add_all_three("sqrt",
                [](const Call& call, auto x) {
                  return rounded_once(call, std::sqrt(x), std::sqrt(static_cast<double>(x)));
                })
      .ulps({3, 4, 0, 1.5})
      .rounds(std::nullopt)
      .divides_or_roots();
  add_all_three("rsqrt", [](auto x) { return 1 / std::sqrt(x); }).ulps({2, 4, 2, 1});
  add_approximations("recip", real_reference([](auto x) { return 1 / x; }), annex_f);
  add_approximations("divide", real_reference([](Real x, Real y) { return x / y; }), annex_f);
  add("cbrt").real([](auto x) { return exact::cbrt(x); }).ulps({2, 4, 2, 2}).relaxed(relaxed::derived);
  add("hypot").real([](auto x, auto y) { return exact::hypot(x, y); }).ulps({4, 4, 4, 2, 3});

  constexpr Bounds exponential{3, 4, 3, 2, 3};
  add_all_three(
      "exp", [](auto x) { return exact::exp(x); }, underflowing)
      .ulps(exponential)
      .relaxed(relaxed::exponential);
  add_all_three(
      "exp2", [](auto x) { return exact::exp2(x); }, underflowing)
      .ulps(exponential)
      .relaxed(relaxed::exponential);
  add_all_three(
      "exp10", [](auto x) { return exact::exp10(x); }, at_infinity)
      .ulps(exponential)
      .relaxed(relaxed::derived);
  add("expm1")
      .real([](auto x) { return exact::expm1(x); })
      .ulps(exponential)
      .relaxed(relaxed::derived_near_one<0>);
  add_all_three("log", [](auto x) { return exact::log(x); }).ulps(exponential).relaxed(relaxed::logarithm);
  add_all_three("log2", [](auto x) { return exact::log2(x); }).ulps(exponential).relaxed(relaxed::logarithm);
  add_all_three("log10", [](auto x) { return exact::log10(x); })
      .ulps(exponential)
      .relaxed(relaxed::logarithm);
  add("log1p")
      .real([](auto x) { return exact::log1p(x); })
      .ulps({2, 4, 2, 2, 3})
      .relaxed(relaxed::derived_near_one<0>);

  constexpr Bounds powers{16, 16, 16, 4, 5};
  const auto add_power = [&](const char* name, Edges edges) -> Row& {
    return add(name).ulps(powers).edges(edges).relaxed(relaxed::power);
  };
  add_power("pow", of_powers).real([](auto x, auto y) { return exact::pow(x, y); });
  add_all_three(
      "powr", [](auto x, auto y) { return exact::powr(x, y); }, of_powers)
      .ulps(powers)
      .relaxed(relaxed::power);
  add_power("pown", underflowing).takes({gentype, Scalar::i32}).real([](Real x, Real n) {
    return exact::pow(x, n);
  });
  add_power("rootn", annex_f)
      .takes({gentype, Scalar::i32})
      .real([](Real x, Real n) { return exact::rootn(x, n); })
      .relaxed(relaxed::derived);

  constexpr auto sin = [](auto x) { return exact::sin(x); };
  constexpr auto cos = [](auto x) { return exact::cos(x); };
  constexpr auto tan = [](auto x) { return exact::tan(x); };
  constexpr Bounds sine{4, 4, 4, 2};
  add("sin").real(sin).ulps(sine).also(hard_angles).relaxed(relaxed::sine);
  add("cos").real(cos).ulps(sine).also(hard_angles).relaxed(relaxed::sine);
  add("tan").real(tan).ulps({5, 5, 5, 2.5, 3}).also(hard_angles).relaxed(relaxed::tangent);
  add("sincos")
      .real(sin)
      .ulps(sine)
      .also(hard_angles)
      .relaxed(relaxed::sine)
      .stores(gentype)
      .real(cos)
      .ulps(sine)
      .edges(annex_f)
      .relaxed(relaxed::sine);
  add_approximations("sin", real_reference([](auto x) { return within_2_to_16(x, exact::sin(x)); }), annex_f)
      .relaxed(relaxed::native_angle);
  add_approximations("cos", real_reference([](auto x) { return within_2_to_16(x, exact::cos(x)); }), annex_f)
      .relaxed(relaxed::native_angle);
  add_approximations("tan", real_reference([](auto x) { return within_2_to_16(x, exact::tan(x)); }), annex_f)
      .relaxed(relaxed::native_angle);
  add("sinpi").real([](auto x) { return exact::sinpi(x); }).ulps(sine).relaxed(relaxed::sine_pi);
  add("cospi").real([](auto x) { return exact::cospi(x); }).ulps(sine).relaxed(relaxed::sine_pi);
  add("tanpi")
      .real([](auto x) { return exact::tanpi(x); })
      .ulps({6, 6, 6, 2, 3})
      .relaxed(relaxed::tangent_pi);

  constexpr Bounds four{4, 4, 4, 2, 3};
  constexpr Bounds five{5, 5, 5, 2, 3};
  constexpr Bounds six{6, 6, 6, 2, 3};
  add("asin").real([](auto x) { return exact::asin(x); }).ulps(four).relaxed(relaxed::inverse_circular);
  add("acos").real([](auto x) { return exact::acos(x); }).ulps(four).relaxed(relaxed::inverse_circular);
  add("atan").real([](auto x) { return std::atan(x); }).ulps(five).relaxed(relaxed::inverse_circular);
  add("atan2").real([](auto y, auto x) { return std::atan2(y, x); }).ulps(six).relaxed(relaxed::atan2);
  add("asinpi")
      .real([]<class T>(T x) { return exact::asin(x) / exact::pi<T>; })
      .ulps(five)
      .relaxed(relaxed::derived);
  add("acospi")
      .real([]<class T>(T x) { return exact::acos(x) / exact::pi<T>; })
      .ulps(five)
      .edges({.zero_result = true})
      .relaxed(relaxed::derived);
  add("atanpi")
      .real([]<class T>(T x) { return std::atan(x) / exact::pi<T>; })
      .ulps(five)
      .relaxed(relaxed::derived);
  add("atan2pi").real([](auto y, auto x) { return exact::atan2pi(y, x); }).ulps(six).relaxed(relaxed::atan2);

  add("sinh").real([](auto x) { return exact::sinh(x); }).ulps(four).relaxed(relaxed::derived_near_one<88>);
  add("cosh").real([](auto x) { return exact::cosh(x); }).ulps(four).relaxed(relaxed::derived_near_one<88>);
  add("tanh").real([](auto x) { return std::tanh(x); }).ulps(five).relaxed(relaxed::derived_near_one<87>);
  add("asinh").real([](auto x) { return std::asinh(x); }).ulps(four).relaxed(relaxed::asinh);
  add("acosh").real([](auto x) { return exact::acosh(x); }).ulps(four).relaxed(relaxed::acosh);
  add("atanh").real([](auto x) { return exact::atanh(x); }).ulps(five).relaxed(relaxed::derived_near_one<1>);

  constexpr Bounds sixteen{16, 16, 16, 4};
  add("erf").real([](auto x) { return std::erf(x); }).ulps(sixteen);
  add("erfc").real([](auto x) { return exact::erfc(x); }).ulps(sixteen).edges(at_infinity);
  add("tgamma").real([](auto x) { return exact::tgamma(x); }).ulps(sixteen).edges(underflowing);

  add("lgamma").real(log_gamma).ulps({unspecified}).own_bounds(log_gamma_bounds);
  add("lgamma_r")
      .real(log_gamma)
      .ulps({unspecified})
      .own_bounds(log_gamma_bounds)
      .stores(Scalar::i32)
      .real(
          [](auto x) { return only_if(exact::gamma_sign(x) != 0 && !std::isnan(x), exact::gamma_sign(x)); });
  // Drivers and the specification disagree on this sign, which must not hide the function's other results.
  add("lgamma_r")
      .variant("sign_at_poles")
      .real([](auto x) { return only_if(false, x); })
      .stores(Scalar::i32)
      .spaces({Space::private_})
      .real([]<class T>(T x) { return only_if(is_finite(x) && exact::gamma_sign(x) == 0, T{0}); });
}
