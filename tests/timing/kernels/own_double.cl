kernel void own_double(global const uint* in, global uint* out) {
  out[get_global_id(0)] = 2 * in[get_global_id(0)];
}
