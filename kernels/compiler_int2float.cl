kernel void compiler_int2float(global const int* in, global float* out) {
  const size_t i = get_global_id(0);
  out[i] = (float)in[i];
}
