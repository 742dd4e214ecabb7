// Global size 1, local size 1
// out must go from zeros to 1u
kernel void generated(global uint* out) {
  out[get_global_id(0)] += shuffle((uint4)(1u), (uint4)(6u)).x;
}
