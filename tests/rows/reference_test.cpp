// Holds the references to MPFR, and the rule to the specification. Needs no device.
#include <gtest/gtest.h>
#include <mpfr.h>

#include <map>
#include <set>

#include "functions.hpp"
#include "numeric/values.hpp"
#include "suites/rows/case_calls.hpp"

namespace cruller::rows {
namespace {

// ---- Against MPFR

struct Number {
  explicit Number(long double from = 0, mpfr_prec_t bits = 64) {
    mpfr_init2(value, bits);
    mpfr_set_ld(value, from, MPFR_RNDN);
    mpfr_setsign(value, value, std::signbit(from), MPFR_RNDN);
  }
  Number(const Number&) = delete;
  ~Number() { mpfr_clear(value); }

  mpfr_t value;
};

/// The result for the arguments x, y and z. It returns MPFR's word on whether that is exact.
using Oracle = int (*)(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, mpfr_srcptr z);
#define ORACLE(expression)                                                                               \
  [](mpfr_ptr r, mpfr_srcptr x, [[maybe_unused]] mpfr_srcptr y, [[maybe_unused]] mpfr_srcptr z) -> int { \
    return expression;                                                                                   \
  }
#define UNARY(name) {#name, ORACLE(mpfr_##name(r, x, MPFR_RNDZ))}
#define BINARY(name) {#name, ORACLE(mpfr_##name(r, x, y, MPFR_RNDZ))}

int times_pi(mpfr_ptr r, mpfr_srcptr x, long power) {
  Number factor(0, 200);
  mpfr_const_pi(factor.value, MPFR_RNDN);
  mpfr_div_ui(factor.value, factor.value, 180, MPFR_RNDN);
  mpfr_pow_si(factor.value, factor.value, power, MPFR_RNDN);
  return mpfr_mul(r, x, factor.value, MPFR_RNDZ);
}

int log_gamma(mpfr_ptr r, mpfr_srcptr x, bool its_sign) {
  int sign = 0;
  const int inexact = mpfr_lgamma(r, &sign, x, MPFR_RNDZ);
  return its_sign ? mpfr_set_si(r, sign, MPFR_RNDZ) : inexact;
}

int low_quotient(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y) {
  long quotient = 0;
  mpfr_remquo(r, &quotient, x, y, MPFR_RNDZ);
  return mpfr_set_si(r, mpfr_nan_p(r) ? 0 : quotient % 128, MPFR_RNDZ);
}

/// MPFR takes minutes over a root of degree 2^31.
int root(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr n) {
  const long degree = mpfr_get_si(n, MPFR_RNDZ);
  if (std::labs(degree) < 8 || !mpfr_regular_p(x)) return mpfr_rootn_si(r, x, degree, MPFR_RNDZ);
  Number inverse(0, 200);
  Number size;
  mpfr_ui_div(inverse.value, 1, n, MPFR_RNDN);
  mpfr_setsign(size.value, x, degree % 2 == 0 && mpfr_signbit(x), MPFR_RNDN);
  const int inexact = mpfr_pow(r, size.value, inverse.value, MPFR_RNDZ);
  mpfr_copysign(r, r, x, MPFR_RNDZ);
  return inexact;
}

/// By the function's name; a second result has a "*" before it.
const std::map<std::string, Oracle> oracles{
    UNARY(acos),
    UNARY(acosh),
    UNARY(acospi),
    UNARY(asin),
    UNARY(asinh),
    UNARY(asinpi),
    UNARY(atan),
    UNARY(atanh),
    UNARY(atanpi),
    UNARY(cbrt),
    UNARY(cos),
    UNARY(cosh),
    UNARY(cospi),
    UNARY(erf),
    UNARY(erfc),
    UNARY(exp),
    UNARY(exp2),
    UNARY(exp10),
    UNARY(expm1),
    UNARY(log),
    UNARY(log2),
    UNARY(log10),
    UNARY(log1p),
    UNARY(sin),
    UNARY(sinh),
    UNARY(sinpi),
    UNARY(sqrt),
    UNARY(tan),
    UNARY(tanh),
    UNARY(tanpi),
    BINARY(atan2),
    BINARY(atan2pi),
    BINARY(copysign),
    BINARY(fmod),
    BINARY(hypot),
    BINARY(pow),
    BINARY(remainder),
    {"powr", ORACLE(mpfr_nan_p(y) ? mpfr_set(r, y, MPFR_RNDZ) : mpfr_powr(r, x, y, MPFR_RNDZ))},
    {"pown", ORACLE(mpfr_pow(r, x, y, MPFR_RNDZ))},
    {"rootn", ORACLE(root(r, x, y))},
    {"rsqrt", ORACLE(mpfr_zero_p(x) ? mpfr_ui_div(r, 1, x, MPFR_RNDZ) : mpfr_rec_sqrt(r, x, MPFR_RNDZ))},
    {"recip", ORACLE(mpfr_ui_div(r, 1, x, MPFR_RNDZ))},
    {"tgamma", ORACLE(mpfr_gamma(r, x, MPFR_RNDZ))},
    {"lgamma", ORACLE(log_gamma(r, x, false))},
    {"*lgamma_r", ORACLE(log_gamma(r, x, true))},
    {"*sincos", ORACLE(mpfr_cos(r, x, MPFR_RNDZ))},
    {"*remquo", ORACLE(low_quotient(r, x, y))},
    {"degrees", ORACLE(times_pi(r, x, -1))},
    {"radians", ORACLE(times_pi(r, x, 1))},
    {"add", ORACLE(mpfr_add(r, x, y, MPFR_RNDZ))},
    {"subtract", ORACLE(mpfr_sub(r, x, y, MPFR_RNDZ))},
    {"multiply", ORACLE(mpfr_mul(r, x, y, MPFR_RNDZ))},
    {"divide", ORACLE(mpfr_div(r, x, y, MPFR_RNDZ))},
    {"fma", ORACLE(mpfr_fma(r, x, y, z, MPFR_RNDZ))},
    {"fdim", ORACLE(mpfr_dim(r, x, y, MPFR_RNDZ))},
    {"fmax", ORACLE(mpfr_max(r, x, y, MPFR_RNDZ))},
    {"fmin", ORACLE(mpfr_min(r, x, y, MPFR_RNDZ))},
    {"ldexp", ORACLE(mpfr_mul_2si(r, x, mpfr_get_si(y, MPFR_RNDZ), MPFR_RNDZ))},
    {"modf", ORACLE(mpfr_frac(r, x, MPFR_RNDZ))},
    {"ceil", ORACLE(mpfr_rint_ceil(r, x, MPFR_RNDZ))},
    {"floor", ORACLE(mpfr_rint_floor(r, x, MPFR_RNDZ))},
    {"round", ORACLE(mpfr_rint_round(r, x, MPFR_RNDZ))},
    {"trunc", ORACLE(mpfr_rint_trunc(r, x, MPFR_RNDZ))},
    {"rint", ORACLE(mpfr_rint_roundeven(r, x, MPFR_RNDZ))},
    {"convert", ORACLE(mpfr_set(r, x, MPFR_RNDZ))}};

/// The bits that a type gets from a number, by MPFR's rounding alone.
std::uint64_t rounded_by_mpfr(Scalar type, mpfr_srcptr value, Rounding rounding) {
  const mpfr_rnd_t mode =
      std::array{MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD}[static_cast<std::size_t>(rounding)];
  if (type == Scalar::f32) return std::bit_cast<std::uint32_t>(mpfr_get_flt(value, mode));
  if (type == Scalar::f64) return std::bit_cast<std::uint64_t>(mpfr_get_d(value, mode));
  if (type == Scalar::f16) {
    Number odd(0, 53);
    if (mpfr_set(odd.value, value, MPFR_RNDZ) != 0 && mpfr_min_prec(odd.value) < 53)
      mpfr_set(odd.value, value, MPFR_RNDA);
    // Khronos's converter takes over from a double that is neither a false tie, nor out of range.
    const double size = std::fabs(mpfr_get_d(odd.value, MPFR_RNDN));
    const double held = mpfr_regular_p(value) ? std::clamp(size, 1e-30, 1e30) : size;
    return to_half(mpfr_signbit(value) ? -held : held, rounding).bits;
  }
  Number whole;
  mpfr_rint(whole.value, value, mode);
  return mpfr_nan_p(value) ? 0
                           : bits_of(type, std::clamp<Real>(mpfr_get_ld(whole.value, MPFR_RNDN), lowest(type),
                                                            highest(type)));
}

void compare_with_mpfr(const TestedFunction& function, const Rule& rule, Oracle oracle) {
  const Inputs inputs = default_inputs(function, 1);
  Expectation expected;
  for (std::size_t index = 0; index < inputs.size();
       index += index < inputs.directed && inputs.columns == 1 ? 1 : inputs.size() / 400 | 1) {
    const Rule::Input input = inputs[index];
    rule.accept(input, 0, expected);
    if (expected.unjudged) continue;
    const auto argument = [&](std::size_t n) {
      return Number(n < input.size() ? value_of(rule.elements[n].type, input[n]) : 0);
    };
    // Truncated, with a last bit that says so, it rounds as the exact result does.
    Number truth(0, 100);
    if (oracle(truth.value, argument(0).value, argument(1).value, argument(2).value) != 0 &&
        mpfr_min_prec(truth.value) < 100) {
      mpfr_signbit(truth.value) ? mpfr_nextbelow(truth.value) : mpfr_nextabove(truth.value);
    }
    const std::uint64_t right = rounded_by_mpfr(rule.type, truth.value, rule.rounding);
    ASSERT_FALSE(rule.judge(expected, right).wrong)
        << function.describe(input, 1) << " is " << describe(rule.type, right);
    if (rule.bound == 0) {
      // A neighbour is wrong, but for the other zero and another NaN.
      const std::uint64_t next = right ^ 1;
      ASSERT_TRUE(same_value(rule.type, right, next) || rule.judge(expected, next).wrong)
          << function.describe(input, 1);
    } else if (const Real exact = mpfr_get_ld(truth.value, MPFR_RNDN);
               std::fabs(exact) <= rule.format.max()) {
      ASSERT_LT(std::fabs(expected.exact - exact) / ulp_at(rule.format, exact), 0.02)
          << function.describe(input, 1);
    }
  }
}

TEST(Reference, AgreesWithMpfr) {
  std::map<std::string, int> uses;
  for (const Overload& overload : overloads()) {
    const RowFacts& row = *overload.row;
    const bool plain = overload.space == Space::none || overload.space == Space::global;
    if (overload.style != CallStyle::plain || !plain || overload.widths[0] != 1 || !row.variant.empty() ||
        row.name.starts_with("native_"))
      continue;
    std::string name = row.name.substr(row.name.starts_with("half_") ? 5 : 0);
    const bool converts = name.starts_with("convert_") || name.starts_with("vstore_half");
    if (converts && size_of(overload.type) < 4) continue;
    const TestedFunction function(overload, {});
    for (const Rule& rule : function.rules) {
      const auto oracle = oracles.find(converts                      ? "convert"
                                       : &rule == &function.rules[0] ? name
                                                                     : "*" + name);
      if (oracle == oracles.end() || rule.output->reference.real == nullptr) continue;
      ++uses[oracle->first];
      SCOPED_TRACE(overload.name(1));
      compare_with_mpfr(function, rule, oracle->second);
    }
  }
  EXPECT_EQ(uses.size(), oracles.size());
}

// ---- The rule at its corners

bool accepts(const TestedFunction& function, std::vector<std::uint64_t> input, std::uint64_t got,
             std::size_t result = 0) {
  Expectation expected;
  function.rules[result].accept(input, 0, expected);
  return !function.rules[result].judge(expected, got).wrong;
}

bool accepts(const std::string& name, std::vector<std::uint64_t> input, std::uint64_t got,
             const FloatRules& float_rules = {}) {
  return accepts(function_named(name, float_rules), std::move(input), got);
}

constexpr std::uint64_t one = 0x3f800000;
constexpr std::uint64_t minus = 0x80000000;
constexpr std::uint64_t quiet_nan = 0x7fc00000;
constexpr std::uint64_t inf = 0x7f800000;

TEST(Rule, CountsTheSmallerUlpAtAPowerOfTwo) {
  EXPECT_TRUE(accepts("math/exp2/float", {one}, 0x40000000 - 3));
  EXPECT_FALSE(accepts("math/exp2/float", {one}, 0x40000000 - 4));
  EXPECT_TRUE(accepts("math/exp2/float", {one}, 0x40000000 + 1));
  EXPECT_FALSE(accepts("math/exp2/float", {one}, 0x40000000 + 2));
  EXPECT_TRUE(accepts("math/exp/float", {0x10000000}, one + 3)) << "the exact result is just above 1";
}

TEST(Rule, GivesPrescribedResultsNoTolerance) {
  EXPECT_FALSE(accepts("math/exp/float", {0}, one - 1));
  EXPECT_FALSE(accepts("math/sinpi/float", {one}, minus));
  EXPECT_FALSE(accepts("math/pow/float_float", {one, 0x40400000}, one + 1));
  EXPECT_FALSE(accepts("math/atan2pi/float_float", {inf, inf | minus}, 0x3f400001));
  EXPECT_TRUE(accepts("math/erfc/float", {0}, one - 1)) << "Annex F does not list it";
  EXPECT_FALSE(accepts("math/sin/float", {one}, quiet_nan));
  EXPECT_FALSE(accepts("math/lgamma/float", {0x40400000}, quiet_nan));
  EXPECT_FALSE(accepts("math/log/float", {one | minus}, 0));
}

TEST(Rule, AllowsWhatIsLeftOpen) {
  EXPECT_TRUE(accepts("math/log/float", {one | minus}, 0xffc12345));
  for (const std::uint64_t zero : {std::uint64_t{0}, minus}) {
    EXPECT_TRUE(accepts("math/fmin/float_float", {0, minus}, zero));
    EXPECT_TRUE(accepts("math/exp/float", {0xff000000}, zero));
  }
  EXPECT_TRUE(accepts("convert/convert_int/float", {quiet_nan}, 123));

  EXPECT_TRUE(accepts("operator/divide/int_int", {minus, 0xffffffff}, 123));
  EXPECT_TRUE(accepts("math/hypot/float_float", {inf - 1, one}, inf)) << "overflow within the bound";
  EXPECT_FALSE(accepts("math/hypot/float_float", {inf - 6, one}, inf));
}

TEST(Rule, KeepsTheBitsOfANanThatIsOnlyMoved) {
  EXPECT_TRUE(accepts("convert/as_float/uint", {0xff812345}, 0xff812345));
  EXPECT_TRUE(accepts("convert/as_float/uint", {0xff812345}, 0xffc12345)) << "made quiet";
  EXPECT_FALSE(accepts("convert/as_float/uint", {0xffc12345}, quiet_nan));
  EXPECT_FALSE(accepts("convert/as_float/uint", {0xffc12345}, 0xff812345));
}

TEST(Rule, FlushesOnlyByTheDevicesLeave) {
  EXPECT_FALSE(accepts("math/sqrt/float", {1}, 0));
  EXPECT_TRUE(accepts("math/sqrt/float", {1}, minus, flushing()));
  EXPECT_TRUE(accepts("math/nextafter/float_float", {0, one}, 0x00800000, flushing()));
  EXPECT_FALSE(accepts("math/nextafter/float_float", {0, one}, 0x00800000));
  EXPECT_FALSE(accepts("math/fabs/float", {0x00800000}, 0, flushing()));
  EXPECT_FALSE(accepts("memory/vstore_half/float_global", {0x33800000}, 0, flushing()));
  EXPECT_TRUE(accepts("memory/vstore_half/float_global", {0x33800000}, 0, embedded()));
}

TEST(Rule, FollowsTheProfileAndTheOptions) {
  EXPECT_FALSE(accepts("math/log1p/float", {one}, 0x3f317218 + 3));
  EXPECT_TRUE(accepts("math/log1p/float", {one}, 0x3f317218 + 3, embedded()));
  EXPECT_TRUE(accepts("operator/subtract/float_float", {one, 0x10000000}, one - 1, embedded()));
  EXPECT_FALSE(accepts("operator/subtract/float_float", {one, 0x10000000}, one, embedded()));
  EXPECT_TRUE(accepts("math/sin/float", {0}, 0x3a000000, relaxed())) << "2^-11";
  EXPECT_FALSE(accepts("math/sin/float", {0}, 0x3a000001, relaxed()));
  EXPECT_TRUE(accepts("math/sin/float", {0x40800000}, 0xbf400000, relaxed())) << "beyond pi";
  EXPECT_FALSE(accepts("math/sin/float", {0x40800000}, one, relaxed()));
  EXPECT_TRUE(accepts("math/ilogb/float", {0}, 0xffffff81, relaxed())) << "an edge result";
  EXPECT_FALSE(accepts("math/erf/float", {one}, 0x3f57bb3d + 20, relaxed())) << "not in the relaxed table";
}

TEST(Rule, HoldsALesserDeviceToAllThatIsLeft) {
  FloatRules lesser = embedded();
  lesser.by_size[1].lacks_infinities = true;
  EXPECT_TRUE(accepts("operator/add/float_float", {inf, one}, 0, lesser));
  EXPECT_FALSE(accepts("math/exp/float", {inf}, 0, lesser));
  EXPECT_FALSE(accepts("math/exp/float", {0x447a0000}, inf - 1, lesser)) << "exp(1000)";
  EXPECT_TRUE(accepts("math/ldexp/float_int", {one, 200}, inf, lesser));

  FloatRules without_c2 = relaxed();
  without_c2.unsafe_is_bounded = false;
  EXPECT_TRUE(accepts("math/erf/float", {one}, 0x3f57bb3d + 20, without_c2));
}

Judgement judged(const std::string& name, const std::vector<std::uint64_t>& input, std::uint64_t got,
                 const FloatRules& float_rules = {}) {
  const TestedFunction function = function_named(name, float_rules);
  Expectation expected;
  function.rules[0].accept(input, 0, expected);
  return function.rules[0].judge(expected, got);
}

TEST(Rule, TellsTheRequiredFromTheCustomary) {
  FloatRules older;
  older.version = 300;
  const std::string saturated = "convert/convert_int_sat/float_nan";
  EXPECT_TRUE(judged(saturated, {quiet_nan}, minus).wrong);
  EXPECT_FALSE(judged("convert/convert_int_sat/float", {quiet_nan}, minus).wrong);
  const std::tuple<std::string, std::vector<std::uint64_t>, std::uint64_t, std::uint64_t> customs[] = {
      {saturated, {quiet_nan}, 0, minus},
      {"operator/add/int_int", {0x7fffffff, 1}, minus, 0x7fffffff},
      {"integer/mad_hi/char_char_char", {127, 127, 127}, 0xbe, 127},
      {"convert/convert_char/int", {300}, 44, 127},
      {"common/max/float_float", {minus, 0}, minus, 0},
      {"math/fabs/float", {quiet_nan | minus}, quiet_nan + 1, quiet_nan | minus}};
  for (const auto& [name, input, usual, other] : customs) {
    EXPECT_FALSE(judged(name, input, usual, older).unusual) << name;
    EXPECT_TRUE(judged(name, input, other, older).unusual) << name;
    EXPECT_FALSE(judged(name, input, other, older).wrong) << name;
  }
}

TEST(Rule, JudgesWhatHasADefinedResultAndNoBound) {
  constexpr std::uint64_t half = 0x3f000000;
  constexpr std::uint64_t million = 0x49742400;
  EXPECT_FALSE(accepts("math/nan/uint", {1}, inf + 1)) << "a signalling NaN";
  EXPECT_TRUE(accepts("math/nan/uint", {1}, quiet_nan | minus | 1));
  EXPECT_FALSE(accepts("math/lgamma/float", {0x40400000}, inf | minus));
  EXPECT_FALSE(accepts("geometric/dot/float2_float2", {quiet_nan, one, one, one}, 0));
  EXPECT_FALSE(accepts("geometric/dot/float2_float2", {inf, one, one, one}, 0));
  EXPECT_FALSE(accepts("common/mix/float_float_float", {million, 0, half}, quiet_nan));
  EXPECT_TRUE(accepts("common/mix/float_float_float", {million, 0, half}, million - 0x800000 + 4));
  EXPECT_FALSE(accepts("common/mix/float_float_float", {million, 0, half}, million - 0x800000 + 64));
}

/// On each kind of device, every floating-point function must refuse two constants and its first argument.
TEST(Rule, LetsNoFunctionAcceptAnyNumber) {
  FloatRules without_table = relaxed();
  without_table.unsafe_is_bounded = false;
  for (const Overload& overload : overloads()) {
    const Output& output = overload.row->outputs[0];
    const bool approximate =
        output.bounds.single != 0 || output.bounds.wide != 0 || output.relaxed != nullptr;
    if (!approximate || overload.style != CallStyle::plain || overload.space > Space::global) continue;
    for (const FloatRules& float_rules : {FloatRules(), embedded(), relaxed(), without_table}) {
      const TestedFunction function(overload, float_rules);
      const Rule& rule = function.rules[0];
      const Inputs inputs = sampled_inputs(function, Random(1), 4096);
      Expectation expected;
      const auto refuses = [&](auto result_for) {
        for (std::size_t index = 0; index < inputs.size(); ++index) {
          rule.accept(inputs[index], 0, expected);
          const bool ordinary = std::isnormal(expected.exact);
          if (ordinary && rule.judge(expected, result_for(inputs[index])).wrong) return true;
        }
        return false;
      };
      SCOPED_TRACE(overload.name(overload.widths[0]));
      EXPECT_TRUE(refuses([&](Rule::Input) { return bits_of(rule.type, 0); }));
      EXPECT_TRUE(refuses([&](Rule::Input) { return bits_of(rule.type, 0.25); }));
      EXPECT_TRUE(refuses([](Rule::Input input) { return input[0]; }));
    }
  }
}

/// The widest gap between the dense values of one argument from `low` to `high`, in parts of that range.
double widest_gap(const std::string& name, std::size_t column, Real low, Real high) {
  const TestedFunction function = function_named(name);
  const Inputs inputs = dense_inputs(function);
  std::vector<Real> values{low, high};
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const Real value = value_of(function.overload.type, inputs[index][column]);
    if (value > low && value < high) values.push_back(value);
  }
  std::ranges::sort(values);
  Real widest = 0;
  for (std::size_t index = 1; index < values.size(); ++index)
    widest = std::max(widest, values[index] - values[index - 1]);
  return static_cast<double>(widest / (high - low));
}

TEST(Inputs, AreDenserWhereAResultNeedsComputing) {
  EXPECT_EQ(widest_gap("math/sin/float", 0, 0x1p100, 0x1p101), 1.0 / 1024);
  EXPECT_EQ(widest_gap("math/log/float", 0, 0x1p-135, 0x1p-134), 1.0 / 1024);
  EXPECT_EQ(widest_gap("math/sin/float", 0, -0x1p-99, -0x1p-100), 1.0 / 64);
  EXPECT_EQ(widest_gap("math/exp/float", 0, 0x1p20, 0x1p21), 1.0 / 64);
  EXPECT_EQ(widest_gap("math/exp/double", 0, -512, -256), 1.0 / 1024);
  EXPECT_EQ(widest_gap("math/sin/double", 0, 0x1p60, 0x1p61), 1.0 / 64);
  EXPECT_LE(widest_gap("math/pow/float_float", 1, 2, 4), 1.0 / 1024);
  EXPECT_LE(widest_gap("math/fma/double_double_double", 2, 0x1p10, 0x1p11), 1.0 / 64);
}

TEST(Overloads, EveryNameIsOnceUnoptimisedAndEachOperandOnceLiteral) {
  std::map<std::string, std::set<CallStyle>> styles;
  std::map<std::string, std::size_t> arguments;
  std::map<std::string, std::set<std::size_t>> literal;
  for (const Overload& overload : overloads()) {
    const std::string name = overload.row->group + "/" + overload.row->name;
    styles[name].insert(overload.style);
    arguments[name] = overload.row->arguments.size();
    if (overload.style == CallStyle::one_literal) literal[name].insert(overload.operand);
  }
  for (const auto& [name, found] : styles) {
    EXPECT_TRUE(found.contains(CallStyle::unoptimised)) << name;
    if (arguments[name] > 1 && !name.ends_with("_assign")) {
      EXPECT_EQ(literal[name].size(), arguments[name]) << name;
    }
  }
}

TEST(Inputs, ReachEveryLaneAndEveryShortValue) {
  const auto function = std::make_shared<TestedFunction>(function_named("integer/clz/short16"));
  const auto inputs = std::make_shared<Inputs>(default_inputs(*function, 1));
  const CaseCalls calls(function, inputs, 16, 1);
  std::vector<unsigned> lanes(65536);
  for (std::size_t item = 0; item < calls.items(); ++item) {
    for (std::size_t lane = 0; lane < 16; ++lane) lanes[calls.input(item, lane)[0]] |= 1U << lane;
  }
  EXPECT_EQ(std::ranges::count(lanes, 0), 0);
  for (const std::uint64_t special : special_values(Scalar::i16)) EXPECT_EQ(lanes[special], 0xffff);
}

}  // namespace
}  // namespace cruller::rows
