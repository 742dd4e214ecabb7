// A pointer to half needs no cl_khr_fp16.
kernel void compiler_vload_half(global const half* in, global float* out) {
  const size_t i = get_global_id(0);
  out[i] = vload_half(i, in);
}

kernel void compiler_vstore_half(global const float* in, global half* out) {
  const size_t i = get_global_id(0);
  vstore_half(in[i], i, out);
}
