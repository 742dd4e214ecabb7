// Global size 1, local size 1
// out must go from zeros to 0xffffffffu
// arg0 = 0u
kernel void generated(global uint* out, uint arg0) {
  out[get_global_id(0)] += convert_uint4((uint4)(arg0) <= (uint4)(5u)).x;
}
