// Built for each type T and each kind of group: a work-group or, with SUB_GROUPS, a sub-group.
// INTEGER says that T is an integer type, and PREDICATE that it is int. CLUSTER is the size of a cluster.
#include "compiler_support.cl"

#ifdef SUB_GROUPS
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#define GROUP(suffix) sub_group##suffix
#define SUB_GROUP_ID get_sub_group_id()
#define MEMBER get_sub_group_local_id()
#define GROUP_SIZE get_sub_group_size()
#define MAX_GROUP_SIZE get_max_sub_group_size()
#else
#define GROUP(suffix) work_group##suffix
#define SUB_GROUP_ID 0
#define MEMBER get_local_linear_id()
#define GROUP_SIZE WORK_GROUP_SIZE
#define MAX_GROUP_SIZE (get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2))
#endif

// Three inputs and three results for each work-item. How sub-groups are formed is the driver's choice, so
// each work-item also tells its place. The work-groups lie along the first dimension.
#define COLLECTIVE_KERNEL_IF(active, name, first, second, third)                                      \
  kernel void name(global const T* in, global T* out, global uint4* places, local T* shared) {  \
    const size_t i = get_global_linear_id();                                                    \
    const T a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];                                \
    places[i] = (uint4)(get_group_id(0) << 16 | SUB_GROUP_ID, MEMBER, GROUP_SIZE, MAX_GROUP_SIZE); \
    if (active) {                                                                               \
      out[3 * i] = first;                                                                       \
      out[3 * i + 1] = second;                                                                  \
      out[3 * i + 2] = third;                                                                   \
    } else {                                                                                    \
      out[3 * i] = a, out[3 * i + 1] = b, out[3 * i + 2] = c;                                   \
    }                                                                                           \
  }
#define COLLECTIVE_KERNEL(name, first, second, third) COLLECTIVE_KERNEL_IF(true, name, first, second, third)

#define WORK_GROUP ((uint)get_group_id(0))
#define DICE(which) fold(i, which)
// All of the first work-group; in the others the middle member and two thirds of the rest.
#define TAKES_PART (WORK_GROUP == 0 || MEMBER == GROUP_SIZE / 2 || DICE(9) % 3 != 0)
#define SOME_MEMBERS_KERNEL(name, first, second, third) COLLECTIVE_KERNEL_IF(TAKES_PART, name, first, second, third)

// A cluster may not be larger than the largest sub-group.
#define HAS_CLUSTERS (MAX_GROUP_SIZE >= CLUSTER)

