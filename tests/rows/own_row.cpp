// The example of docs/rows.md.
#include <cmath>
#include <cruller/rows.hpp>

CRULLER_ROWS(activations) {
  rows.add("mine", "softplus")
      .file("softplus.cl")
      .widths({1, 4})
      .real([](long double x) { return x > 1000 ? x : std::log1p(std::exp(x)); })
      .ulps({8});
}
