#include "compiler_support.cl"

// A hint, which keeps the calling convention in play on compilers that have one.
#define CALLED __attribute__((noinline))

CALLED uint leaf(uint x) { return fold(x, 1); }
CALLED uint middle(uint x, uint y) { return y & 1 ? leaf(x) : leaf(leaf(y)); }
static inline uint top(uint x, uint y) { return x & 1 ? middle(x, y) : middle(y, x) + leaf(y); }

WORD_KERNEL(divergent_chain) { return top(a, b) ^ a; }

CALLED void add_twice(uint* to, const uint* from) {
  *to += *from;
  *to += *from;
}

WORD_KERNEL(aliased_pointers) {
  add_twice(&a, b & 1 ? &a : &b);
  return fold(a, b);
}

CALLED int widen(char c, uchar uc, short s, ushort us, bool flag) {
  return c + 3 * uc + 5 * s + 7 * us + flag;
}
CALLED char narrow(uint x) { return as_char((uchar)x); }

WORD_KERNEL(narrow_types) {
  return as_uint(widen(narrow(a), (uchar)b, as_short((ushort)a), (ushort)b, a & 0x100) + narrow(b));
}

CALLED uint twelve(uint p0, uchar p1, uint2 p2, ushort p3, uint3 p4, float p5, uchar3 p6, uint p7, uint16 p8,
                   uchar p9, ushort2 p10, uint p11) {
  const uint seen[12] = {p0, p1, p2.y, p3, p4.z, (uint)p5, p6.z, p7, p8.sd, p9, p10.y, p11};
  uint digest = 0;
  for (int i = 0; i < 12; ++i) digest = fold(digest, seen[i]);
  return digest;
}

WORD_KERNEL(many_parameters) {
  return twelve(a, (uchar)b, (uint2)(a, b), (ushort)a, (uint3)(a, b, a + b), (float)(b >> 8),
                (uchar3)(1, 2, (uchar)a), ~a, (uint16)((uint8)(a), (uint4)(b), (uint4)(0, ~b, 0, 0)),
                (uchar)(a >> 8), (ushort2)(0, (ushort)b), a - b);
}

typedef struct {
  uchar tag;
  uint words[5];
} Bundle;

CALLED Bundle with_word(Bundle bundle, uint index, uint word) {
  bundle.words[index] = word;
  ++bundle.tag;
  return bundle;
}

// The callee changes its copy, never the caller's.
WORD_KERNEL(struct_by_value) {
  const Bundle first = {(uchar)a, {a, a + 1, a + 2, a + 3, a + 4}};
  const Bundle second = with_word(with_word(first, a % 5, b), b % 5, ~b);
  uint digest = first.tag << 8 | second.tag;
  for (int i = 0; i < 5; ++i) digest = fold(fold(digest, first.words[i]), second.words[i]);
  return digest;
}

CALLED uint3 turned(uint3 v) { return v.zxy + (uint3)(1, 2, 3); }

WORD_KERNEL(three_lane_result) {
  uint3 v = turned((uint3)(a, b, a * b));
  if (a & 1) v = turned(v);
  return fold(fold(v.x, v.y), v.z);
}

CALLED uint position(void) { return get_global_id(0) + 1000 * get_local_id(0); }

kernel void work_item_functions(global const uint* in, global uint* out) {
  out[get_global_id(0)] = in[get_global_id(0)] + position();
}

kernel void callee(global const uint* a, global uint* out, global const uint* b) {
  const size_t i = get_global_id(0);
  if (b[i] & 1) return;
  out[i] = fold(out[i], a[i]);
}

// The callee's return must not end the caller.
kernel void kernel_from_kernel(global const uint* a, global uint* out, global const uint* b) {
  out[get_global_id(0)] = 5;
  callee(a, out, b);
  callee(b, out, a);
  out[get_global_id(0)] += 1;
}
