// Global size 12, local size 12
// out must go from zeros to 0u, 0u, 2u, 0u, 4u, 0u, 6u, 0u, 8u, 0u, 10u, 0u
// in0 = 0u, 1u, 2u, 3u, 4u, 5u, 6u, 7u, 8u, 9u, 10u, 11u
// in1 = 204, 206, 208, 210, 212, 214, 216, 218, 220, 222, 224, 226
// in2 = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
kernel void generated(global uint* out, global const uint* in0, global const int* in1, global const int* in2) {
  uint v0 = in0[get_global_id(0)];
  int v1[2] = {in2[get_global_id(0)]};
  private int* v2 = &v1[0];
  v2 = in1[get_global_id(0)] ? &v1[v0 % 2] : v2;
  out[get_global_id(0)] += v2[0];
}
