// Global size 2, local size 2
// out must go from zeros to 1u, ... (2 in all)
// in0 = 1u, 2u
kernel void generated(global uint* out, global const uint* in0) {
  local uint shared0[2];
  shared0[get_local_id(0)] = 1;
  int v0 = 16;
  barrier(CLK_LOCAL_MEM_FENCE);
  v0 = shared0[in0[get_global_id(0)] % 2];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  shared0[get_local_id(0)] = 5;
  out[get_global_id(0)] += v0;
}
