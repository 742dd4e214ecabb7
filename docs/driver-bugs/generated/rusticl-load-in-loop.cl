// Global size 2, local size 2
// out must go from zeros to 0x43cf873fu, ... (2 in all)
// in0 = 1137674047, -1, 7, 1, -1295686329, 228
// in1 = 1u, 2u
kernel void generated(global uint* out, global const int* in0, global const uint* in1) {
  int v0 = 1;
  uint i0 = 0;
  do {
    v0 = in0[0];
  } while (++i0 < in1[get_global_id(0)]);
  out[get_global_id(0)] += v0;
}
