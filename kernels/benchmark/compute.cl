// Kernels that global memory does not limit. Each work-item writes one sum, which the host checks.
#include "vectors.cl"

#define START get_local_id(0)  // At most 128 work-items make a group.
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < count; ++i)

#ifdef TYPE

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#define CHAINS 8  // Independent, so that the latency of one operation is hidden.
#define STEPS 1024
#define UNROLLED 32

// `factor` and `term` are both 1, but the compiler cannot know.
kernel void multiply_add(global uint* sums, uint factor, uint term, global uint* launches) {
  VECTOR(TYPE) x[CHAINS];
  EACH(c, CHAINS) x[c] = VECTOR(PASTE(convert_, TYPE))((uint)START + c * LANES + LANE_NUMBERS);
  for (int step = 0; step < STEPS; step += UNROLLED) {
    EACH(u, UNROLLED) EACH(c, CHAINS) {
#ifdef FLOATING
      x[c] = x[c] * (TYPE)factor + (TYPE)term;
#else
      x[c] = x[c] * x[c] + term;
#endif
    }
  }
  Vector sum = 0;
  EACH(c, CHAINS) sum += VECTOR(convert_uint)(x[c]);
  sums[get_global_id(0)] = sum_of_lanes(sum);
  count_launch(launches);
}

#else

#define TABLE (4096 / LANES)
#define WINDOW (2048 / LANES)

// Stores the sum of the window of a table that starts at `first`. With a single sum, each addition would wait for the last.
#define SUM_OVER_WINDOW(table, first)                                           \
  Vector sum[4] = {0};                                                          \
  for (int i = 0; i < WINDOW; i += 32) {                                        \
    EACH(u, 32) sum[u % 4] += table[first + i + u];                             \
  }                                                                             \
  sums[get_global_id(0)] = sum_of_lanes((sum[0] + sum[1]) + (sum[2] + sum[3])); \
  count_launch(launches)

kernel void sum_local(global uint* sums, global const Vector* table, global uint* launches) {
  local Vector copy[TABLE];
  for (size_t i = get_local_id(0); i < WINDOW + get_local_size(0); i += get_local_size(0)) copy[i] = table[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  SUM_OVER_WINDOW(copy, START);
}

// All work-items read the same place, which is what constant memory is made for. `first` is 0, but a compiler that knew
// it to be the same for all would add the window up only once.
kernel void sum_constant(global uint* sums, constant Vector* table, global uint* launches) {
  const size_t first = get_global_id(0) & get_global_offset(0);
  SUM_OVER_WINDOW(table, first);
}

#endif
