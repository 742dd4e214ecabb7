// Global size 8, local size 8
// out must go from zeros to 1u, 0u, 0u, 0u, ... (16 in all)
// in0 = 0u, 1u, 2u, 3u, 4u, 5u, 6u, 7u
// in1 = -1820434566, 176357428, 2, 170, ... (8 in all)
// in2 = 0u, 1u, 2u, 3u, 4u, 5u, 6u, 7u
typedef struct { int m0[4]; int m1; } Struct0;
kernel void generated(global uint* out, global const uint* in0, global const int* in1, global const uint* in2) {
  Struct0 v0 = {{1}, in1[get_global_id(0)]};
  Struct0 v1 = v0;
  out[get_global_id(0)] += v1.m0[in0[get_global_id(0)] % 4];
  out[get_global_id(0) + 8] += v0.m0[in2[get_global_id(0)] % 4];
}
