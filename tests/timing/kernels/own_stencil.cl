#include "benchmark/common.cl"

kernel void own_stencil(global uint4* grid, global uint* launches) {
  global uint* cell = (global uint*)&grid[64 * (get_global_id(1) + 1) + get_global_id(0) + 1];
  cell[get_global_id(2)] = 1;
  count_launch(launches);
}
