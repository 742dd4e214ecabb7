kernel void $NAME($ACCESS $IMAGE image, global const $COORD* coords, global const $COLOR* colors) {
  size_t i = get_global_id(0);
  $WRITE(image, coords[i], colors[i]);
}
