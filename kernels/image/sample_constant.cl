// A line with $MODE is repeated for each addressing mode, since a kernel costs more than all its cases.
constant sampler_t $NAME_$MODE = $NORMALIZED | $FILTER | CLK_ADDRESS_$MODE;

kernel void $NAME(read_only $IMAGE image, global const $COORD* coords, global $COLOR* colors,
                  global const uint* chosen) {
  size_t i = get_global_id(0);
  if (chosen[i] & $BIT) colors[i] = $READ(image, $NAME_$MODE, coords[i]);
}
