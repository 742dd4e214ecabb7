// Global size 2, local size 2
// out must go from zeros to 0u, ... (2 in all)
// buffer0 = 5u, 0x6f410ad5u
// buffer0 must become 1u, 0x6f410ad5u
kernel void generated(global uint* out, global uint* buffer0) {
  if ((int)(uint)get_local_id(0)) {
    return;
  }
  buffer0[(uint)(2 * get_group_id(0)) + (uint)get_local_id(0)] = 1;
}
