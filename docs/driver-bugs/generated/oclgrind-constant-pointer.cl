// Global size 1, local size 1
// out must go from zeros to 4u
constant uint table0[3] = {0xec1feb30u, 0xfc85a4f2u, 0xfffffu};
typedef struct { uint m0; constant uint* m1; } Struct0;
kernel void generated(global uint* out) {
  Struct0 v0 = {4, &table0[0]};
  out[get_global_id(0)] += v0.m0;
}
