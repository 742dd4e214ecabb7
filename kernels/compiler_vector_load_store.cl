// Built with -DTYPE=<element type>.
#ifdef NEEDS_HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef NEEDS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// The loaded vector leaves lane by lane and the stored one arrives so, or a load and a store with the
// same fault would cancel out.
#define JOIN(a, b) a##b
#define VECTOR(type, n) JOIN(type, n)
#define LOAD_STORE(n)                                                                        \
  kernel void load_store##n(global const TYPE* in, global TYPE* loaded, global TYPE* stored, \
                            uint shift) {                                                    \
    const size_t i = get_global_id(0);                                                       \
    union { VECTOR(TYPE, n) vector; TYPE lanes[n]; } value;                                  \
    value.vector = vload##n(i, in + shift);                                                  \
    for (int lane = 0; lane < n; ++lane) loaded[i * n + lane] = value.lanes[lane];           \
    for (int lane = 0; lane < n; ++lane) value.lanes[lane] = in[i * n + lane];               \
    /* Every other vector, so that a store of too many lanes is not covered up. */           \
    vstore##n(value.vector, 2 * i, stored + shift);                                          \
  }

LOAD_STORE(2)
LOAD_STORE(3)
LOAD_STORE(4)
LOAD_STORE(8)
LOAD_STORE(16)
