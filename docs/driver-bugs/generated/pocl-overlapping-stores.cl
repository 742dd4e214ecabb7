// Global size 7, local size 7
// out must go from zeros to 10u, 10u, 10u, 10u, 10u, 10u, 10u, 82u, 0xfffffffau, 6u, 2u, 12u, 82u, 0xfffffffau, 0xffffffb2u, 10u,
//     0xfffffffeu, 2u, 0xfffffff8u, 0xffffffb2u, 10u, 0xffffffb2u, 10u, 0xfffffffeu, 2u,
//     0xfffffff8u, 0xffffffb2u, 10u
// in0 = 82, -6, 6, 2, 12, 82, -6
// arg0 = 1u
// arg1 = 10u
// in1 = -78, 10, -2, 2, -8, -78, 10
// arg2 = 2u
// in2 = -78, 10, -2, 2, -8, -78, 10
// in3 = 0xffffffb2u, 10u, 0xfffffffeu, 2u, 0xfffffff8u, 0xffffffb2u, 10u
kernel void generated(global uint* out, global const int* in0, uint arg0, uint arg1, global const int* in1, uint arg2, global const int* in2, global const uint* in3) {
  int v0[3];
  v0[0] = 10;
  v0[arg0] = 0;
  v0[1] = 1;
  v0[arg1 % 3] = in0[get_global_id(0)];
  v0[2] = in1[get_global_id(0)] - 20;
  v0[arg2] = in2[get_global_id(0)];
  out[get_global_id(0)] += v0[0];
  out[get_global_id(0) + 7] += v0[1];
  out[get_global_id(0) + 14] += v0[2];
  out[get_global_id(0) + 21] += in3[get_global_id(0)];
}
