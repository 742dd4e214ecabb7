// Global size 1, local size 1
// out must go from zeros to 1u
typedef struct { uint m0[2]; int m1[1]; int m2; uint m3; } Struct0;
kernel void generated(global uint* out) {
  if ((((uint)get_global_id(0) == 0u) ? 740770299 : 1) < 8192) {
    return;
  }
  Struct0 v0 = {{1}, {1}, 6, 1};
  out[get_global_id(0)] += v0.m3;
}
