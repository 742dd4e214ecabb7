// A row, expanded: one generic type and address space, with the widths that share inputs and references.
#pragma once

#include <string>
#include <vector>

#include "cruller/device.hpp"
#include "suites/rows/row_facts.hpp"

namespace cruller::rows {

/// An argument or a result. The reference sees `span` of its elements at a time.
struct Parameter {
  Scalar type;
  std::size_t span = 1;
  bool broadcast = false;  ///< A scalar that serves every lane.

  bool operator==(const Parameter&) const = default;
};

/// How a case's kernel makes the call.
enum class CallStyle {
  plain,        ///< With every argument from memory.
  all_literal,  ///< With every argument written into the kernel.
  one_literal,  ///< With `Overload::operand` written into the kernel, once for each of many values.
  repeated,     ///< With the variable of an earlier argument as `Overload::operand` too.
  unoptimised,  ///< As `plain`, under -cl-opt-disable.
};

struct Overload {
  const RowFacts* row;
  Scalar type;
  Space space;
  CallStyle style;
  std::span<const int> widths;
  std::size_t operand = 0;  ///< The argument that is literal or repeated.
  std::size_t repeats = 0;  ///< The earlier argument that it repeats.

  std::vector<Parameter> arguments() const;
  std::vector<Parameter> results() const;
  /// The size of one input to the reference.
  int input_bits() const;
  /// The place of an argument's first element in an input.
  std::size_t column_of(std::size_t argument) const;

  /// How many inputs one call takes at a width.
  std::size_t lanes(int width) const { return row->whole_vector ? 1 : static_cast<std::size_t>(width); }
  std::string name(int width) const;
  /// The function or operator, as OpenCL C spells it.
  std::string spelling(int width) const;
  /// A guess at the milliseconds that one case adds to a kernel.
  float cost() const;

  bool is_literal(std::size_t argument) const {
    return style == CallStyle::all_literal || (style == CallStyle::one_literal && argument == operand);
  }
  /// Whether drivers compute it from tables and polynomials, which are long and have seams.
  bool is_approximated() const;
  /// Whether it gets dense_inputs.hpp's inputs besides the usual ones.
  bool has_dense_inputs() const;
  bool may_hang() const { return row->loops; }
  bool needs_newest_language() const;
  /// Why a device cannot run it; empty if it can.
  std::string missing_from(const Device& device) const;
};

/// The overloads of some rows, with those that can share a kernel side by side. Throws a SetupError for a
/// row that makes no sense.
std::vector<Overload> expand(const Rows& rows);

/// Such as "float4".
std::string type_name(Scalar type, std::size_t width);
std::string_view name_of(Space space);

}  // namespace cruller::rows
