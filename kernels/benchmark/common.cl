// What the benchmark kernels share.

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

// With -DLANES=n, VECTOR(uint) is uintn and VECTOR(convert_int) is convert_intn.
#if !defined(LANES) || LANES == 1
#define VECTOR(name) name
#else
#define VECTOR(name) PASTE(name, LANES)
#endif

// The first and the last work-group each add one to a counter, so the host can tell that every launch ran to its
// end. The number of groups chooses the counters, so a launch that the driver made smaller is missed in both.
// Call it before any write to an image: after one, it costs an NVIDIA GPU a quarter of its rate. Counting groups
// in between as well would cost PoCL half of its rate.
void count_launch(global uint* launches) {
  const uint last = get_num_groups(0) * get_num_groups(1) * get_num_groups(2) - 1;
  const uint group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
  if (group == 0 || group == last) {
    if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0) atomic_inc(&launches[last % 127 * 2 + (group != 0)]);
  }
}

// Well-mixed bits for each number, as cruller::noise gives them on the host.
#define DEFINE_NOISE(name, type)                  \
  type name(type number) {                        \
    type bits = number * 0x9e3779b1u;             \
    bits = (bits ^ (bits >> 15)) * 0x85ebca6bu;   \
    return bits ^ (bits >> 13);                   \
  }
DEFINE_NOISE(noise, uint)

// A loop over a work-item's ITEM_X by ITEM_Y elements, and where they lie.
#ifdef SPREAD
// A launch apart: a CPU fetches a few distant streams faster than one.
#define FOR_EACH_ELEMENT(i) _Pragma("unroll 4") for (int i = 0; i < ITEM_X; ++i)
#define ELEMENT_X(i) ((i) * get_global_size(0) + get_global_id(0))
#else
// A work-group apart, so that neighbouring work-items touch neighbouring elements.
#define FOR_EACH_ELEMENT(i) _Pragma("unroll") for (int i = 0; i < ITEM_X * ITEM_Y; ++i)
#define ELEMENT_X(i) ((get_group_id(0) * ITEM_X + (i) % ITEM_X) * get_local_size(0) + get_local_id(0))
#endif
#define ELEMENT_Y(i) ((get_group_id(1) * ITEM_Y + (i) / ITEM_X) * get_local_size(1) + get_local_id(1))
#define PIXEL(i) ((int2)((int)ELEMENT_X(i), (int)ELEMENT_Y(i)))
