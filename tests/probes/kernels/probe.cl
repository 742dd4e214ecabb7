#include "probe_value.h"

kernel void probe_fill(global int* out, int offset) { out[(int)get_global_id(0) + offset] = VALUE; }

kernel void probe_copy(global const int* in, global int* out) { out[get_global_id(0)] = in[get_global_id(0)]; }
