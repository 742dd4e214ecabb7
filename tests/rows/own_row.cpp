// A row as a user may write it: without braces, `cruller::` or ".cl".
#include <cmath>
#include <cruller/rows.hpp>

CRULLER_ROWS(activations) {
  rows.add("mine", "softplus")
      .file("softplus")
      .types(Scalar::f32)
      .takes(gentype)
      .widths(1, 4)
      .also(88.7, -20)
      .real([](const Call&, long double x) { return only_if(true, x > 1000 ? x : std::log1p(std::exp(x))); })
      .ulps(8);
}
