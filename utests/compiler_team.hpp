// Runs and judges the kernels of compiler_collective.cl. A team is a work-group or a sub-group, and a lane a
// place in it. Each work-item has three inputs and three results.
#pragma once

#include <functional>

#include "compiler_support.hpp"

namespace compiler_support {

/// Holds every value of every type exactly.
using Exact = long double;
using Triple = std::array<Exact, 3>;

constexpr Triple triple(Word a, Word b, Word c) { return {Exact(a), Exact(b), Exact(c)}; }

struct Lane {
  Triple inputs;
  Word item;    ///< The global linear id.
  bool active;  ///< It makes the calls. Otherwise its results are its inputs.
};

struct Team {
  cruller::Scalar type;
  Word group;
  Word teams_in_group;
  Word max_size;
  std::vector<Lane> lanes;

  Word size() const { return word(lanes.size()); }
  Exact input(Word lane, std::size_t index) const { return lanes.at(lane).inputs[index]; }
  Word at(Word lane, std::size_t index) const { return word(input(lane, index)); }
  /// The kernel's `DICE`: numbers of one work-item that do not depend on the type.
  Word dice(Word lane, Word which) const { return fold(lanes.at(lane).item, which); }
};

/// The bits of one input of a work-item.
using Generator = cl_ulong (*)(cruller::Scalar type, std::size_t item, std::size_t index);

/// The first input is for adding, so it is one whose sums are exact in any order. The others are any numbers.
cl_ulong summands(cruller::Scalar type, std::size_t item, std::size_t index);
/// In turn, all of a group's are true, none is, all are but one in `period`, and only those.
bool is_true_among(std::size_t period, std::size_t item, std::size_t index);
/// An `int` that is true or false, and never 1.
cl_ulong predicate(bool truth);

enum class Operator { add, mul, min, max, bit_and, bit_or, bit_xor, logical_and, logical_or, logical_xor };
using Operators = std::array<Operator, 3>;
inline constexpr Operators add_min_max{Operator::add, Operator::min, Operator::max};

/// Each input of the active lanes from `first` up to, but without, `last`, combined by its operator.
Triple combined(const Team& team, const Operators& operators, Word first, Word last);

enum class Layout { line, plane, block, non_uniform };

struct Collective {
  std::string kernel;
  std::function<Triple(const Team& team, Word lane)> reference;
  const char* section;  ///< Of the kernel file.
  const char* extension = nullptr;
  Generator inputs = summands;
  bool some_lanes = false;      ///< It is a SOME_LANES_KERNEL.
  bool gives_infinity = false;  ///< For a floating-point type.
  Layout layout = Layout::line;
};

enum class Scope { work_group, sub_group };

/// Adds the test `compiler_collective_SCOPE_KERNEL`, with `detail` after it if that is not empty.
void add_collective(const Collective& test, Scope scope, cruller::Scalar type, std::string_view detail);

/// Of each broadcast: the first lane's first input, the last one's second, and the third of the group's
/// choice.
inline Triple broadcasts(const Team& team, Word /*lane*/) {
  return {team.input(0, 0), team.input(team.size() - 1, 1), team.input(team.group % team.size(), 2)};
}

}  // namespace compiler_support
