// The functions of the cl_khr_subgroup_* extensions.
#include <bitset>
#include <span>

#include "compiler_collective_support.hpp"

using namespace compiler_support;
using cruller::Scalar;
using enum Scalar;

namespace {

void add_typed(const Collective& test, std::span<const Scalar> types = all_scalars) {
  for (const Scalar type : types) add_collective(test, Scope::sub_group, type, name_of(type));
}

void add_other_clusters(Collective test) {
  for (const Word size : {1U, 2U, 8U, 16U}) {
    test.cluster = size;
    add_collective(test, Scope::sub_group, u32, "cluster_" + std::to_string(size));
  }
}

Word first_of_cluster(const Group& group, Word member) {
  if (group.max_size < group.cluster)
    OCL_SKIP("needs sub-groups of " + std::to_string(group.cluster) + " work-items");
  return member - member % group.cluster;
}

// ---- Reductions and scans

/// So few differ from 1 and -1 that no product overflows or is rounded.
cl_ulong factors(Scalar type, std::size_t item, std::size_t index) {
  const std::size_t digits = is_float(type) ? 5 * size_of(type) : 8 * size_of(type) - 1;
  const bool counts = (item + index) % (usual_group_size / (digits / 2) + 1) == 0;
  cruller::Random& random = cruller::test_random();
  const Exact size = counts ? 2 + random.below(2) : 1;
  return bits_of(type, is_signed(type) && random.below(2) == 0 ? -size : size);
}

/// For `and`, `or` and `xor`, such that their results keep changing.
cl_ulong masks(Scalar type, std::size_t /*item*/, std::size_t index) {
  const cl_ulong bits = cruller::test_random().bits();
  const cl_ulong one_bit = cl_ulong{1} << bits % (8 * size_of(type));
  return all_ones(type) & (index == 0 ? ~one_bit : index == 1 ? one_bit : bits);
}

/// Most sub-groups meet an exception.
constexpr std::size_t exception_period = 13;

cl_ulong predicates(Scalar /*type*/, std::size_t item, std::size_t index) {
  return predicate(is_true_among(exception_period, item, index));
}

/// `members` gives the first member whose inputs a member combines, and the one after the last.
void add_reductions(const std::string& form, const char* section, const char* extension,
                    std::pair<Word, Word> (*members)(const Group&, Word member)) {
  const auto family = [&](const char* suffix, Operators operators, Generator inputs) -> Collective {
    const auto reference = [=](const Group& group, Word member) {
      const auto [first, last] = members(group, member);
      return combined(group, operators, first, last);
    };
    // An identity may stand in for a member that is not active.
    return {form + suffix, reference, section, extension, inputs, true, operators == add_min_max};
  };
  using enum Operator;
  add_typed(family("", add_min_max, summands));
  add_typed(family("_mul", {mul, mul, mul}, factors));
  add_typed(family("_bitwise", {bit_and, bit_or, bit_xor}, masks),
            std::array{i8, u8, i16, u16, i32, u32, i64, u64});
  add_typed(family("_logical", {logical_and, logical_or, logical_xor}, predicates), std::array{i32});
  if (form.starts_with("clustered")) add_other_clusters(family("", add_min_max, summands));
}

void add_all_reductions() {
  const auto add_non_uniform = [](const char* form, std::pair<Word, Word> (*members)(const Group&, Word)) {
    add_reductions(form, "NON_UNIFORM_ARITHMETIC", "cl_khr_subgroup_non_uniform_arithmetic", members);
  };
  add_non_uniform("non_uniform_reduce", [](const Group& group, Word) { return std::pair(0U, group.size()); });
  add_non_uniform("non_uniform_scan_inclusive",
                  [](const Group&, Word member) { return std::pair(0U, member + 1); });
  add_non_uniform("non_uniform_scan_exclusive",
                  [](const Group&, Word member) { return std::pair(0U, member); });
  add_reductions("clustered_reduce", "CLUSTERED", "cl_khr_subgroup_clustered_reduce",
                 [](const Group& group, Word member) {
                   const Word first = first_of_cluster(group, member);
                   return std::pair(first, first + group.cluster);
                 });
}

// ---- Values from other members

Exact from_member(const Group& group, Word member, std::size_t index) {
  return member < group.size() && group.members[member].active ? group.input(member, index) : undefined;
}

Word first_active(const Group& group) {
  return word(std::ranges::find_if(group.members, &Member::active) - group.members.begin());
}

Triple shuffles(const Group& group, Word member) {
  return {from_member(group, group.dice(member, 0) % group.size(), 0),
          from_member(group, member ^ group.dice(member, 1) % 8, 1), group.input(member, 2)};
}

Triple relative_shuffles(const Group& group, Word member) {
  const Word delta = group.dice(member, 0) % 4;
  return {from_member(group, member - delta, 0), from_member(group, member + delta, 1),
          group.input(member, 2)};
}

Triple rotations(const Group& group, Word member) {
  return {
      from_member(group, (member + 3) % group.max_size, 0),
      from_member(group, (member + group.work_group) % group.max_size, 1),
      from_member(group, first_of_cluster(group, member) + (member + group.work_group) % group.cluster, 2)};
}

Triple non_uniform_broadcasts(const Group& group, Word /*member*/) {
  return {group.input(group.size() / 2, 0), group.input(first_active(group), 1),
          group.input(group.size() / 2, 2)};
}

void add_movers() {
  add_typed({"broadcast_vectors", broadcasts, "BROADCAST_VECTORS", "cl_khr_subgroup_extended_types"});
  const Collective rotating{"rotations", rotations, "ROTATE", "cl_khr_subgroup_rotate"};
  add_other_clusters(rotating);
  for (Collective test :
       {{"shuffles", shuffles, "SHUFFLE", "cl_khr_subgroup_shuffle"},
        {"relative_shuffles", relative_shuffles, "SHUFFLE_RELATIVE", "cl_khr_subgroup_shuffle_relative"},
        rotating}) {
    add_typed(test);
    test.kernel += "_in_branch";
    test.some_members = true;
    add_collective(test, Scope::sub_group, u32, "");
  }
  add_typed({"non_uniform_broadcasts", non_uniform_broadcasts, "NON_UNIFORM_BROADCAST",
             "cl_khr_subgroup_ballot", summands, true});
}

// ---- Votes

Triple non_uniform_votes(const Group& group, Word member) {
  const Triple votes = combined(group, {Operator::logical_and, Operator::logical_or}, 0, group.size());
  return {votes[0], votes[1], member == first_active(group) ? 1.0L : 0.0L};
}

/// Two values that differ only in their top bit.
cl_ulong two_values(Scalar type, std::size_t item, std::size_t index) {
  const cl_ulong top_bit = cl_ulong{1} << (8 * size_of(type) - 1);
  return bits_of(type, 1) | (is_true_among(exception_period, item, index) ? top_bit : 0);
}

Triple all_equal(const Group& group, Word member) {
  const auto agree = [&](std::size_t index) {
    return std::ranges::all_of(group.members, [&](const Member& other) {
      return !other.active || other.inputs[index] == group.input(member, index);
    });
  };
  return triple(agree(0), agree(1), agree(2));
}

void add_votes() {
  const char* extension = "cl_khr_subgroup_non_uniform_vote";
  add_collective({"non_uniform_vote", non_uniform_votes, "NON_UNIFORM_VOTE", extension, predicates, true},
                 Scope::sub_group, i32, "");
  add_typed({"all_equal", all_equal, "NON_UNIFORM_VOTE", extension, two_values, true});
}

// ---- Ballots

/// A `uint4` with a bit for each member.
using Ballot = std::bitset<128>;

Ballot members_below(Word member) { return ~(~Ballot() << member); }

Word digest_of(const Ballot& ballot) {
  const auto part = [&](std::size_t index) {
    return word((ballot >> 32 * index & members_below(32)).to_ulong());
  };
  return fold_all(part(0), {part(1), part(2), part(3)});
}

/// The kernel's `spread`.
Ballot spread(Word seed) {
  Ballot ballot;
  for (Word part = 0; part < 4; ++part) ballot |= Ballot(fold(seed, part)) << std::size_t{32} * part;
  return ballot;
}

Triple ballots(const Group& group, Word /*member*/) {
  const auto of = [&](std::size_t index) {
    Ballot ballot;
    for (Word i = 0; i < group.size(); ++i)
      ballot[i] = group.members[i].active && (group.at(i, index) & 4) != 0;
    return digest_of(ballot);
  };
  return triple(of(0), of(1), of(2));
}

Triple ballot_counts(const Group& group, Word member) {
  const auto below = [&](Word last, std::size_t index) {
    return word((spread(group.at(member, index)) & members_below(last)).count());
  };
  return triple(below(group.max_size, 0), below(member + 1, 1), below(member, 2));
}

Triple ballot_searches(const Group& group, Word member) {
  const Ballot ballot = spread(group.at(member, 0)).set(group.at(member, 1) % std::min(group.size(), 32U));
  Word lowest = 0;
  while (!ballot[lowest]) ++lowest;
  Word highest = std::min(group.max_size, word(ballot.size())) - 1;
  while (!ballot[highest]) --highest;
  return triple(lowest, highest, ballot[group.at(member, 2) % group.size()]);
}

Triple masks_from_lane(const Group& group, Word member) {
  const Ballot whole = members_below(group.max_size);
  return triple(digest_of(Ballot().set(member)), digest_of(whole & ~members_below(member)),
                digest_of(whole & ~members_below(member + 1)));
}

Triple masks_up_to_lane(const Group& group, Word member) {
  return triple(digest_of(members_below(member + 1)), digest_of(members_below(member)),
                spread(group.work_group)[member]);
}

void add_ballots() {
  const auto add = [](const char* kernel, Triple (*reference)(const Group&, Word), const char* section) {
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
