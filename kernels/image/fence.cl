// Without the fence, the second read may give what the first one cached.
kernel void $NAME(read_write $IMAGE image, global const $COORD* coords, global const $COLOR* colors,
                  global $COLOR* before, global $COLOR* after) {
  size_t i = get_global_id(0);
  before[i] = $READ(image, coords[i]);
  $WRITE(image, coords[i], colors[i]);
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
  after[i] = $READ(image, coords[i]);
}
