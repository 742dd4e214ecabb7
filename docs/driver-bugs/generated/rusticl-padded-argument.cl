// Global size 1, local size 1
// out must go from zeros to 0u
// arg0 = 45, 0, 0, 0, 139, 0, 0, 0
typedef struct { uint m0; char m1; } Struct0;
kernel void generated(global uint* out, Struct0 arg0) {
  uint v0[20] = {1, arg0.m0};
}
