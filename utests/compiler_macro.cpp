// The built-in macros: the limits of the types, and the mathematical constants.
#include <cmath>
#include <limits>
#include <numbers>

#include "compiler_support.hpp"

using namespace compiler_support;
using cruller::Scalar;

namespace {

struct Macro {
  std::string name;
  long double value;
  bool exact = true;  ///< If not, it is "accurate within the precision" of its type.
};
using Macros = std::vector<Macro>;

/// What sets the floating-point types apart, in the order of their `_DIG` to `_MIN_EXP` macros.
struct FloatType {
  Scalar type;
  const char* prefix;
  const char* suffix;
  int digits, mantissa_digits, max_10_exp, max_exp, min_10_exp, min_exp;
};

constexpr FloatType float_types[] = {{Scalar::f16, "HALF", "_H", 3, 11, 4, 16, -4, -13},
                                     {Scalar::f32, "FLT", "_F", 6, 24, 38, 128, -37, -125},
                                     {Scalar::f64, "DBL", "", 15, 53, 308, 1024, -307, -1021}};

Macros macros_of(const FloatType& real) {
  using namespace std::numbers;
  using Wide = long double;
  Macros macros;
  const auto limit = [&](const char* name, Wide value) {
    macros.push_back({test_name({real.prefix, name}), value});
  };
  const auto constant = [&](const std::string& name, Wide value) {
    macros.push_back({name + real.suffix, value, false});
  };
  const Wide epsilon = std::ldexp(1.0L, 1 - real.mantissa_digits);
  const Wide largest = std::ldexp(2 - epsilon, real.max_exp - 1);
  limit("DIG", real.digits);
  limit("MANT_DIG", real.mantissa_digits);
  limit("MAX_10_EXP", real.max_10_exp);
  limit("MAX_EXP", real.max_exp);
  limit("MIN_10_EXP", real.min_10_exp);
  limit("MIN_EXP", real.min_exp);
  if (real.type != Scalar::f64) limit("RADIX", 2);
  limit("MAX", largest);
  limit("MIN", std::ldexp(1.0L, real.min_exp - 1));
  limit("EPSILON", epsilon);
  constant("M_E", e_v<Wide>);
  constant("M_LOG2E", log2e_v<Wide>);
  constant("M_LOG10E", log10e_v<Wide>);
  constant("M_LN2", ln2_v<Wide>);
  constant("M_LN10", ln10_v<Wide>);
  constant("M_PI", pi_v<Wide>);
  constant("M_PI_2", pi_v<Wide> / 2);
  constant("M_PI_4", pi_v<Wide> / 4);
  constant("M_1_PI", inv_pi_v<Wide>);
  constant("M_2_PI", 2 * inv_pi_v<Wide>);
  constant("M_2_SQRTPI", 2 * inv_sqrtpi_v<Wide>);
  constant("M_SQRT2", sqrt2_v<Wide>);
  constant("M_SQRT1_2", sqrt2_v<Wide> / 2);
  if (real.type == Scalar::f64) macros.push_back({"HUGE_VAL", HUGE_VALL});
  if (real.type == Scalar::f32) {
    macros.insert(macros.end(), {{"MAXFLOAT", largest},
                                 {"HUGE_VALF", HUGE_VALL},
                                 {"INFINITY", HUGE_VALL},
                                 {"NAN", std::numeric_limits<Wide>::quiet_NaN()}});
  }
  return macros;
}

void check_macros(Scalar type, const Macros& macros) {
  std::string list;
  for (const Macro& macro : macros) list += macro.name + ",";
  OCL_CREATE_KERNEL_WITH_OPTIONS("compiler_macro", "values", define_type(type) + " -DVALUES=" + list);
  if (is_float(type)) require_infinity_and_nan();
  if (type == Scalar::f64 && built_with("-cl-single-precision-constant"))
    OCL_SKIP("undefined with -cl-single-precision-constant");
  set_groups(1, 1);
  const auto stored = run_kernel(Words(1), std::vector<cl_uchar>(macros.size() * size_of(type), 0x55));
  for (std::size_t i = 0; i < macros.size(); ++i) {
    const Macro& macro = macros[i];
    const cl_ulong got = load_bits(type, stored.data(), i);
    const cl_ulong nearest = bits_for(type, macro.value);
    const std::string message =
        macro.name + " is " + describe(type, got) + ", expected " + describe(type, nearest);
    OCL_ASSERTM(
        macro.exact ? same_value(type, got, nearest) : ulp_error(type, value_of(type, got), macro.value) < 1,
        message.c_str());
  }
}

const bool float_macros_added = [] {
  for (const FloatType& real : float_types) {
    cruller::add_test(test_name({"compiler_macro", name_of(real.type)}),
                      [&real] { check_macros(real.type, macros_of(real)); });
  }
  return true;
}();

}  // namespace

static void compiler_macro_integers() {
  check_macros(Scalar::i64, {{"CHAR_BIT", 8},
                             {"CHAR_MAX", CL_CHAR_MAX},
                             {"CHAR_MIN", CL_CHAR_MIN},
                             {"SCHAR_MAX", CL_SCHAR_MAX},
                             {"SCHAR_MIN", CL_SCHAR_MIN},
                             {"UCHAR_MAX", CL_UCHAR_MAX},
                             {"SHRT_MAX", CL_SHRT_MAX},
                             {"SHRT_MIN", CL_SHRT_MIN},
                             {"USHRT_MAX", CL_USHRT_MAX},
                             {"INT_MAX", CL_INT_MAX},
                             {"INT_MIN", CL_INT_MIN},
                             {"UINT_MAX", CL_UINT_MAX},
                             {"LONG_MAX", CL_LONG_MAX},
                             {"LONG_MIN", CL_LONG_MIN},
                             {"ULONG_MAX/2", CL_LONG_MAX}});
}
MAKE_UTEST_FROM_FUNCTION(compiler_macro_integers);

// Each macro has two legal values, and `ilogb` must return the one that the device chose.
static void compiler_macro_ilogb() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_macro", "ilogb_edges");
  require_infinity_and_nan();
  set_groups(1, 1);
  const auto got = run_kernel(std::vector<float>{0, NAN}, std::vector<cl_int>(4));
  const cl_int of_zero = got[2];
  const cl_int of_nan = got[3];
  OCL_ASSERTM(of_zero == CL_INT_MIN || of_zero == -CL_INT_MAX, "FP_ILOGB0 is neither INT_MIN nor -INT_MAX");
  OCL_ASSERTM(of_nan == CL_INT_MIN || of_nan == CL_INT_MAX, "FP_ILOGBNAN is neither INT_MIN nor INT_MAX");
  OCL_ASSERTM(got[0] == of_zero, "ilogb(0) is not FP_ILOGB0");
  OCL_ASSERTM(got[1] == of_nan, "ilogb(NAN) is not FP_ILOGBNAN");
}
MAKE_UTEST_FROM_FUNCTION(compiler_macro_ilogb);
