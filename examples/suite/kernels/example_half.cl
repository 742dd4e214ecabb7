#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void example_half(global half* values) {
  const size_t i = get_global_id(0);
  values[i] *= values[i];
}
