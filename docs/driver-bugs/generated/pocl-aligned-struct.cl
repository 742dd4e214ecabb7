// Global size 4, local size 4
// out must go from zeros to 0u, ... (4 in all)
// in0 = 1, 8192, 73, -28393
// arg0 = 0
// arg1 = 231u
typedef struct __attribute__((aligned(128))) { uint m0; } Struct0;
uint address_modulo(uintptr_t address, uint alignment) {
  volatile uintptr_t unknown = address;
  return unknown % alignment;
}
kernel void generated(global uint* out, global const int* in0, int arg0, uint arg1) {
  int v0 = in0[arg1 % 4];
  int v1 = arg0;
  Struct0 v2 = {0};
  Struct0 v3 = v2;
  out[get_global_id(0)] += address_modulo((uintptr_t)&v3, 128);
}
