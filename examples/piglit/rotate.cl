/*!
[config]
name: rotate
kernel_name: rotate_left

[test]
name: count wraps around
global_size: 4 0 0
arg_out: 0 buffer uint[4] 0x80000001 3 0x80000001 \
                          0xc0000000
arg_in:  1 buffer uint[4] repeat 0x80000001
arg_in:  2 buffer uint[4] 0 1 32 63
!*/

kernel void rotate_left(global uint* out, global const uint* value, global const uint* count) {
  const size_t i = get_global_id(0);
  out[i] = rotate(value[i], count[i]);
}
