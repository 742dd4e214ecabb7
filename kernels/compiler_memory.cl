#include "compiler_support.cl"

constant char signed_bytes[5] = {-128, -1, 0, 1, 127};
constant ushort grid[2][3] = {{1, 0x8000, 3}, {0xffff}};
constant uint3 triples[2] = {(uint3)(10, 20, 30), (uint3)(40, 50, 60)};
constant char text[] = "a\tb\x7f\0c";

WORD_KERNEL(constant_tables) {
  return fold(fold(fold(signed_bytes[a % 5], grid[a % 2][b % 3]), triples[b % 2].z), text[b % sizeof text]);
}

typedef struct {
  char c;
  uint2 lanes;
  short s;
} Entry;

constant Entry entries[3] = {{-1, (uint2)(2, 3), -4}, {5, (uint2)(6), 7}, {8}};

WORD_KERNEL(constant_structs) {
  const Entry copy = entries[a % 3];
  return fold(fold(copy.c, copy.lanes.y), entries[b % 3].s);
}

kernel void constant_choice(constant uint* in, global uint* out, constant uint* other) {
  constant uint own[4] = {11, 22, 33, 44};
  const uint mine = in[get_global_id(0)];
  constant uint* table = mine % 3 == 0 ? own : mine % 3 == 1 ? other : in;
  out[get_global_id(0)] = table[mine >> 30];
}

kernel void constant_buffer(global const uint* indices, global uint* out, constant uint* table) {
  out[get_global_id(0)] = table[indices[get_global_id(0)]];
}

// No two of the variables and the argument may overlap.
GROUP_KERNEL(local_variables) {
  local uchar bytes[USUAL_GROUP_SIZE + 1];
  local uint scalar;
  local ushort pairs[USUAL_GROUP_SIZE];
  const size_t mine = get_local_id(0), other = get_local_size(0) - 1 - mine;
  const uint value = in[get_global_id(0)];
  if (mine == 0) scalar = value;
  bytes[mine] = value >> 24;
  pairs[mine] = value;
  shared[mine] = ~value;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = fold(fold(fold(scalar, bytes[other]), pairs[other]), shared[other]);
}

kernel void local_arguments(global const uint* in, global uint* out, local uchar* bytes, local uint4* vectors,
                            local ushort* pairs) {
  const size_t mine = get_local_id(0), next = (mine + 1) % get_local_size(0);
  const uint value = in[get_global_id(0)];
  bytes[mine] = value;
  vectors[mine] = (uint4)(value) + (uint4)(0, 1, 2, 3);
  pairs[mine] = value >> 16;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint misalignment = (uintptr_t)vectors % sizeof(uint4) + (uintptr_t)pairs % sizeof(ushort);
  out[get_global_id(0)] = fold(fold(bytes[next], vectors[next].w), pairs[next]) + misalignment;
}

GROUP_KERNEL(local_choice) {
  local uint own[USUAL_GROUP_SIZE];
  const size_t mine = get_local_id(0), next = (mine + 1) % get_local_size(0);
  const uint value = in[get_global_id(0)];
  (value & 1 ? own : shared)[mine] = value;
  (value & 1 ? shared : own)[mine] = ~value;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = fold(own[next], shared[next]);
}

kernel void local_large(global const uint* in, global uint* out, local uint* shared, uint count) {
  for (uint i = get_local_id(0); i < count; i += get_local_size(0)) shared[i] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < count; i += get_local_size(0)) out[i] = shared[count - 1 - i];
}

// Neighbours store into one word at the same time, and some of its parts stay as they were.
#define NARROW_STORES(T)                                      \
  kernel void stores_##T(global const T* in, global T* out) { \
    const size_t i = get_global_id(0);                        \
    if (in[i] & 3) out[i] = in[i];                            \
  }

NARROW_STORES(uchar)
NARROW_STORES(ushort)

