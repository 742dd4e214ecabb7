// What the kernels on the compiler and the work-item machinery share. See utests/compiler_support.hpp.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#if !defined(__EMBEDDED_PROFILE__) || defined(cles_khr_int64) || defined(__opencl_c_int64)
#define HAS_INT64
#endif

// Each of these applies a macro to the types that the device has.
#ifdef HAS_INT64
#define FOR_LONGS(X) X(long) X(ulong)
#else
#define FOR_LONGS(X)
#endif
#ifdef cl_khr_fp16
#define FOR_HALF(X) X(half)
#else
#define FOR_HALF(X)
#endif
#ifdef cl_khr_fp64
#define FOR_DOUBLE(X) X(double)
#else
#define FOR_DOUBLE(X)
#endif
#define FOR_EACH_SCALAR(X) \
  X(char) X(uchar) X(short) X(ushort) X(int) X(uint) FOR_LONGS(X) FOR_HALF(X) X(float) FOR_DOUBLE(X)

#define USUAL_GROUP_SIZE 100
#define WORK_GROUP_SIZE (get_local_size(0) * get_local_size(1) * get_local_size(2))

#define TEXT(tokens) #tokens
#define EXPANDED(tokens) TEXT(tokens)
#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

// A digest that depends on the order of its steps.
uint fold(uint digest, uint step) {
  const uint product = (digest ^ step) * 0x01000193u + 1;
  return product ^ (product >> 15);
}

// Heads a function of two words, and defines the kernel that applies it to each work-item's inputs.
#define WORD_KERNEL(name)                                                          \
  uint name##_of(uint a, uint b);                                                  \
  kernel void name(global const uint* a, global uint* out, global const uint* b) { \
    const size_t i = get_global_id(0);                                             \
    out[i] = name##_of(a[i], b[i]);                                                \
  }                                                                                \
  uint name##_of(uint a, uint b)

// Heads a kernel with one word of `in`, of `out` and of `shared` for each work-item.
#define GROUP_KERNEL(name) kernel void name(global const uint* in, global uint* out, local uint* shared)

// The value of the work-item `distance` further on in the group. All of the group must call it.
uint pass_round(local uint* shared, uint value, uint distance) {
  shared[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = shared[(get_local_id(0) + distance) % get_local_size(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}
