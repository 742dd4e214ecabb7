// The values come from memory. Those of floating-point types print without rounding, or far from a tie.
#include "compiler_support.cl"

// `done` tells a kernel that printed nothing from one that never ran.
#define PRINTF_KERNEL(name)                                                        \
  void print_##name(global const int* i, global const float* f);                   \
  kernel void name(global const int* i, global int* done, global const float* f) { \
    print_##name(i, f);                                                            \
    done[get_global_id(0)] = 1;                                                    \
  }                                                                                \
  void print_##name(global const int* i, global const float* f)

// i: 0, 1, -1, 42, INT_MIN, INT_MAX, 0x1234abcd, 'A'
// f: 0, -0, 1.5, -0.15625, 1024, 2^-20, infinity, NaN

PRINTF_KERNEL(text) { printf("plain text\n"); }

PRINTF_KERNEL(percent) { printf("100%% \"%d\"\t\\%%d\n", i[3]); }

PRINTF_KERNEL(integers) {
  printf("%d %i %d %u %o %x %X\n", i[2], i[4], i[5], (uint)i[2], (uint)i[3], (uint)i[6], (uint)i[6]);
}

PRINTF_KERNEL(integer_widths) {
  printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%1d] [%05d]\n", i[3], i[3], i[3], i[3], i[3], i[3], i[2]);
}

PRINTF_KERNEL(integer_precisions) {
  printf("[%.4d] [%7.4d] [%.0d] [%06.3d] [%-6.3x]\n", i[3], i[2], i[0], i[3], (uint)i[3]);
}

PRINTF_KERNEL(alternative_forms) {
  printf("%#x %#X %#o %#x %#o %#06x\n", (uint)i[3], (uint)i[3], (uint)i[3], (uint)i[0], (uint)i[0],
         (uint)i[3]);
}

// Each argument has the other signedness than its format, which must convert it.
PRINTF_KERNEL(narrow_integers) {
  printf("%hhd %hhu %hd %hx\n", (uchar)i[6], as_char((uchar)i[6]), (ushort)i[6], as_short((ushort)i[6]));
}

#ifdef HAS_INT64
PRINTF_KERNEL(long_integers) {
  printf("%ld %d %lu %lx\n", upsample(i[4], 0u), i[3], (ulong)(long)i[2], upsample((uint)i[6], (uint)i[1]));
}
#endif

PRINTF_KERNEL(characters) { printf("[%c] [%3c] [%-3c]\n", i[7], i[7] + 1, i[7] + 0x102); }

PRINTF_KERNEL(strings) {
  printf("[%s] [%6s] [%-6s] [%.2s] [%s] [%s]\n", "one", "two", "three", "four", "", "%d");
}

PRINTF_KERNEL(fixed) { printf("%f %f %f %.2f %.0f %.1f\n", f[0], f[1], f[2], f[3], f[4], f[3]); }

PRINTF_KERNEL(fixed_flags) {
  printf("[%8.2f] [%-8.2f] [%08.2f] [%+.1f] [%#.0f]\n", f[2], f[2], -f[2], f[2], f[4]);
}

PRINTF_KERNEL(exponent) { printf("%e %E %.2e %.3e\n", f[2], f[3], f[5], f[0]); }

PRINTF_KERNEL(general) { printf("%g %g %g %G %.2g %#g\n", f[2], f[4], f[5], f[5], f[4], f[2]); }

PRINTF_KERNEL(hexadecimal) { printf("%a %A %.3a\n", f[2], f[3], f[4]); }

PRINTF_KERNEL(not_finite) { printf("%f %e %G %f\n", f[6], -f[6], f[6], f[7]); }

PRINTF_KERNEL(integer_vectors) {
  printf("%v4hld %v3hlx %3v2hld %d\n", vload4(0, i), as_uint3(vload3(1, i)), vload2(1, i), i[3]);
}

PRINTF_KERNEL(narrow_vectors) {
  printf("%v4hhd %#v2hhx %v8hu\n", convert_char4(vload4(0, i)), convert_uchar2(vload2(1, i)),
         convert_ushort8(vload8(0, i)));
}

PRINTF_KERNEL(float_vectors) { printf("%.2v4hlf %.1v2hle\n", vload4(0, f + 1), vload2(1, f)); }

#ifdef cl_khr_fp64
PRINTF_KERNEL(doubles) { printf("%.10f %.1v2lf\n", (double)i[5] + f[3], convert_double2(vload2(2, i))); }
#endif

PRINTF_KERNEL(excess_arguments) {
  int count = i[1];
  printf("%d ", i[3], ++count, f[2]);
  printf("%d\n", count);
}

constant int in_constant = 1;

kernel void pointers(global const int* i, global int* done, global const float* f) {
  local int in_local;
  int in_private;
  printf("%p %d\n", (global const void*)i, i[3]);
  printf("%p %d\n", (constant void*)&in_constant, i[3]);
  printf("%p %d\n", (local void*)&in_local, i[3]);
  printf("%p %d\n", (private void*)&in_private, i[3]);
  *done = 1;
}

#ifdef SIZE_MODIFIERS
PRINTF_KERNEL(size_modifiers) {
  printf("%zu %zx %td %to\n", (size_t)i[3], (size_t)i[2], i[2] * ((ptrdiff_t)1 << 4 * sizeof(ptrdiff_t)),
         (ptrdiff_t)i[3]);
}
#endif

PRINTF_KERNEL(in_order) {
  for (int turn = 0; turn < i[3] / 10; ++turn) {
    if (turn & 1) printf("odd ");
    printf("%d;", turn);
  }
  printf("\n");
}

PRINTF_KERNEL(many_work_items) {
  if (get_global_id(0) % 3 == i[1]) printf("<%d>", (int)get_global_id(0));
}

kernel void result(global const int* i, global int* done, global const float* f) {
  done[get_global_id(0)] = printf("%d\n", i[get_global_id(0)]) | printf("text\n");
}
