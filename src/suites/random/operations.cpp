#include "suites/random/operations.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

namespace cruller::generated {
namespace {

__extension__ using WideBits = unsigned __int128;
using Group = Operation::Group;
using In = const Operands&;

std::uint64_t lane_bits(In x, Wide value) { return static_cast<std::uint64_t>(value) & all_ones(x.type); }

/// Exact for signed operands, and modulo 2^128 for the others.
WideBits product(In x) { return static_cast<WideBits>(x.a) * static_cast<WideBits>(x.b); }

/// A narrow scalar is promoted to int first.
int shift_count(In x) {
  return static_cast<int>(x.b & ((x.in_vector ? bits_in(x.type) : std::max(bits_in(x.type), 32)) - 1));
}

Wide rotated(In x) {
  const int width = bits_in(x.type);
  const int count = static_cast<int>(x.b & (width - 1));
  const WideBits bits = lane_bits(x, x.a);
  return static_cast<Wide>(bits << count | bits >> (width - count));
}

Wide saturated_mad(In x) {
  // Only a product of two ulongs can be too large for the sum.
  if (x.type == Scalar::u64 && product(x) >> 64 != 0) return highest(x.type);
  return saturate(x.type, static_cast<Wide>(product(x)) + x.c);
}

Wide selected(In x) {
  return (x.in_vector ? (lane_bits(x, x.c) & top_bit(x.type)) != 0 : x.c != 0) ? x.b : x.a;
}

template <class Compare>
constexpr Operation comparison(std::string_view name) {
  return {name, 2, Group::comparison, [](In x) -> Wide { return Compare()(x.a, x.b); },
          [](double a, double b) -> double { return Compare()(a, b); }};
}

// Rounding a float's sum or product from a double gives the correctly rounded one.
constexpr Operation operation_table[]{
    {"+", 2, Group::arithmetic, [](In x) { return x.a + x.b; }, [](double a, double b) { return a + b; }},
    {"-", 2, Group::arithmetic, [](In x) { return x.a - x.b; }, [](double a, double b) { return a - b; }},
    {"-", 1, Group::arithmetic, [](In x) { return -x.a; }, [](double a, double) { return -a; }},
    {"*", 2, Group::multiplication, [](In x) { return static_cast<Wide>(product(x)); },
     [](double a, double b) { return a * b; }},
    {"/", 2, Group::division, [](In x) { return x.a / x.b; }},
    {"%", 2, Group::division, [](In x) { return x.a % x.b; }},
    {"&", 2, Group::bitwise, [](In x) { return x.a & x.b; }},
    {"|", 2, Group::bitwise, [](In x) { return x.a | x.b; }},
    {"^", 2, Group::bitwise, [](In x) { return x.a ^ x.b; }},
    {"~", 1, Group::bitwise, [](In x) { return ~x.a; }},
    {"<<", 2, Group::shift, [](In x) { return x.a << shift_count(x); }},
    {">>", 2, Group::shift, [](In x) { return x.a >> shift_count(x); }},
    comparison<std::less<>>("<"),
    comparison<std::less_equal<>>("<="),
    comparison<std::greater<>>(">"),
    comparison<std::greater_equal<>>(">="),
    comparison<std::equal_to<>>("=="),
    comparison<std::not_equal_to<>>("!="),
    {"&&", 2, Group::logic, [](In x) -> Wide { return x.a != 0 && x.b != 0; }},
    {"||", 2, Group::logic, [](In x) -> Wide { return x.a != 0 || x.b != 0; }},
    {"!", 1, Group::logic, [](In x) -> Wide { return x.a == 0; }},
    {"abs", 1, Group::built_in, [](In x) { return std::max(x.a, -x.a); }},
    {"abs_diff", 2, Group::built_in, [](In x) { return std::max(x.a - x.b, x.b - x.a); }},
    {"add_sat", 2, Group::built_in, [](In x) { return saturate(x.type, x.a + x.b); }},
    {"sub_sat", 2, Group::built_in, [](In x) { return saturate(x.type, x.a - x.b); }},
    {"mad_sat", 3, Group::built_in, saturated_mad},
    {"hadd", 2, Group::built_in, [](In x) { return (x.a + x.b) >> 1; }},
    {"rhadd", 2, Group::built_in, [](In x) { return (x.a + x.b + 1) >> 1; }},
    {"min", 2, Group::built_in, [](In x) { return std::min(x.a, x.b); }},
    {"max", 2, Group::built_in, [](In x) { return std::max(x.a, x.b); }},
    {"clamp", 3, Group::built_in, [](In x) { return std::min(std::max(x.a, x.b), x.c); }},
    {"clz", 1, Group::built_in,
     [](In x) -> Wide { return bits_in(x.type) - std::bit_width(lane_bits(x, x.a)); }},
    {"popcount", 1, Group::built_in, [](In x) -> Wide { return std::popcount(lane_bits(x, x.a)); }},
    {"mul_hi", 2, Group::built_in, [](In x) { return static_cast<Wide>(product(x) >> bits_in(x.type)); }},
    {"rotate", 2, Group::built_in, rotated},
    {"bitselect", 3, Group::built_in, [](In x) { return (x.a & ~x.c) | (x.b & x.c); }},
    {"select", 3, Group::built_in, selected},
    {"fabs", 1, Group::built_in, nullptr, [](double a, double) { return std::fabs(a); }},
    {"floor", 1, Group::built_in, nullptr, [](double a, double) { return std::floor(a); }},
    {"ceil", 1, Group::built_in, nullptr, [](double a, double) { return std::ceil(a); }},
    {"trunc", 1, Group::built_in, nullptr, [](double a, double) { return std::trunc(a); }},
    {"rint", 1, Group::built_in, nullptr, [](double a, double) { return std::nearbyint(a); }},
    {"copysign", 2, Group::built_in, nullptr, [](double a, double b) { return std::copysign(a, b); }},
    {"any", 1, Group::across_lanes},
    {"all", 1, Group::across_lanes},
    {"shuffle", 2, Group::across_lanes},
};

}  // namespace

Wide widen(Scalar type, std::uint64_t bits) {
  const bool negative = is_signed(type) && (bits & top_bit(type)) != 0;
  return negative ? Wide{bits} - all_ones(type) - 1 : Wide{bits};
}

Wide saturate(Scalar type, Wide value) { return std::clamp<Wide>(value, lowest(type), highest(type)); }

Type Operation::result_for(const Type& operand) const {
  if (gives_truth()) return operand.truth();
  if (name == "any" || name == "all") return {Scalar::i32};
  return name.starts_with("abs") ? operand.with_sign(false) : operand;
}

std::span<const Operation> operations() { return operation_table; }

std::size_t operation_named(std::string_view name, std::size_t arity) {
  for (std::size_t index = 0; index < operations().size(); ++index) {
    if (operation_table[index].name == name && operation_table[index].arity == arity) return index;
  }
  throw std::logic_error("there is no operation " + std::string(name));
}

Node operate(std::size_t operation, std::vector<Node> operands) {
  const Type type = operation_table[operation].result_for(operands.front().type);
  return {Op::operation, type, operation, std::move(operands)};
}

}  // namespace cruller::generated
