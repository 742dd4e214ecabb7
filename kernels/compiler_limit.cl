// Kernels that use all that the device offers of one resource. Those that depend on the limit are built apart.
#include "compiler_support.cl"

// Each word goes from `in` through local memory to the opposite place in `out`.
#define REVERSE_THROUGH(shared)                                                                   \
  for (uint i = get_local_id(0); i < count; i += get_local_size(0)) shared[i] = in[i];            \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                   \
  for (uint i = get_local_id(0); i < count; i += get_local_size(0)) out[i] = shared[count - 1 - i]

#if defined(LOCAL_WORDS)

kernel void local_variable(global const uint* in, global uint* out, uint count) {
  local uint shared[LOCAL_WORDS];
  REVERSE_THROUGH(shared);
}

#elif defined(STRUCT_BYTES)

typedef struct {
  uchar bytes[STRUCT_BYTES];
} Largest;

kernel void largest_struct(global uchar* out, Largest argument) {
  for (size_t i = get_global_id(0); i < STRUCT_BYTES; i += get_global_size(0)) out[i] = argument.bytes[i];
}

#elif defined(ARGUMENTS)

// ARGUMENTS is X(0)X(1) and so on. Each is a word or, with TABLES, points to one in constant memory.
#ifdef TABLES
#define X(n) , constant uint* argument##n
#define VALUE_OF *
#else
#define X(n) , uint argument##n
#define VALUE_OF
#endif
kernel void most_arguments(global uint* out ARGUMENTS) {
#undef X
#define X(n) out[n] = VALUE_OF argument##n;
  ARGUMENTS
}

#else

kernel void local_argument(global const uint* in, global uint* out, uint count, local uint* shared) {
  REVERSE_THROUGH(shared);
}

kernel void constant_buffer(global const uint* indices, global uint* out, constant uint* table) {
  out[get_global_id(0)] = table[indices[get_global_id(0)]];
}

// The array lives across a barrier. Only every `step`th word is used, which the compiler cannot know.
#define PRIVATE_KERNEL(bytes)                                                               \
  kernel void private_##bytes(global const uint* in, global uint* out, uint step) {         \
    uint mine[bytes / 4];                                                                   \
    const size_t i = get_global_id(0);                                                      \
    for (uint j = step - 1; j < bytes / 4; j += step) mine[j] = in[i] + j;                  \
    barrier(CLK_LOCAL_MEM_FENCE);                                                           \
    out[i] = mine[in[i] % (bytes / 4) | (step - 1)];                                        \
  }

PRIVATE_KERNEL(64)
PRIVATE_KERNEL(512)
PRIVATE_KERNEL(4096)

#endif
