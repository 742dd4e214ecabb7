// Global size 1, local size 1
// out must go from zeros to 14u
// arg0 = 1
kernel void generated(global uint* out, int arg0) {
  uint v0 = 7;
  out[get_global_id(0)] += 7;
  for (int i0 = 0; i0 < 5; i0++) {
    v0 = arg0 ? v0 : 0u;
  }
  out[get_global_id(0)] += v0;
}
