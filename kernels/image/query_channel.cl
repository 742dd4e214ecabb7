// The answer is a CLK_ constant, which need not equal the host's CL_ one, so it is turned into that. Later
// ones, for which OpenCL C 1.2 has no name, are passed on as they are.
kernel void $NAME($ACCESS $IMAGE image, global int* answer) {
  const int names[] = {$CONSTANTS};
  const int count = sizeof names / sizeof names[0], got = $QUERY(image);
  int on_host = got >= $FIRST + count ? got : -1;
  for (int i = 0; i < count; ++i) on_host = got == names[i] ? $FIRST + i : on_host;
  *answer = on_host;
}
