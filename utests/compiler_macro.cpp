// The built-in macros: the limits of the types, the mathematical constants, and those that describe the
// device and the language.
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <span>
#include <sstream>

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
  create_kernel("compiler_macro", "values", define_type(type) + " -DVALUES=" + list);
  if (is_float(type)) require_infinity_and_nan();
  if (type == Scalar::f64 && built_with("-cl-single-precision-constant"))
    OCL_SKIP("undefined with -cl-single-precision-constant");
  set_groups(1, 1);
  const auto stored = run_kernel(Words(1), std::vector<cl_uchar>(macros.size() * size_of(type), 0x55));
  for (std::size_t i = 0; i < macros.size(); ++i) {
    const Macro& macro = macros[i];
    const cl_ulong got = load_bits(type, stored.data(), i);
    const cl_ulong nearest = bits_of(type, macro.value);
    const std::string message =
        macro.name + " is " + describe(type, got) + ", expected " + describe(type, nearest);
    OCL_ASSERTM(
        macro.exact ? same_value(type, got, nearest) : ulp_error(type, value_of(type, got), macro.value) < 1,
        message.c_str());
  }
}

// ---- The device and the language

constexpr std::array language_versions{100, 110, 120, 200, 300, 310};

constexpr std::array feature_macros{"__opencl_c_3d_image_writes",
                                    "__opencl_c_atomic_order_acq_rel",
                                    "__opencl_c_atomic_order_seq_cst",
                                    "__opencl_c_atomic_scope_device",
                                    "__opencl_c_atomic_scope_all_devices",
                                    "__opencl_c_device_enqueue",
                                    "__opencl_c_generic_address_space",
                                    "__opencl_c_fp64",
                                    "__opencl_c_images",
                                    "__opencl_c_int64",
                                    "__opencl_c_pipes",
                                    "__opencl_c_program_scope_global_variables",
                                    "__opencl_c_read_write_images",
                                    "__opencl_c_subgroups",
                                    "__opencl_c_work_group_collective_functions"};

/// Those that add to the language, but for the ones that some version of it has made mandatory.
constexpr std::array extension_macros{"cl_khr_fp16",
                                      "cl_khr_fp64",
                                      "cl_khr_3d_image_writes",
                                      "cl_khr_int64_base_atomics",
                                      "cl_khr_int64_extended_atomics",
                                      "cl_khr_gl_msaa_sharing",
                                      "cl_khr_mipmap_image",
                                      "cl_khr_subgroup_ballot",
                                      "cl_khr_subgroup_clustered_reduce",
                                      "cl_khr_subgroup_non_uniform_arithmetic",
                                      "cl_khr_subgroup_non_uniform_vote"};

constexpr cl_int not_defined = -1;
using MacroValues = std::map<std::string, cl_int>;

/// Such as "1_2" or "1.2".
std::string spelled(int version, char point) {
  return std::to_string(version / 100) + point + std::to_string(version / 10 % 10);
}

/// The number that each of those macros expands to in a build with `options`; 0 if it is none.
MacroValues expand_macros(const std::string& options) {
  std::vector<std::string> names{"__OPENCL_VERSION__", "__OPENCL_C_VERSION__", "__ENDIAN_LITTLE__",
                                 "__IMAGE_SUPPORT__",  "__EMBEDDED_PROFILE__", "__FAST_RELAXED_MATH__"};
  for (const int version : language_versions) names.push_back("CL_VERSION_" + spelled(version, '_'));
  names.append_range(feature_macros);
  names.append_range(extension_macros);
  std::string list;
  for (const std::string& name : names) list += name + "+";
  create_kernel("compiler_macro", "expansions", options + " -DNAMES=" + list);
  std::size_t source_size = 0;
  OCL_CALL(clGetProgramInfo, program, CL_PROGRAM_SOURCE, 0, nullptr, &source_size);
  if (source_size <= 1) OCL_SKIP("needs a build from source, which the driver itself preprocesses");
  set_groups(1, 1);
  const auto text = run_kernel(Words{word(2 * list.size())}, std::vector<char>(2 * list.size() + 1));
  std::istringstream expansions(text.data());
  MacroValues values;
  for (const std::string& name : names) {
    std::string expansion;
    OCL_ASSERTM(std::getline(expansions, expansion, '+'), "the kernel did not store every expansion");
    std::erase_if(expansion, [](char letter) { return std::string_view(" ()").contains(letter); });
    values[name] =
        expansion == name ? not_defined : static_cast<cl_int>(std::strtol(expansion.c_str(), nullptr, 0));
  }
  return values;
}

