kernel void $NAME(read_only $IMAGE image, sampler_t sampler, global const $COORD* coords,
                  global $COLOR* colors) {
  size_t i = get_global_id(0);
  colors[i] = $READ(image, sampler, coords[i]);
}
