// Global size 1, local size 1
// out must go from zeros to 0xffffffffu
// arg0 = 0u, 1u
kernel void generated(global uint* out, uint2 arg0) {
  out[get_global_id(0)] += ((uint2)(4u) || arg0).x;
}
