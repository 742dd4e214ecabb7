// Streams through global memory in vectors of LANES uints, ITEM_X for each work-item.
#include "vectors.cl"

kernel void read_buffer(global const Vector* restrict in, global uint* restrict sums,
                        global uint* restrict launches) {
  Vector sum = 0;
  FOR_EACH_ELEMENT(i) sum += in[ELEMENT_X(i)];
  sums[get_global_id(0)] = sum_of_lanes(sum);
  count_launch(launches);
}

// Reads the first `mask` + 1 vectors over and over. A work-group must fit in them.
kernel void read_working_set(global const Vector* restrict in, global uint* restrict sums, uint mask,
                             global uint* restrict launches) {
  Vector sum = 0;
  FOR_EACH_ELEMENT(i) sum += in[((ELEMENT_X(i) - get_local_id(0)) & mask) + get_local_id(0)];
  sums[get_global_id(0)] = sum_of_lanes(sum);
  count_launch(launches);
}

// Word number i becomes noise(seed + i).
Vector noise_at(size_t vector, uint seed) { return vector_noise(seed + (uint)vector * LANES + LANE_NUMBERS); }

kernel void write_buffer(global Vector* restrict out, uint seed, global uint* restrict launches) {
  FOR_EACH_ELEMENT(i) out[ELEMENT_X(i)] = noise_at(ELEMENT_X(i), seed);
  count_launch(launches);
}

kernel void copy_buffer(global const Vector* restrict in, global Vector* restrict out,
                        global uint* restrict launches) {
  Vector values[ITEM_X];
  FOR_EACH_ELEMENT(i) values[i] = in[ELEMENT_X(i)];
  FOR_EACH_ELEMENT(i) out[ELEMENT_X(i)] = values[i];
  count_launch(launches);
}

kernel void triad_buffer(global const Vector* restrict a, global const Vector* restrict b,
                         global Vector* restrict out, uint factor, global uint* restrict launches) {
  Vector values[ITEM_X];
  FOR_EACH_ELEMENT(i) values[i] = a[ELEMENT_X(i)] + factor * b[ELEMENT_X(i)];
  FOR_EACH_ELEMENT(i) out[ELEMENT_X(i)] = values[i];
  count_launch(launches);
}

#if LANES > 1
// `shift` is an argument, so the same code serves the aligned and the unaligned case.
kernel void vload_buffer(global const uint* restrict in, global uint* restrict sums, uint shift,
                         global uint* restrict launches) {
  Vector sum = 0;
  FOR_EACH_ELEMENT(i) sum += VECTOR(vload)(ELEMENT_X(i), in + shift);
  sums[get_global_id(0)] = sum_of_lanes(sum);
  count_launch(launches);
}

kernel void vstore_buffer(global uint* restrict out, uint seed, uint shift, global uint* restrict launches) {
  FOR_EACH_ELEMENT(i) VECTOR(vstore)(noise_at(ELEMENT_X(i), seed + shift), ELEMENT_X(i), out + shift);
  count_launch(launches);
}
#endif
