#include "compiler_support.cl"

// Each group has `count` elements of local memory, and `count * stride` of the buffer that the copy uses.
// The other half of the way is made with ordinary loads and stores, so that a fault in one direction cannot
// cancel one in the other.
#define PACKED (get_group_id(0) * count)
#define FOR_MY_ELEMENTS for (uint i = get_local_id(0); i < count; i += get_local_size(0))

#define TO_LOCAL(name, T, copy)                                                                         \
  kernel void name##_##T(global const T* in, global T* out, local T* shared, uint count, uint stride) { \
    event_t event = copy;                                                                               \
    wait_group_events(1, &event);                                                                       \
    FOR_MY_ELEMENTS out[PACKED + i] = shared[i];                                                        \
  }

#define TO_GLOBAL(name, T, copy)                                                                        \
  kernel void name##_##T(global const T* in, global T* out, local T* shared, uint count, uint stride) { \
    FOR_MY_ELEMENTS shared[i] = in[PACKED + i];                                                         \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                       \
    event_t event = copy;                                                                               \
    wait_group_events(1, &event);                                                                       \
  }

#define COPY_KERNELS(T)                                                                              \
  TO_LOCAL(to_local, T, async_work_group_copy(shared, in + PACKED, count, 0))                        \
  TO_LOCAL(gather, T, async_work_group_strided_copy(shared, in + PACKED * stride, count, stride, 0)) \
  TO_GLOBAL(to_global, T, async_work_group_copy(out + PACKED, shared, count, 0))                     \
  TO_GLOBAL(scatter, T, async_work_group_strided_copy(out + PACKED * stride, shared, count, stride, 0))

COPY_KERNELS(uchar)
COPY_KERNELS(short3)
COPY_KERNELS(float)
COPY_KERNELS(uint16)

#define GROUP_START (get_group_id(0) * get_local_size(0))

// The group's two parts change places.
GROUP_KERNEL(shared_event) {
  const size_t front = get_local_size(0) / 3, back = get_local_size(0) - front;
  event_t event = async_work_group_copy(shared + back, in + GROUP_START, front, 0);
  event = async_work_group_copy(shared, in + GROUP_START + front, back, event);
  wait_group_events(1, &event);
  out[get_global_id(0)] = shared[get_local_id(0)];
}

GROUP_KERNEL(event_list) {
  local uint first;
  event_t events[2];
  events[0] = async_work_group_copy(shared, in + GROUP_START, get_local_size(0), 0);
  events[1] = async_work_group_copy(&first, in + GROUP_START, 1, 0);
  wait_group_events(2, events);
  out[get_global_id(0)] = fold(first, shared[get_local_size(0) - 1 - get_local_id(0)]);
}

GROUP_KERNEL(in_loop) {
  uint digest = 0;
  for (uint turn = 0; turn <= get_group_id(0); ++turn) {
    event_t event = async_work_group_copy(shared, in + GROUP_START, get_local_size(0), 0);
    wait_group_events(1, &event);
    digest = fold(digest, shared[(get_local_id(0) + turn) % get_local_size(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = digest;
}

// Even groups copy asynchronously on the way in, and odd ones on the way out.
GROUP_KERNEL(uniform_branches) {
  event_t event;
  if (get_group_id(0) % 2 == 0) {
    event = async_work_group_copy(shared, in + GROUP_START, get_local_size(0), 0);
    wait_group_events(1, &event);
    out[get_global_id(0)] = shared[get_local_size(0) - 1 - get_local_id(0)];
  } else {
    shared[get_local_size(0) - 1 - get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    event = async_work_group_copy(out + GROUP_START, shared, get_local_size(0), 0);
    wait_group_events(1, &event);
  }
}

// One group of two dimensions shares the copy.
kernel void two_dimensions(global const uint* in, global uint* out, local uint* shared, uint count) {
  event_t event = async_work_group_copy(shared, in, count, 0);
  wait_group_events(1, &event);
  barrier(CLK_LOCAL_MEM_FENCE);
  event = async_work_group_copy(out, shared, count, 0);
  wait_group_events(1, &event);
}

GROUP_KERNEL(prefetched) {
  prefetch(in + GROUP_START, get_local_size(0));
  out[get_global_id(0)] = in[get_global_id(0)] + 1;
}
