// Built for each type T, with WIDE where that has 64 bits and REAL where it is no integer, and for each dialect:
//   LEGACY=atomic, LEGACY=atom  The functions of OpenCL C 1.x with that prefix
//   SCOPE, ORDERED, IMPLICIT    Those of C11: relaxed and of that scope, relaxed, or with neither argument
// No work-item waits for another.
#include "compiler_support.cl"

#ifdef WIDE
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#elif defined(ATOM_32)
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable
#endif

#define CELLS 8

// In the order of `Operation` in compiler_atomic.cpp.
enum { ADD, SUB, MIN, MAX, AND, OR, XOR, XCHG, XCHG_FLOAT, CMPXCHG, CMPXCHG_WEAK, INC, DEC };

#ifdef LEGACY

typedef T Cell;
#define CELL_OF(type) type
#define FETCH(suffix) JOIN(LEGACY, suffix)(cell, operand)
#define EXCHANGE JOIN(LEGACY, _xchg)
#define LOAD(cell) (*(cell))
#define STORE(cell, value) (*(cell) = (value))
#define INITIALISE STORE
#define OWN_CASES                                                        \
  case CMPXCHG: return JOIN(LEGACY, _cmpxchg)(cell, comparand, operand); \
  case INC: return JOIN(LEGACY, _inc)(cell);                             \
  case DEC: return JOIN(LEGACY, _dec)(cell);

#else

