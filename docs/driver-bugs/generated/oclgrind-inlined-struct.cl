// Global size 1, local size 1
// out must go from zeros to 0u
typedef struct { uint m0; } Struct0;
static __attribute__((always_inline)) Struct0 f0(int p0) {
  Struct0 v0 = {0};
  return v0;
}
kernel void generated(global uint* out) {
  Struct0 v1 = f0(1);
}
