// A generated kernel is one tree. `generate` grows it from a theme's weights. `interpret` runs it on the
// host, which gives the exact outputs, or refuses it if OpenCL C leaves them open. `print` spells it as
// source, and the edits of a reduction cut it down. An edit may be as rough as it likes, since the
// interpreter judges the outcome anew.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "cruller/scalar.hpp"

namespace cruller::generated {

enum class Space : std::uint8_t { none, private_memory, local, global, constant, generic };

/// A number or a record; perhaps a pointer to that; perhaps an array of either.
struct Type {
  /// Lengths that follow the launch.
  static constexpr std::uint32_t group_items = 0xffff'fffe;
  static constexpr std::uint32_t all_items = 0xffff'ffff;

  Scalar scalar = Scalar::u32;
  std::uint8_t lanes = 1;
  std::int8_t record = -1;  ///< An index into `Program::records`, in place of the two above.
  Space points_to = Space::none;
  bool read_only = false;    ///< Of what it points to.
  std::uint8_t extent = 1;   ///< A pointer has at least this many elements ahead of it.
  std::uint32_t length = 0;  ///< Of an array.

  bool is_array() const { return length > 0; }
  bool is_pointer() const { return !is_array() && points_to != Space::none; }
  bool is_record() const { return !is_array() && !is_pointer() && record >= 0; }
  bool is_number() const { return !is_array() && !is_pointer() && record < 0; }
  bool is_scalar() const { return is_number() && lanes == 1; }
  /// What indexing an array or a pointer gives.
  Type element() const;
  Type with(Scalar other) const { return {other, lanes}; }
  Type with_sign(bool sign) const { return with(integer_type(size_of(scalar), sign)); }
  /// What a comparison of this type gives.
  Type truth() const { return lanes == 1 ? Type{Scalar::i32} : with_sign(true); }

  bool operator==(const Type&) const = default;
};

// clang-format off
/// Beside each: what `Node::value` holds, then its parts.
enum class Op : std::uint8_t {
  literal,       ///< The bits of a scalar; 0 for a null pointer.
  id,            ///< An `Id` + 16 * the dimension.
  variable,      ///< Its index.
  index,         ///< An array or pointer, and a uint that counts modulo its length.
  member,        ///< Its index; a record.
  swizzle,       ///< Four bits for each lane; a vector.
  address,       ///< A place.
  pointer_cast,  ///< A pointer.
  misalignment,  ///< A variable. Gives its address modulo its alignment.
  operation,     ///< An index into `operations()`; the operands.
  conditional,   ///< The condition, and two values.
  convert,       ///< 1 to saturate; a number with as many lanes.
  reinterpret,   ///< A number with as many lanes, of the same size.
  compose,       ///< The pieces of a vector, or one scalar for all its lanes.
  list,          ///< The first elements or members of an initialiser. The others are zero.
  call,          ///< The function's index; the arguments.
  sub_group,     ///< Which identity of sub-group functions; the uint that it gives back.

  block,
  declare,       ///< The variable's index; perhaps an initialiser.
  assign,        ///< A place and a value.
  output,        ///< Which of the work-item's output words; what is added to it.
  evaluate,      ///< A call.
  branch,        ///< The condition, and two blocks.
  loop,          ///< The counter's index; the bound and a block. The spelling is a `LoopForm`.
  selection,     ///< The selector, and the cases.
  label,         ///< Its constant, or `default_label`; a block.
  break_out,
  continue_loop,
  leave,         ///< Perhaps the value to return.
  endless_loop,
  barrier,       ///< Its `Fence` bits. With none, it is one of the sub-group.
  atomic,        ///< An index into `operations()`; a place and a value. Spelling 1 reduces the sub-group first.
};

/// The first six are the work-item functions. The others count through all dimensions.
enum class Id : std::uint8_t {
  local_id, global_id, group_id, local_size, group_count, offset,
  flat_local, flat_global, group_start, group_items,
};

// clang-format on

enum class LoopForm : std::uint8_t { upward, downward, while_loop, do_loop };
enum Fence : std::uint8_t { local_fence = 1, global_fence = 2 };
constexpr std::uint64_t default_label = 0xffff'ffff;
constexpr std::uint64_t id_dimension = 16;
constexpr std::size_t sub_group_identities = 5;

/// An expression or a statement.
struct Node {
  Op op = Op::block;
  Type type;
  std::uint64_t value = 0;
  std::vector<Node> parts;
  /// Chooses among ways to write it. 0 is the plainest.
  std::uint8_t spelling = 0;
  /// Set by the interpreter if the bare C would be undefined for these inputs: a signed overflow, a divisor
  /// of zero, an index or a conversion out of range. Only such nodes are printed with a guard.
  bool guarded = false;
  /// Set by the interpreter for the statements and the indexes that some work-item gets to.
  bool reached = false;

