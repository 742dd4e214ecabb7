// Every loop ends within a few hundred turns, whatever its inputs.
#include "compiler_support.cl"

WORD_KERNEL(divergent_count) {
  for (uint turn = 0; turn < a % 37; ++turn) b = fold(b, turn);
  return b;
}

WORD_KERNEL(do_while) {
  uint digits = 0, sum = 0;
  do {
    sum += a % 10;
    ++digits;
  } while (a /= 10);
  return fold(digits, sum);
}

WORD_KERNEL(break_and_continue) {
  uint bit, count = 0;
  for (bit = 0; bit < 32; ++bit) {
    if (!(a >> bit & 1)) continue;
    if (b >> bit & 1) break;
    ++count;
  }
  return fold(bit, count);
}

WORD_KERNEL(triangular_nest) {
  uint turns = 0;
  for (uint i = 0; i < a % 9; ++i) {
    for (uint j = 0; j <= i; ++j) {
      if (j == b % 8) break;
      for (uint k = j; k < i; ++k) ++turns;
    }
  }
  return turns;
}

WORD_KERNEL(return_from_nest) {
  for (uint i = 0; i < 4; ++i) {
    for (uint j = 0; j < 8; ++j) {
      if ((a & b) >> (8 * i + j) & 1) return 8 * i + j;
    }
  }
  return 32;
}

// A compiler that turns these simultaneous copies into a sequence can lose one of the values.
WORD_KERNEL(rotating_variables) {
  uint x = a, y = b, z = a ^ b;
  for (uint turn = 0; turn < (a + b) % 11; ++turn) {
    const uint old_x = x;
    x = y;
    y = z;
    z = old_x;
  }
  return fold(fold(x, y), z);
}

// `previous` is the same for all work-items inside the loop, but not after it.
WORD_KERNEL(value_of_last_turn) {
  uint current = 1, previous;
  do {
    previous = current;
    current = current * 3 + 1;
  } while (current <= a >> 2);
  return fold(previous, current);
}

WORD_KERNEL(wrapping_counter) {
  uint sum = 0;
  for (uchar counter = (uchar)a; counter != (uchar)b; ++counter) sum += counter;
  return sum;
}

WORD_KERNEL(negative_step) {
  int sum = 0;
  for (int counter = (int)(a % 64) - 20; counter > -30; counter -= (int)(b % 5) + 1) sum += counter;
  return as_uint(sum);
}

// Optimisers replace this loop by a formula, which must wrap as the loop does.
WORD_KERNEL(wrapping_sum) {
  uint sum = 0;
  for (uint counter = a; counter != a + b % 50; ++counter) sum += counter * counter;
  return sum;
}

WORD_KERNEL(euclid) {
  while (b != 0) {
    const uint rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

WORD_KERNEL(unroll_remainder) {
#pragma unroll 4
  for (uint turn = a % 5; turn < b % 19; ++turn) a = fold(a, turn);
  return a;
}

WORD_KERNEL(vector_accumulator) {
  uint4 lanes = (uint4)(a, b, ~a, ~b);
  for (uint turn = 0; turn < a % 7; ++turn) {
    lanes = lanes.yzwx;
    if (b >> turn & 1) lanes.x += turn;
  }
  return fold(fold(fold(lanes.x, lanes.y), lanes.z), lanes.w);
}

// Each turn reads what an earlier one stored, at a distance that is known only at run time.
kernel void carried_through_memory(global const uint* distances, global uint* rows, uint length) {
  global uint* row = rows + get_global_id(0) * length;
  const uint distance = distances[get_global_id(0)];
  for (global uint* p = row + distance; p < row + length; ++p) *p += *(p - distance);
}

#define STORE_LANES(n)                                                     \
  case n: {                                                                \
    union {                                                                \
      uint##n vector;                                                      \
      uint lanes[n];                                                       \
    } row = {vload##n(i, in)};                                             \
    for (int lane = 0; lane < n; ++lane) out[i * n + lane] = ~row.lanes[lane]; \
  } break

// All work-items take the same case, and each case is a short loop of stores.
kernel void in_uniform_switch(global const uint* in, global uint* out, uint width) {
  const size_t i = get_global_id(0);
  switch (width) {
    STORE_LANES(2);
    STORE_LANES(3);
    STORE_LANES(4);
    STORE_LANES(8);
    STORE_LANES(16);
  }
}
