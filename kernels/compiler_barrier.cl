// Every barrier is reached by all of a group or by none of it, and no work-item waits in any other way.
#include "compiler_support.cl"

GROUP_KERNEL(straight) { out[get_global_id(0)] = pass_round(shared, in[get_global_id(0)], 33); }

GROUP_KERNEL(global_fence) {
  const size_t i = get_global_id(0), first = i - get_local_id(0);
  out[i] = in[i];
  barrier(CLK_GLOBAL_MEM_FENCE);
  const uint opposite = out[first + get_local_size(0) - 1 - get_local_id(0)];
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[i] = opposite + 1;
}

GROUP_KERNEL(both_fences) {
  const size_t i = get_global_id(0), next = (get_local_id(0) + 1) % get_local_size(0);
  out[i] = in[i];
  write_mem_fence(CLK_GLOBAL_MEM_FENCE);
  shared[get_local_id(0)] = ~in[i];
  mem_fence(CLK_LOCAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  const uint from_global = out[i - get_local_id(0) + next];
  read_mem_fence(CLK_GLOBAL_MEM_FENCE);
  const uint from_local = shared[next];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  out[i] = fold(from_global, from_local);
}

GROUP_KERNEL(tree_sum) {
  const size_t mine = get_local_id(0);
  shared[mine] = in[get_global_id(0)];
  for (size_t step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (mine % (2 * step) == 0 && mine + step < get_local_size(0)) shared[mine] += shared[mine + step];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = shared[0];
}

GROUP_KERNEL(prefix_sum) {
  const size_t mine = get_local_id(0);
  uint sum = in[get_global_id(0)];
  for (size_t step = 1; step < get_local_size(0); step *= 2) {
    shared[mine] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (mine >= step) sum += shared[mine - step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sum;
}

// The first group makes no turn at all.
GROUP_KERNEL(nested_loops) {
  uint value = in[get_global_id(0)];
  for (uint outer = 0; outer < get_group_id(0); ++outer) {
    for (uint inner = 0; inner < outer; ++inner) value = pass_round(shared, value, 1);
    value = fold(value, get_local_id(0));
  }
  out[get_global_id(0)] = value;
}

GROUP_KERNEL(break_and_continue) {
  uint value = in[get_global_id(0)];
  for (uint turn = 0; turn < 8; ++turn) {
    value = pass_round(shared, value, 1);
    if (turn == get_group_id(0)) break;
    if (turn & 1) continue;
    value = pass_round(shared, value + get_local_id(0), 7);
  }
  out[get_global_id(0)] = value;
}

GROUP_KERNEL(uniform_branches) {
  uint value = in[get_global_id(0)];
  if (get_group_id(0) % 3 == 0) {
    value = pass_round(shared, value, 1) + 1;
  } else if (get_group_id(0) % 3 == 1) {
    value = pass_round(shared, ~value, 40);
  }
  out[get_global_id(0)] = value;
}

GROUP_KERNEL(uniform_switch) {
  uint value = in[get_global_id(0)];
  switch (get_group_id(0)) {
    case 0: value = pass_round(shared, value, 1);
    case 2: value = pass_round(shared, value, 2); break;
    case 3: break;
    default: value = pass_round(shared, value, 50);
  }
  out[get_global_id(0)] = value;
}

GROUP_KERNEL(uniform_return) {
  out[get_global_id(0)] = in[get_global_id(0)];
  if (get_group_id(0) % 3 == 0) return;
  out[get_global_id(0)] = pass_round(shared, in[get_global_id(0)], 1);
  if (get_group_id(0) % 3 == 1) return;
  out[get_global_id(0)] += pass_round(shared, in[get_global_id(0)], 2);
}

// The condition is uniform, but the compiler cannot know: it comes from local memory.
GROUP_KERNEL(condition_from_memory) {
  local uint turns;
  uint value = in[get_global_id(0)];
  if (get_local_id(0) == get_local_size(0) - 1) turns = value % 4 + get_group_id(0) % 2;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint turn = 0; turn < min(turns, 4u); ++turn) value = pass_round(shared, value, 3);
  out[get_global_id(0)] = value;
}

GROUP_KERNEL(after_divergence) {
  uint value = in[get_global_id(0)];
  for (uint turn = 0; turn < 3; ++turn) {
    for (uint left = value % 16; left > 0; --left) value = fold(value, left);
    value = pass_round(shared, value, 45);
  }
  if (value & 1) {
    out[get_global_id(0)] = value;
    return;
  }
  out[get_global_id(0)] = ~value;
}

// A CPU driver runs work-items in turn between barriers, and has to keep each one's private data.
GROUP_KERNEL(private_data_survives) {
  const uint value = in[get_global_id(0)];
  uint array[5];
  for (uint i = 0; i < 5; ++i) array[i] = value * (i + 1);
  uint* pointer = array + value % 5;
  const uchar3 lanes = as_uchar4(value).xyz;
  const bool odd = value & 1;
  const uint other = pass_round(shared, value, 1);
  *pointer = other;
  out[get_global_id(0)] = fold(fold(array[other % 5], lanes.z), odd);
}

#define LINEAR_ID ((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0))

GROUP_KERNEL(three_dimensions) {
  const size_t size = WORK_GROUP_SIZE, mine = LINEAR_ID;
  shared[mine] = in[get_group_id(2) * size + mine];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_group_id(2) * size + mine] = shared[size - 1 - mine];
}

// The groups lie along one dimension. Each work-item gets the prefix sum of the opposite one.
GROUP_KERNEL(any_shape) {
  const size_t size = WORK_GROUP_SIZE, mine = LINEAR_ID;
  const size_t i = (get_group_id(0) + get_group_id(1) + get_group_id(2)) * size + mine;
  const uint value = in[i];
  uint sum = value;
  for (size_t step = 1; step < size; step *= 2) {
    shared[mine] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (mine >= step) sum += shared[mine - step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  shared[mine] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = fold(value, shared[size - 1 - mine]);
}

#ifdef MODERN
GROUP_KERNEL(with_scope) {
  shared[get_local_id(0)] = in[get_global_id(0)];
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  const uint opposite = shared[get_local_size(0) - 1 - get_local_id(0)];
  work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
  out[get_global_id(0)] = pass_round(shared, opposite, 1);
}
#endif
