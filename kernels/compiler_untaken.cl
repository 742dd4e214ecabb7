// Statements that no work-item reaches, in divergent code near barriers. The compiler cannot know that, since
// no input equals `never` and no id below `some` reaches `limit`.
#include "compiler_support.cl"

#define UNTAKEN_KERNEL(name) \
  kernel void name(global const uint* in, global uint* out, local uint* shared, uint never, uint some, uint limit)

#if defined(RETURN)
#define UNTAKEN_STATEMENT return
#elif defined(ENDLESS_LOOP)
#define UNTAKEN_STATEMENT for (;;) {}
#else
#define UNTAKEN_STATEMENT barrier(CLK_LOCAL_MEM_FENCE)
#endif

UNTAKEN_KERNEL(between_barriers) {
  const size_t me = get_local_id(0), i = get_global_id(0);
  shared[me] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < some) {
    if (me >= limit) UNTAKEN_STATEMENT;
    if (in[i] & 1) shared[me] = in[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = shared[get_local_size(0) - 1 - me];
}

void publish(local uint* to, uint value, uint never) {
  if (value == never) UNTAKEN_STATEMENT;
  *to = value;
}
UNTAKEN_KERNEL(in_callee) {
  if (get_local_id(0) % 6 == 0)
    publish(shared + get_local_id(0) / 6, in[get_global_id(0)], never);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = shared[get_local_id(0) / 6] + get_local_id(0) % 6;
}

UNTAKEN_KERNEL(in_loop) {
  uint value = in[get_global_id(0)];
  for (uint turn = 0; turn < some; ++turn) {
    if (value & 1) {
      if (in[get_global_id(0)] == never) UNTAKEN_STATEMENT;
      value = fold(value, turn);
    }
    value = pass_round(shared, value, 1);
  }
  out[get_global_id(0)] = value;
}

UNTAKEN_KERNEL(in_switch) {
  uint value = in[get_global_id(0)];
  switch (value % some) {
    case 0: value += 1; break;
    case 100: UNTAKEN_STATEMENT;
    case 1: value = ~value;
  }
  out[get_global_id(0)] = pass_round(shared, value, 1);
}
