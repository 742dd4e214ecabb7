#include "suites/piglit/words.hpp"

#include <cerrno>
#include <cstdlib>
#include <optional>
#include <vector>

#include "base/text.hpp"
#include "numeric/format.hpp"

namespace cruller::piglit {
namespace {

/// In C's notation. A negative number comes as its two's complement.
std::optional<std::uint64_t> parse_integer(std::string_view word, bool may_be_negative) {
  const std::string text(word);
  const bool negative = word.starts_with('-');
  char* end = nullptr;
  errno = 0;
  const std::uint64_t value = negative ? static_cast<std::uint64_t>(std::strtoll(text.c_str(), &end, 0))
                                       : std::strtoull(text.c_str(), &end, 0);
  if (errno != 0 || *end != '\0' || (negative && !may_be_negative)) return std::nullopt;
  return value;
}

}  // namespace

std::string_view Words::peek() const {
  const std::string_view rest = trim(rest_);
  return rest.substr(0, rest.find_first_of(" \t\r"));
}

std::string_view Words::take(std::string_view what) {
  const std::string_view word = peek();
  if (word.empty()) refuse(what, word);
  rest_ = trim(rest_).substr(word.size());
  return word;
}

bool Words::accept(std::string_view keyword) {
  if (lowercase(peek()) != keyword) return false;
  take(keyword);
  return true;
}

void Words::expect(std::string_view keyword) {
  if (!accept(keyword)) refuse(keyword, peek());
}

void Words::expect_end() const {
  if (!peek().empty()) refuse("the end of the value", peek());
}

bool Words::boolean() {
  return choice("a truth value", {{"true", 1}, {"false", 0}, {"1", 1}, {"0", 0}}) != 0;
}

std::uint64_t Words::number(std::string_view what, std::uint64_t lowest, std::uint64_t highest) {
  const std::string_view word = take(what);
  const auto value = parse_integer(word, false);
  if (!value || *value < lowest || *value > highest) {
    refuse(format("{} from {} to {}", what, lowest, highest), word);
  }
  return *value;
}

double Words::real() {
  const std::string word(take("a number"));
  char* end = nullptr;
  const double value = std::strtod(word.c_str(), &end);
  if (*end != '\0') refuse("a number", word);
  return value;
}

std::uint64_t Words::literal(Scalar type) {
  if (is_float(type)) return bits_of(type, real());
  const std::string_view word = take("an integer");
  const auto value = parse_integer(word, is_signed(type));
  if (!value) refuse(format("a value of type {}", name_of(type)), word);
  return *value & all_ones(type);
}

std::uint32_t Words::choice(std::string_view what,
                            std::initializer_list<std::pair<std::string_view, std::uint32_t>> choices) {
  std::vector<std::string> names;
  for (const auto& [name, value] : choices) {
    if (accept(name)) return value;
    names.emplace_back(name);
  }
  refuse(format("{} ({})", what, join(names, ", ")), peek());
}

void Words::refuse(const std::string& cause) const {
  throw Malformed(entry_.line, entry_.key + ": " + cause);
}

void Words::refuse(std::string_view expected, std::string_view found) const {
  refuse(format("expected {}, but found {}", expected, found.empty() ? "nothing" : quote(found)));
}

}  // namespace cruller::piglit
