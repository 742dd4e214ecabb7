#include "suites/random/idioms.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "suites/random/operations.hpp"

namespace cruller::generated {
namespace {

/// In postfix order. `a` and `b` are the operands, `k` is a count of bits, `rest` the type's other bits, and
/// `n` any constant. A right operand takes the type of the left one.
constexpr std::string_view idiom_table[]{
    // Rotations, funnel shifts and byte swaps.
    "a unsigned k << a unsigned rest >> |", "a unsigned k << b unsigned rest >> |",
    "a unsigned b last & << a unsigned 0 b - last & >> |", "a unsigned 255 & 8 << a unsigned 8 >> 255 & |",
    "a unsigned 24 << a 65280 & 8 << | a unsigned 8 >> 65280 & | a unsigned 24 >> |",
    // Magnitudes, extremes and saturation.
    "a 0 < 0 a - a ?", "a last >> a ^ a last >> -", "a b < a b ?", "a b > a b - b a - ?", "a b > a b - 0 ?",
    "a unsigned b + a < 0 ~ a b + ?", "a k < k a 100 > 100 a ? ?", "a wide b + highest min",
    // Fields and single bits.
    "a signed k << k >>", "a k >> 7 &", "a n & b n ~ & |", "a a 1 - &", "a 0 a - &", "1 a << 1 -",
    "a 0 == k a clz ?",
    // Values that fit a narrower type, also where two paths meet.
    "a a byte ==", "a 0 == b byte k ?", "a k > k b byte ?", "a 0 < b byte a byte ?",
    // Wide products, averages and overflow checks.
    "a wide b * bits >>", "a wide b + 1 + 1 >>", "a b & a b ^ 1 >> +", "a wide b * a b * !=",
    // Division by constants.
    "a k /", "a n %", "a k % 0 ==", "a a b / b * -", "a 1 k << /",
    // Comparisons.
    "a k >= a n <= &&", "a signed b < a unsigned b < +", "a b > a b < -",
    // A value that is spelled in a roundabout way.
    "a b + b -", "a b ^ a b & 1 << +", "a k / k * a k % +"};

}  // namespace

Node idiom_of(const Node& a, const Node& b, Random& random) {
  const Type type = a.type;
  const std::int64_t bits = bits_in(type.scalar);
  const auto k = static_cast<std::int64_t>(1 + random.below(static_cast<std::uint64_t>(bits) - 1));
  const std::pair<std::string_view, std::int64_t> constants[]{
      {"k", k},
      {"rest", bits - k},
      {"bits", bits},
      {"last", bits - 1},
      {"n", static_cast<std::int64_t>(random.bits() >> k)},
      {"highest", static_cast<std::int64_t>(highest(type.scalar))}};

  std::vector<Node> stack;
  const auto pop = [&] {
    Node top = std::move(stack.back());
    stack.pop_back();
    return top;
  };
  for (const std::string& word : split(idiom_table[random.below(std::size(idiom_table))])) {
    const auto* constant = std::ranges::find(constants, word, [](const auto& each) { return each.first; });
    if (word == "a" || word == "b") {
      stack.push_back(word == "a" ? a : b);
    } else if (constant != std::end(constants)) {
      stack.push_back(literal(type, constant->second));
    } else if (std::isdigit(static_cast<unsigned char>(word.front())) != 0) {
      stack.push_back(literal(type, std::stoi(word)));
    } else if (word == "signed" || word == "unsigned") {
      stack.push_back(cast(pop(), type.with_sign(word == "signed")));
    } else if (word == "byte") {
      stack.push_back(cast(pop(), type.with(Scalar::i8)));
    } else if (word == "wide") {
      const std::size_t bytes = std::min<std::size_t>(2 * size_of(type.scalar), 8);
      stack.push_back(cast(pop(), type.with(integer_type(bytes, is_signed(type.scalar)))));
    } else if (word == "~" || word == "clz") {
      stack.push_back(operate(word, {pop()}));
    } else if (word == "?") {
      Node otherwise = cast(pop(), type);
      Node then = cast(pop(), type);
      stack.push_back(make(Op::conditional, type, 0, {pop(), std::move(then), std::move(otherwise)}));
    } else {
      Node right = pop();
      Node left = pop();
      right = cast(std::move(right), left.type);
      stack.push_back(operate(word, {std::move(left), std::move(right)}));
    }
  }
  return cast(pop(), type);
}

}  // namespace cruller::generated
