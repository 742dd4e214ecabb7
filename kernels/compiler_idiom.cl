// Expressions and loops that an optimiser recognises, and replaces by one operation. T is an unsigned type, S
// the signed one, and W the one that T is computed in, which cannot overflow.
#include "compiler_support.cl"

#define HELPERS(T, W)                                                                 \
  W swapped_bytes_##T(W a) {                                                          \
    W result = 0;                                                                     \
    for (uint i = 0; i < sizeof(T); ++i) result = result << 8 | (a >> 8 * i & 0xff);  \
    return result;                                                                    \
  }                                                                                   \
  W reversed_bits_##T(W a) {                                                          \
    a = (a & (T)-1 / 3) << 1 | (a >> 1 & (T)-1 / 3);                                  \
    a = (a & (T)-1 / 5) << 2 | (a >> 2 & (T)-1 / 5);                                  \
    return swapped_bytes_##T((a & (T)-1 / 17) << 4 | (a >> 4 & (T)-1 / 17));          \
  }                                                                                   \
  W ones_##T(W a) {                                                                   \
    W count = 0;                                                                      \
    for (; a != 0; a &= a - 1) ++count;                                               \
    return count;                                                                     \
  }                                                                                   \
  W ones_by_masks_##T(W a) {                                                          \
    a -= a >> 1 & (T)-1 / 3;                                                          \
    a = (a & (T)-1 / 5) + (a >> 2 & (T)-1 / 5);                                       \
    return (T)(((a + (a >> 4)) & (T)-1 / 17) * ((T)-1 / 255)) >> (8 * sizeof(T) - 8); \
  }                                                                                   \
  W width_##T(W a) {                                                                  \
    W count = 0;                                                                      \
    for (; a != 0; a >>= 1) ++count;                                                  \
    return count;                                                                     \
  }                                                                                   \
  W trailing_zeros_##T(T a) {                                                         \
    W count = 8 * sizeof(T);                                                          \
    for (; a != 0; a <<= 1) --count;                                                  \
    return count;                                                                     \
  }

// Each family is a kernel, so that a fault in compiling one does not hide the others. Its results are in the
// order of compiler_idiom.cpp.
#define BITS (8 * (uint)sizeof *out)
#define FAMILY(name, T, S, W)                                                              \
  void name##_of_##T(global T* out, W a, W b, S sa, S sb, uint n);                         \
  kernel void name##_##T(global const T* a, global T* out, global const T* b, uint count) { \
    const size_t i = get_global_id(0);                                                     \
    name##_of_##T(out + i * count, a[i], b[i], as_##S(a[i]), as_##S(b[i]), b[i] % BITS);   \
  }                                                                                        \
  void name##_of_##T(global T* out, W a, W b, S sa, S sb, uint n)

#define IDIOM_KERNELS(T, S, W)                               \
  HELPERS(T, W)                                              \
  FAMILY(shifts, T, S, W) {                                  \
    *out++ = a << 3 | a >> (BITS - 3);                       \
    *out++ = a << n | a >> (-n & (BITS - 1));                \
    *out++ = a >> n | a << (-n & (BITS - 1));                \
    *out++ = a << 5 | b >> (BITS - 5);                       \
    *out++ = swapped_bytes_##T(a);                           \
    *out++ = reversed_bits_##T(a);                           \
    *out++ = a >> n & ((1u << (b >> 5 & 7)) - 1);            \
    *out++ = as_##S((T)(a << 3)) >> 3;                       \
    *out++ = (a & ~(a * 5)) | (b & a * 5);                   \
  }                                                          \
  FAMILY(counts, T, S, W) {                                  \
    *out++ = ones_##T(a);                                    \
    *out++ = ones_by_masks_##T(a);                           \
    *out++ = width_##T(a);                                   \
    *out++ = trailing_zeros_##T(a);                          \
    *out++ = a & -a;                                         \
    *out++ = a != 0 && (a & (a - 1)) == 0;                   \
  }                                                          \
  FAMILY(choices, T, S, W) {                                 \
    *out++ = sa < 0 ? -a : a;                                \
    *out++ = a > b ? a - b : b - a;                          \
    *out++ = a < b ? a : b;                                  \
    *out++ = sa > sb ? sa : sb;                              \
    *out++ = sa < -8 ? -8 : sa > 7 ? 7 : sa;                 \
    *out++ = a >= 3 && a <= 127;                             \
    *out++ = (sa > sb) - (sa < sb);                          \
  }                                                          \
  FAMILY(arithmetic, T, S, W) {                              \
    *out++ = (a & b) + ((a ^ b) >> 1);                       \
    *out++ = (T)(a + b) < a;                                 \
    *out++ = (T)(a + b) < a ? (T)-1 : a + b;                 \
    *out++ = a > b ? a - b : 0;                              \
    *out++ = as_##S((T)((a ^ (a + b)) & (b ^ (a + b)))) < 0; \
    *out++ = a != 0 && (T)(a * b) / a != b;                  \
    *out++ = b == 0 ? 0 : a - a / b * b;                     \
  }

IDIOM_KERNELS(uchar, char, uint)
IDIOM_KERNELS(ushort, short, uint)
IDIOM_KERNELS(uint, int, uint)
#ifdef HAS_INT64
IDIOM_KERNELS(ulong, long, ulong)
#endif
