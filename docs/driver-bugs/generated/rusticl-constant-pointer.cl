// Global size 1, local size 1
// out must go from zeros to 0u
constant int table0[6] = {1825902674, 1, 2147483647, 67108864, 1, -1128058505};
typedef struct { constant int* m0; } Struct0;
kernel void generated(global uint* out) {
  Struct0 v0 = {&table0[1]};
}
