kernel void compiler_float2int(global const float* in, global int* out) {
  const size_t i = get_global_id(0);
  out[i] = (int)in[i];
}
