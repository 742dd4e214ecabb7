// For scripts/mutate-builtins.sh, which makes one line of it: a result with a low bit flipped.
// A NaN would stay a NaN, so it becomes 0.
__attribute__((overloadable)) char spoiled(char x, int bit) { return x ^ bit; }
__attribute__((overloadable)) uchar spoiled(uchar x, int bit) { return x ^ bit; }
__attribute__((overloadable)) short spoiled(short x, int bit) { return x ^ bit; }
__attribute__((overloadable)) ushort spoiled(ushort x, int bit) { return x ^ bit; }
__attribute__((overloadable)) int spoiled(int x, int bit) { return x ^ bit; }
__attribute__((overloadable)) uint spoiled(uint x, int bit) { return x ^ bit; }
__attribute__((overloadable)) long spoiled(long x, int bit) { return x ^ bit; }
__attribute__((overloadable)) ulong spoiled(ulong x, int bit) { return x ^ bit; }
__attribute__((overloadable)) float spoiled(float x, int bit) { return isnan(x) ? 0 : as_float(as_int(x) ^ bit); }
__attribute__((overloadable)) double spoiled(double x, int bit) { return isnan(x) ? 0 : as_double(as_long(x) ^ bit); }
