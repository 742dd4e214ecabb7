// Global size 9, local size 9
// out must go from zeros to 0x85611bd6u, 0x696636f4u, ... (9 in all)
// in0 = 0x85611bd6u, 0xfffffffeu, 0xfffffu, 0u, 0x696636f4u, 0xffffffffu, 32768u, 0u, ... (36 in all)
__attribute__((noinline)) uint4 f0(uint3 p0) {
  return (uint4)(p0.x);
}
kernel void generated(global uint* out, global const uint3* in0) {
  uint4 v0 = f0(in0[get_global_id(0)]);
  out[get_global_id(0)] += v0.x;
}
