// Global size 2, local size 2
// out must go from zeros to 127u, ... (2 in all)
// in0 = 127u, 3u
// arg0 = 0u
kernel void generated(global uint* out, global const uint* in0, uint arg0) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (3u == in0[0]) {
    if ((int)in0[arg0 % 2]) {
      barrier(CLK_GLOBAL_MEM_FENCE);
    }
  }
  out[get_global_id(0)] += in0[0];
}
