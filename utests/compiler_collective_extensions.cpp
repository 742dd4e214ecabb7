// The functions of the cl_khr_subgroup_* extensions.
#include <bitset>

#include "compiler_team.hpp"

using namespace compiler_support;
using cruller::Scalar;
using enum Scalar;

namespace {

constexpr Word cluster = 4;  // Also in the kernel file.

constexpr std::initializer_list<Scalar> all_types{i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64};
/// For functions that only move or compare bits, to which the sign means nothing.
constexpr std::initializer_list<Scalar> one_of_each_kind{i8, u16, i32, u64, f16, f32, f64};

void add_typed(const Collective& test, std::initializer_list<Scalar> types) {
  for (const Scalar type : types) add_collective(test, Scope::sub_group, type, name_of(type));
}

Word first_of_cluster(const Team& team, Word lane) {
  if (team.max_size < cluster) OCL_SKIP("needs sub-groups of 4 work-items");
  return lane - lane % cluster;
}

// ---- Reductions and scans

/// So few differ from 1 and -1 that no product overflows or is rounded.
cl_ulong factors(Scalar type, std::size_t item, std::size_t index) {
  const std::size_t digits = is_float(type) ? 5 * size_of(type) : 8 * size_of(type) - 1;
  const bool counts = (item + index) % (usual_group_size / (digits / 2) + 1) == 0;
  cruller::Random& random = cruller::test_random();
  const Exact size = counts ? 2 + random.below(2) : 1;
  return bits_for(type, is_signed(type) && random.below(2) == 0 ? -size : size);
}

/// For `and`, `or` and `xor`, such that their results keep changing.
cl_ulong masks(Scalar type, std::size_t /*item*/, std::size_t index) {
  const cl_ulong bits = cruller::test_random().bits();
  const cl_ulong one_bit = cl_ulong{1} << bits % (8 * size_of(type));
  return cut_to(type, index == 0 ? ~one_bit : index == 1 ? one_bit : bits);
}

/// Most sub-groups meet an exception.
constexpr std::size_t exception_period = 13;

cl_ulong predicates(Scalar /*type*/, std::size_t item, std::size_t index) {
  return predicate(is_true_among(exception_period, item, index));
}

/// `lanes` gives the first lane whose inputs a lane combines, and the one after the last.
void add_reductions(const std::string& form, const char* section, const char* extension,
                    std::pair<Word, Word> (*lanes)(const Team&, Word lane)) {
  const auto family = [&](const char* suffix, Operators operators, Generator inputs) -> Collective {
    const auto reference = [=](const Team& team, Word lane) {
      const auto [first, last] = lanes(team, lane);
      return combined(team, operators, first, last);
    };
    // An identity may stand in for a lane that is not active.
    return {form + suffix, reference, section, extension, inputs, true, operators == add_min_max};
  };
  using enum Operator;
  add_typed(family("", add_min_max, summands), all_types);
  add_typed(family("_mul", {mul, mul, mul}, factors), all_types);
  add_typed(family("_bitwise", {bit_and, bit_or, bit_xor}, masks), {i8, u8, i16, u16, i32, u32, i64, u64});
  add_typed(family("_logical", {logical_and, logical_or, logical_xor}, predicates), {i32});
}

void add_all_reductions() {
  const auto add_non_uniform = [](const char* form, std::pair<Word, Word> (*lanes)(const Team&, Word)) {
    add_reductions(form, "NON_UNIFORM_ARITHMETIC", "cl_khr_subgroup_non_uniform_arithmetic", lanes);
  };
  add_non_uniform("non_uniform_reduce", [](const Team& team, Word) { return std::pair(0U, team.size()); });
  add_non_uniform("non_uniform_scan_inclusive",
                  [](const Team&, Word lane) { return std::pair(0U, lane + 1); });
  add_non_uniform("non_uniform_scan_exclusive", [](const Team&, Word lane) { return std::pair(0U, lane); });
  add_reductions("clustered_reduce", "CLUSTERED", "cl_khr_subgroup_clustered_reduce",
                 [](const Team& team, Word lane) {
                   const Word first = first_of_cluster(team, lane);
                   return std::pair(first, first + cluster);
                 });
}

// ---- Values from other lanes

/// The kernel puts 0 in place of the undefined value of a lane that does not exist.
Exact from_lane(const Team& team, Word lane, std::size_t index) {
  return lane < team.size() ? team.input(lane, index) : 0;
}

Word first_active(const Team& team) {
  return word(std::ranges::find_if(team.lanes, &Lane::active) - team.lanes.begin());
}

Triple shuffles(const Team& team, Word lane) {
  return {team.input(team.dice(lane, 0) % team.size(), 0), from_lane(team, lane ^ team.dice(lane, 1) % 8, 1),
          team.input(lane, 2)};
}

Triple relative_shuffles(const Team& team, Word lane) {
  const Word delta = team.dice(lane, 0) % 4;
  return {from_lane(team, lane - delta, 0), from_lane(team, lane + delta, 1), team.input(lane, 2)};
}

Triple rotations(const Team& team, Word lane) {
  return {from_lane(team, (lane + 3) % team.max_size, 0),
          from_lane(team, (lane + team.group) % team.max_size, 1),
          from_lane(team, first_of_cluster(team, lane) + (lane + team.group) % cluster, 2)};
}

Triple non_uniform_broadcasts(const Team& team, Word /*lane*/) {
  return {team.input(team.size() / 2, 0), team.input(first_active(team), 1), team.input(team.size() / 2, 2)};
}

void add_movers() {
  add_typed({"broadcast_vectors", broadcasts, "BROADCAST_VECTORS", "cl_khr_subgroup_extended_types"},
            one_of_each_kind);
  add_typed({"shuffles", shuffles, "SHUFFLE", "cl_khr_subgroup_shuffle"}, one_of_each_kind);
  add_typed({"relative_shuffles", relative_shuffles, "SHUFFLE_RELATIVE", "cl_khr_subgroup_shuffle_relative"},
            one_of_each_kind);
  add_typed({"rotations", rotations, "ROTATE", "cl_khr_subgroup_rotate"}, one_of_each_kind);
  add_typed({"non_uniform_broadcasts", non_uniform_broadcasts, "NON_UNIFORM_BROADCAST",
             "cl_khr_subgroup_ballot", summands, true},
            one_of_each_kind);
}

// ---- Votes

Triple non_uniform_votes(const Team& team, Word lane) {
  const Triple votes = combined(team, {Operator::logical_and, Operator::logical_or}, 0, team.size());
  return {votes[0], votes[1], lane == first_active(team) ? 1.0L : 0.0L};
}

/// Two values that differ only in their top bit.
cl_ulong two_values(Scalar type, std::size_t item, std::size_t index) {
  const cl_ulong top_bit = cl_ulong{1} << (8 * size_of(type) - 1);
  return bits_for(type, 1) | (is_true_among(exception_period, item, index) ? top_bit : 0);
}

Triple all_equal(const Team& team, Word lane) {
  const auto agree = [&](std::size_t index) {
    return std::ranges::all_of(team.lanes, [&](const Lane& other) {
      return !other.active || other.inputs[index] == team.input(lane, index);
    });
  };
  return triple(agree(0), agree(1), agree(2));
}

void add_votes() {
  const char* extension = "cl_khr_subgroup_non_uniform_vote";
  add_collective({"non_uniform_vote", non_uniform_votes, "NON_UNIFORM_VOTE", extension, predicates, true},
                 Scope::sub_group, i32, "");
  add_typed({"all_equal", all_equal, "NON_UNIFORM_VOTE", extension, two_values, true}, one_of_each_kind);
}

// ---- Ballots

/// A `uint4` with a bit for each lane.
using Ballot = std::bitset<128>;

Ballot lanes_below(Word lane) { return ~(~Ballot() << lane); }

Word digest_of(const Ballot& ballot) {
  const auto part = [&](std::size_t index) {
    return word((ballot >> 32 * index & lanes_below(32)).to_ulong());
  };
  return fold_all(part(0), {part(1), part(2), part(3)});
}

/// The kernel's `spread`.
Ballot spread(Word seed) {
  Ballot ballot;
  for (Word part = 0; part < 4; ++part) ballot |= Ballot(fold(seed, part)) << std::size_t{32} * part;
  return ballot;
}

Triple ballots(const Team& team, Word /*lane*/) {
  const auto of = [&](std::size_t index) {
    Ballot ballot;
    for (Word i = 0; i < team.size(); ++i) ballot[i] = team.lanes[i].active && (team.at(i, index) & 4) != 0;
    return digest_of(ballot);
  };
  return triple(of(0), of(1), of(2));
}

Triple ballot_counts(const Team& team, Word lane) {
  const auto below = [&](Word last, std::size_t index) {
    return word((spread(team.at(lane, index)) & lanes_below(last)).count());
  };
  return triple(below(team.max_size, 0), below(lane + 1, 1), below(lane, 2));
}

Triple ballot_searches(const Team& team, Word lane) {
  const Ballot ballot = spread(team.at(lane, 0)).set(team.at(lane, 1) % std::min(team.size(), 32U));
  Word lowest = 0;
  while (!ballot[lowest]) ++lowest;
  Word highest = std::min(team.max_size, word(ballot.size())) - 1;
  while (!ballot[highest]) --highest;
  return triple(lowest, highest, ballot[team.at(lane, 2) % team.size()]);
}

Triple masks_from_lane(const Team& team, Word lane) {
  const Ballot whole = lanes_below(team.max_size);
  return triple(digest_of(Ballot().set(lane)), digest_of(whole & ~lanes_below(lane)),
                digest_of(whole & ~lanes_below(lane + 1)));
}

Triple masks_up_to_lane(const Team& team, Word lane) {
  return triple(digest_of(lanes_below(lane + 1)), digest_of(lanes_below(lane)), spread(team.group)[lane]);
}

void add_ballots() {
  const auto add = [](const char* kernel, Triple (*reference)(const Team&, Word), const char* section) {
    add_collective({kernel, reference, section, "cl_khr_subgroup_ballot", summands, true}, Scope::sub_group,
                   u32, "");
  };
  add("ballot", ballots, "BALLOT");
  add("ballot_counts", ballot_counts, "BALLOT_QUERIES");
  add("ballot_searches", ballot_searches, "BALLOT_QUERIES");
  add("masks_from_lane", masks_from_lane, "BALLOT_MASKS");
  add("masks_up_to_lane", masks_up_to_lane, "BALLOT_MASKS");
}

const bool extensions_added = [] {
  add_all_reductions();
  add_movers();
  add_votes();
  add_ballots();
  return true;
}();

}  // namespace
