#include "common.cl"

// Keeps the device computing while memory is free for a transfer. No two starts ever lead to the same value.
kernel void square_often(global uint* out, uint steps, global uint* launches) {
  uint x = get_local_id(0);
  for (uint step = 0; step < steps; ++step) x += x * x | 5;
  out[get_global_id(0)] = x;
  count_launch(launches);
}
