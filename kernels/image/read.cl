// The files of this folder are templates: src/suites/images/kernels.cpp fills in each word that starts with $.
kernel void $NAME($ACCESS $IMAGE image, global const $COORD* coords, global $COLOR* colors) {
  size_t i = get_global_id(0);
  colors[i] = $READ(image, coords[i]);
}