// Defines the kernel, and the same as NAME_in_branch.
#define SHUFFLE_KERNELS(active, name, first, second, third) \
  COLLECTIVE_KERNEL_IF(active, name, first, second, third)  \
  COLLECTIVE_KERNEL_IF(active && TAKES_PART, name##_in_branch, first, second, third)

// Vectors with `x` in their last lane.
#define IN_2(x, other) ((JOIN(T, 2))(other, x))
#define IN_3(x, other) ((JOIN(T, 3))(other, other, x))
#define IN_4(x, other) ((JOIN(T, 4))(other, IN_3(x, other)))
#define IN_8(x, other) ((JOIN(T, 8))((JOIN(T, 4))(other), IN_4(x, other)))
#define IN_16(x, other) ((JOIN(T, 16))((JOIN(T, 8))(other), IN_8(x, other)))

// A ballot of random bits, and a digest of one.
uint4 spread(uint seed) { return (uint4)(fold(seed, 0), fold(seed, 1), fold(seed, 2), fold(seed, 3)); }
uint digest_of(uint4 ballot) { return fold(fold(fold(ballot.x, ballot.y), ballot.z), ballot.w); }

// Each section is built apart, so that a fault in one cannot fail the others.
#if defined(ARITHMETIC)

COLLECTIVE_KERNEL(reduce, GROUP(_reduce_add)(a), GROUP(_reduce_min)(b), GROUP(_reduce_max)(c))
COLLECTIVE_KERNEL(scan_inclusive, GROUP(_scan_inclusive_add)(a), GROUP(_scan_inclusive_min)(b),
            GROUP(_scan_inclusive_max)(c))
COLLECTIVE_KERNEL(scan_exclusive, GROUP(_scan_exclusive_add)(a), GROUP(_scan_exclusive_min)(b),
            GROUP(_scan_exclusive_max)(c))

#elif defined(BROADCAST)

COLLECTIVE_KERNEL(broadcast, GROUP(_broadcast)(a, 0), GROUP(_broadcast)(b, GROUP_SIZE - 1),
            GROUP(_broadcast)(c, WORK_GROUP % GROUP_SIZE))

#elif defined(BROADCAST_VECTORS)

// The work-groups take turns through the widths.
COLLECTIVE_KERNEL(broadcast_vectors,
                  WORK_GROUP % 2 ? sub_group_broadcast(IN_2(a, b), 0).y : sub_group_broadcast(IN_4(a, b), 0).w,
                  WORK_GROUP % 2 ? sub_group_broadcast(IN_3(b, c), GROUP_SIZE - 1).z
                                 : sub_group_broadcast(IN_8(b, c), GROUP_SIZE - 1).s7,
                  sub_group_broadcast(IN_16(c, a), WORK_GROUP % GROUP_SIZE).sf)

#elif defined(CORE)

// True is any value but zero, for the predicate and for the result.
COLLECTIVE_KERNEL(vote, GROUP(_all)(as_int(a)) != 0, GROUP(_any)(as_int(b)) != 0, GROUP(_all)(as_int(c)) != 0)

uint sums_in_loop(uint value) {
  for (uint turn = 0; turn < get_group_id(0); ++turn) value = fold(value, GROUP(_reduce_add)(value));
  return value;
}
COLLECTIVE_KERNEL(in_loop, sums_in_loop(a), b, c)

#ifdef SUB_GROUPS
// A second call must first wait until the values of the first have been read.
uint from_next_member(local uint* shared, uint value, bool again) {
  const bool is_last = get_sub_group_id() == get_num_sub_groups() - 1;
  local uint* ours = shared + (is_last ? WORK_GROUP_SIZE - GROUP_SIZE : get_sub_group_id() * GROUP_SIZE);
  if (again) sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group);
  ours[MEMBER] = value;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  return ours[(MEMBER + 1) % GROUP_SIZE];
}
COLLECTIVE_KERNEL(local_barrier, from_next_member(shared, a, false), from_next_member(shared, b, true), c)
COLLECTIVE_KERNEL(counts, get_num_sub_groups(), get_enqueued_num_sub_groups(), a ^ b ^ c)
#else
#define LAST(d) (get_local_size(d) - 1)
COLLECTIVE_KERNEL(broadcast_by_coordinates, work_group_broadcast(a, LAST(0), LAST(1), LAST(2)),
            work_group_broadcast(b, LAST(0), 0, 0), work_group_broadcast(c, 0, LAST(1), 0))
COLLECTIVE_KERNEL(broadcast_by_two_coordinates, work_group_broadcast(a, LAST(0), LAST(1)),
            work_group_broadcast(b, LAST(0), 0), work_group_broadcast(c, 0, LAST(1)))
#endif

#elif defined(SHUFFLE)

SHUFFLE_KERNELS(true, shuffles, sub_group_shuffle(a, DICE(0) % GROUP_SIZE), sub_group_shuffle_xor(b, DICE(1) % 8), c)

#elif defined(SHUFFLE_RELATIVE)

SHUFFLE_KERNELS(true, relative_shuffles, sub_group_shuffle_up(a, DICE(0) % 4),
                sub_group_shuffle_down(b, DICE(0) % 4), c)

#elif defined(ROTATE)

SHUFFLE_KERNELS(HAS_CLUSTERS, rotations, sub_group_rotate(a, 3), sub_group_rotate(b, (int)WORK_GROUP),
                sub_group_clustered_rotate(c, (int)WORK_GROUP, CLUSTER))

#elif defined(NON_UNIFORM_BROADCAST)

// The work-groups take turns through the widths.
#define FROM_MIDDLE(x) sub_group_non_uniform_broadcast(x, GROUP_SIZE / 2)
SOME_MEMBERS_KERNEL(non_uniform_broadcasts,
                    WORK_GROUP == 1   ? FROM_MIDDLE(IN_2(a, b)).y
                    : WORK_GROUP == 2 ? FROM_MIDDLE(IN_16(a, b)).sf
                                      : FROM_MIDDLE(a),
                    sub_group_broadcast_first(b),
                    WORK_GROUP == 1   ? FROM_MIDDLE(IN_4(c, a)).w
                    : WORK_GROUP == 2 ? FROM_MIDDLE(IN_8(c, a)).s7
                                      : FROM_MIDDLE(IN_3(c, a)).z)