#define CELL_OF(type) JOIN(atomic_, type)
typedef CELL_OF(T) Cell;
#define RELAXED memory_order_relaxed, memory_scope_work_group
#if __OPENCL_C_VERSION__ >= 300
#define ALL_DEVICES memory_scope_all_devices
#else
#define ALL_DEVICES memory_scope_all_svm_devices
#endif
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
// What ends a function's name and its arguments, and the further order of a comparison.
#if defined(IMPLICIT)
#define SPELLED(name) name
#define LAST_ARGUMENTS
#define ON_SUCCESS
#else
#define SPELLED(name) name##_explicit
#define ON_SUCCESS , memory_order_relaxed
#ifdef SCOPE
#define LAST_ARGUMENTS , memory_order_relaxed, SCOPE
#else
#define LAST_ARGUMENTS , memory_order_relaxed
#endif
#endif
#define FETCH(suffix) SPELLED(atomic_fetch##suffix)(cell, operand LAST_ARGUMENTS)
#define EXCHANGE(cell, value) SPELLED(atomic_exchange)(cell, value LAST_ARGUMENTS)
#define LOAD(cell) SPELLED(atomic_load)(cell LAST_ARGUMENTS)
#define STORE(cell, value) SPELLED(atomic_store)(cell, value LAST_ARGUMENTS)
#define COMPARE(strength) \
  SPELLED(atomic_compare_exchange_##strength)(cell, &seen, operand ON_SUCCESS LAST_ARGUMENTS)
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
#define EXTREME_CASES
#define BITWISE_CASES
#else
#define EXTREME_CASES           \
  case MIN: return FETCH(_min); \
  case MAX: return FETCH(_max);
#define BITWISE_CASES           \
  case AND: return FETCH(_and); \
  case OR: return FETCH(_or);   \
  case XOR: return FETCH(_xor);
#endif

// The same cell as a floating-point one, where the dialect can exchange those.
#ifdef FLOAT
#define FLOAT_CASE(space) \
  case XCHG_FLOAT: return JOIN(as_, T)(EXCHANGE((volatile space CELL_OF(FLOAT)*)cell, JOIN(as_, FLOAT)(operand)));
#else
#define FLOAT_CASE(space)
#endif

#ifdef REAL
#define INTEGER_CASES(space)
#else
#define INTEGER_CASES(space) FLOAT_CASE(space) BITWISE_CASES OWN_CASES
#endif

// Each work-item makes two operations: one on a cell that all share, which compilers turn into one
// operation for a whole SIMD batch, and one on a cell that its neighbours do not use.
#define DEFINE_CONTEND(space)                                                                              \
  T apply_##space(uint operation, volatile space Cell* cell, T operand, T comparand) {                     \
    switch (operation) {                                                                                   \
      case ADD: return FETCH(_add);                                                                        \
      case SUB: return FETCH(_sub);                                                                        \
      case XCHG: return EXCHANGE(cell, operand);                                                           \
      EXTREME_CASES INTEGER_CASES(space)                                                                   \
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

kernel void on_local(global const T* in, global T* olds, global Cell* cells, uint operation, uint stride) {
  local Cell shared[CELLS];
  cells += get_group_id(0) * stride;
  if (get_local_id(0) == 0) {
    for (int i = 0; i < CELLS; ++i) INITIALISE(shared + i, (T)0);
    for (int i = 0; i < CELLS; ++i) STORE(shared + i, LOAD(cells + i));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  contend_local(operation, shared, in, olds);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    for (int i = 0; i < CELLS; ++i) STORE(cells + i, LOAD(shared + i));
  }
}

#ifdef LEGACY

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
    if (get_local_id(0) == 0) SPELLED(atomic_flag_clear)(&flag LAST_ARGUMENTS);
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool was_set = SPELLED(atomic_flag_test_and_set)(&flag LAST_ARGUMENTS);
    if (!was_set) atomic_fetch_add_explicit(&winners, 1u, RELAXED);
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

#ifdef GLOBAL_FLAG
kernel void global_flag_has_one_winner(global const uint* in, global atomic_flag* flag) {
  for (int round = 0; round < 3; ++round) {
    if (get_local_id(0) == 0) atomic_flag_clear_explicit(flag, RELAXED);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (!atomic_flag_test_and_set_explicit(flag, RELAXED))
      atomic_fetch_add_explicit((global atomic_uint*)flag + 1, 1u, RELAXED);
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
#endif

#ifdef EXPECTED_IN_MEMORY
// A comparison fails and puts the cell's value into `expected`, so that the next one succeeds.
#define TRY(strength, cell, expected) \
  atomic_compare_exchange_##strength##_explicit(cell, expected, value + 7, memory_order_relaxed, RELAXED)
#define FAIL_THEN_SUCCEED(strength, tries, cell, expected)                       \
  {                                                                              \
    atomic_init(cell, value);                                                    \
    *expected = ~value;                                                          \
    const uint digest = fold(value, TRY(strength, cell, expected));              \
    const uint seen = *expected;                                                 \
    for (int tried = 0; tried < tries && !TRY(strength, cell, expected);) ++tried; \
    *out++ = fold(fold(digest, seen), atomic_load_explicit(cell, RELAXED));      \
  }
#define EACH_CELL_AND_STRENGTH(expected)               \
  FAIL_THEN_SUCCEED(strong, 1, global_cell, expected)  \
  FAIL_THEN_SUCCEED(weak, 1000, global_cell, expected) \
  FAIL_THEN_SUCCEED(strong, 1, local_cell, expected)   \
  FAIL_THEN_SUCCEED(weak, 1000, local_cell, expected)

// Each work-item of one group has two words in either space.
kernel void expected_in_memory(global const uint* in, global uint* out, global uint* far, local uint* near) {
  const uint value = in[get_local_id(0)];
  out += 8 * get_local_id(0);
  far += 2 * get_local_id(0);
  near += 2 * get_local_id(0);
  global atomic_uint* global_cell = (global atomic_uint*)far + 1;
  local atomic_uint* local_cell = (local atomic_uint*)near + 1;
  EACH_CELL_AND_STRENGTH(far)
  EACH_CELL_AND_STRENGTH(near)
}
#endif

#ifdef PROGRAM_SCOPE
global atomic_uint initialised = ATOMIC_VAR_INIT(0x12345678u);
global atomic_flag cleared = ATOMIC_FLAG_INIT;

// For one work-item. It leaves the variables as they were, since they outlive the test.
kernel void initial_values(global const uint* in, global uint* out) {
  out[0] = atomic_load_explicit(&initialised, RELAXED);
  out[1] = atomic_flag_test_and_set_explicit(&cleared, RELAXED);
  out[2] = atomic_flag_test_and_set_explicit(&cleared, RELAXED);
  atomic_flag_clear_explicit(&cleared, RELAXED);
}
#endif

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
