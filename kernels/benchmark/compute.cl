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

// Adds up the bits of `result` for each vector `x`, at place `at`, in this work-item's window of the table.
// With a single sum, each addition would wait for the last.
#define SUM_OVER_WINDOW(table, result)                                          \
  Vector sum[4] = {0};                                                          \
  for (int i = 0; i < WINDOW; i += 32) {                                        \
    EACH(u, 32) {                                                               \
      const size_t at = START + i + u;                                          \
      const Vector x = table[at];                                               \
      sum[u % 4] += VECTOR(as_uint)(result);                                    \
    }                                                                           \
  }                                                                             \
  sums[get_global_id(0)] = sum_of_lanes((sum[0] + sum[1]) + (sum[2] + sum[3])); \
  count_launch(launches)

kernel void sum_local(global uint* sums, global const Vector* table, global uint* launches) {
  local Vector copy[TABLE];
  for (size_t i = get_local_id(0); i < WINDOW + get_local_size(0); i += get_local_size(0)) copy[i] = table[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  SUM_OVER_WINDOW(copy, x);
}

#if LANES > 1

#define BUILT_IN(name, result)                                                                 \
  kernel void sum_##name(global uint* sums, global const Vector* table, global uint* launches) { \
    SUM_OVER_WINDOW(table, result);                                                            \
  }
#define AS_FLOAT(x) VECTOR(as_float)(x)

Vector load_halves(global const Vector* table, size_t index) {
  global const half* halves = (global const half*)table;
  return VECTOR(as_uint)(VECTOR(vload_half)(2 * index, halves)) + VECTOR(as_uint)(VECTOR(vload_half)(2 * index + 1, halves));
}

Vector store_halves(VECTOR(float) values) {
  VECTOR(ushort) halves;
  VECTOR(vstore_half)(values, 0, (private half*)&halves);
  return VECTOR(convert_uint)(halves);
}

BUILT_IN(mix, mix(AS_FLOAT(x), (VECTOR(float))1024, 0.375f))
BUILT_IN(upsample, upsample(VECTOR(convert_ushort)(x), VECTOR(convert_ushort)(x >> 16)))
BUILT_IN(int2float, VECTOR(convert_float)(VECTOR(as_int)(x)))
BUILT_IN(float2int, VECTOR(convert_int)(AS_FLOAT(x)))
BUILT_IN(float2int_sat_rte, PASTE(VECTOR(convert_int), _sat_rte)(AS_FLOAT(x)))
BUILT_IN(float2uchar_sat, VECTOR(convert_uint)(PASTE(VECTOR(convert_uchar), _sat)(AS_FLOAT(x))))
BUILT_IN(vload_half, load_halves(table, at))
BUILT_IN(vstore_half, store_halves(AS_FLOAT(x)))

#endif
#endif
