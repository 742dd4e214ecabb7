// The built-in macros. Built with a type T and the macros to store as VALUES, with the NAMES to expand, or with
// neither.
#include "compiler_support.cl"

#ifdef VALUES
kernel void values(global const uint* in, global T* out) {
  const T values[] = {VALUES};
  for (size_t i = 0; i < sizeof values / sizeof values[0]; ++i) out[i] = values[i];
}
#elif defined(NAMES)
constant char expanded[] = EXPANDED(NAMES);

kernel void expansions(global const uint* room, global char* out) {
  for (size_t i = 0; i < sizeof expanded && i < *room; ++i) out[i] = expanded[i];
}
#elif defined(PLACE)
kernel_exec(4, float4) void place(global const uint* in, global uint* out) {
#line 700 "here"
  out[0] = __LINE__;
  for (int i = 0; i < 4; ++i) out[1 + i] = __FILE__[in[i]];
  for (int i = 0; i < 4; ++i) out[5 + i] = __func__[in[i]];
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