  bool is_statement() const { return op >= Op::block; }
  bool is_jump() const { return op == Op::break_out || op == Op::continue_loop || op == Op::leave; }
  bool operator==(const Node& other) const {
    return op == other.op && type == other.type && value == other.value && parts == other.parts;
  }
};

struct Record {
  bool is_union = false;
  std::vector<Type> members;
  std::size_t alignment = 1;  ///< The least; its members may ask for more.
};

enum class Storage : std::uint8_t {
  automatic,
  table,  ///< A constant at program scope.
  local,
  argument,  ///< This and those below are the kernel's parameters.
  constant_input,
  input,
  buffer,  ///< Global memory that the kernel writes, and the host checks.
};

struct Variable {
  Type type;
  Storage storage = Storage::automatic;
  /// What the host or the table gives its scalars, over and over. A float in a record takes it as a small
  /// integer.
  std::vector<std::uint64_t> values;
  bool is_volatile = false;
};

enum class Inlining : std::uint8_t { unstated, never, always };

struct Function {
  std::optional<Type> result;
  std::vector<std::size_t> parameters;
  Node body;
  bool is_pure = false;  ///< Only then may a call stand within an expression, whose order is open.
  Inlining inlining = Inlining::unstated;
};

struct Shape {
  std::size_t dimensions = 1;
  std::array<std::size_t, 3> local{1, 1, 1};
  std::array<std::size_t, 3> groups{1, 1, 1};
  std::array<std::size_t, 3> offset{};

  std::size_t global(std::size_t axis) const { return local[axis] * groups[axis]; }
  std::size_t group_items() const { return local[0] * local[1] * local[2]; }
  std::size_t group_count() const { return groups[0] * groups[1] * groups[2]; }
  std::size_t all_items() const { return group_items() * group_count(); }
};

struct Program {
  std::size_t length_of(const Type& array) const;
  /// How many elements an index into an array or a pointer may reach, if `extent` of them must lie ahead.
  std::size_t bound_of(const Type& indexed, std::size_t extent) const;
  std::size_t size_of(const Type& type) const;
  std::size_t alignment_of(const Type& type) const;
  /// For the index past the last member, this is where a struct's members end.
  std::size_t offset_of(const Type& record, std::size_t member) const;
  const Record& record_of(const Type& type) const { return records[static_cast<std::size_t>(type.record)]; }
  /// Visits the numbers of an object in the order of its initialiser, with their offsets.
  void for_each_number(const Type& type, const std::function<void(const Type&, std::size_t)>& visit,
                       std::size_t offset = 0) const;
  /// The variables that the functions name, but for the automatic ones, in the order of their indexes.
  std::vector<std::size_t> outer_variables() const;
  std::size_t output_words() const;

  std::vector<Record> records;
  std::vector<Variable> variables;
  std::vector<Function> functions;  ///< The kernel first. One that is no longer called has an empty body.
  Shape shape;
  Scalar output = Scalar::u32;
  bool unoptimised = false;
  bool newest_language = false;
};

/// The bits of the scalar at a position among those of a variable.
std::uint64_t initial_bits(const Variable& variable, Scalar type, std::size_t position);

inline std::uint8_t lane_of(const Node& swizzle, std::size_t position) {
  return static_cast<std::uint8_t>(swizzle.value >> (4 * position) & 15);
}

/// The parts are evaluated in order, unlike a function's arguments, and that keeps a generator repeatable.
template <std::size_t count>
Node make(Op op, Type type, std::uint64_t value, Node (&&parts)[count]) {
  return {op, type, value, {std::make_move_iterator(parts), std::make_move_iterator(parts + count)}};
}
/// A number with this value in each lane.
Node literal(Type type, std::int64_t value);
Node id(Id kind, std::size_t dimension = 0);
/// Any number as any other type of number. It takes the first lane where the lanes differ.
Node cast(Node number, Type type);
/// Adds a scalar to an output word. A float goes there as its bits.
Node output(Node scalar, Scalar word, std::size_t slot);

/// Visits a node before its parts, which the visitor may replace.
template <class AnyNode>
void walk(AnyNode& node, auto&& visit) {
  visit(node);
  for (AnyNode& part : node.parts) walk(part, visit);
}

void walk_all(auto& program, auto&& visit) {
  for (auto& function : program.functions) walk(function.body, visit);
}

}  // namespace cruller::generated
