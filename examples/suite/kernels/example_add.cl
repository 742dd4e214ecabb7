kernel void add(global const uint* x, global const uint* y, global uint* sum) {
  const size_t i = get_global_id(0);
  sum[i] = x[i] + y[i];
}
