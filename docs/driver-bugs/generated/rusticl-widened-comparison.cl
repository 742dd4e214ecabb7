// Global size 1, local size 1
// out must go from zeros to 0UL
// arg0 = 1
kernel void generated(global ulong* out, int arg0) {
  if (arg0 >= 33L) {
    out[get_global_id(0)] += 1L;
  }
}