void check_values(const MacroValues& all, const MacroValues& required) {
  std::vector<std::string> names;
  std::vector<cl_int> values, expected;
  for (const auto& [name, value] : required) {
    names.push_back(name);
    values.push_back(all.at(name));
    expected.push_back(value);
  }
  OCL_ASSERT_PARTS(values, expected, [&](std::size_t index) { return names[index]; });
}

constexpr cl_int one_if(bool defined) { return defined ? 1 : not_defined; }

/// Version 0 is the language of a build that names none.
void check_language_macros(int version, const std::string& more_options = {}) {
  const cruller::Device& facts = cruller::test_device();
  const std::string option = version == 0 ? "" : "-cl-std=CL" + spelled(version, '.');
  if (version != 0 && !std::ranges::contains(facts.c_versions, version))
    OCL_SKIP("needs OpenCL C " + spelled(version, '.'));
  const MacroValues got = expand_macros(option + more_options);
  if (version == 0 ? built_with("-cl-std") : !built_with(option)) OCL_SKIP("undefined with another -cl-std");
  int language = version;
  for (const int offered : facts.c_versions) {
    if (version == 0 && offered < 200) language = std::max(language, offered);
  }
  // From OpenCL 2.1 on, any number above 200 will do.
  const cl_int told = got.at("__OPENCL_VERSION__");
  MacroValues required{{"__OPENCL_VERSION__", facts.version > 200 && told > 200 ? told : facts.version},
                       {"__ENDIAN_LITTLE__", 1},
                       {"__IMAGE_SUPPORT__", one_if(facts.images)},
                       {"__EMBEDDED_PROFILE__", one_if(facts.embedded)},
                       {"__FAST_RELAXED_MATH__", one_if(built_with("-cl-fast-relaxed-math"))}};
  if (language >= 120) required["__OPENCL_C_VERSION__"] = language;
  for (const int each : language_versions) {
    if (each <= language) required["CL_VERSION_" + spelled(each, '_')] = each;
  }
  check_values(got, required);
}

/// In the device's newest language, each must be defined if the device lists its name, and only then.
void check_listed(std::span<const char* const> names) {
  const std::string language = cruller::test_device().newest_language();
  MacroValues got = expand_macros(language);
  if (!built_with(language)) OCL_SKIP("undefined with another -cl-std");
  MacroValues required;
  for (const char* name : names) {
    if (got[name] != not_defined) got[name] = 1;
    required[name] = one_if(cruller::test_device().has(name));
  }
  check_values(got, required);
}

const bool macros_added = [] {
  for (const FloatType& real : float_types) {
    cruller::add_test(test_name({"compiler_macro", name_of(real.type)}),
                      [&real] { check_macros(real.type, macros_of(real)); });
  }
  add_test("compiler_macro_language_default", Builds::both, [] { check_language_macros(0); });
  // No option names 1.0.
  for (const int version : std::span(language_versions).subspan(1))
    cruller::add_test("compiler_macro_language_" + spelled(version, '_'),
                      [=] { check_language_macros(version); });
  cruller::add_test("compiler_macro_relaxed_math",
                    [] { check_language_macros(110, " -cl-fast-relaxed-math"); });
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
  create_kernel("compiler_macro", "ilogb_edges");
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

static void compiler_macro_features() {
  if (!cruller::test_device().newest_language().starts_with("-cl-std=CL3")) OCL_SKIP("needs OpenCL C 3.0");
  check_listed(feature_macros);
}
MAKE_UTEST_FROM_FUNCTION(compiler_macro_features);

static void compiler_macro_extensions() { check_listed(extension_macros); }
MAKE_UTEST_FROM_FUNCTION(compiler_macro_extensions);

static void compiler_macro_source_place() {
  create_kernel("compiler_macro", "place", "-DPLACE");
  set_groups(1, 1);
  check_kernel(Words{0, 1, 2, 3}, Words{700, 'h', 'e', 'r', 'e', 'p', 'l', 'a', 'c'});
}
MAKE_UTEST_FROM_FUNCTION(compiler_macro_source_place);
