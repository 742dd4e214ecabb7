// Copies an image. The host defines COLOR, READ and WRITE to suit the format, and ITEM_X and ITEM_Y.
#include "common.cl"

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void copy_image(read_only image2d_t from, write_only image2d_t to, int2 size, global uint* launches) {
  count_launch(launches);
  // All the reads come before the writes, so that they are in flight together.
  COLOR colors[ITEM_X * ITEM_Y];
  FOR_EACH_ELEMENT(i) colors[i] = READ(from, nearest, PIXEL(i));
  FOR_EACH_ELEMENT(i) {
    if (PIXEL(i).x < size.x && PIXEL(i).y < size.y) WRITE(to, PIXEL(i), colors[i]);
  }
}
