kernel void $NAME(read_only $IMAGE image, global const $COORD* coords, global $COLOR* colors) {
  const sampler_t sampler = $NORMALIZED | $FILTER | CLK_ADDRESS_$MODE;
  size_t i = get_global_id(0);
  colors[i] = $READ(image, sampler, coords[i]);
}
