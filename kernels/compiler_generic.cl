#include "compiler_support.cl"

// Declares `spaces`: pointers to a private, a local and a global word of this work-item, holding 1, 2 and 3
// more than its input `value`.
#define THREE_SPACES                       \
  const uint value = in[get_global_id(0)]; \
  uint own = value + 1;                    \
  shared[get_local_id(0)] = value + 2;     \
  out[get_global_id(0)] = value + 3;       \
  uint* spaces[3] = {&own, shared + get_local_id(0), out + get_global_id(0)}

__attribute__((noinline)) void triple(uint* word) { *word *= 3; }

GROUP_KERNEL(load_and_store) {
  THREE_SPACES;
  triple(spaces[value % 3]);
  out[get_global_id(0)] = fold(fold(own, shared[get_local_id(0)]), out[get_global_id(0)]);
}

// Whether a pointer into one space can be cast to another is open, so only its own space is asked for.
GROUP_KERNEL(to_named_space) {
  THREE_SPACES;
  uint* chosen = spaces[value % 3];
  uint* named = value % 3 == 0   ? (uint*)to_private(chosen)
                : value % 3 == 1 ? (uint*)to_local(chosen)
                                 : (uint*)to_global(chosen);
  out[get_global_id(0)] = named ? *named : 0;
}

// Which flags a pointer needs is open, but they must be flags of global and local memory.
GROUP_KERNEL(fence_flags) {
  THREE_SPACES;
  const cl_mem_fence_flags flags = get_fence(spaces[value % 3]);
  out[get_global_id(0)] = value ^ (flags & ~(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE));
}

GROUP_KERNEL(explicit_casts) {
  THREE_SPACES;
  uint* chosen = spaces[value % 3];
  switch (value % 3) {
    case 0: out[get_global_id(0)] = *(private uint*)chosen; break;
    case 1: out[get_global_id(0)] = *(local uint*)chosen; break;
    default: *(global uint*)chosen += 10;
  }
}

GROUP_KERNEL(comparisons) {
  THREE_SPACES;
  local uint* no_local = value & 0x100 ? NULL : shared;
  uint* converted = no_local;
  out[get_global_id(0)] =
      (spaces[value % 3] == spaces[(value >> 4) % 3]) + 2 * (converted == NULL) + 4 * (converted == shared);
}

GROUP_KERNEL(built_in_results) {
  const uint value = in[get_global_id(0)];
  int own = 0;
  shared[get_local_id(0)] = out[get_global_id(0)] = 0;
  int* exponent = value % 3 == 0   ? &own
                  : value % 3 == 1 ? (int*)(shared + get_local_id(0))
                                   : (int*)(out + get_global_id(0));
  frexp((float)(value >> (8 + value % 16) | 1), exponent);
  out[get_global_id(0)] = fold(fold(own, shared[get_local_id(0)]), out[get_global_id(0)]);
}

GROUP_KERNEL(vector_loads) {
  THREE_SPACES;
  uchar* bytes = (uchar*)spaces[value % 3];
  vstore2(vload2(0, bytes), 1, bytes);
  out[get_global_id(0)] = *spaces[value % 3];
}

// Odd inputs are summed in global memory and even ones in local memory, by the same instruction.
kernel void atomics(global const uint* in, global atomic_uint* sums) {
  local atomic_uint even;
  const uint value = in[get_global_id(0)];
  if (get_local_id(0) == 0) atomic_init(&even, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_uint* sum = value & 1 ? (atomic_uint*)sums : (atomic_uint*)&even;
  atomic_fetch_add_explicit(sum, value, memory_order_relaxed, memory_scope_work_group);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0)
    atomic_init(sums + 1, atomic_load_explicit(&even, memory_order_relaxed, memory_scope_work_group));
}
