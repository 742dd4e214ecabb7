// The tests plant their faults in these kernels. A comment with "quotes", a \ and an @ is no part of them.
#define STEP 1

int helper(int x) { return x + STEP; }
int other_helper(int x) { return x * 3; }

kernel void increment(global const int* in, global int* out) {
  out[get_global_id(0)] = helper(in[get_global_id(0)]);
}

kernel void triple(global const int* in, global int* out) {
  out[get_global_id(0)] = other_helper(in[get_global_id(0)]);
}

kernel void third(global const int* in, global float* out) { out[get_global_id(0)] = in[get_global_id(0)] / 3.0f; }

kernel void greet(global const int* in, global int* out) { printf("hello @%d\n", in[0]); }
