// Global size 1, local size 1
// out must go from zeros to 31u
// arg0 = 0
// arg1 = 0u
// arg2 = 0u
kernel void generated(global uint* out, int arg0, uint arg1, uint arg2) {
  int v0 = 31;
  switch (arg1) {
    case 1: {
      for (uint i0 = 0; i0 < 4u; i0++) {
        v0 = arg0 << v0;
      }
    }
    case 3: {
      out[get_global_id(0)] += arg2;
    }
  }
  out[get_global_id(0)] += v0;
}
