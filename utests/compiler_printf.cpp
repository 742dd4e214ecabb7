// printf, whose output is caught on its way to stdout.
#include <malloc.h>

#include <cstdlib>
#include <limits>
#include <ranges>
#include <sstream>

#include "compiler_printf.hpp"

using namespace compiler_support;

namespace {

/// Fills what malloc gives while it lives, so that a value which a CPU driver never sets is not 0 by luck.
/// Only glibc offers this.
struct DirtyHeap {
#ifdef M_PERTURB
  DirtyHeap() { mallopt(M_PERTURB, 0x5a); }
  ~DirtyHeap() { mallopt(M_PERTURB, 0); }
#endif
};

/// Runs `kernel` over the range that is set.
std::string kernel_output() {
  using Limits = std::numeric_limits<float>;
  const std::vector<cl_int> integers{0, 1, -1, 42, CL_INT_MIN, CL_INT_MAX, 0x1234abcd, 'A'};
  const std::vector<float> floats{
      0, -0.0F, 1.5F, -0.15625F, 1024, 0x1p-20F, Limits::infinity(), Limits::quiet_NaN()};
  OCL_CREATE_BUFFER_FROM(buf[2], floats);
  return output_of_kernel(integers, buf[2]);
}

void create_printf_kernel(const char* name, std::size_t work_items = 1) {
  create_kernel("compiler_printf", name);
  set_groups(1, work_items);
}

std::string printed() { return from_stdout(kernel_output()); }

void assert_printed(bool as_expected, const std::string& got, const std::string& expected) {
  OCL_ASSERTM(as_expected, "the text is wrong:\nprinted:  " + got + (got.ends_with('\n') ? "" : "\n") +
                               "expected: " + expected);
}

struct PrintfLine {
  const char* kernel;
  const char* expected;
  cruller::Scalar needs = cruller::Scalar::i32;
};

constexpr PrintfLine printf_lines[] = {
    {"text", "plain text"},
    {"percent", "100% \"42\"\t\\%d"},
    {"integers", "-1 -2147483648 2147483647 4294967295 52 1234abcd 1234ABCD"},
    {"integer_widths", "[   42] [42   ] [00042] [+42] [ 42] [42] [-0001]"},
    {"integer_precisions", "[0042] [  -0001] [] [   042] [02a   ]"},
    {"alternative_forms", "0x2a 0X2A 052 0 0 0x002a"},
    {"narrow_integers", "-51 205 -21555 abcd"},
    {"long_integers", "-9223372036854775808 42 18446744073709551615 1234abcd00000001", cruller::Scalar::i64},
    {"characters", "[A] [  B] [C  ]"},
    {"strings", "[one] [   two] [three ] [fo] [] [%d]"},
    {"fixed", "0.000000 -0.000000 1.500000 -0.16 1024 -0.2"},
    {"fixed_flags", "[    1.50] [1.50    ] [-0001.50] [+1.5] [1024.]"},
    {"exponent", "1.500000e+00 -1.562500E-01 9.54e-07 0.000e+00"},
    {"general", "1.5 1024 9.53674e-07 9.53674E-07 1e+03 1.50000"},
    {"integer_vectors", "0,1,-1,42 2a,80000000,7fffffff  -1, 42 42"},
    {"narrow_vectors", "0,1,-1,42 0xff,0x2a 0,1,65535,42,0,65535,43981,65"},
    {"float_vectors", "-0.00,1.50,-0.16,1024.00 1.5e+00,-1.6e-01"},
    {"doubles", "2147483646.8437500000 -2147483648.0,2147483647.0", cruller::Scalar::f64},
    {"excess_arguments", "42 2"},
    {"in_order", "0;odd 1;2;odd 3;"},
};

const bool printf_lines_added = [] {
  for (const PrintfLine& line : printf_lines) {
    cruller::add_test(test_name({"compiler_printf", line.kernel}), [&line] {
      OCL_REQUIRE(line.needs);
      create_printf_kernel(line.kernel);
      OCL_ASSERT_TEXT(printed(), std::string(line.expected) + "\n");
    });
  }
  return true;
}();

std::vector<std::string> words_in(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> words;
  for (std::string each; stream >> each;) words.push_back(each);
  return words;
}

}  // namespace

