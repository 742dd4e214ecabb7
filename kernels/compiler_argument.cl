#include "compiler_support.cl"

// The chars between the vectors force padding into the block of arguments.
#define VECTORS_KERNEL(T)                                                                                  \
  kernel void vectors_##T(global T* out, char pad1, T v1, T##2 v2, char pad2, T##3 v3, T##4 v4, char pad3, \
                          T##8 v8, T##16 v16) {                                                            \
    if (pad1 != 1 || pad2 != 2 || pad3 != 3) return;                                                       \
    out[0] = v1;                                                                                           \
    vstore2(v2, 0, out + 1);                                                                               \
    vstore3(v3, 0, out + 3);                                                                               \
    vstore4(v4, 0, out + 6);                                                                               \
    vstore8(v8, 0, out + 10);                                                                              \
    vstore16(v16, 0, out + 18);                                                                            \
  }

VECTORS_KERNEL(char)
VECTORS_KERNEL(short)
VECTORS_KERNEL(int)
VECTORS_KERNEL(float)
#ifdef HAS_INT64
VECTORS_KERNEL(long)
#endif
#ifdef cl_khr_fp64
VECTORS_KERNEL(double)
#endif

kernel void narrow_scalars(global const int* in, global int* out, char c, ushort us, uchar uc, int i,
                           short s) {
  const int widened[5] = {c, us, uc, i, s};
  out[get_global_id(0)] = widened[in[get_global_id(0)]];
}

typedef struct {
  char c;
  struct {
    short s;
    uint4 lanes;
  } inner;
  uchar bytes[3];
} Mixed;

typedef struct {
  uchar bytes[3];
} Tiny;

typedef union {
  uint word;
  uchar bytes[4];
} Either;

kernel void structs(global const uint* in, global uint* out, Tiny tiny, Mixed mixed, char c, Either either) {
  const uint i = in[get_global_id(0)];
  const uint seen[7] = {tiny.bytes[i % 3],  mixed.c, mixed.inner.s,      mixed.inner.lanes.w,
                        mixed.bytes[i % 3], c,       either.bytes[i % 4]};
  out[get_global_id(0)] = seen[i % 7];
}

typedef struct {
  uint words[50];
} Table;

kernel void indexed_struct(global const uint* in, global uint* out, Table table) {
  out[get_global_id(0)] = table.words[in[get_global_id(0)] % 50];
}

// Each work-item has its own copy of an argument.
kernel void changed_copy(global const uint* in, global uint* out, Table table, uint scalar) {
  const uint mine = in[get_global_id(0)];
  out += get_global_id(0);
  table.words[mine % 50] += mine;
  scalar ^= mine;
  *out = fold(fold(scalar, table.words[mine % 50]), table.words[(mine >> 8) % 50]);
}

#define EIGHT_PARAMETERS(p) \
  uint p##0, uint p##1, uint p##2, uint p##3, uint p##4, uint p##5, uint p##6, uint p##7
#define EIGHT_LANES(p) (uint8)(p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7)

kernel void many(global uint8* out, EIGHT_PARAMETERS(a), EIGHT_PARAMETERS(b), EIGHT_PARAMETERS(c),
                 EIGHT_PARAMETERS(d), EIGHT_PARAMETERS(e), EIGHT_PARAMETERS(f), EIGHT_PARAMETERS(g)) {
  out[0] = EIGHT_LANES(a);
  out[1] = EIGHT_LANES(b);
  out[2] = EIGHT_LANES(c);
  out[3] = EIGHT_LANES(d);
  out[4] = EIGHT_LANES(e);
  out[5] = EIGHT_LANES(f);
  out[6] = EIGHT_LANES(g);
}

kernel void unused(global const uint* in, global uint* out, global uint* no_buffer, uint4 no_vector,
                   local uint* no_local, uint added) {
  out[get_global_id(0)] = in[get_global_id(0)] + added;
}

kernel void optional(global const uint* in, global uint* out, global const uint* absent,
                     global const uint* present) {
  const size_t i = get_global_id(0);
  out[i] = fold(absent ? absent[i] : 7, present ? present[i] : in[i]);
}

kernel void aliased(global uint* first, global uint* second) {
  const size_t i = get_global_id(0);
  first[i] += 1;
  second[i] *= 3;
  first[i] += 5;
}

kernel void fold_in(global uint* digests, uint step) {
  digests[get_global_id(0)] = fold(digests[get_global_id(0)], step);
}
