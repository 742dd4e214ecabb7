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

FOR_EACH_SCALAR(VECTORS_KERNEL)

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

// Each kernel below stores each argument of its list in a slot of its own. The slot's last byte tells whether
// the argument lacks its type's alignment. The lists are also in compiler_argument.cpp.
#define SLOT_BYTES 384
#define PARAMETER(Type) , Type of_##Type
#define STORE(Type)                                 \
  *(global Type*)out = of_##Type;                   \
  address = (uintptr_t)&of_##Type;                  \
  out[SLOT_BYTES - 1] = address % __alignof__(Type) != 0; \
  out += SLOT_BYTES;
#define STORING_KERNEL(name, LIST)                     \
  kernel void name(global uchar* out LIST(PARAMETER)) { \
    volatile uintptr_t address;                        \
    LIST(STORE)                                        \
  }

#define DEFINE_SIZE(n) typedef struct { uchar bytes[n]; } Size##n;
#define SMALL(X, of) \
  of(X, 1) of(X, 2) of(X, 3) of(X, 4) of(X, 5) of(X, 6) of(X, 7) of(X, 8) of(X, 9) of(X, 10) of(X, 11) of(X, 12) \
  of(X, 13) of(X, 14) of(X, 15) of(X, 16) of(X, 17) of(X, 24) of(X, 31) of(X, 32) of(X, 33)
#define LARGE(X, of) of(X, 63) of(X, 64) of(X, 65) of(X, 127) of(X, 128) of(X, 129) of(X, 257)
#define NUMBER(X, n) X(n)
#define SIZED(X, n) X(Size##n)
SMALL(DEFINE_SIZE, NUMBER)
LARGE(DEFINE_SIZE, NUMBER)
#define SMALL_SIZES(X) SMALL(X, SIZED)
#define LARGE_SIZES(X) LARGE(X, SIZED)
STORING_KERNEL(small_structs, SMALL_SIZES)
STORING_KERNEL(large_structs, LARGE_SIZES)

// A single byte comes before each, so that none is aligned by chance.
#define DEFINE_ALIGNED(n) \
  typedef uchar Before##n; \
  typedef struct __attribute__((aligned(n))) { uchar bytes[n]; } Aligned##n;
#define POWERS(X, of) of(X, 2) of(X, 4) of(X, 8) of(X, 16) of(X, 32) of(X, 64) of(X, 128)
#define ALIGNED(X, n) X(Before##n) X(Aligned##n)
POWERS(DEFINE_ALIGNED, NUMBER)
#define ALIGNMENTS(X) POWERS(X, ALIGNED)
STORING_KERNEL(aligned_structs, ALIGNMENTS)

// A calling convention may pass a struct in registers that depend on the types of its members.
#define DEFINE_PAIR(X, A, B) typedef struct { A a; B b; } A##_##B;
#define PAIR(X, A, B) X(A##_##B)
#define BEFORE_NARROW(X, of, A) of(X, A, uchar) of(X, A, ushort) of(X, A, uint) of(X, A, float) of(X, A, float2)
#define NARROW(X, of) \
  BEFORE_NARROW(X, of, uchar) BEFORE_NARROW(X, of, ushort) BEFORE_NARROW(X, of, uint) \
  BEFORE_NARROW(X, of, float) BEFORE_NARROW(X, of, float2)
NARROW(none, DEFINE_PAIR)
#define NARROW_PAIRS(X) NARROW(X, PAIR)
STORING_KERNEL(narrow_members, NARROW_PAIRS)

#ifdef cl_khr_fp64
#define BESIDE_WIDE(X, of, A) of(X, A, ulong) of(X, A, double) of(X, ulong, A) of(X, double, A)
#define WIDE(X, of) \
  BESIDE_WIDE(X, of, uchar) BESIDE_WIDE(X, of, uint) BESIDE_WIDE(X, of, float) \
  of(X, ulong, ulong) of(X, ulong, double) of(X, double, ulong) of(X, double, double)
WIDE(none, DEFINE_PAIR)
#define WIDE_PAIRS(X) WIDE(X, PAIR)
STORING_KERNEL(wide_members, WIDE_PAIRS)
#endif

#ifdef HAS_INT64
#define VECTOR(X, of) of(X, uchar, float4) of(X, uchar, uint8) of(X, uchar, float16) of(X, uchar, ulong16)
VECTOR(none, DEFINE_PAIR)
#define VECTOR_PAIRS(X) VECTOR(X, PAIR)
STORING_KERNEL(vector_members, VECTOR_PAIRS)

#define LOCAL_TYPES(X) X(ushort) X(uint) X(ulong) X(uint3) X(uint8) X(uint16) X(ulong16)
#define LOCAL_PARAMETERS(T) , local uchar* before_##T, local T* of_##T
#define STORE_MISALIGNMENT(T)  \
  *before_##T = 1;             \
  *of_##T = (T)(2);            \
  address = (uintptr_t)of_##T; \
  *out++ = address % sizeof(T) != 0;
kernel void local_alignments(global uint* out LOCAL_TYPES(LOCAL_PARAMETERS)) {
  volatile uintptr_t address;
  LOCAL_TYPES(STORE_MISALIGNMENT)
}
#endif
