// Built for each integer type T, with WIDE where that has 64 bits. The functions are those of OpenCL C 1.x,
// or with C11 those of 2.0: relaxed and of work-group scope, or with C11=2 in their implicit forms.
// No work-item waits for another.
#include "compiler_support.cl"

#ifdef WIDE
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#endif

#define CELLS 8

// In the order of `Operation` in compiler_atomic.cpp.
enum { ADD, SUB, MIN, MAX, AND, OR, XOR, XCHG, XCHG_FLOAT, CMPXCHG, CMPXCHG_WEAK, INC, DEC };

#ifndef C11

typedef T Cell;
typedef float FloatCell;
#ifdef WIDE
#define LEGACY(suffix) atom##suffix
#else
#define LEGACY(suffix) atomic##suffix
#endif
#define FETCH(suffix) LEGACY(suffix)(cell, operand)
#define EXCHANGE LEGACY(_xchg)
#define INITIALISE(cell, value) (*(cell) = (value))
#define LOAD(cell) (*(cell))
#define OWN_CASES                                                  \
  case CMPXCHG: return LEGACY(_cmpxchg)(cell, comparand, operand); \
  case INC: return LEGACY(_inc)(cell);                             \
  case DEC: return LEGACY(_dec)(cell);

#else

typedef JOIN(atomic_, T) Cell;
typedef atomic_float FloatCell;
#define RELAXED memory_order_relaxed, memory_scope_work_group
#if C11 == 2
#define FETCH(suffix) atomic_fetch##suffix(cell, operand)
#define EXCHANGE atomic_exchange
#define LOAD atomic_load
#define COMPARE(strength) atomic_compare_exchange_##strength(cell, &seen, operand)
#else
#define FETCH(suffix) atomic_fetch##suffix##_explicit(cell, operand, RELAXED)
#define EXCHANGE(cell, value) atomic_exchange_explicit(cell, value, RELAXED)
#define LOAD(cell) atomic_load_explicit(cell, RELAXED)
#define COMPARE(strength) \
  atomic_compare_exchange_##strength##_explicit(cell, &seen, operand, memory_order_relaxed, RELAXED)
#endif
#define INITIALISE atomic_init
// The old value, or one that no cell ever holds if the comparison keeps failing without cause.
#define OLD_VALUE_OF(strength, tries)                               \
  for (int tried = 0; tried < tries; ++tried) {                     \
    T seen = comparand;                                             \
    if (COMPARE(strength)) return seen == comparand ? seen : ~seen; \
    if (seen != comparand) return seen;                             \
  }                                                                 \
  return ~comparand;
#define OWN_CASES                       \
  case CMPXCHG: OLD_VALUE_OF(strong, 1) \
  case CMPXCHG_WEAK: OLD_VALUE_OF(weak, 1000)

#endif

#if defined(WIDE) && !defined(cl_khr_int64_extended_atomics)
#define EXTENDED_CASES
#else
#define EXTENDED_CASES          \
  case MIN: return FETCH(_min); \
  case MAX: return FETCH(_max); \
  case AND: return FETCH(_and); \
  case OR: return FETCH(_or);   \
  case XOR: return FETCH(_xor);
#endif

#ifdef WIDE
#define FLOAT_CASE(space)
#else
#define FLOAT_CASE(space) \
  case XCHG_FLOAT: return JOIN(as_, T)(EXCHANGE((volatile space FloatCell*)cell, as_float(operand)));
#endif

// Each work-item makes two operations: one on a cell that all share, which compilers turn into one
// operation for a whole SIMD batch, and one on a cell that its neighbours do not use.
#define DEFINE_CONTEND(space)                                                                              \
  T apply_##space(uint operation, volatile space Cell* cell, T operand, T comparand) {                     \
    switch (operation) {                                                                                   \
      case ADD: return FETCH(_add);                                                                        \
      case SUB: return FETCH(_sub);                                                                        \
      case XCHG: return EXCHANGE(cell, operand);                                                           \
      FLOAT_CASE(space) EXTENDED_CASES OWN_CASES                                                           \
    }                                                                                                      \
    return 0;                                                                                              \
  }                                                                                                        \
  void contend_##space(uint operation, volatile space Cell* cells, global const T* in, global T* olds) {   \
    const size_t i = get_global_id(0);                                                                     \
    olds[2 * i] = apply_##space(operation, cells, in[4 * i], in[4 * i + 1]);                               \
    olds[2 * i + 1] = apply_##space(operation, cells + 1 + i % (CELLS - 1), in[4 * i + 2], in[4 * i + 3]); \
  }

