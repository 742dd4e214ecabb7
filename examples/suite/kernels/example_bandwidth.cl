kernel void copy(global const uint4* in, global uint4* out) {
  const size_t i = get_global_id(0);
  out[i] = in[i];
}
