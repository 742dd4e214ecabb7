kernel void compiler_mix(global const float* x, global const float* y, global const float* a,
                         global float* scalar, global float4* vector, global float4* one_weight) {
  const size_t i = get_global_id(0);
  for (size_t lane = 4 * i; lane < 4 * i + 4; ++lane) scalar[lane] = mix(x[lane], y[lane], a[lane]);
  vector[i] = mix(vload4(i, x), vload4(i, y), vload4(i, a));
  one_weight[i] = mix(vload4(i, x), vload4(i, y), a[4 * i]);
}
