#include "common.cl"

// One work-item follows a chain in which each word is the index of the next. It goes on where the last launch stopped.
kernel void follow_chain(global const uint* chain, global uint* place, uint turns, global uint* launches) {
  uint at = *place;
  for (uint turn = 0; turn < turns; ++turn) at = chain[chain[chain[chain[at]]]];
  *place = at;
  count_launch(launches);
}