std::string compiler_support::from_stdout(std::string text) {
  if (text.empty()) {
    create_printf_kernel("text");
    if (kernel_output().empty()) OCL_SKIP("the driver's printf does not write to stdout");
  }
  return text;
}

// The digit before the point is the driver's choice, so the text is read back.
static void compiler_printf_hexadecimal() {
  create_printf_kernel("hexadecimal");
  const std::string got = printed();
  const auto words = words_in(got);
  const auto reads_as = [&](std::size_t index, const char* start, char exponent, double value) {
    char* end = nullptr;
    const std::string& text = words[index];
    return text.starts_with(start) && text.find(exponent) != std::string::npos &&
           std::strtod(text.c_str(), &end) == value && *end == '\0';
  };
  assert_printed(words.size() == 3 && reads_as(0, "0x", 'p', 1.5) && reads_as(1, "-0X", 'P', -0.15625) &&
                     reads_as(2, "0x", 'p', 1024) && words[2].find(".000p") == 3,
                 got, "0x1.8p+0 -0X1.4P-3 0x1.000p+10, or the same values with another first digit");
}
MAKE_UTEST_FROM_FUNCTION(compiler_printf_hexadecimal);

static void compiler_printf_not_finite() {
  create_printf_kernel("not_finite");
  require_infinity_and_nan();
  const std::string got = printed();
  const auto words = words_in(got);
  const auto spells = [&](std::size_t index, const std::string& brief, const char* rest) {
    return words[index] == brief || words[index] == brief + rest;
  };
  assert_printed(words.size() == 4 && spells(0, "inf", "inity") && spells(1, "-inf", "inity") &&
                     spells(2, "INF", "INITY") &&
                     (words[3].starts_with("nan") || words[3].starts_with("-nan")),
                 got, "inf -inf INF nan, or their longer forms");
}
MAKE_UTEST_FROM_FUNCTION(compiler_printf_not_finite);

// How a pointer looks is the driver's choice, but it is something, and the next argument follows it.
static void compiler_printf_pointers() {
  create_printf_kernel("pointers");
  const std::string got = printed();
  const auto lines =
      std::views::split(got, std::string_view(" 42\n")) | std::ranges::to<std::vector<std::string>>();
  const auto is_pointer = [](const std::string& text) {
    return !text.empty() && !text.contains('%') && !text.contains('\n');
  };
  assert_printed(lines.size() == 5 && lines[4].empty() && std::ranges::count_if(lines, is_pointer) == 4, got,
                 "four lines, each a pointer and 42");
}
MAKE_UTEST_FROM_FUNCTION(compiler_printf_pointers);

static void compiler_printf_size_modifiers() {
  if (!std::ranges::contains(cruller::test_device().c_versions, 310)) OCL_SKIP("needs OpenCL C 3.1");
  create_kernel("compiler_printf", "size_modifiers", "-cl-std=CL3.1 -DSIZE_MODIFIERS");
  if (!built_with("-cl-std=CL3.1")) OCL_SKIP("undefined with another -cl-std");
  set_groups(1, 1);
  const bool is_wide = device_info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 64;
  OCL_ASSERT_TEXT(printed(), is_wide ? "42 ffffffffffffffff -4294967296 52\n" : "42 ffffffff -65536 52\n");
}
MAKE_UTEST_FROM_FUNCTION(compiler_printf_size_modifiers);

// The output of work-items may be intermixed in any way, so only its characters are counted.
static void compiler_printf_many_work_items() {
  create_printf_kernel("many_work_items", 50);
  set_groups(2, 50);
  std::string expected;
  for (std::size_t id = 1; id < globals[0]; id += 3)
    expected.append("<").append(std::to_string(id)).append(">");
  const std::string got = printed();
  assert_printed(std::is_permutation(got.begin(), got.end(), expected.begin(), expected.end()), got,
                 expected + ", in any order");
}
MAKE_UTEST_FROM_FUNCTION(compiler_printf_many_work_items);

static void compiler_printf_returns_zero() {
  create_printf_kernel("result", 8);
  [[maybe_unused]] const DirtyHeap dirty;
  kernel_output();
  OCL_ASSERT_EQUAL(cruller::read_buffer<cl_int>(buf[1]), std::vector<cl_int>(globals[0], 0));
}
MAKE_UTEST_FROM_FUNCTION(compiler_printf_returns_zero);
