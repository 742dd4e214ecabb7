// Global size 1, local size 1
// out must go from zeros to 1UL
// arg0 = 1536779808, (-2147483647 - 1), ... (4 in all)
kernel void generated(global ulong* out, int4 arg0) {
  out[get_global_id(0)] += convert_int2((long2)((long)any(convert_long4(arg0)))).x;
}
