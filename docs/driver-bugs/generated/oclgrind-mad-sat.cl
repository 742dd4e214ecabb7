// Global size 1, local size 1
// out must go from zeros to 0xd1316e08e7e459e9UL
kernel void generated(global ulong* out) {
  out[get_global_id(0)] += mad_sat(-3372793661394495063L, 1L, 64L);
}
