// Global size 1, local size 1
// out must go from zeros to 6u
// arg0 = 0xd8d5e590u
// arg1 = 0u
kernel void generated(global uint* out, uint arg0, uint arg1) {
  if ((arg0 & 7u) == 0u) {
    out[get_global_id(0)] += 6;
  }
  if ((arg0 & 7u) == 2u) {
    out[get_global_id(0)] += arg1;
  }
}
