// Global size 1, local size 1
// out must go from zeros to 0u
kernel void generated(global uint* out) {
  uchar v0[4] = {4};
}
