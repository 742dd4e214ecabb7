// Global size 8, local size 8
// out must go from zeros to 0UL, 2UL, 4UL, 6UL, 8UL, 10UL, 12UL, 14UL
kernel void generated(global ulong* out) {
  out[get_global_id(0)] += (int)(uint)get_local_id(0) + (int)(uint)get_local_id(0);
}
