#include "common.cl"

// One work-item follows a chain in which each word is the index of the next. It goes on where the last launch stopped.
kernel void follow_chain(global const uint* chain, global uint* place, uint loads, global uint* launches) {
  uint at = *place;
  for (uint load = 0; load < loads; ++load) at = chain[at];
  *place = at;
  count_launch(launches);
}