DEFINE_CONTEND(global)
DEFINE_CONTEND(local)

// The groups share their cells if `stride` is 0.
kernel void on_global(global const T* in, global T* olds, global Cell* cells, uint operation, uint stride) {
  contend_global(operation, cells + get_group_id(0) * stride, in, olds);
}

kernel void on_local(global const T* in, global T* olds, global T* cells, uint operation, uint stride) {
  local Cell shared[CELLS];
  cells += get_group_id(0) * stride;
  if (get_local_id(0) == 0) {
    for (int i = 0; i < CELLS; ++i) INITIALISE(shared + i, cells[i]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  contend_local(operation, shared, in, olds);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    for (int i = 0; i < CELLS; ++i) cells[i] = LOAD(shared + i);
  }
}

#ifndef C11

// Devices have other instructions for atomics whose result is not used.
kernel void histogram(global const uint* in, global uint* bins) {
  const uint value = in[get_global_id(0)];
  if (value & 1) atomic_add(bins + value % 16, value >> 8);
  if (value & 2) atomic_inc(bins);
  atomic_max(bins + 2, value);
  atomic_xor(bins + 4, value);
}

// A turn fails only because another work-item's succeeded, so the group's size bounds the turns.
GROUP_KERNEL(product_by_retry) {
  if (get_local_id(0) == 0) *shared = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint guess = 1;
  for (size_t turn = 0; turn < get_local_size(0); ++turn) {
    const uint seen = atomic_cmpxchg(shared, guess, guess * (in[get_global_id(0)] << 1 | 1));
    if (seen == guess) break;
    guess = seen;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = *shared;
}

#else

GROUP_KERNEL(flag_has_one_winner) {
  local atomic_flag flag;
  local atomic_uint winners;
  if (get_local_id(0) == 0) atomic_init(&winners, in[get_global_id(0)]);
  for (int round = 0; round < 3; ++round) {
    if (get_local_id(0) == 0) atomic_flag_clear_explicit(&flag, RELAXED);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!atomic_flag_test_and_set_explicit(&flag, RELAXED)) atomic_fetch_add_explicit(&winners, 1u, RELAXED);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = atomic_load_explicit(&winners, RELAXED);
}

// Whoever finishes last sees what all the others wrote before they took their tickets.
GROUP_KERNEL(fenced_last_one_sums) {
  local atomic_uint tickets, sum;
  if (get_local_id(0) == 0) {
    atomic_init(&tickets, 0);
    atomic_init(&sum, 0);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  shared[get_local_id(0)] = in[get_global_id(0)];
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_release, memory_scope_work_group);
  if (atomic_fetch_add_explicit(&tickets, 1u, RELAXED) == get_local_size(0) - 1) {
    atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_acquire, memory_scope_work_group);
    uint total = 0;
    for (size_t i = 0; i < get_local_size(0); ++i) total += shared[i];
    atomic_store_explicit(&sum, total, RELAXED);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = atomic_load_explicit(&sum, RELAXED);
}

#ifdef ACROSS_GROUPS
// The same across the groups, with the ordering in the operation itself.
kernel void last_one_copies(global const uint* in, global uint* out, global uint* mail,
                            global atomic_uint* tickets) {
  mail[get_global_id(0)] = in[get_global_id(0)];
  const uint ticket = atomic_fetch_add_explicit(tickets, 1u, memory_order_acq_rel, memory_scope_device);
  if (ticket == get_global_size(0) - 1) {
    for (size_t i = 0; i < get_global_size(0); ++i) out[i] = mail[i];
  }
}
#endif

#endif
