// Global size 2, local size 2
// out must go from zeros to 10u, 11u
// in0 = 2, 3
kernel void generated(global uint* out, global const char* in0) {
  char v0 = 4;
  char i0 = 0;
  do {
    v0 = 1 + v0;
  } while (++i0 < in0[get_global_id(0)]);
  out[get_global_id(0)] += (char)(v0 + (char)4);
}
