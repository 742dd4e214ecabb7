// Global size 1, local size 1
// out must go from zeros to 3u
// arg0 = 6u
// arg1 = 6u
kernel void generated(global uint* out, uint arg0, uint arg1) {
  out[get_global_id(0)] += (arg0 << 31u) + (arg1 >> 1u);
}
