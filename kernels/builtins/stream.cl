// What --exhaustive leaves to a device behind a link, so that less crosses it. Each kernel leaves a mark
// that shows the host that it ran.

// The inputs of a function of one 32-bit argument.
kernel void count_up(global uint* in, uint first, global uint* marks) {
  const uint i = get_global_id(0);
  in[i] = first + i;
  if (i == get_global_size(0) - 1) marks[0] = first + i;
}

// The results of a width can stay on the device if they are the very bytes of the first width's, which the
// host does read and judge. `starts` and `count` are in uint4s.
kernel void mark_difference(global const uint4* out, global const uint* starts, uint count, global uint* marks,
                            uint stamp) {
  const uint i = get_global_id(0);
  const uint other = get_global_id(1) + 1;
  if (i < count) {
    const uint4 difference = out[starts[0] + i] ^ out[starts[other] + i];
    if ((difference.x | difference.y | difference.z | difference.w) != 0) marks[2 * other] = stamp;
  }
  if (i == count - 1) marks[2 * other + 1] = stamp;
}
