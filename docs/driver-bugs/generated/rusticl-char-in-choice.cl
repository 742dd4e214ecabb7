// Global size 1, local size 1
// out must go from zeros to 1u
// in0 = 14336
// arg0 = 1
kernel void generated(global uint* out, global const int* in0, int arg0) {
  out[get_global_id(0)] += arg0 ? 1 : (int)(char)in0[get_global_id(0)];
}
