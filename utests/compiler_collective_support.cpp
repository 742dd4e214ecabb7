#include "compiler_collective_support.hpp"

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
    case Operator::bit_and: return value_of(type, bits_of(type, a) & bits_of(type, b));
    case Operator::bit_or: return value_of(type, bits_of(type, a) | bits_of(type, b));
    case Operator::bit_xor: return value_of(type, bits_of(type, a) ^ bits_of(type, b));
    case Operator::logical_and: return a != 0 && b != 0 ? 1 : 0;
    case Operator::logical_or: return a != 0 || b != 0 ? 1 : 0;
    default: return (a != 0) != (b != 0) ? 1 : 0;
  }
}

/// What the kernel tells of each work-item.
struct Place {
  Word group;  ///< The work-group's number in the upper half, the sub-group's in the lower.
  Word member;
  Word size;
  Word max_size;
};

/// The work-items of each group by member. Fails unless the places are consistent.
std::map<Word, std::vector<std::size_t>> groups_of(const std::vector<Place>& places) {
  std::map<Word, std::vector<std::size_t>> groups;
  for (std::size_t item = 0; item < places.size(); ++item) {
    const Place& place = places[item];
    OCL_ASSERTM(place.group >> 16 == item % globals[0] / locals[0],
                "a work-item did not run, or has a wrong work-group");
    OCL_ASSERT(place.member < place.size && place.size <= place.max_size && place.size <= places.size());
    OCL_ASSERT(place.max_size == places[0].max_size);
    auto& members = groups.try_emplace(place.group, place.size, places.size()).first->second;
    OCL_ASSERTM(members.size() == place.size, "the members of a group disagree on its size");
    OCL_ASSERTM(members[place.member] == places.size(), "two members of a group have the same id");
    members[place.member] = item;
  }
  for (const auto& [group, members] : groups) {
    OCL_ASSERTM(std::count(members.begin(), members.end(), places.size()) == 0,
                "a group has fewer work-items than its size says");
    OCL_ASSERTM((group & 0xffff) == 0 || groups.contains(group - 1), "the sub-group ids have a gap");
    const std::size_t usual_size = groups.at(group & ~0xffffU).size();
    OCL_ASSERTM(groups.contains(group + 1) ? members.size() == usual_size : members.size() <= usual_size,
                "only the last sub-group may differ in size, and only by being smaller");
  }
  return groups;
}

/// The kernel's `TAKES_PART`.
bool takes_part(const Place& place, Word item) {
  return place.group >> 16 == 0 || place.member == place.size / 2 || fold(item, 9) % 3 != 0;
}

std::string options_for(const Collective& test, Scope scope, Scalar type) {
  if (scope == Scope::work_group) {
    OCL_REQUIRE("__opencl_c_work_group_collective_functions");
  } else {
    require_sub_groups();
  }
  if (test.extension != nullptr) OCL_REQUIRE(test.extension);
  std::string options = define_type(type) + " -D" + test.section;
  if (scope == Scope::sub_group) options += " -DSUB_GROUPS";
  if (!is_float(type)) options += " -DINTEGER";
  if (type == Scalar::i32) options += " -DPREDICATE";
  return options + " -DCLUSTER=" + std::to_string(test.cluster) + " " + modern_language();
}

/// Where a result is right or undefined, `expected` takes its bits, since either zero will do.
void expect_results(const Collective& test, const Group& group, const std::vector<cl_uchar>& out,
                    std::vector<cl_uchar>& expected) {
  for (Word member = 0; member < group.size(); ++member) {
    const auto& [inputs, item, active] = group.members[member];
    const Triple results = active ? test.reference(group, member) : inputs;
    for (std::size_t call = 0; call < 3; ++call) {
      const std::size_t index = std::size_t{3} * item + call;
      const cl_ulong got = load_bits(group.type, out.data(), index);
      const bool will_do = std::isnan(results[call]) || value_of(group.type, got) == results[call];
      store_bits(group.type, expected.data(), index, will_do ? got : bits_of(group.type, results[call]));
    }
  }
}

