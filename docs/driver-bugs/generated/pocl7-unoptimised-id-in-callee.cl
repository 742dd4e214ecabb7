// Global size 12, local size 4; -cl-opt-disable
// out must go from zeros to 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 3u, 3u, 3u, 3u, 3u, 3u, 3u, 3u, 3u, 3u, 3u, 3u, 0u, 0u,
//     0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u
int f0(int p0) {
  return (uint)get_global_id(0);
}
kernel void generated(global uint* out) {
  int v0 = f0(0);
  out[get_global_id(0)] += 0;
  out[get_global_id(0) + 12] += 3;
  out[get_global_id(0) + 24] += 0;
}
