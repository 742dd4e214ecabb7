// Global size 1, local size 1
// out must go from zeros to 3u
// arg0 = 3u
typedef struct { uint m0; } Struct0;
kernel void generated(global uint* out, uint arg0) {
  Struct0 v0 = {arg0};
  Struct0 v1 = v0;
  out[get_global_id(0)] += v1.m0;
  v0.m0 = 1;
}
