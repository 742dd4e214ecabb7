#define SOFTPLUS(type)                                             \
  __attribute__((overloadable)) type softplus(type x) {            \
    return fmax(x, 0.0f) + log1p(exp(-fabs(x)));                   \
  }

SOFTPLUS(float)
SOFTPLUS(float4)