#elif defined(BALLOT)

SOME_MEMBERS_KERNEL(ballot, digest_of(sub_group_ballot(a & 4)), digest_of(sub_group_ballot(b & 4)),
                  digest_of(sub_group_ballot(c & 4)))

#elif defined(BALLOT_QUERIES)

SOME_MEMBERS_KERNEL(ballot_counts, sub_group_ballot_bit_count(spread(a)),
                  sub_group_ballot_inclusive_scan(spread(b)), sub_group_ballot_exclusive_scan(spread(c)))

// A search needs the bit of some member to be set.
#define NOT_EMPTY (spread(a) | (uint4)(1u << b % min(GROUP_SIZE, 32u), 0, 0, 0))
SOME_MEMBERS_KERNEL(ballot_searches, sub_group_ballot_find_lsb(NOT_EMPTY), sub_group_ballot_find_msb(NOT_EMPTY),
                  sub_group_ballot_bit_extract(NOT_EMPTY, c % GROUP_SIZE) != 0)

#elif defined(BALLOT_MASKS)

SOME_MEMBERS_KERNEL(masks_from_lane, digest_of(get_sub_group_eq_mask()), digest_of(get_sub_group_ge_mask()),
                  digest_of(get_sub_group_gt_mask()))
SOME_MEMBERS_KERNEL(masks_up_to_lane, digest_of(get_sub_group_le_mask()), digest_of(get_sub_group_lt_mask()),
                  sub_group_inverse_ballot(spread(WORK_GROUP)) != 0)

#elif defined(NON_UNIFORM_VOTE)

SOME_MEMBERS_KERNEL(all_equal, sub_group_non_uniform_all_equal(a) != 0, sub_group_non_uniform_all_equal(b) != 0,
                  sub_group_non_uniform_all_equal(c) != 0)
#ifdef PREDICATE
SOME_MEMBERS_KERNEL(non_uniform_vote, sub_group_non_uniform_all(a) != 0, sub_group_non_uniform_any(b) != 0,
                  sub_group_elect() != 0)
#endif

#elif defined(NON_UNIFORM_ARITHMETIC) || defined(CLUSTERED)

#ifdef CLUSTERED
#define CALL(form, op, x) sub_group_##form##op(x, CLUSTER)
#define REDUCES (TAKES_PART && HAS_CLUSTERS)
#else
#define CALL(form, op, x) sub_group_##form##op(x)
#define REDUCES TAKES_PART
#endif

#define ARITHMETIC_KERNELS(form)                                                                    \
  COLLECTIVE_KERNEL_IF(REDUCES, form, CALL(form, _add, a), CALL(form, _min, b), CALL(form, _max, c))      \
  COLLECTIVE_KERNEL_IF(REDUCES, form##_mul, CALL(form, _mul, a), CALL(form, _mul, b), CALL(form, _mul, c))
#ifdef INTEGER
#define BITWISE_KERNEL(form) \
  COLLECTIVE_KERNEL_IF(REDUCES, form##_bitwise, CALL(form, _and, a), CALL(form, _or, b), CALL(form, _xor, c))
#else
#define BITWISE_KERNEL(form)
#endif
#ifdef PREDICATE
#define LOGICAL_KERNEL(form)                                                                                \
  COLLECTIVE_KERNEL_IF(REDUCES, form##_logical, CALL(form, _logical_and, a) != 0, CALL(form, _logical_or, b) != 0, \
                 CALL(form, _logical_xor, c) != 0)
#else
#define LOGICAL_KERNEL(form)
#endif
#define REDUCTION_KERNELS(form) ARITHMETIC_KERNELS(form) BITWISE_KERNEL(form) LOGICAL_KERNEL(form)

#ifdef CLUSTERED
REDUCTION_KERNELS(clustered_reduce)
#else
REDUCTION_KERNELS(non_uniform_reduce)
REDUCTION_KERNELS(non_uniform_scan_inclusive)
REDUCTION_KERNELS(non_uniform_scan_exclusive)
#endif

#endif
