#include "compiler_team.hpp"

#include <cmath>
#include <map>

namespace compiler_support {
namespace {

using cruller::Scalar;

Exact identity_of(Operator op, Scalar type) {
  const Exact range = std::ldexp(Exact{1}, static_cast<int>(8 * size_of(type)) - is_signed(type));
  switch (op) {
    case Operator::mul:
    case Operator::logical_and: return 1;
    case Operator::min: return is_float(type) ? HUGE_VALL : range - 1;
    case Operator::max: return is_float(type) ? -HUGE_VALL : is_signed(type) ? -range : 0;
    case Operator::bit_and: return is_signed(type) ? -1 : range - 1;
    default: return 0;
  }
}

Exact apply(Operator op, Scalar type, Exact a, Exact b) {
  switch (op) {
    case Operator::add: return a + b;
    case Operator::mul: return a * b;
    case Operator::min: return std::min(a, b);
    case Operator::max: return std::max(a, b);
    case Operator::bit_and: return value_of(type, bits_for(type, a) & bits_for(type, b));
    case Operator::bit_or: return value_of(type, bits_for(type, a) | bits_for(type, b));
    case Operator::bit_xor: return value_of(type, bits_for(type, a) ^ bits_for(type, b));
    case Operator::logical_and: return a != 0 && b != 0 ? 1 : 0;
    case Operator::logical_or: return a != 0 || b != 0 ? 1 : 0;
    default: return (a != 0) != (b != 0) ? 1 : 0;
  }
}

/// What the kernel tells of each work-item.
struct Place {
  Word team;  ///< The group's number in the upper half, the sub-group's in the lower.
  Word lane;
  Word size;
  Word max_size;
};

/// The work-items of each team by lane. Fails unless the places are consistent.
std::map<Word, std::vector<std::size_t>> teams_of(const std::vector<Place>& places) {
  std::map<Word, std::vector<std::size_t>> teams;
  for (std::size_t item = 0; item < places.size(); ++item) {
    const Place& place = places[item];
    OCL_ASSERTM(place.team >> 16 == item % globals[0] / locals[0],
                "a work-item did not run, or has a wrong group");
    OCL_ASSERT(place.lane < place.size && place.size <= place.max_size && place.size <= places.size());
    OCL_ASSERT(place.max_size == places[0].max_size);
    auto& members = teams.try_emplace(place.team, place.size, places.size()).first->second;
    OCL_ASSERTM(members.size() == place.size, "the members of a team disagree on its size");
    OCL_ASSERTM(members[place.lane] == places.size(), "two members of a team have the same id");
    members[place.lane] = item;
  }
  for (const auto& [team, members] : teams) {
    OCL_ASSERTM(std::count(members.begin(), members.end(), places.size()) == 0,
                "a team has fewer work-items than its size says");
    OCL_ASSERTM((team & 0xffff) == 0 || teams.contains(team - 1), "the sub-group ids have a gap");
    const std::size_t usual_size = teams.at(team & ~0xffffU).size();
    OCL_ASSERTM(teams.contains(team + 1) ? members.size() == usual_size : members.size() <= usual_size,
                "only the last sub-group may differ in size, and only by being smaller");
  }
  return teams;
}

/// The kernel's `TAKES_PART`.
bool takes_part(const Place& place, Word item) {
  return place.team >> 16 == 0 || place.lane == place.size / 2 || fold(item, 9) % 3 != 0;
}

std::string options_for(const Collective& test, Scope scope, Scalar type) {
  if (scope == Scope::work_group) {
    OCL_REQUIRE("__opencl_c_work_group_collective_functions");
  } else if (!cruller::test_device().has("cl_khr_subgroups")) {
    OCL_REQUIRE("__opencl_c_subgroups");
  }
  if (test.extension != nullptr) OCL_REQUIRE(test.extension);
  std::string options = define_type(type) + " -D" + test.section;
  if (scope == Scope::sub_group) options += " -DSUB_GROUPS";
  if (!is_float(type)) options += " -DINTEGER";
  if (type == Scalar::i32) options += " -DPREDICATE";
  return options + " " + modern_language();
}

/// Returns the number of dimensions.
cl_uint set_layout(Layout layout) {
  if (layout == Layout::plane || layout == Layout::block) {
    set_range({4, 1, 1}, layout == Layout::plane ? Shape{11, 9, 1} : Shape{8, 3, 4});
    return layout == Layout::plane ? 2 : 3;
  }
  set_groups(4);
  if (layout == Layout::non_uniform) {
    require_non_uniform_groups();
    globals[0] -= locals[0] / 3;
  }
  return 1;
}

std::string describe_wrong(const Team& team, Word lane, std::size_t call, cl_ulong got, Exact expected) {
  return "result " + std::to_string(call + 1) + " of lane " + std::to_string(lane) + " of " +
         std::to_string(team.size()) + " in group " + std::to_string(team.group) + " is " +
         describe(team.type, got) + ", expected " + describe(team.type, bits_for(team.type, expected));
}

void check_team(const Collective& test, const Team& team, const std::vector<cl_uchar>& out) {
  for (Word lane = 0; lane < team.size(); ++lane) {
    const auto& [inputs, item, active] = team.lanes[lane];
    const Triple expected = active ? test.reference(team, lane) : inputs;
    for (std::size_t call = 0; call < 3; ++call) {
      const cl_ulong got = load_bits(team.type, out.data(), std::size_t{3} * item + call);
      OCL_ASSERTM(value_of(team.type, got) == expected[call],
                  describe_wrong(team, lane, call, got, expected[call]).c_str());
    }
  }
}

void check_collective(const Collective& test, Scope scope, Scalar type) {
  OCL_CREATE_KERNEL_WITH_OPTIONS("compiler_collective", test.kernel, options_for(test, scope, type));
  if (is_float(type) && test.gives_infinity) require_infinity_and_nan();
  const cl_uint dimensions = set_layout(test.layout);
  const std::size_t count = globals[0] * globals[1] * globals[2];
  std::vector<cl_ulong> in(3 * count);
  for (std::size_t i = 0; i < in.size(); ++i) in[i] = test.inputs(type, i / 3, i % 3);

  OCL_CREATE_BUFFER_FROM(buf[0], packed(type, in));
  OCL_CREATE_BUFFER_FROM(buf[1], cruller::random_bits<cl_uchar>(in.size() * size_of(type)));
  OCL_CREATE_BUFFER_FROM(buf[2], Words(4 * count, ~0U));
  OCL_SET_ARGS(buf[0], buf[1], buf[2],
               cruller::LocalBytes{locals[0] * locals[1] * locals[2] * size_of(type)});
  OCL_NDRANGE(dimensions);
  const auto out = cruller::read_buffer<cl_uchar>(buf[1]);
  const auto places = cruller::read_buffer<Place>(buf[2]);

  const auto teams = teams_of(places);
  for (const auto& [id, members] : teams) {
    const Word group = id >> 16;
    const auto siblings = std::distance(teams.lower_bound(group << 16), teams.lower_bound((group + 1) << 16));
    Team team{type, group, word(siblings), places[0].max_size};
    for (const std::size_t item : members) {
      const auto input = [&](std::size_t index) { return value_of(type, in[3 * item + index]); };
      team.lanes.push_back({{input(0), input(1), input(2)},
                            word(item),
                            !test.some_lanes || takes_part(places[item], word(item))});
    }
    check_team(test, team, out);
  }
}

}  // namespace

cl_ulong summands(Scalar type, std::size_t /*item*/, std::size_t index) {
  const int spare_bits = index == 0 ? 7 : 0;  // No team here has more than 128 lanes.
  const int digits = !is_float(type)       ? static_cast<int>(8 * size_of(type))
                     : type == Scalar::f16 ? 11
                     : type == Scalar::f32 ? 24
                                           : 53;
  const cl_ulong bits = cruller::test_random().bits();
  const int shift = 64 - digits + spare_bits;
  if (!is_signed(type)) return bits >> shift;
  return bits_for(type, static_cast<Exact>(static_cast<cl_long>(bits) >> shift) / (is_float(type) ? 4 : 1));
}

bool is_true_among(std::size_t period, std::size_t item, std::size_t index) {
  const std::size_t pattern = (item / locals[0] + index) % 4;
  return (pattern % 2 == 0) != (pattern >= 2 && item % period == period * 2 / 3);
}

cl_ulong predicate(bool truth) { return truth ? cl_ulong{2} << cruller::test_random().below(31) : 0; }

Triple combined(const Team& team, const Operators& operators, Word first, Word last) {
  Triple result;
  for (std::size_t index = 0; index < result.size(); ++index) {
    result[index] = identity_of(operators[index], team.type);
    for (Word lane = first; lane < std::min(last, team.size()); ++lane) {
      if (!team.lanes[lane].active) continue;
      result[index] = apply(operators[index], team.type, result[index], team.input(lane, index));
    }
  }
  return result;
}

void add_collective(const Collective& test, Scope scope, Scalar type, std::string_view detail) {
  const std::string name =
      test_name({"compiler_collective", scope == Scope::sub_group ? "sub_group" : "work_group", test.kernel});
  cruller::add_test(detail.empty() ? name : test_name({name, detail}),
                    [=] { check_collective(test, scope, type); });
}

}  // namespace compiler_support
