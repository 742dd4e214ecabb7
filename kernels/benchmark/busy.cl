// Keeps one work-item busy for a time that grows with `steps`. No compiler can shorten a chain of squares.
kernel void keep_busy(global uint* out, uint steps) {
  uint x = steps;
  for (uint i = 0; i < steps; ++i) x = x * x + 1;
  *out = x;
}
