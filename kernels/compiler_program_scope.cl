// The variables outlive a launch and a test, so no test reads what another changes, and each one that
// changes a variable sets it first or judges only by how much it changed.
#include "compiler_support.cl"

global uint zeroed[5];
global short primes[4] = {2, -3, 5};
global struct {
  char tag;
  uint3 lanes;
} record = {-7, (uint3)(8, 9, 10)};

WORD_KERNEL(initial_values) {
  return fold(fold(fold(zeroed[a % 5], primes[b % 4]), record.tag), record.lanes.z);
}

global uint targets[3] = {11, 22, 33};
global uint* global pointers[2] = {&targets[2], targets};

WORD_KERNEL(initial_pointers) { return *pointers[a % 2] + pointers[1][b % 3]; }

global uint kept[2 * USUAL_GROUP_SIZE];

kernel void keep(global const uint* in) { kept[get_global_id(0)] = in[get_global_id(0)]; }

kernel void recall(global const uint* in, global uint* out) {
  out[get_global_id(0)] = kept[get_global_size(0) - 1 - get_global_id(0)];
}

global uint* running_sum(void) {
  static global uint sum = 100;
  return &sum;
}

kernel void add_to_static(global uint* steps, uint turn) {
  if (turn == 0) *running_sum() = 0;
  steps[turn] = *running_sum() += steps[turn];
}

global uint tickets;

kernel void take_ticket(global const uint* in, global uint* out) {
  out[get_global_id(0)] = atomic_inc(&tickets);
}
