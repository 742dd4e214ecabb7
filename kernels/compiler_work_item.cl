// Each work-item writes one element of each plane of `out`. One with wrong ids writes nothing.
#include "compiler_support.cl"

size_t from_offset(uint d) { return get_global_id(d) - get_global_offset(d); }

size_t slot(void) {
  return (from_offset(2) * get_global_size(1) + from_offset(1)) * get_global_size(0) + from_offset(0);
}

// Two words for each answer, so that an id cut to 32 bits shows.
void record(global uint2* out, uint count, uint plane, size_t answer) {
  out[plane * count] = (uint2)((uint)answer, (uint)(answer >> 16 >> 16));
}

// One test for all planes, since a test for each takes long to compile.
#define GO_TO_MY_SLOT          \
  if (slot() >= count) return; \
  out += slot()

#define RECORD_DIMENSION(first_plane, d)                     \
  record(out, count, first_plane + 0, get_global_size(d));   \
  record(out, count, first_plane + 1, get_global_offset(d)); \
  record(out, count, first_plane + 2, get_global_id(d));     \
  record(out, count, first_plane + 3, get_num_groups(d));    \
  record(out, count, first_plane + 4, get_group_id(d));      \
  record(out, count, first_plane + 5, get_local_size(d));    \
  record(out, count, first_plane + 6, get_local_id(d))

void record_literal_dimensions(global uint2* out, uint count) {
  GO_TO_MY_SLOT;
  record(out, count, 0, get_work_dim());
  RECORD_DIMENSION(1, 0);
  RECORD_DIMENSION(8, 1);
  RECORD_DIMENSION(15, 2);
#ifdef MODERN
  for (uint d = 0; d < 3; ++d) record(out, count, 22 + d, get_enqueued_local_size(d));
  record(out, count, 25, get_global_linear_id());
  record(out, count, 26, get_local_linear_id());
#endif
}

kernel void literal_dimensions(global uint2* out, uint count) { record_literal_dimensions(out, count); }

__attribute__((reqd_work_group_size(4, 2, 3))) kernel void required_size(global uint2* out, uint count) {
  record_literal_dimensions(out, count);
}

kernel void computed_dimensions(global uint2* out, uint count, uint first) {
  GO_TO_MY_SLOT;
  record(out, count, 0, get_work_dim());
  for (uint i = 0; i < 3; ++i) {
    RECORD_DIMENSION(1 + 7 * i, first + i);
  }
}

kernel void literal_past_three(global uint2* out, uint count) {
  GO_TO_MY_SLOT;
  record(out, count, 0, get_work_dim());
  RECORD_DIMENSION(1, 3);
  RECORD_DIMENSION(8, 4);
  RECORD_DIMENSION(15, 5);
}

kernel void count_visits(global uint* visits, uint count) {
  if (slot() < count) atomic_inc(visits + slot());
}

// The last group of a non-uniform range must not wait for work-items that it does not have.
GROUP_KERNEL(pass_to_neighbour) { out[get_global_id(0)] = pass_round(shared, in[get_global_id(0)], 1); }
