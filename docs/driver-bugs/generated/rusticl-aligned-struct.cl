// Global size 1, local size 1
// out must go from zeros to 0u
// arg0 = (-2147483647 - 1)
typedef struct { int m0[3]; uint m1; } Struct0;
typedef struct { Struct0 m0; } Struct1;
typedef struct __attribute__((aligned(128))) { uint m0; } Struct2;
uint address_modulo(uintptr_t address, uint alignment) {
  volatile uintptr_t unknown = address;
  return unknown % alignment;
}
kernel void generated(global uint* out, int arg0) {
  Struct1 v0 = {{{arg0}}};
  Struct2 v1 = {0};
  Struct2 v2 = v1;
  out[get_global_id(0)] += address_modulo((uintptr_t)&v2, 128);
}
