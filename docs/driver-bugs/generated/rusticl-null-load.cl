// Global size 1, local size 1
// out must go from zeros to 0u
// arg0 = 0
kernel void generated(global uint* out, int arg0) {
  if (arg0) {
    out[get_global_id(0)] += ((local uint*)0)[0];
  }
}
