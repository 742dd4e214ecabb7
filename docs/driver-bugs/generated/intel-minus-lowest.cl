// Global size 8, local size 8
// out must go from zeros to 0x7fffffffu, ... (8 in all)
// fixed0 = -1, 162
kernel void generated(global uint* out, constant int* fixed0) {
  int v0 = 1;
  v0 = fixed0[0] - (int)((uint)convert_int_sat(0xab4d0000u) + (uint)1);
  out[get_global_id(0)] += v0;
}
