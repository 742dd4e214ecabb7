kernel void classic(global int* values) { values[get_global_id(0)] += 1; }

kernel void language(global int* version) { version[get_global_id(0)] = __OPENCL_C_VERSION__; }
