#include "compiler_support.cl"

// Each group has `count` elements of local memory, and `count * stride` of the buffer that the copy uses.
// The other half of the way is made with ordinary loads and stores, so that a fault in one direction cannot
// cancel one in the other.
#define PACKED (get_group_id(0) * count)
#define FOR_MY_SCALARS for (uint i = get_local_id(0); i < count * room; i += get_local_size(0))

// A copy of any count takes long to compile, so only the smallest and the largest elements have one. The host
// asks the others for the count that is written here.
#define COPY_CASE(width, V)                                                             \
  case width: {                                                                         \
    const uint n = sizeof(V) == 1 || sizeof(V) == 128 ? count : 5;                      \
    global const V* from = (global const V*)in + PACKED * stride;                       \
    global V* to = (global V*)out + PACKED * stride;                                    \
    local V* near = (local V*)shared;                                                   \
    prefetch(from, n);                                                                  \
    if (to_local && stride == 1) event = async_work_group_copy(near, from, n, 0);       \
    else if (to_local) event = async_work_group_strided_copy(near, from, n, stride, 0); \
    else if (stride == 1) event = async_work_group_copy(to, near, n, 0);                \
    else event = async_work_group_strided_copy(to, near, n, stride, 0);                 \
  } break;

// One kernel serves every width and form, since a driver takes longer to start on a kernel than to finish it.
#define COPY_KERNEL(T)                                                                                    \
  kernel void copy_##T(global const T* in, global T* out, local T##16* shared, uint width, uint to_local, \
                       uint count, uint stride) {                                                         \
    const uint room = width == 3 ? 4 : width;                                                             \
    if (!to_local) FOR_MY_SCALARS((local T*)shared)[i] = in[PACKED * room + i];                           \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                         \
    event_t event = 0;                                                                                    \
    switch (width) {                                                                                      \
      COPY_CASE(1, T) COPY_CASE(2, T##2) COPY_CASE(3, T##3)                                               \
      COPY_CASE(4, T##4) COPY_CASE(8, T##8) COPY_CASE(16, T##16)                                          \
    }                                                                                                     \
    wait_group_events(1, &event);                                                                         \
    if (to_local) FOR_MY_SCALARS out[PACKED * room + i] = ((local T*)shared)[i];                          \
  }

FOR_EACH_SCALAR(COPY_KERNEL)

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
