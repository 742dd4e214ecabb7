// One program with both kinds of sampler. Only the second kernel is launched.
constant sampler_t constant_sampler = $NORMALIZED | $FILTER | CLK_ADDRESS_$MODE;

kernel void with_constant(read_only $IMAGE image, global const $COORD* coords, global $COLOR* colors) {
  size_t i = get_global_id(0);
  colors[i] = $READ(image, constant_sampler, coords[i]);
}

kernel void $NAME(read_only $IMAGE image, sampler_t sampler, global const $COORD* coords,
                  global $COLOR* colors) {
  size_t i = get_global_id(0);
  colors[i] = $READ(image, sampler, coords[i]);
}
