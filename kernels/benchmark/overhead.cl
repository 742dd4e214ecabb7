// The least that a kernel can do and still be checked.
#include "common.cl"

kernel void store_stamp(global uint* out, global uint* launches) {
  *out = STAMP;
  count_launch(launches);
}

// The word shows how many of these ran, and in which order.
kernel void chain_link(global uint* word, uint link) { *word = *word * 3 + link; }

kernel void store_arguments(global uint* out, global const uint* in, uint a, uint b) {
  out[0] = *in;
  out[1] = a;
  out[2] = b;
}
