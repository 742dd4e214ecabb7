// The core work-group and sub-group functions.
#include <numeric>

#include "compiler_collective_support.hpp"

using namespace compiler_support;
using enum cruller::Scalar;

namespace {

Triple sums_in_loop(const Group& group, Word member) {
  Words values;
  for (Word i = 0; i < group.size(); ++i) values.push_back(group.at(i, 0));
  for (Word turn = 0; turn < group.work_group; ++turn) {
    const Word sum = std::reduce(values.begin(), values.end());
    for (Word& value : values) value = fold(value, sum);
  }
  return triple(values[member], group.at(member, 1), group.at(member, 2));
}

Triple votes(const Group& group, Word /*member*/) {
  return combined(group, {Operator::logical_and, Operator::logical_or, Operator::logical_and}, 0,
                  group.size());
}

cl_ulong one_exception(cruller::Scalar /*type*/, std::size_t item, std::size_t index) {
  return predicate(is_true_among(locals[0], item, index));
}

/// From the last work-item, the end of the first row, and the start of the first plane's last row.
Triple from_corners(const Group& group, Word /*member*/) {
  return {group.input(group.size() - 1, 0), group.input(word(locals[0] - 1), 1),
          group.input(word((locals[1] - 1) * locals[0]), 2)};
}

Triple from_next_member(const Group& group, Word member) {
  const Word next = (member + 1) % group.size();
  return triple(group.at(next, 0), group.at(next, 1), group.at(member, 2));
}

Triple counts(const Group& group, Word member) {
  return triple(group.count, group.count, group.at(member, 0) ^ group.at(member, 1) ^ group.at(member, 2));
}

/// The inclusive scan of `uint` in one pass, since a group may have thousands of members.
struct RunningScan {
  Triple operator()(const Group& group, Word member) {
    if (member == 0) return so_far = group.members[0].inputs;
    return so_far =
               triple(word(so_far[0]) + group.at(member, 0), std::min(word(so_far[1]), group.at(member, 1)),
                      std::max(word(so_far[2]), group.at(member, 2)));
  }
  Triple so_far{};
};

constexpr GroupShape plane{"2d", 2, {11, 9, 1}};
constexpr GroupShape block{"3d", 3, {8, 3, 4}};

void add_core_functions(Scope scope) {
  const Collective inclusive{
      "scan_inclusive",
      [](const Group& group, Word member) { return combined(group, add_min_max, 0, member + 1); },
      "ARITHMETIC"};
  for (Collective test :
       {{"reduce", [](const Group& group, Word) { return combined(group, add_min_max, 0, group.size()); },
         "ARITHMETIC"},
        inclusive,
        {.kernel = "scan_exclusive",
         .reference = [](const Group& group, Word member) { return combined(group, add_min_max, 0, member); },
         .section = "ARITHMETIC",
         .gives_infinity = true},
        {"broadcast", broadcasts, "BROADCAST"}}) {
    for (const auto type : {i32, i64, u64, f16, f32, f64, u32})
      add_collective(test, scope, type, name_of(type));
    if (scope == Scope::work_group) continue;
    test.extension = "cl_khr_subgroup_extended_types";
    for (const auto type : {i8, u8, i16, u16}) add_collective(test, scope, type, name_of(type));
  }
  Collective varied = inclusive;
  varied.non_uniform = true;
  add_collective(varied, scope, u32, "non_uniform");
  varied = inclusive;
  varied.reference = RunningScan();
  varied.shape = block;
  add_collective(varied, scope, u32, block.name);
  for (const GroupShape& shape : group_shapes) {
    varied.shape = shape;
    add_collective(varied, scope, u32, shape.name);
  }
  add_collective({"vote", votes, "CORE", nullptr, one_exception}, scope, u32, "");
  add_collective({"in_loop", sums_in_loop, "CORE"}, scope, u32, "");
}

const bool collectives_added = [] {
  add_core_functions(Scope::work_group);
  for (const auto& [name, shape] :
       {std::pair{"broadcast_by_two_coordinates", plane}, {"broadcast_by_coordinates", block}}) {
    add_collective({.kernel = name, .reference = from_corners, .section = "CORE", .shape = shape},
                   Scope::work_group, u32, "");
  }
  add_core_functions(Scope::sub_group);
  add_collective({"counts", counts, "CORE"}, Scope::sub_group, u32, "");
  add_collective({"local_barrier", from_next_member, "CORE"}, Scope::sub_group, u32, "");
  for (const GroupShape& shape : group_shapes) {
    add_collective(
        {.kernel = "local_barrier", .reference = from_next_member, .section = "CORE", .shape = shape},
        Scope::sub_group, u32, shape.name);
  }
  return true;
}();

}  // namespace
