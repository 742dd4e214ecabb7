// Global size 1 x 1 x 3, local size 1 x 1 x 3
// out must go from zeros to 1u, ... (3 in all)
// arg0 = 0
kernel void generated(global uint* out, int arg0) {
  if (arg0) {
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(2)] += 1;
}
