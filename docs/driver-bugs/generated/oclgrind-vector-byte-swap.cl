// Global size 1, local size 1
// out must go from zeros to 0u
// buffer0 = 65534u, 32u, 65534u, 0u, 73u, 2196u, 2u, 5u
// buffer0 must become 2048u, ... (8 in all)
// arg0 = 14856u, ... (8 in all)
// arg1 = 21u, 1u, 1u, 1u, 1u, 1u, 1u, 1u
kernel void generated(global uint* out, global uint8* buffer0, uint8 arg0, uint8 arg1) {
  uint8 v0 = arg1;
  v0 = ((arg0 & (uint8)(255u)) << (uint8)(8u)) | ((arg0 >> (uint8)(8u)) & (uint8)(1u));
  buffer0[get_global_id(0)] = v0;
}
