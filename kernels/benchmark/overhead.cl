// The least that a kernel can do and still be checked.
#include "common.cl"

kernel void store_stamp(global uint* out, global uint* launches) {
  *out = STAMP;
  count_launch(launches);
}
