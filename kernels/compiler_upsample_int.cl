kernel void compiler_upsample_int(global const short* hi, global const ushort* lo, global int* out) {
  const size_t i = get_global_id(0);
  out[i] = upsample(hi[i], lo[i]);
}
