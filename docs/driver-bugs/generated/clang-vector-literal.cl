// Global size 1, local size 1
// out must go from zeros to 0u
kernel void generated(global uint* out) {
  out[get_global_id(0)] += ((uint8)((uint4)(0u), ((uint8)(0u)).s47, 1u, 1u)).s0;
}
