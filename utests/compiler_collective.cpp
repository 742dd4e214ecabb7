// Work-group and sub-group functions. A team is a work-group or a sub-group, and a lane a place in it.
#include <cmath>
#include <map>

#include "compiler_support.hpp"

using namespace compiler_support;
using cruller::Scalar;

namespace {

/// Holds every value of every type exactly.
using Exact = long double;
/// The inputs or the results of one work-item.
using Triple = std::array<Exact, 3>;

struct Team {
  Scalar type;
  Word group;
  Word teams_in_group;
  Word max_size;
  std::vector<Triple> lanes;

  Word size() const { return word(lanes.size()); }
  Word at(std::size_t lane, std::size_t input) const { return word(lanes.at(lane)[input]); }
};

struct Collective {
  const char* kernel;
  Triple (*reference)(const Team& team, Word lane);
  const char* section = "ARITHMETIC";  ///< Of the kernel file.
  const char* extension = nullptr;
};

cl_ulong bits_of(Scalar type, Exact value) {
  if (type == Scalar::f16) return cruller::to_half(static_cast<double>(value)).bits;
  if (type == Scalar::f32) return std::bit_cast<Word>(static_cast<float>(value));
  if (type == Scalar::f64) return std::bit_cast<cl_ulong>(static_cast<double>(value));
  return value < 0 ? static_cast<cl_ulong>(static_cast<cl_long>(value)) : static_cast<cl_ulong>(value);
}

/// The first of a work-item's inputs is for adding, so it is one whose sums are exact in any order.
cl_ulong random_input(Scalar type, std::size_t input) {
  const std::size_t width = 8 * size_of(type);
  const cl_ulong bits = cruller::test_random().bits();
  if (is_float(type)) {
    const int digits = type == Scalar::f16 ? 11 : type == Scalar::f32 ? 24 : 53;
    const cl_long whole = static_cast<cl_long>(bits) >> (64 - digits + (input == 0 ? 7 : 0));
    return bits_of(type, static_cast<Exact>(whole) / 4);
  }
  if (input != 0) return bits >> (64 - width);
  if (!is_signed(type)) return bits >> (64 - width + 7);
  return static_cast<cl_ulong>(static_cast<cl_long>(bits) >> 7) >> (64 - width);
}

/// Predicates: in turn all of a group's are true, none, all but one and just one. None is 1.
cl_ulong random_predicate(std::size_t item, std::size_t input) {
  const std::size_t pattern = (item / locals[0] + input) % 4;
  const bool exception = pattern >= 2 && item % locals[0] == locals[0] * 2 / 3;
  return (pattern % 2 == 0) != exception ? cl_ulong{2} << cruller::test_random().below(31) : 0;
}

/// The sum, least and greatest of the first lanes' three inputs.
Triple combined(const Team& team, Word count) {
  const Exact range = std::ldexp(Exact{1}, static_cast<int>(8 * size_of(team.type)) - is_signed(team.type));
  Triple result{0, range - 1, is_signed(team.type) ? -range : 0};
  if (is_float(team.type)) result = {0, HUGE_VALL, -HUGE_VALL};
  for (Word lane = 0; lane < count; ++lane) {
    const auto [a, b, c] = team.lanes[lane];
    result = {result[0] + a, std::min(result[1], b), std::max(result[2], c)};
  }
  return result;
}

Triple triple(Word a, Word b, Word c) { return {Exact(a), Exact(b), Exact(c)}; }

/// Folds one input of the first `count` lanes.
Word over_lanes(const Team& team, Word count, std::size_t input, Word start,
                Word (*step)(Word sum, Word value)) {
  for (Word lane = 0; lane < count; ++lane) start = step(start, team.at(lane, input));
  return start;
}

Triple votes(const Team& team, Word /*lane*/) {
  const auto count = [&](std::size_t input) {
    return over_lanes(team, team.size(), input, 0,
                      [](Word sum, Word value) { return sum + word(value != 0); });
  };
  return triple(count(0) == team.size(), count(1) != 0, count(2) == team.size());
}

Triple sums_in_loop(const Team& team, Word lane) {
  Words values;
  for (Word i = 0; i < team.size(); ++i) values.push_back(team.at(i, 0));
  for (Word turn = 0; turn < team.group; ++turn) {
    Word sum = 0;
    for (const Word value : values) sum += value;
    for (Word& value : values) value = fold(value, sum);
  }
  return triple(values[lane], team.at(lane, 1), team.at(lane, 2));
}

constexpr Collective typed_collectives[] = {
    {"reduce", [](const Team& team, Word) { return combined(team, team.size()); }},
    {"scan_inclusive", [](const Team& team, Word lane) { return combined(team, lane + 1); }},
    {"scan_exclusive", combined},
    {"broadcast",
     [](const Team& team, Word) {
       return Triple{team.lanes.front()[0], team.lanes.back()[1], team.lanes[team.group % team.size()][2]};
     },
     "BROADCAST"},
};

constexpr Collective untyped_collectives[] = {{"vote", votes, "CORE"}, {"in_loop", sums_in_loop, "CORE"}};

constexpr Collective broadcast_by_coordinates{"broadcast_by_coordinates",
                                              [](const Team& team, Word) {
                                                return Triple{team.lanes.back()[0],
                                                              team.lanes[locals[0] - 1][1],
                                                              team.lanes[(locals[1] - 1) * locals[0]][2]};
                                              },
                                              "CORE"};

constexpr Collective sub_group_collectives[] = {
    {"counts",
     [](const Team& team, Word lane) {
       return triple(team.teams_in_group, team.teams_in_group,
                     team.at(lane, 0) ^ team.at(lane, 1) ^ team.at(lane, 2));
     },
     "CORE"},
    {"local_barrier",
     [](const Team& team, Word lane) {
       return triple(team.at((lane + 1) % team.size(), 0), team.at(lane, 1), team.at(lane, 2));
     },
     "CORE"},
    {"shuffles",
     [](const Team& team, Word lane) {
       const Word partner = lane ^ team.at(lane, 2) % 8;
       return triple(team.at(team.at(lane, 1) % team.size(), 0),
                     partner < team.size() ? team.at(partner, 1) : 0, team.at(lane, 2));
     },
     "SHUFFLE", "cl_khr_subgroup_shuffle"},
    {"relative_shuffles",
     [](const Team& team, Word lane) {
       const Word delta = team.at(lane, 2) % 4;
       return triple(delta <= lane ? team.at(lane - delta, 0) : 0,
                     lane + delta < team.size() ? team.at(lane + delta, 1) : 0, team.at(lane, 2));
     },
     "SHUFFLE_RELATIVE", "cl_khr_subgroup_shuffle_relative"},
    {"rotation",
     [](const Team& team, Word lane) {
       const Word source = (lane + 3) % team.max_size;
       return triple(source < team.size() ? team.at(source, 0) : 0, team.at(lane, 1), team.at(lane, 2));
     },
     "ROTATE", "cl_khr_subgroup_rotate"},
    {"ballot",
     [](const Team& team, Word lane) {
       Word bits = 0;
       for (Word i = 0; i < std::min(team.size(), 32U); ++i) bits |= (team.at(i, 0) >> 2 & 1) << i;
       const auto count = [](Word sum, Word value) { return sum + (value >> 2 & 1); };
       return triple(bits, over_lanes(team, team.size(), 1, 0, count), over_lanes(team, lane, 2, 0, count));
     },
     "BALLOT", "cl_khr_subgroup_ballot"},
    // In these two, only the lanes whose input is odd take part.
    {"non_uniform_vote",
     [](const Team& team, Word lane) {
       const Word earlier = over_lanes(team, lane, 0, 0, [](Word any, Word a) { return any | (a & 1); });
       const Word any =
           over_lanes(team, team.size(), 1, 0, [](Word any, Word b) { return any | word(b % 8 == 1); });
       return triple(team.at(lane, 0) & 1 ? 1 - earlier : 2, team.at(lane, 1) & 1 ? any : 2,
                     2 - team.at(lane, 2) % 2);
     },
     "NON_UNIFORM_VOTE", "cl_khr_subgroup_non_uniform_vote"},
    {"non_uniform_arithmetic",
     [](const Team& team, Word lane) {
       const Word product =
           over_lanes(team, team.size(), 0, 1, [](Word p, Word a) { return a & 1 ? p * a : p; });
       const Word parity = over_lanes(team, lane + 1, 1, 0, [](Word x, Word b) { return b & 1 ? x ^ b : x; });
       const Word sum = over_lanes(team, lane, 2, 0, [](Word s, Word c) { return c & 1 ? s + c : s; });
       return triple(team.at(lane, 0) % 2 * product, team.at(lane, 1) % 2 * parity,
                     team.at(lane, 2) % 2 * sum);
     },
     "NON_UNIFORM_ARITHMETIC", "cl_khr_subgroup_non_uniform_arithmetic"},
};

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

std::string collective_options(const Collective& test, bool sub_groups, Scalar type) {
  if (!sub_groups) {
    OCL_REQUIRE("__opencl_c_work_group_collective_functions");
  } else if (!cruller::test_device().has("cl_khr_subgroups")) {
    OCL_REQUIRE("__opencl_c_subgroups");
  }
  if (test.extension != nullptr) OCL_REQUIRE(test.extension);
  return define_type(type) + " -D" + test.section + (sub_groups ? " -DSUB_GROUPS " : " ") + modern_language();
}

enum class Layout { line, block, non_uniform };

std::string describe_wrong(const Team& team, Word lane, std::size_t call, cl_ulong got, Exact expected) {
  const cl_ulong right = load_bits(team.type, packed(team.type, {bits_of(team.type, expected)}).data(), 0);
  return "result " + std::to_string(call + 1) + " of lane " + std::to_string(lane) + " of " +
         std::to_string(team.size()) + " in group " + std::to_string(team.group) + " is " +
         describe(team.type, got) + ", expected " + describe(team.type, right);
}

void check_collective(const Collective& test, bool sub_groups, Scalar type, Layout layout) {
  OCL_CREATE_KERNEL_WITH_OPTIONS("compiler_collective", test.kernel,
                                 collective_options(test, sub_groups, type));
  if (is_float(type) && test.reference == combined) require_infinity_and_nan();
  std::size_t count = layout == Layout::block ? set_range({4, 1, 1}, {8, 3, 4}) : set_groups(4);
  if (layout == Layout::non_uniform) {
    require_non_uniform_groups();
    count = globals[0] -= locals[0] / 3;
  }
  std::vector<cl_ulong> in;
  for (std::size_t i = 0; i < 3 * count; ++i) {
    in.push_back(test.reference == votes ? random_predicate(i / 3, i % 3) : random_input(type, i % 3));
  }

  OCL_CREATE_BUFFER_FROM(buf[0], packed(type, in));
  OCL_CREATE_BUFFER_FROM(buf[1], cruller::random_bits<cl_uchar>(in.size() * size_of(type)));
  OCL_CREATE_BUFFER_FROM(buf[2], Words(4 * count, ~0U));
  OCL_SET_ARGS(buf[0], buf[1], buf[2],
               cruller::LocalBytes{locals[0] * locals[1] * locals[2] * size_of(type)});
  OCL_NDRANGE(layout == Layout::block ? 3 : 1);
  const auto out = cruller::read_buffer<cl_uchar>(buf[1]);
  const auto places = cruller::read_buffer<Place>(buf[2]);

  const auto teams = teams_of(places);
  for (const auto& [id, members] : teams) {
    const Word group = id >> 16;
    const auto siblings = std::distance(teams.lower_bound(group << 16), teams.lower_bound((group + 1) << 16));
    Team team{type, group, word(siblings), places[0].max_size};
    for (const std::size_t item : members) {
      team.lanes.push_back(
          {value_of(type, in[3 * item]), value_of(type, in[3 * item + 1]), value_of(type, in[3 * item + 2])});
    }
    for (Word lane = 0; lane < team.size(); ++lane) {
      const Triple expected = test.reference(team, lane);
      for (std::size_t call = 0; call < 3; ++call) {
        const cl_ulong got = load_bits(type, out.data(), 3 * members[lane] + call);
        OCL_ASSERTM(value_of(type, got) == expected[call],
                    describe_wrong(team, lane, call, got, expected[call]).c_str());
      }
    }
  }
}

const bool collectives_added = [] {
  using enum Layout;
  const auto add = [](const Collective& test, bool sub_groups, std::string_view detail, Scalar type,
                      Layout layout) {
    std::string name =
        test_name({"compiler_collective", sub_groups ? "sub_group" : "work_group", test.kernel});
    if (!detail.empty()) name = test_name({name, detail});
    cruller::add_test(name, [=] { check_collective(test, sub_groups, type, layout); });
  };
  for (const bool sub_groups : {false, true}) {
    using enum Scalar;
    for (const Scalar type : {i32, i64, u64, f16, f32, f64, u32}) {
      for (const Collective& test : typed_collectives) add(test, sub_groups, name_of(type), type, line);
    }
    add(typed_collectives[1], sub_groups, "3d", u32, block);
    add(typed_collectives[1], sub_groups, "non_uniform", u32, non_uniform);
    for (const Collective& test : untyped_collectives) add(test, sub_groups, "", u32, line);
  }
  add(broadcast_by_coordinates, false, "", Scalar::u32, block);
  for (const Collective& test : sub_group_collectives) add(test, true, "", Scalar::u32, line);
  return true;
}();

}  // namespace
