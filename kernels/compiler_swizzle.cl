// Built once for each element type T. Each function moves lanes of `v` and `w` into its result.
#include "compiler_support.cl"

typedef JOIN(T, 2) T2;
typedef JOIN(T, 3) T3;
typedef JOIN(T, 4) T4;
typedef JOIN(T, 8) T8;
typedef JOIN(T, 16) T16;

T16 read_letters(T16 v, T16 w) {
  const T4 four = v.s4567;
  const T3 three = w.s89a;
  const T2 two = w.sEF;
  return (T16)(four.wzyx, four.xxz, three.zyxz, two.yx, two.yyx);
}

T16 read_numbers(T16 v, T16 w) {
  const T8 eight = w.sf0e1d2c3;
  return (T16)(v.sFa50, eight.s7700, v.s9b3, eight.S246, v.sfedcba9876543210.s1c);
}

T16 read_halves(T16 v, T16 w) {
  const T3 three = w.s456;
  return (T16)(v.odd.hi, v.lo.even, w.hi.hi.lo, w.even.odd.even, three.lo, three.hi.x, three.odd.x);
}

T16 write_lanes(T16 v, T16 w) {
  T4 four = w.s0123;
  T3 three = w.s456;
  four.wx = v.s01;
  three.zy = three.yz;
  v.sf2 = w.sab;
  v.s468a = four;
  v.s975 = three;
  v.s01 = v.s10;
  return v;
}

T16 write_halves(T16 v, T16 w) {
  v.even = w.hi;
  v.hi.odd = v.lo.lo;
  v.lo.hi.lo.y = w.s0;
  return v;
}

T16 literals(T16 v, T16 w) {
  const T4 splat = (T4)(w.s5);
  const T3 three = (T3)(v.s9, (T2)(w.s1, v.s2));
  const T8 eight = (T8)(three, v.sf, (T4)(w.s7, three));
  return (T16)(v.s3, eight, splat, (T3)(w.sc));
}

// Neighbouring work-items write different lanes, and then rotate them a different number of times.
T16 divergent(T16 v, T16 w) {
  if (get_global_id(0) & 1) {
    v.s05a = w.s123;
  } else {
    v.hi.hi = w.lo.lo;
  }
  for (size_t turn = 0; turn < get_global_id(0) % 3; ++turn) v = v.s123456789abcdef0;
  return v;
}

void store_lanes(global T16* out, T16 v, T16 w) {
  *out = v;
  out->s1e = w.s23;
  out->s864 = w.sdef;
  out->s0 = out->s8;
}

kernel void swizzle(global const T16* in, global T16* out, uint form) {
  const size_t i = get_global_id(0);
  const T16 v = in[2 * i], w = in[2 * i + 1];
  switch (form) {
    case 0: out[i] = read_letters(v, w); break;
    case 1: out[i] = read_numbers(v, w); break;
    case 2: out[i] = read_halves(v, w); break;
    case 3: out[i] = write_lanes(v, w); break;
    case 4: out[i] = write_halves(v, w); break;
    case 5: out[i] = literals(v, w); break;
    case 6: out[i] = divergent(v, w); break;
    case 7: store_lanes(out + i, v, w); break;
  }
}
