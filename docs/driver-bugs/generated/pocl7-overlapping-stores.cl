// Global size 17, local size 17
// out must go from zeros to 1u, ... (34 in all)
// arg0 = 0xffffffffu
kernel void generated(global uint* out, uint arg0) {
  int v0[3];
  v0[0] = -1;
  v0[1] = 1;
  v0[arg0 % 3] = 1;
  v0[2] = 1;
  v0[(uint)v0[1]] = 1;
  out[get_global_id(0)] += v0[0];
  out[get_global_id(0) + 17] += v0[2];
}
