// The operators and built-ins that a generated kernel may use, with their exact results.
#pragma once

#include <span>
#include <string_view>

#include "suites/random/tree.hpp"

namespace cruller::generated {

/// Holds a value of any integer type, and any sum of two.
__extension__ using Wide = __int128;

Wide widen(Scalar type, std::uint64_t bits);
Wide saturate(Scalar type, Wide value);

struct Operands {
  Scalar type;
  bool in_vector;
  Wide a, b, c;
};

struct Operation {
  enum class Group : std::uint8_t {
    arithmetic,
    multiplication,
    division,
    bitwise,
    shift,
    comparison,
    logic,
    built_in,
    across_lanes,  ///< The interpreter knows these by name.
  };

  /// An operator if it starts with no letter.
  std::string_view name;
  std::size_t arity;
  Group group;
  /// Null if it takes no such type. The result is cut or rounded to the type afterwards.
  Wide (*on_integers)(const Operands&) = nullptr;
  double (*on_floats)(double, double) = nullptr;

  bool is_operator() const { return group < Group::built_in; }
  bool gives_truth() const { return group == Group::comparison || group == Group::logic; }
  bool may_overflow() const { return group == Group::arithmetic || group == Group::multiplication; }
  bool takes(const Type& operand) const {
    return is_float(operand.scalar) ? on_floats != nullptr
                                    : on_integers != nullptr || group == Group::across_lanes;
  }
  Type result_for(const Type& operand) const;
};

std::span<const Operation> operations();
/// The index of an operation that exists.
std::size_t operation_named(std::string_view name, std::size_t arity = 2);
inline const Operation& operation_of(const Node& node) { return operations()[node.value]; }

/// All operands have the same type.
Node operate(std::size_t operation, std::vector<Node> operands);
template <std::size_t count>
Node operate(std::string_view name, Node (&&operands)[count]) {
  return operate(operation_named(name, count), make(Op::list, {}, 0, std::move(operands)).parts);
}

}  // namespace cruller::generated
