// Reads or writes every pixel once. The host defines COLOR, READ and WRITE to suit the format.
#include "common.cl"

#define INSIDE(i) (PIXEL(i).x < size.x && PIXEL(i).y < size.y)
#define WORK_ITEM (get_global_id(1) * get_global_size(0) + get_global_id(0))

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// Adds up bits, not values, so that the total is exact in any order.
kernel void read_nearest(read_only image2d_t image, global uint* sums, int2 size, global uint* launches) {
  uint4 sum = 0;
  FOR_EACH_ELEMENT(i) {
    const uint4 bits = as_uint4(READ(image, nearest, PIXEL(i)));
    if (INSIDE(i)) sum += bits;
  }
  sums[WORK_ITEM] = sum.x + sum.y + sum.z + sum.w;
  count_launch(launches);
}

// Samples at each pixel's lower right corner, where four pixels weigh the same.
kernel void read_linear(read_only image2d_t image, global float* sums, int2 size, global uint* launches) {
  float4 sum = 0;
  FOR_EACH_ELEMENT(i) {
    const float4 color = read_imagef(image, linear, convert_float2(PIXEL(i) + 1));
    if (INSIDE(i)) sum += color;
  }
  sums[WORK_ITEM] = sum.x + sum.y + sum.z + sum.w;
  count_launch(launches);
}

kernel void write_pixels(write_only image2d_t image, int2 size, uint seed, uint shift, uint kept, uint set,
                         global uint* launches) {
  count_launch(launches);
  const uint4 odd = (uint4)(0, 2, 4, 6) * 0x632be5abu + 1;
  FOR_EACH_ELEMENT(i) {
    const uint4 bits = noise(seed + (uint)PIXEL(i).y * size.x + PIXEL(i).x) * odd;
    if (INSIDE(i)) WRITE(image, PIXEL(i), PASTE(as_, COLOR)((bits >> shift & kept) | set));
  }
}