void check_collective(const Collective& test, Scope scope, Scalar type) {
  create_kernel("compiler_collective", test.kernel, options_for(test, scope, type));
  if (is_float(type) && test.gives_infinity) require_infinity_and_nan();
  test.shape.set({4, 1, 1});
  if (test.non_uniform) {
    require_non_uniform_groups();
    globals[0] -= locals[0] / 3;
  }
  const std::size_t count = globals[0] * globals[1] * globals[2];
  std::vector<cl_ulong> in(3 * count);
  for (std::size_t i = 0; i < in.size(); ++i) in[i] = test.inputs(type, i / 3, i % 3);

  OCL_CREATE_BUFFER_FROM(buf[0], packed(type, in));
  OCL_CREATE_BUFFER_FROM(buf[1], cruller::random_bits<cl_uchar>(in.size() * size_of(type)));
  OCL_CREATE_BUFFER_FROM(buf[2], Words(4 * count, ~0U));
  OCL_SET_ARGS(buf[0], buf[1], buf[2],
               cruller::LocalBytes{locals[0] * locals[1] * locals[2] * size_of(type)});
  OCL_NDRANGE(test.shape.dimensions);
  const auto out = cruller::read_buffer<cl_uchar>(buf[1]);
  const auto places = cruller::read_buffer<Place>(buf[2]);
  if (scope == Scope::sub_group) cruller::depends_on_output(cruller::Elements(Scalar::u32, places));

  std::vector<cl_uchar> expected(out.size());
  const auto groups = groups_of(places);
  for (const auto& [id, members] : groups) {
    const Word work_group = id >> 16;
    const Word last_id = std::prev(groups.lower_bound((work_group + 1) << 16))->first;
    Group group{type, work_group, (last_id & 0xffff) + 1, places[0].max_size, test.cluster};
    for (const std::size_t item : members) {
      const auto input = [&](std::size_t index) { return value_of(type, in[3 * item + index]); };
      group.members.push_back({{input(0), input(1), input(2)},
                               word(item),
                               !test.some_members || takes_part(places[item], word(item))});
    }
    expect_results(test, group, out, expected);
  }
  const cruller::Elements results(type, out);
  OCL_ASSERT_PARTS(results, cruller::Elements(type, expected),
                   [](std::size_t index) { return "result " + std::to_string(index % 3 + 1); });
}

}  // namespace

cl_ulong summands(Scalar type, std::size_t /*item*/, std::size_t index) {
  const int spare_bits = index == 0 ? 7 : 0;  // No group whose sums must not wrap has more than 128 members.
  const int digits = !is_float(type)       ? static_cast<int>(8 * size_of(type))
                     : type == Scalar::f16 ? 11
                     : type == Scalar::f32 ? 24
                                           : 53;
  const cl_ulong bits = cruller::test_random().bits();
  const int shift = 64 - digits + spare_bits;
  if (!is_signed(type)) return bits >> shift;
  return bits_of(type, static_cast<Exact>(static_cast<cl_long>(bits) >> shift) / (is_float(type) ? 4 : 1));
}

bool is_true_among(std::size_t period, std::size_t item, std::size_t index) {
  const std::size_t pattern = (item / locals[0] + index) % 4;
  return (pattern % 2 == 0) != (pattern >= 2 && item % period == period * 2 / 3);
}

cl_ulong predicate(bool truth) { return truth ? cl_ulong{2} << cruller::test_random().below(31) : 0; }

Triple combined(const Group& group, const Operators& operators, Word first, Word last) {
  Triple result;
  for (std::size_t index = 0; index < result.size(); ++index) {
    result[index] = identity_of(operators[index], group.type);
    for (Word member = first; member < std::min(last, group.size()); ++member) {
      if (!group.members[member].active) continue;
      result[index] = apply(operators[index], group.type, result[index], group.input(member, index));
    }
  }
  return result;
}

void add_collective(const Collective& test, Scope scope, Scalar type, std::string_view detail) {
  const std::string name =
      test_name({"compiler_collective", scope == Scope::sub_group ? "sub_group" : "work_group", test.kernel});
  add_test(detail.empty() ? name : test_name({name, detail}),
           both_builds_if(type == Scalar::u32 && (detail.empty() || detail == name_of(type))),
           [=] { check_collective(test, scope, type); });
}

}  // namespace compiler_support
