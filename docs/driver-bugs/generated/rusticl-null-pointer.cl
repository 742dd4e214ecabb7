// Global size 1, local size 1
// out must go from zeros to 0u
// arg0 = 0
kernel void generated(global uint* out, int arg0) {
  if (arg0) {
    ((private uint*)0)[0] = 1;
  }
}
