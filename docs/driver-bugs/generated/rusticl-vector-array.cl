// Global size 1, local size 1
// out must go from zeros to 6u
kernel void generated(global uint* out) {
  int4 v0[3] = {(int4)(0), (int4)(6)};
  out[get_global_id(0)] += v0[4u % 3].x;
}
