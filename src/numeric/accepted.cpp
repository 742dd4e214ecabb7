#include "numeric/accepted.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "numeric/format.hpp"

namespace cruller {

Accepted& Accepted::add(std::uint64_t low_bits, std::uint64_t high_bits) {
  const Span span{order_key(type, low_bits), order_key(type, high_bits)};
  if (span.low <= span.high) spans.push_back(span);
  return *this;
}

Accepted& Accepted::add_between(long double low, long double high) {
  if (std::isnan(low)) {
    any_nan = true;
    return *this;
  }
  if (is_float(type)) {
    return add(bits_of(type, round_to(format_of(type), low, Rounding::up)),
               bits_of(type, round_to(format_of(type), high, Rounding::down)));
  }
  low = std::max<long double>(std::ceil(low), lowest(type));
  high = std::min<long double>(std::floor(high), highest(type));
  return low <= high ? add(bits_of(type, low), bits_of(type, high)) : *this;
}

bool Accepted::contains(std::uint64_t bits) const {
  const std::uint64_t key = order_key(type, bits);
  return std::ranges::any_of(spans, [key](Span span) { return span.low <= key && key <= span.high; }) ||
         (any_nan && std::isnan(value_of(type, bits)));
}

std::string Accepted::text() const {
  std::vector<std::string> choices;
  for (const Span span : spans) {
    std::string choice = describe(type, bits_at(type, span.low));
    if (span.high != span.low) choice += " to " + describe(type, bits_at(type, span.high));
    if (!std::ranges::contains(choices, choice)) choices.push_back(std::move(choice));
  }
  if (any_nan) choices.emplace_back("a NaN");
  return join(choices, " or ");
}

}  // namespace cruller
