// Global size 1, local size 1
// out must go from zeros to 0u
uint f0(uint p0) {
  for (int i0 = 0; i0 < 3; i0++) {
    if (((((uint)get_local_size(0) + p0) < (uint)get_local_size(0)) ? ~0u : ((uint)get_local_size(0) + p0)) != i0) {
      p0 = 1;
    }
  }
  return p0;
}
kernel void generated(global uint* out) {
  if ((int)f0(1)) {}
}
