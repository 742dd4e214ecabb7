// The core work-group and sub-group functions.
#include <numeric>

#include "compiler_team.hpp"

using namespace compiler_support;
using enum cruller::Scalar;

namespace {

Triple sums_in_loop(const Team& team, Word lane) {
  Words values;
  for (Word i = 0; i < team.size(); ++i) values.push_back(team.at(i, 0));
  for (Word turn = 0; turn < team.group; ++turn) {
    const Word sum = std::reduce(values.begin(), values.end());
    for (Word& value : values) value = fold(value, sum);
  }
  return triple(values[lane], team.at(lane, 1), team.at(lane, 2));
}

Triple votes(const Team& team, Word /*lane*/) {
  return combined(team, {Operator::logical_and, Operator::logical_or, Operator::logical_and}, 0, team.size());
}

cl_ulong one_exception(cruller::Scalar /*type*/, std::size_t item, std::size_t index) {
  return predicate(is_true_among(locals[0], item, index));
}

/// From the last work-item, the end of the first row, and the start of the first plane's last row.
Triple from_corners(const Team& team, Word /*lane*/) {
  return {team.input(team.size() - 1, 0), team.input(word(locals[0] - 1), 1),
          team.input(word((locals[1] - 1) * locals[0]), 2)};
}

Triple from_next_lane(const Team& team, Word lane) {
  const Word next = (lane + 1) % team.size();
  return triple(team.at(next, 0), team.at(next, 1), team.at(lane, 2));
}

Triple counts(const Team& team, Word lane) {
  return triple(team.teams_in_group, team.teams_in_group,
                team.at(lane, 0) ^ team.at(lane, 1) ^ team.at(lane, 2));
}

void add_core_functions(Scope scope) {
  const Collective inclusive{
      "scan_inclusive", [](const Team& team, Word lane) { return combined(team, add_min_max, 0, lane + 1); },
      "ARITHMETIC"};
  for (Collective test :
       {{"reduce", [](const Team& team, Word) { return combined(team, add_min_max, 0, team.size()); },
         "ARITHMETIC"},
        inclusive,
        {.kernel = "scan_exclusive",
         .reference = [](const Team& team, Word lane) { return combined(team, add_min_max, 0, lane); },
         .section = "ARITHMETIC",
         .gives_infinity = true},
        {"broadcast", broadcasts, "BROADCAST"}}) {
    for (const auto type : {i32, i64, u64, f16, f32, f64, u32})
      add_collective(test, scope, type, name_of(type));
    if (scope == Scope::work_group) continue;
    test.extension = "cl_khr_subgroup_extended_types";
    for (const auto type : {i8, u8, i16, u16}) add_collective(test, scope, type, name_of(type));
  }
  for (const auto& [layout, detail] :
       {std::pair{Layout::block, "3d"}, {Layout::non_uniform, "non_uniform"}}) {
    Collective test = inclusive;
    test.layout = layout;
    add_collective(test, scope, u32, detail);
  }
  add_collective({"vote", votes, "CORE", nullptr, one_exception}, scope, u32, "");
  add_collective({"in_loop", sums_in_loop, "CORE"}, scope, u32, "");
}

const bool collectives_added = [] {
  add_core_functions(Scope::work_group);
  for (const auto& [name, layout] : {std::pair{"broadcast_by_two_coordinates", Layout::plane},
                                     {"broadcast_by_coordinates", Layout::block}}) {
    add_collective({.kernel = name, .reference = from_corners, .section = "CORE", .layout = layout},
                   Scope::work_group, u32, "");
  }
  add_core_functions(Scope::sub_group);
  add_collective({"counts", counts, "CORE"}, Scope::sub_group, u32, "");
  add_collective({"local_barrier", from_next_lane, "CORE"}, Scope::sub_group, u32, "");
  return true;
}();

}  // namespace
