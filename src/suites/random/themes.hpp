#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "search/weights.hpp"

namespace cruller::generated {

// clang-format off
/// What the generator may choose. The choices of a group compete by their weights.
enum class Choice : std::uint8_t {
  // The scalar of a type.
  int32, narrow_integer, int64, float32, float64,
  // What a variable or a parameter holds.
  number, array, structure, overlay, pointer,
  // Where a new variable lies.
  input, private_memory, local_memory, global_memory, constant_memory, struct_argument,
  // An expression. The first nine are the groups of `Operation`, in their order.
  arithmetic, multiplication, division, bitwise, shift, comparison, logic, built_in, across_lanes,
  leaf, conditional, conversion, swizzle, compose, idiom, pure_call,
  // A statement.
  declare, assign, output, branch, loop, selection, jump, leave, call, barrier, exchange, atomic, sub_group,
  overlapping_stores, untaken,
  // What a path holds that is never taken.
  untaken_statement, untaken_jump, untaken_return, untaken_barrier, endless_loop, null_pointer,
  // Each of these is taken so many times in 16.
  vector, three_lanes, is_volatile, aligned, pointer_member, pointer_cast, generic, uniform, stated_inlining,
  wide_group, dimensions, offset, unoptimised, newest_language,
  count
};
// clang-format on

using Weights = search::Weights<Choice>;

struct KernelTheme {
  std::string_view name;
  std::uint64_t listed;  ///< How many of its kernels the default run has.
  Weights stressed;
};

std::span<const KernelTheme> kernel_themes();

/// The weights for one kernel: most of the theme's, and about half of those that all themes share.
Weights weights_for(const KernelTheme& theme, Random& random);

}  // namespace cruller::generated
