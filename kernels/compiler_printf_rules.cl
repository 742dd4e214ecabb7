// Each rule of a conversion specification at each width. Built for a floating-point type T, or for an integer
// type T with its unsigned form U. LENGTH is the length modifier of a vector of T, and SCALAR_LENGTH that of T.
#include "compiler_support.cl"

// The number of a rule, what stands before the vector specifier, and the conversion. Also in
// compiler_printf_rules.cpp.
#define SIGNED_RULES(X, size) \
  X(0, "", "d", size) X(1, "", "i", size) X(2, "8", "d", size) X(3, "1", "d", size) X(4, "-8", "d", size) \
  X(5, "+", "d", size) X(6, " ", "d", size) X(7, "+ ", "d", size) X(8, " .0", "d", size) \
  X(9, "08", "d", size) X(10, "0+8", "i", size) X(11, "-08", "d", size) X(12, "08.5", "d", size) \
  X(13, ".5", "d", size) X(14, ".", "d", size)
#define UNSIGNED_RULES(X, size) \
  X(0, "", "u", size) X(1, "", "o", size) X(2, "", "x", size) X(3, "", "X", size) X(4, "8", "u", size) \
  X(5, "-8", "x", size) X(6, "08", "X", size) X(7, "08.5", "x", size) X(8, ".5", "o", size) \
  X(9, ".0", "u", size) X(10, "#", "o", size) X(11, "#.0", "o", size) X(12, "#.5", "o", size) \
  X(13, "#", "x", size) X(14, "#", "X", size) X(15, "#08", "x", size)
#define REAL_RULES(X, size) \
  X(0, "", "f", size) X(1, "", "F", size) X(2, ".2", "f", size) X(3, ".", "f", size) X(4, "", "e", size) \
  X(5, "", "E", size) X(6, ".2", "e", size) X(7, ".0", "e", size) X(8, "", "g", size) X(9, "", "G", size) \
  X(10, ".3", "g", size) X(11, ".0", "g", size) X(12, "", "a", size) X(13, "", "A", size) \
  X(14, ".3", "a", size) X(15, "14", "f", size) X(16, "14", "g", size) X(17, "-14", "e", size) \
  X(18, "+", "f", size) X(19, " ", "g", size) X(20, "014", "f", size) X(21, "+014.2", "e", size) \
  X(22, "#.0", "f", size) X(23, "#.0", "e", size) X(24, "#", "g", size)

// One call has one conversion, so that a fault in fetching arguments does not hide the others.
#define PRINT_CASE(number, flags, conversion, size) \
  case number: printf(flags conversion "=[%" flags size conversion "]\n", value); break;

// Any other number than a rule's prints the value between two more arguments.
#define PRINT_FUNCTION(name, Type, RULES, plain, size)        \
  void name(uint rule, Type value) {                          \
    switch (rule) {                                           \
      RULES(PRINT_CASE, size)                                 \
      default: printf("%u=[%" size plain "]%u\n", rule, value, ~rule); \
    }                                                         \
  }
#define VECTOR_FUNCTION(n, T, RULES, plain) \
  PRINT_FUNCTION(print_##T##n, T##n, RULES, plain, "v" #n EXPANDED(LENGTH))

// Each line has a rule, and `width` values.
#define RULES_KERNEL(T, RULES, plain)                                                               \
  PRINT_FUNCTION(print_##T, T, RULES, plain, EXPANDED(SCALAR_LENGTH))                               \
  VECTOR_FUNCTION(2, T, RULES, plain)                                                               \
  VECTOR_FUNCTION(3, T, RULES, plain)                                                               \
  VECTOR_FUNCTION(4, T, RULES, plain)                                                               \
  VECTOR_FUNCTION(8, T, RULES, plain)                                                               \
  VECTOR_FUNCTION(16, T, RULES, plain)                                                              \
  kernel void rules_##T(global const T* values, global int* done, global const uint* rules, uint lines, \
                        uint width) {                                                               \
    for (uint line = 0; line < lines; ++line, values += width) {                                    \
      switch (width) {                                                                              \
        case 1: print_##T(rules[line], *values); break;                                             \
        case 2: print_##T##2(rules[line], vload2(0, values)); break;                                \
        case 3: print_##T##3(rules[line], vload3(0, values)); break;                                \
        case 4: print_##T##4(rules[line], vload4(0, values)); break;                                \
        case 8: print_##T##8(rules[line], vload8(0, values)); break;                                \
        default: print_##T##16(rules[line], vload16(0, values));                                    \
      }                                                                                             \
    }                                                                                               \
    *done = 1;                                                                                      \
  }
#define RULES_KERNEL_OF(type, RULES, plain) RULES_KERNEL(type, RULES, plain)

#ifdef U
RULES_KERNEL_OF(T, SIGNED_RULES, "d")
RULES_KERNEL_OF(U, UNSIGNED_RULES, "u")
#else
RULES_KERNEL_OF(T, REAL_RULES, "g")
#endif
