// Atomics, barriers and reductions. Each work-item takes part in STEPS of them. At most GROUP make a group.
#include "common.cl"

#define FOR_EACH_STEP for (uint step = 0; step < STEPS; ++step)
#define LOCAL_ID ((uint)get_local_id(0))
#define OWN_VALUE noise((uint)get_global_id(0))

#ifdef CONTENDED
#define COUNTER(id) 0
#else
#define COUNTER(id) id
#endif

kernel void atomic_global(global uint* counters, global uint* launches) {
  FOR_EACH_STEP atomic_add(&counters[COUNTER(get_global_id(0))], OWN_VALUE ^ step);
  count_launch(launches);
}

kernel void atomic_local(global uint* out, global uint* launches) {
  local uint counters[GROUP];
  counters[LOCAL_ID] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_STEP atomic_add(&counters[COUNTER(LOCAL_ID)], OWN_VALUE ^ step);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = counters[LOCAL_ID];
  count_launch(launches);
}

// Each step takes the neighbour's value. The two halves of `slots` take turns, so that one barrier is enough.
kernel void pass_round(global uint* out, global uint* launches) {
  local uint slots[2][GROUP];
  const uint neighbour = (LOCAL_ID + 1) % (uint)get_local_size(0);
  uint value = OWN_VALUE;
  FOR_EACH_STEP {
    slots[step % 2][LOCAL_ID] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = slots[step % 2][neighbour] + step;
  }
  out[get_global_id(0)] = value;
  count_launch(launches);
}

// The work-items take turns to keep the group's sum, so all that they store adds up to all that went in.
#define REDUCE(sum, id, size)                \
  uint kept = 0;                             \
  FOR_EACH_STEP {                            \
    const uint value = OWN_VALUE ^ step;     \
    const uint total = sum;                  \
    if (step % size == id) kept += total;    \
  }                                          \
  out[get_global_id(0)] = kept;              \
  count_launch(launches)

uint sum_by_tree(uint value, local uint* slots) {
  barrier(CLK_LOCAL_MEM_FENCE);
  slots[LOCAL_ID] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint distance = (uint)get_local_size(0) / 2; distance > 0; distance /= 2) {
    if (LOCAL_ID < distance) slots[LOCAL_ID] += slots[LOCAL_ID + distance];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return slots[0];
}

kernel void reduce_by_tree(global uint* out, global uint* launches) {
  local uint slots[GROUP];
  REDUCE(sum_by_tree(value, slots), LOCAL_ID, (uint)get_local_size(0));
}

#ifdef WORK_GROUP
kernel void reduce_work_group(global uint* out, global uint* launches) {
  REDUCE(work_group_reduce_add(value), LOCAL_ID, (uint)get_local_size(0));
}
#endif

#ifdef SUB_GROUP
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
kernel void reduce_sub_group(global uint* out, global uint* launches) {
  REDUCE(sub_group_reduce_add(value), get_sub_group_local_id(), get_sub_group_size());
}
#endif
