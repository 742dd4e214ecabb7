// Global size 2, local size 2; the newest -cl-std
// out must go from zeros to 3u, ... (2 in all)
// in0 = 120, 0, 2048, 0, 3, 138
// in1 = 3, ... (2 in all)
// arg0 = 0u
// arg1 = 1
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
kernel void generated(global uint* out, global const int* in0, global const int* in1, uint arg0, int arg1) {
  int v0 = 1;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  v0 = in1[get_global_id(0)];
  if (arg1) {
    for (int i0 = 0; i0 < in0[3]; i0++) {
      out[get_global_id(0)] += arg0;
    }
  }
  out[get_global_id(0)] += v0;
}
