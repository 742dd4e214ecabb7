// Runs and judges the kernels of compiler_collective.cl. A group is a work-group or a sub-group, and a member
// a place in it. Each work-item has three inputs and three results.
#pragma once

#include <functional>
#include <limits>

#include "compiler_support.hpp"

namespace compiler_support {

/// Holds every value of every type exactly.
using Exact = long double;
using Triple = std::array<Exact, 3>;

/// In a reference, a result that the specification leaves undefined.
inline constexpr Exact undefined = std::numeric_limits<Exact>::quiet_NaN();

constexpr Triple triple(Word a, Word b, Word c) { return {Exact(a), Exact(b), Exact(c)}; }

struct Member {
  Triple inputs;
  Word item;    ///< The global linear id.
  bool active;  ///< It makes the calls. Otherwise its results are its inputs.
};

struct Group {
  cruller::Scalar type;
  Word work_group;
  Word count;  ///< Of the groups in the work-group.
  Word max_size;
  Word cluster;
  std::vector<Member> members;

  Word size() const { return word(members.size()); }
  Exact input(Word member, std::size_t index) const { return members.at(member).inputs[index]; }
  Word at(Word member, std::size_t index) const { return word(input(member, index)); }
  /// The kernel's `DICE`: numbers of one work-item that do not depend on the type.
  Word dice(Word member, Word which) const { return fold(members.at(member).item, which); }
};

/// The bits of one input of a work-item.
using Generator = cl_ulong (*)(cruller::Scalar type, std::size_t item, std::size_t index);

/// The first input is for adding, so it is one whose sums are exact in any order. The others are any numbers.
cl_ulong summands(cruller::Scalar type, std::size_t item, std::size_t index);
/// In turn, all of a work-group's are true, none is, all are but one in `period`, and only those.
bool is_true_among(std::size_t period, std::size_t item, std::size_t index);
/// An `int` that is true or false, and never 1.
cl_ulong predicate(bool truth);

enum class Operator { add, mul, min, max, bit_and, bit_or, bit_xor, logical_and, logical_or, logical_xor };
using Operators = std::array<Operator, 3>;
inline constexpr Operators add_min_max{Operator::add, Operator::min, Operator::max};

/// Each input of the active members from `first` up to, but without, `last`, combined by its operator.
Triple combined(const Group& group, const Operators& operators, Word first, Word last);

inline constexpr Word usual_cluster = 4;

struct Collective {
  std::string kernel;
  /// It is asked for the members of a group in the order of their ids.
  std::function<Triple(const Group& group, Word member)> reference;
  const char* section;  ///< Of the kernel file.
  const char* extension = nullptr;
  Generator inputs = summands;
  bool some_members = false;    ///< It is a SOME_MEMBERS_KERNEL.
  bool gives_infinity = false;  ///< For a floating-point type.
  GroupShape shape{"", 1, {usual_group_size, 1, 1}};
  bool non_uniform = false;  ///< The last work-group is smaller.
  Word cluster = usual_cluster;
};

enum class Scope { work_group, sub_group };

/// Adds the test `compiler_collective_SCOPE_KERNEL`, with `detail` after it if that is not empty.
/// The plain tests of `uint` also run without the optimiser.
void add_collective(const Collective& test, Scope scope, cruller::Scalar type, std::string_view detail);

/// Of each broadcast: the first member's first input, the last one's second, and the third of the
/// work-group's choice.
inline Triple broadcasts(const Group& group, Word /*member*/) {
  return {group.input(0, 0), group.input(group.size() - 1, 1),
          group.input(group.work_group % group.size(), 2)};
}

}  // namespace compiler_support
