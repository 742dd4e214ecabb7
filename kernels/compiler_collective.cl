// Built for each type T and each kind of team: a work-group or, with SUB_GROUPS, a sub-group.
#include "compiler_support.cl"

#ifdef SUB_GROUPS
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#define TEAM(suffix) sub_group##suffix
#define TEAM_IN_GROUP get_sub_group_id()
#define LANE get_sub_group_local_id()
#define TEAM_SIZE get_sub_group_size()
#define MAX_TEAM_SIZE get_max_sub_group_size()
#else
#define TEAM(suffix) work_group##suffix
#define TEAM_IN_GROUP 0
#define LANE get_local_linear_id()
#define TEAM_SIZE (get_local_size(0) * get_local_size(1) * get_local_size(2))
#define MAX_TEAM_SIZE (get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2))
#endif

// Three inputs and three results for each work-item. How sub-groups are formed is the driver's choice, so
// each work-item also tells its place. The groups lie along the first dimension.
#define TEAM_KERNEL(name, first, second, third)                                                 \
  kernel void name(global const T* in, global T* out, global uint4* places, local T* shared) {  \
    const size_t i = get_global_linear_id();                                                    \
    const T a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];                                \
    places[i] = (uint4)(get_group_id(0) << 16 | TEAM_IN_GROUP, LANE, TEAM_SIZE, MAX_TEAM_SIZE); \
    out[3 * i] = first;                                                                         \
    out[3 * i + 1] = second;                                                                    \
    out[3 * i + 2] = third;                                                                     \
  }

// Replaces a result that the specification leaves open.
uint known_if(bool known, uint value) { return known ? value : 0; }

// Each section is built apart, so that a fault in one cannot fail the others.
#if defined(ARITHMETIC)

TEAM_KERNEL(reduce, TEAM(_reduce_add)(a), TEAM(_reduce_min)(b), TEAM(_reduce_max)(c))
TEAM_KERNEL(scan_inclusive, TEAM(_scan_inclusive_add)(a), TEAM(_scan_inclusive_min)(b),
            TEAM(_scan_inclusive_max)(c))
TEAM_KERNEL(scan_exclusive, TEAM(_scan_exclusive_add)(a), TEAM(_scan_exclusive_min)(b),
            TEAM(_scan_exclusive_max)(c))

#elif defined(BROADCAST)

TEAM_KERNEL(broadcast, TEAM(_broadcast)(a, 0), TEAM(_broadcast)(b, TEAM_SIZE - 1),
            TEAM(_broadcast)(c, get_group_id(0) % TEAM_SIZE))

#elif defined(CORE)

// True is any value but zero, for the predicate and for the result.
TEAM_KERNEL(vote, TEAM(_all)(as_int(a)) != 0, TEAM(_any)(as_int(b)) != 0, TEAM(_all)(as_int(c)) != 0)

uint sums_in_loop(uint value) {
  for (uint turn = 0; turn < get_group_id(0); ++turn) value = fold(value, TEAM(_reduce_add)(value));
  return value;
}
TEAM_KERNEL(in_loop, sums_in_loop(a), b, c)

#ifdef SUB_GROUPS
uint from_next_lane(local uint* shared, uint value) {
  const bool is_last = get_sub_group_id() == get_num_sub_groups() - 1;
  local uint* ours = shared + (is_last ? get_local_size(0) - TEAM_SIZE : get_sub_group_id() * TEAM_SIZE);
  ours[LANE] = value;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  return ours[(LANE + 1) % TEAM_SIZE];
}
TEAM_KERNEL(local_barrier, from_next_lane(shared, a), b, c)
TEAM_KERNEL(counts, get_num_sub_groups(), get_enqueued_num_sub_groups(), a ^ b ^ c)
#else
#define LAST(d) (get_local_size(d) - 1)
TEAM_KERNEL(broadcast_by_coordinates, work_group_broadcast(a, LAST(0), LAST(1), LAST(2)),
            work_group_broadcast(b, LAST(0), 0, 0), work_group_broadcast(c, 0, LAST(1), 0))
#endif

#elif defined(SHUFFLE)

TEAM_KERNEL(shuffles, sub_group_shuffle(a, b % TEAM_SIZE),
            known_if((LANE ^ c % 8) < TEAM_SIZE, sub_group_shuffle_xor(b, c % 8)), c)

#elif defined(SHUFFLE_RELATIVE)

TEAM_KERNEL(relative_shuffles, known_if(c % 4 <= LANE, sub_group_shuffle_up(a, c % 4)),
            known_if(LANE + c % 4 < TEAM_SIZE, sub_group_shuffle_down(b, c % 4)), c)

#elif defined(ROTATE)

TEAM_KERNEL(rotation, known_if((LANE + 3) % MAX_TEAM_SIZE < TEAM_SIZE, sub_group_rotate(a, 3)), b, c)

#elif defined(BALLOT)

TEAM_KERNEL(ballot, sub_group_ballot(a & 4).x, sub_group_ballot_bit_count(sub_group_ballot(b & 4)),
            sub_group_ballot_exclusive_scan(sub_group_ballot(c & 4)))

#elif defined(NON_UNIFORM_VOTE)

TEAM_KERNEL(non_uniform_vote, a & 1 ? sub_group_elect() != 0 : 2,
            b & 1 ? sub_group_non_uniform_any(!(b & 6)) != 0 : 2,
            c & 1 ? sub_group_non_uniform_all_equal(c % 2) != 0 : 2)

#elif defined(NON_UNIFORM_ARITHMETIC)

TEAM_KERNEL(non_uniform_arithmetic, a & 1 ? sub_group_non_uniform_reduce_mul(a) : 0,
            b & 1 ? sub_group_non_uniform_scan_inclusive_xor(b) : 0,
            c & 1 ? sub_group_non_uniform_scan_exclusive_add(c) : 0)

#endif
