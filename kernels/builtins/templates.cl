// The pieces from which the kernels of the table rows are put together. A line "//@ name" begins a piece,
// and each $word is filled in. Comment lines at the left margin are dropped.
//
// A kernel reads every argument from `in` and writes every result to `out`, at fixed byte offsets.
// In a case the arguments are a, b, c and d, the result is r, and a stored result is s.

//@ extension
#pragma OPENCL EXTENSION $name : enable

//@ kernel
kernel void $name($space const uchar* restrict in, global uchar* restrict out) {
  const size_t i = get_global_id(0);
$body
}

// Cases with fewer inputs than the kernel has work-items.
//@ guard
  if (i < $items) {
$body
  }

// A compiler's time grows much faster than the length of a function, so some cases have their own.
// The first byte of `out` is never 0. Without that way out, a driver that wrongly takes a call for undefined would
// take the whole kernel for unreachable, which on PoCL is a hang.
//@ function
__attribute__((noinline)) void $name(global const uchar* restrict in, global uchar* restrict out, size_t i) {
  if (*(volatile global uchar*)out == 0) return;
$body
}
//@ function_call
  $name(in, out, i);

//@ case
  {
$body
  }

//@ compute
    $R r = $call; /* $case */
//@ compute_with_operand
    $R r = $call; /* $operand */ /* $case */

// A 3-vector moves by its elements, so that a bug in vload3 or vstore3 fails no other case.
//@ read
    const $T $value = ((global const $T*)(in + $at))[$index * $spacing];
//@ read3
    global const $S* const $value_lanes = (global const $S*)(in + $at) + $index * 3;
    const $T $value = ($T)($value_lanes[0], $value_lanes[1], $value_lanes[2]);
//@ write
    ((global $T*)(out + $at))[$index] = $value;
//@ write3
    global $S* const $value_lanes = (global $S*)(out + $at) + $index * 3;
    $value_lanes[0] = $value.x, $value_lanes[1] = $value.y, $value_lanes[2] = $value.z;

// ---- The forms of a call.

//@ call
$function($arguments)
//@ prefix
$function($a)
//@ infix
($a) $function ($b)
//@ assignment
$a; r $function $b
//@ prefix_step
(*p = $a, $function*p)
//@ postfix_step
(*p = $a, (*p)$function)
//@ conditional
($a) ? ($b) : ($c)
//@ cast
($function)($a)
//@ call_with_pointer
$function($arguments, p)
// remquo promises only the low seven bits of the quotient, and its sign.
//@ call_with_quotient
$function($arguments, p); *p %= 128

// ---- Literal arguments.

//@ literal
($T)($digits)
//@ literal_bits
as_$T(($U)$digits)
//@ infinity
INFINITY

// ---- A pointer argument. Its target starts with a value that stands out if nothing is stored.

//@ declare_local
  local $T slots$number[$group];
//@ point_global
    $qualifier $T* const p = (global $T*)(out + $at) + i;
//@ point_local
    local $T* const p = slots$number + get_local_id(0);
//@ point_private
    $T slot;
    private $T* const p = &slot;
//@ preset
    *p = ($T)(77);
//@ fetch
    const $T s = *p;

// ---- vload and vstore. A work-item has a cell of memory, within which its base and offset vary.
// Slice::first in src/suites/rows/layout.hpp finds the same elements.

//@ declare_cell
  typedef struct __attribute__((aligned($alignment))) { $storage elements[$strides * $stride]; } cell$number;
//@ cell_in_place
    $qualifier $S* const base = ($space $S*)($buffer + $at) + i % $shifts * $step;
    const size_t offset = i * $strides + i / 17 % $offsets;
//@ cell_copy
    *p = ((global const cell$number*)($buffer + $at))[i];
//@ cell_copy_back
    ((global cell$number*)(out + $at))[i] = *p;
//@ cell_in_copy
    $qualifier $S* const base = ($qualifier $S*)p->elements + i % $shifts * $step;
    const size_t offset = i / 17 % $offsets;
//@ load
$function(offset, base)
//@ store
    $function(a, offset, base); /* $case */

// ---- A benchmark repeats the call; src/suites/rows/speed/timed_call.hpp says how. The lanes of `zeros` are 0, which
// the compiler cannot know. Each block of work-items reads the same inputs, and has an output of its own.

//@ timed_kernel
kernel void $name($space const uchar* restrict in, global uchar* restrict blocks, uint block_bytes,
                  global uint* restrict turns_taken, uint turns, uint4 zeros) {
  const size_t i = get_global_id(0) % $items;
  global uchar* const out = blocks + get_global_id(0) / $items * block_bytes;
  uint turn = 0;
$body
  turns_taken[get_global_id(0)] = turn;
}
//@ timed_loop
    for (; turn < turns; ++turn) {
$body
    }
//@ argument_before
    $U $value_bits = as_$U($value);
//@ argument_in_loop
    const $T $value = as_$T($value_bits += ($S)zeros.s$number);
//@ offset_before
    size_t next_offset = offset;
//@ offset_in_loop
    const size_t offset = next_offset += zeros.s3;
//@ result_before
    $U $value_bits = ($U)(0);
//@ result_in_loop
    $value_bits |= as_$U($value);
//@ result_after
    const $T $value = as_$T($value_bits);
