// No goto enters a loop: whether irreducible control flow is legal is implementation-defined.
#include "compiler_support.cl"

WORD_KERNEL(if_chain) {
  if (as_int(a) < as_int(b)) {
    return a < b ? fold(a, 1) : fold(b, 2);
  } else if (a == b) {
    return 3;
  } else if (a > b) {
    return a - b;
  }
  return a ^ b;
}

WORD_KERNEL(nested_ifs) {
  uint path = b;
  if (a & 1) {
    path = fold(path, 1);
    if (a & 2) {
      if (a & 4) path = fold(path, 2);
      path = fold(path, 3);
    } else if (a & 4) {
      path = fold(path, 4);
    }
    path = fold(path, 5);
  } else if (a & 2) {
    if (a & 4) {
      path = fold(path, 6);
    } else {
      path = fold(fold(path, 7), 8);
    }
  }
  return fold(path, 9);
}

bool noted(uint* path, uint step, uint condition) {
  *path = fold(*path, step);
  return condition != 0;
}

WORD_KERNEL(short_circuit) {
  uint path = b;
  const bool result = (noted(&path, 1, a & 1) && noted(&path, 2, a & 2)) || !noted(&path, 3, a & 4);
  return fold(path, result);
}

WORD_KERNEL(conditional_operator) {
  uint left = a, right = b;
  const uint chosen = a & 1 ? left++ : b & 1 ? (right += 5, left) : --right;
  return fold(fold(chosen, left), right);
}

WORD_KERNEL(bool_across_blocks) {
  bool first = a < b, second = a & 0x100;
  for (uint turn = 0; turn < (b & 3); ++turn) {
    const bool both = first && second;
    first = !second;
    if (a >> turn & 1) second = both;
  }
  return first + 2 * second;
}

WORD_KERNEL(guarded_division) {
  const int x = as_int(a), y = as_int(b);
  if (y == 0 || (x == INT_MIN && y == -1)) return a;
  return fold(as_uint(x / y), as_uint(x % y));
}

// Each negation differs from the opposite comparison just where an operand is NaN.
WORD_KERNEL(unordered_floats) {
  const float values[4] = {-1.0f, 2.0f, INFINITY, NAN};
  const float x = values[a & 3], y = values[b & 3];
  uint path = 0;
  if (!(x < y)) path = fold(path, 1);
  if (x >= y) path = fold(path, 2);
  if (x != y) path = fold(path, 3);
  if (x < y || x > y) path = fold(path, 4);
  return path;
}

WORD_KERNEL(dense_switch) {
  switch (a % 10) {
    case 0: return b + 17;
    case 1: return b * 3;
    case 2: return ~b;
    case 3: return b >> 3;
    case 4:
    case 5: return b ^ a;
    case 7: return b << 9;
    case 8: return 0 - b;
  }
  return b;
}

WORD_KERNEL(sparse_switch) {
  switch (as_int(b & 1 ? a : (uint)as_char((uchar)a))) {
    case INT_MIN: return 1;
    case -128: return 2;
    case -2: return 3;
    case -1: return 4;
    case 0: return 5;
    case 128: return 6;
    case 0xffff: return 7;
    case INT_MAX: return 8;
    default: return 0;
  }
}

#ifdef HAS_INT64
// Some labels share their lower half, and some their upper.
WORD_KERNEL(long_switch) {
  switch (upsample(as_int(a), b)) {
    case 0: return 1;
    case 1: return 2;
    case 0x100000000L: return 3;
    case 0xffffffffL: return 4;
    case -1: return 5;
    case LONG_MIN: return 6;
    case LONG_MAX: return 7;
    default: return 0;
  }
}
#endif

WORD_KERNEL(fall_through) {
  switch (a & 7) {
    case 5: b = fold(b, 1);
    case 0: b = fold(b, 2);
    default: b = fold(b, 3);
    case 2: b = fold(b, 4); break;
    case 7: b = fold(b, 5);
    case 1: b = fold(b, 6);
  }
  return b;
}

WORD_KERNEL(switch_in_loop) {
  for (uint shift = 0; shift < 32; shift += 2) {
    switch (a >> shift & 3) {
      case 0: continue;
      case 1: break;
      case 2:
        switch (b & 1) {
          case 0: b += 3; break;
          default: continue;
        }
        b *= 5;
        break;
      default:
        if (shift >= 16) return b;
    }
    b = fold(b, shift);
  }
  return ~b;
}

// The two arms jump into each other's tails, which no nesting of ifs can express without copying code.
WORD_KERNEL(crossed_gotos) {
  if (a & 1) goto right;
  b = fold(b, 1);
  if (a & 2) goto right_tail;
left_tail:
  b = fold(b, 2);
  goto end;
right:
  b = fold(b, 3);
  if (a & 4) goto left_tail;
right_tail:
  b = fold(b, 4);
end:
  return b;
}

WORD_KERNEL(backward_goto) {
again:
  b = fold(b, a & 3);
  a >>= 2;
  if (a & 1) goto again;
  if (a & 2) {
    b = ~b;
    goto again;
  }
  return b;
}

WORD_KERNEL(goto_out_of_loops) {
  uint i, j;
  for (i = 0; i < 8; ++i) {
    for (j = 0; j < 8; ++j) {
      if ((a >> 4 * i & 15) == (b >> 4 * j & 15)) goto found;
    }
  }
  return 64;
found:
  return 8 * i + j;
}

kernel void early_return(global const uint* a, global uint* out, global const uint* b) {
  const size_t i = get_global_id(0);
  if (a[i] & 1) return;
  out[i] += b[i];
  if (a[i] & 2) {
    if (b[i] & 1) return;
    out[i] *= 3;
  }
  out[i] ^= a[i];
}

// Only one of two neighbours stores. If the other rewrote the old value, it could undo that store.
kernel void guarded_store(global const uint* a, global uint* out, global const uint* b) {
  const size_t i = get_global_id(0), even = i & ~(size_t)1;
  if ((a[even] & 1) == (i & 1)) out[even] = b[i];
}

kernel void uniform_and_divergent(global const uint* a, global uint* out, global const uint* b) {
  const size_t i = get_global_id(0);
  uint same_for_all = b[get_group_id(0)];
  if (same_for_all & 1) {
    if (a[i] & 1) same_for_all += 7;
  } else if (a[i] & 2) {
    same_for_all = get_group_id(0) & 1 ? 11 : 13;
  }
  out[i] = same_for_all;
}
