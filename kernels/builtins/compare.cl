// Lets --exhaustive leave on the device the results of a width that are the very bytes of the first width's,
// which the host does read and judge. Offsets count in uint4s.
kernel void mark_difference(global const uint4* out, uint first, uint other, uint count, global uint* marks, uint mark,
                            uint stamp) {
  const uint i = get_global_id(0);
  if (i < count) {
    const uint4 difference = out[first + i] ^ out[other + i];
    if ((difference.x | difference.y | difference.z | difference.w) != 0) marks[2 * mark] = stamp;
  }
  // Shows that this launch ran.
  if (i == count - 1) marks[2 * mark + 1] = stamp;
}
