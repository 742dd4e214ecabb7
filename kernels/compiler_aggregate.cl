#include "compiler_support.cl"

typedef struct {
  char c;
  int i;
  short s;
  uchar3 lanes;
  uchar tail;
} Padded;

typedef struct {
  uchar tag;
  Padded items[2];
  uint4 wide;
  ushort last;
} Nested;

typedef struct __attribute__((packed)) {
  uchar tag;
  uint word;
  ushort pair;
} Packed;

typedef struct {
  uchar tag;
  ushort far __attribute__((aligned(32)));
} Aligned;

typedef union {
  uint word;
  float real;
  ushort pairs[2];
  uchar bytes[5];
} Overlay;

#define OFFSET(pointer, member) (uint)((global const char*)&(pointer)->member - (global const char*)(pointer))

kernel void layout(global const uint* in, global uint* out) {
  global const Padded* padded = (global const Padded*)in;
  global const Nested* nested = (global const Nested*)in;
  const uint facts[] = {sizeof(Padded),
                        OFFSET(padded, i),
                        OFFSET(padded, s),
                        OFFSET(padded, lanes),
                        OFFSET(padded, tail),
                        sizeof(Nested),
                        OFFSET(nested, items[1]),
                        OFFSET(nested, wide),
                        OFFSET(nested, last),
                        sizeof(Packed),
                        sizeof(Aligned),
                        OFFSET((global const Aligned*)in, far),
                        sizeof(Overlay),
                        sizeof(uint3),
                        vec_step(uint3)};
  for (size_t i = 0; i < sizeof facts / sizeof facts[0]; ++i) out[i] = facts[i];
}

uint digest_of(Padded p) { return fold(fold(fold(fold(p.c, p.i), p.s), p.lanes.z), p.tail); }

kernel void read_nested(global const Nested* in, global uint* out) {
  global const Nested* mine = in + get_global_id(0);
  out[get_global_id(0)] = fold(fold(digest_of(mine->items[mine->tag & 1]), mine->wide.z), mine->last);
}

kernel void write_member(global const uint* in, global Padded* out) {
  const uint value = in[get_global_id(0)];
  global Padded* mine = out + get_global_id(0);
  switch (value % 5) {
    case 0: mine->c = value >> 25; break;
    case 1: mine->i = as_int(value); break;
    case 2: mine->s = value >> 17; break;
    case 3: mine->lanes.y = value >> 24; break;
    default: mine->tail = value >> 24;
  }
}

// Whole structs go from global to private to local memory and back, and end up in reverse order.
kernel void copy_through_spaces(global const Padded* in, global Padded* out) {
  local Padded shared[USUAL_GROUP_SIZE];
  const Padded mine = in[get_global_id(0)];
  shared[get_local_size(0) - 1 - get_local_id(0)] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = shared[get_local_id(0)];
}

kernel void packed_members(global const Packed* in, global Packed* out) {
  const size_t i = get_global_id(0);
  out[i].tag = in[i].word >> 24;
  out[i].word = in[i].word + in[i].pair;
  out[i].pair = in[i].tag;
}

WORD_KERNEL(select_struct) {
  const Padded first = {1, as_int(a), 2, (uchar3)(3), (uchar)b};
  const Padded second = {-1, as_int(b), -2, (uchar3)((uchar)a), 4};
  return digest_of(a < b ? first : second);
}

// Members and elements without an initialiser are zero, each time the declaration is reached.
WORD_KERNEL(partial_initialiser) {
  uint digest = 0;
  for (uint turn = 0; turn <= a % 3; ++turn) {
    Padded items[3] = {[1] = {.s = 7, .i = as_int(a)}};
    digest = fold(digest, digest_of(items[(b + turn) % 3]));
    items[(b + turn + 1) % 3] = (Padded){1, 2, 3, (uchar3)(4), 5};
    digest = fold(digest, items[a % 3].tail);
  }
  return digest;
}

WORD_KERNEL(union_parts) {
  Overlay overlay = {a};
  overlay.bytes[b % 4] = b >> 24;
  return fold(overlay.word, overlay.pairs[b >> 2 & 1]);
}

WORD_KERNEL(union_float) {
  Overlay overlay;
  overlay.real = (float)(a >> 8 | 1);
  overlay.word += b % 8 << 23;
  return (uint)overlay.real;
}

WORD_KERNEL(union_vector) {
  union {
    uint4 vector;
    ushort parts[8];
  } overlay = {(uint4)(a, b, ~a, ~b)};
  overlay.parts[a % 8] = 0;
  return fold(fold(fold(overlay.vector.x, overlay.vector.y), overlay.vector.z), overlay.vector.w);
}

WORD_KERNEL(array_histogram) {
  uint counts[16] = {0};
  for (uint shift = 0; shift < 32; shift += 4) counts[a >> shift & 15] += shift + 1;
  return fold(counts[b & 15], counts[a & 15]);
}

WORD_KERNEL(array_sort) {
  char bytes[8];
  vstore4(as_char4(a), 0, bytes);
  vstore4(as_char4(b), 1, bytes);
  for (int sorted = 1; sorted < 8; ++sorted) {
    const char next = bytes[sorted];
    int gap = sorted;
    for (; gap > 0 && bytes[gap - 1] > next; --gap) bytes[gap] = bytes[gap - 1];
    bytes[gap] = next;
  }
  uint digest = 0;
  for (int i = 0; i < 8; ++i) digest = fold(digest, bytes[i]);
  return digest;
}

WORD_KERNEL(array_two_dimensions) {
  ushort grid[3][5];
  for (uint row = 0; row < 3; ++row) {
    for (uint column = 0; column < 5; ++column) grid[row][column] = a + 10 * row + column;
  }
  grid[a % 3][b % 5] = b;
  uint digest = 0;
  for (uint column = 0; column < 5; ++column) digest = fold(digest, grid[b % 3][column]);
  return digest;
}

WORD_KERNEL(array_of_vectors) {
  uint3 vectors[4];
  for (uint i = 0; i < 4; ++i) vectors[i] = (uint3)(a, b, a ^ b) + i;
  vectors[a % 4].y = 0;
  const uint3 chosen = vectors[b % 4];
  return fold(fold(chosen.x, chosen.y), chosen.z);
}

WORD_KERNEL(array_of_pointers) {
  uint x = 1, y = 2, z = 3;
  uint* pointers[3] = {&x, &y, &z};
  uint** chosen = pointers + a % 3;
  **chosen += a;
  *chosen = pointers[b % 3];
  **chosen *= b;
  return fold(fold(x, y), z);
}

// Too large for registers, so each work-item needs memory of its own.
WORD_KERNEL(array_spilled) {
  uint words[256];
  for (uint i = 0; i < 256; ++i) words[(i * 5 + a) % 256] = b + i;
  return fold(words[b % 256], words[(b >> 8) % 256]);
}
