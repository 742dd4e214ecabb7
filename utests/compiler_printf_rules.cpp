// Each rule of printf's format string, at each type and width. The host's own printf is the reference for one
// lane, and where the specification allows several spellings, the driver's is accepted.
#include <cstdio>
#include <span>
#include <sstream>

#include "compiler_printf.hpp"

using namespace compiler_support;
using cruller::Scalar;

namespace {

struct Rule {
  const char* name;   ///< For the cause.
  const char* flags;  ///< With the field width and the precision.
  char conversion;
};

// In the order of the kernel's lists.
constexpr Rule signed_rules[] = {{"conversions", "", 'd'}, {"conversions", "", 'i'}, {"width", "8", 'd'},
                                 {"width", "1", 'd'},      {"left", "-8", 'd'},      {"sign", "+", 'd'},
                                 {"space", " ", 'd'},      {"space", "+ ", 'd'},     {"space", " .0", 'd'},
                                 {"zeros", "08", 'd'},     {"zeros", "0+8", 'i'},    {"zeros", "-08", 'd'},
                                 {"zeros", "08.5", 'd'},   {"precision", ".5", 'd'}, {"precision", ".", 'd'}};
constexpr Rule unsigned_rules[] = {
    {"conversions", "", 'u'},    {"conversions", "", 'o'},  {"conversions", "", 'x'},
    {"conversions", "", 'X'},    {"width", "8", 'u'},       {"left", "-8", 'x'},
    {"zeros", "08", 'X'},        {"zeros", "08.5", 'x'},    {"precision", ".5", 'o'},
    {"precision", ".0", 'u'},    {"alternative", "#", 'o'}, {"alternative", "#.0", 'o'},
    {"alternative", "#.5", 'o'}, {"alternative", "#", 'x'}, {"alternative", "#", 'X'},
    {"alternative", "#08", 'x'}};
constexpr Rule real_rules[] = {
    {"fixed", "", 'f'},       {"fixed", "", 'F'},          {"fixed", ".2", 'f'},
    {"fixed", ".", 'f'},      {"exponent", "", 'e'},       {"exponent", "", 'E'},
    {"exponent", ".2", 'e'},  {"exponent", ".0", 'e'},     {"general", "", 'g'},
    {"general", "", 'G'},     {"general", ".3", 'g'},      {"general", ".0", 'g'},
    {"hexadecimal", "", 'a'}, {"hexadecimal", "", 'A'},    {"hexadecimal", ".3", 'a'},
    {"width", "14", 'f'},     {"width", "14", 'g'},        {"left", "-14", 'e'},
    {"sign", "+", 'f'},       {"space", " ", 'g'},         {"zeros", "014", 'f'},
    {"zeros", "+014.2", 'e'}, {"alternative", "#.0", 'f'}, {"alternative", "#.0", 'e'},
    {"alternative", "#", 'g'}};

using Values = std::vector<long double>;

Values integer_values(Scalar type) {
  Values values{static_cast<long double>(lowest(type)), static_cast<long double>(highest(type))};
  for (const cl_long value : {0, 1, -1, 7, 8, 9, 10, 42, -42, 100, -9999, 99999})
    values.push_back(value_of(type, static_cast<cl_ulong>(value) & all_ones(type)));
  for (const cl_ulong bits : {0x123456789abcdef0U, 0xfedcba9876543210U})
    values.push_back(value_of(type, bits >> (64 - bits_in(type))));
  return values;
}

/// A half holds each exactly, and no rule meets a tie, whose rounding is open. They carry into another digit,
/// round to zero, and lie on both sides of the places where %g changes its style.
const Values real_values{0,     -0.0L,       1,        -1.25L,   0.15625L,  1024,  1000, 100,
                         9.75L, 0x1.ffcp-1L, 0x1p-13L, 0x1p-14L, -0x1p-10L, 65504, -999, 3.142578125L};

/// One call of printf.
struct Line {
  std::string part;  ///< What the cause says if it is wrong.
  Word number;       ///< Of the rule; past the last one, the value stands between two other arguments.
  Rule rule;
  Values lanes;
};

std::vector<Line> lines_for(Scalar type, Word width) {
  std::span<const Rule> rules = real_rules;
  if (!is_float(type)) rules = is_signed(type) ? std::span<const Rule>(signed_rules) : unsigned_rules;
  const Values usual = is_float(type) ? real_values : integer_values(type);
  std::vector<Line> lines;
  const auto add = [&](const char* part, Word number, const Rule& rule, const Values& values) {
    for (std::size_t first = 0; first < values.size(); first += width) {
      Line& line = lines.emplace_back(part, number, rule);
      for (Word lane = 0; lane < width; ++lane) line.lanes.push_back(values[(first + lane) % values.size()]);
    }
  };
  // The largest number, and the normal one below zero that is nearest to it.
  const cl_ulong infinity = is_float(type) ? bits_of(type, HUGE_VALL) : 1;
  const Values extremes{value_of(type, infinity - 1), -value_of(type, infinity & -infinity)};
  const bool has_infinity = why_only_finite().empty();
  for (Word number = 0; number < rules.size(); ++number) {
    const Rule& rule = rules[number];
    add(rule.name, number, rule, usual);
    if (!is_float(type)) continue;
    if (has_infinity) add("infinity and NaN", number, rule, {HUGE_VALL, -HUGE_VALL, NAN});
    if (type != Scalar::f16)
      add("all digits", number, rule, {type == Scalar::f32 ? 16777213 : 2147483646.84375L});
    // C does not require the digits of a large number beyond those that tell it from its neighbours.
    if (std::tolower(rule.conversion) != 'f') add("extremes", number, rule, extremes);
  }
  const char plain = is_float(type) ? 'g' : is_signed(type) ? 'd' : 'u';
  add("other arguments", word(rules.size()), {"", "", plain}, usual);
  return lines;
}

std::string host_text(const Rule& rule, long double value) {
  const auto print = [&](const char* length, auto argument) {
    std::array<char, 128> text{};
    std::snprintf(text.data(), text.size(),
                  (std::string("%") + rule.flags + length + rule.conversion).c_str(), argument);
    return std::string(text.data());
  };
  if (std::string_view("di").contains(rule.conversion)) return print("ll", static_cast<long long>(value));
  if (std::string_view("uoxX").contains(rule.conversion))
    return print("ll", static_cast<unsigned long long>(value));
  return print("", static_cast<double>(value));
}

/// Whether `text` is `usual` with "infinity" for "inf", or with a sign or a remark to "nan".
bool spells_not_finite(std::string text, std::string usual, long double value) {
  if (text.size() < usual.size()) return false;
  std::erase(text, ' ');
  std::erase(usual, ' ');
  if (std::isinf(value)) return text == usual + (usual.ends_with('F') ? "INITY" : "inity");
  if (text.ends_with(')')) text = text.substr(0, text.find('('));
  return text == usual || text == "-" + usual.substr(usual.size() - 3);
}

/// Whether `text` is `value` in the style of %a, whose first digit is the driver's choice.
bool spells_hexadecimal(const std::string& text, const Rule& rule, long double value) {
  const bool capitals = rule.conversion == 'A';
  const std::string start = std::string(std::signbit(value) ? "-" : "") + (capitals ? "0X" : "0x");
  const std::size_t p =
      text.find_first_not_of(capitals ? ".0123456789ABCDEF" : ".0123456789abcdef", start.size());
  if (!text.starts_with(start) || p >= text.size() - 2 || text[p] != (capitals ? 'P' : 'p')) return false;
  const std::string digits = text.substr(start.size(), p - start.size());
  const int exponent = std::atoi(&text[p + 1]);
  const bool is_rounded = *rule.flags != '\0';  // To three digits.
  return text.substr(p + 1) == (exponent < 0 ? "" : "+") + std::to_string(exponent) &&
         (digits.size() == 1 || (digits.size() > 2 && digits.rfind('.') == 1)) &&
         (value == 0 ? exponent == 0 : digits[0] != '0') && (!is_rounded || digits.size() == 5) &&
         std::fabs(std::strtold(text.c_str(), nullptr) - value) <=
             (is_rounded ? std::ldexp(1.0L, exponent - 13) : 0);
}

/// What the line must be, in the spellings of `printed` where those are legal.
std::string expected_for(const Line& line, const std::string& printed) {
  const Rule& rule = line.rule;
  const bool has_neighbours = *rule.name == '\0';
  std::string text =
      (has_neighbours ? std::to_string(line.number) : std::string(rule.flags) + rule.conversion) + "=[";
  std::istringstream lanes(printed.substr(0, printed.find(']')).erase(0, text.size()));
  for (const long double value : line.lanes) {
    std::string lane;
    std::getline(lanes, lane, ',');
    const std::string usual = host_text(rule, value);
    const bool is_legal = !std::isfinite(value)
                              ? spells_not_finite(lane, usual, value)
                              : std::tolower(rule.conversion) == 'a' && spells_hexadecimal(lane, rule, value);
    text += (is_legal ? lane : usual) + ',';
  }
  text.back() = ']';
  return text + (has_neighbours ? std::to_string(~line.number) : "");
}

/// The signed and the unsigned type of one size share a program.
std::string options_for(Scalar type) {
  const std::string length = std::array{"hh", "h", "hl", "l"}.at(std::countr_zero(size_of(type)));
  const std::string lengths =
      " -DLENGTH=" + length + " -DSCALAR_LENGTH=" + (is_float(type) || length == "hl" ? "" : length);
  if (is_float(type)) return define_type(type) + lengths;
  return define_type(cruller::integer_type(size_of(type), /*with_sign=*/true)) + lengths +
         " -DU=" + std::string(name_of(cruller::integer_type(size_of(type), /*with_sign=*/false)));
}

void check_rules(Scalar type, Word width) {
  if (cruller::test_device().embedded && device_info<std::size_t>(CL_DEVICE_PRINTF_BUFFER_SIZE) < 65536)
    OCL_SKIP("needs a printf buffer of 64 KiB");
  create_kernel("compiler_printf_rules", test_name({"rules", name_of(type)}), options_for(type));
  const std::vector<Line> lines = lines_for(type, width);
  std::vector<cl_ulong> values;
  Words numbers;
  for (const Line& line : lines) {
    for (const long double value : line.lanes) values.push_back(bits_of(type, value));
    numbers.push_back(line.number);
  }
  OCL_CREATE_BUFFER_FROM(buf[2], numbers);
  set_groups(1, 1);
  const std::string got =
      from_stdout(output_of_kernel(packed(type, values), buf[2], word(lines.size()), width));
  std::istringstream printed_lines(got);
  std::string expected;
  for (const Line& line : lines) {
    std::string printed;
    std::getline(printed_lines, printed);
    expected += expected_for(line, printed) + '\n';
  }
  OCL_ASSERT_LINES(got, expected, [&](std::size_t line) { return lines[line].part; });
}

const bool rules_added = [] {
  for (const Scalar type : all_scalars) {
    for (const Word width : vector_widths) {
      add_test("compiler_printf_rules_" + type_name(type, width), both_builds_if(type == Scalar::f32),
               [=] { check_rules(type, width); });
    }
  }
  return true;
}();

}  // namespace