// A character pointer may alias anything, so the word has to be loaded again.
kernel void cast_to_bytes(global const uint* a, global uint* out, global const uint* b) {
  const size_t i = get_global_id(0);
  out[i] = a[i];
  ((global uchar*)(out + i))[b[i] % 4] = 0;
  out[i] += ((global const uchar*)(global const void*)b)[4 * i + a[i] % 4];
}

kernel void cast_to_vectors(global const uint* in, global uint* out) {
  const size_t i = get_global_id(0);
  ((global uint4*)out)[i] = ((global const uint4*)in)[i].wzyx;
}

kernel void pointer_arithmetic(global const uint* a, global uint* out, global const uint* b) {
  const size_t i = get_global_id(0), count = get_global_size(0);
  global const uint* end = a + count;
  global const uint* there = end - 1 - b[i] % count;
  const int back = -(int)(a[i] % count) - 1;
  out[i] = fold(fold(fold(*there, end[back]), (uint)(there - (a + i))), there < a + i);
}

kernel void pointer_as_integer(global const uint* a, global uint* out, global const uint* b) {
  const size_t i = get_global_id(0);
  volatile uintptr_t address = (uintptr_t)(a[i] & 1 ? a + i : b + i);
  out[i] = *(global const uint*)address;
}

kernel void pointer_choice(global const uint* a, global uint* out, global const uint* b) {
  const size_t i = get_global_id(0);
  struct {
    global const uint* front;
    global const uint* back;
  } pair = {a + i, b + i};
  for (uint turn = 0; turn < a[i] % 4; ++turn) {
    global const uint* front = pair.front;
    pair.front = pair.back;
    pair.back = front;
  }
  out[i] = *pair.front - *pair.back;
}

// A pointer to words becomes one to another type, moves on, and is converted back in another function.
typedef struct { uint head, rest[2]; } WordFirst;
typedef struct { uint head[2], rest; } ArrayFirst;
typedef struct { struct { uint a, b; } head; uint rest; } StructFirst;
typedef union { uint word; uint words[3]; } Overlay;
typedef uint Row[3];

// In the order of `pointees` in compiler_memory.cpp.
#define POINTEES(X, space)                                                                           \
  X(space, 0, WordFirst) X(space, 1, ArrayFirst) X(space, 2, StructFirst) X(space, 3, Overlay) \
  X(space, 4, Row) X(space, 5, uint2) X(space, 6, uint3) X(space, 7, uint4)
#define DEFINE_PICK(space, number, Type) \
  uint pick_##space##_##Type(space Type* pointer, uint index) { return ((space uint*)pointer)[index]; }
#define PICK_CASE(space, number, Type)                                                       \
  case number: {                                                                             \
    const uint size = sizeof(Type) / sizeof(uint);                                           \
    space Type* pointer = (space Type*)(words + size * (a[i] % 2));                          \
    out[i] = pick_##space##_##Type(pointer + a[i] / 2 % 3, (a[i] >> 8) % size);              \
  } break;
#define CAST_KERNEL(space, Table, declare_words)                                                      \
  POINTEES(DEFINE_PICK, space)                                                                        \
  kernel void cast_in_##space(global const uint* a, global uint* out, Table* table, uint pointee) {   \
    const size_t i = get_global_id(0);                                                                \
    declare_words;                                                                                    \
    switch (pointee) { POINTEES(PICK_CASE, space) }                                                   \
  }

#define COPY_OF_TABLE(space, writes)                \
  space uint words[16] __attribute__((aligned(16))); \
  for (uint j = 0; j < 16 && (writes); ++j) words[j] = table[j]

CAST_KERNEL(global, global uint, global uint* words = table)
CAST_KERNEL(constant, constant uint, constant uint* words = table)
CAST_KERNEL(local, global uint, COPY_OF_TABLE(local, get_local_id(0) == 0); barrier(CLK_LOCAL_MEM_FENCE))
CAST_KERNEL(private, global uint, COPY_OF_TABLE(private, true))
