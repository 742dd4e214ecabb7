// The built-in macros. Built with a type T, and the macros to store as VALUES.
#include "compiler_support.cl"

#ifdef VALUES
kernel void values(global const uint* in, global T* out) {
  const T values[] = {VALUES};
  for (size_t i = 0; i < sizeof values / sizeof values[0]; ++i) out[i] = values[i];
}
#else
// `in` holds zero and NaN.
kernel void ilogb_edges(global const float* in, global int* out) {
  out[0] = ilogb(in[0]);
  out[1] = ilogb(in[1]);
  out[2] = FP_ILOGB0;
  out[3] = FP_ILOGBNAN;
}
#endif
