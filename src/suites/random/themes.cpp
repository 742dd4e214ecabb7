#include "suites/random/themes.hpp"

#include <algorithm>
#include <utility>

namespace cruller::generated {
namespace {

// The names of the choices would clash with those of the other files.
namespace tables {

using enum Choice;

// clang-format off
/// No kernel can do without these.
constexpr Weights essential_weights{
    {int32, 6}, {number, 6}, {input, 6}, {arithmetic, 4}, {leaf, 8}, {declare, 4}, {assign, 8}, {output, 1},
    {untaken_statement, 1}};

constexpr Weights shared_weights{
    {narrow_integer, 3}, {int64, 2}, {array, 1}, {multiplication, 2}, {division, 1}, {bitwise, 3}, {shift, 2},
    {comparison, 1}, {logic, 1}, {built_in, 1}, {conditional, 2}, {conversion, 2}, {swizzle, 1}, {compose, 1},
    {branch, 4}, {loop, 2}, {selection, 1}, {jump, 2}, {vector, 2}, {three_lanes, 4}, {is_volatile, 1},
    {uniform, 8}, {stated_inlining, 8}, {wide_group, 10}, {dimensions, 6}, {offset, 3}};

constexpr KernelTheme theme_table[]{
    {"integers", 8,
     {{narrow_integer, 10}, {int64, 6}, {multiplication, 3}, {division, 3}, {bitwise, 4}, {shift, 4},
      {comparison, 3}, {logic, 2}, {built_in, 8}, {conditional, 3}, {conversion, 5}}},
    {"vectors", 8,
     {{narrow_integer, 8}, {int64, 4}, {vector, 14}, {three_lanes, 4}, {swizzle, 5}, {compose, 4},
      {comparison, 3}, {logic, 1}, {built_in, 4}, {across_lanes, 3}, {conditional, 3}, {conversion, 3}}},
    {"floats", 5,
     {{float32, 24}, {float64, 8}, {vector, 5}, {multiplication, 4}, {comparison, 2}, {built_in, 3},
      {conditional, 3}, {conversion, 3}}},
    {"aggregates", 8,
     {{narrow_integer, 6}, {int64, 3}, {array, 8}, {structure, 8}, {overlay, 4}, {constant_memory, 4},
      {struct_argument, 3}, {global_memory, 2}, {local_memory, 1}, {vector, 4}, {aligned, 4},
      {loop, 3}, {call, 2}}},
    {"stores", 5, {{overlapping_stores, 14}, {wide_group, 10}}},
    {"pointers", 8,
     {{pointer, 12}, {array, 3}, {structure, 4}, {private_memory, 6}, {local_memory, 4}, {global_memory, 4},
      {constant_memory, 3}, {pointer_member, 6}, {pointer_cast, 5}, {generic, 6}, {newest_language, 5},
      {call, 3}, {declare, 7}}},
    {"calls", 8,
     {{call, 8}, {pure_call, 5}, {stated_inlining, 12}, {leave, 2}, {structure, 3}, {pointer, 3},
      {private_memory, 4}, {vector, 6}, {three_lanes, 5}, {narrow_integer, 5}, {wide_group, 10}}},
    {"control", 8,
     {{branch, 8}, {loop, 7}, {selection, 5}, {jump, 6}, {leave, 4}, {uniform, 8}, {array, 2}, {wide_group, 10}}},
    {"barriers", 8,
     {{barrier, 5}, {exchange, 12}, {branch, 5}, {loop, 5}, {selection, 2}, {jump, 2}, {leave, 2}, {call, 2},
      {uniform, 12}, {array, 2}}},
    {"atomics", 5,
     {{atomic, 10}, {exchange, 6}, {branch, 5}, {loop, 3}, {leave, 4}, {conditional, 5}, {wide_group, 10}}},
    {"sub_groups", 5,
     {{sub_group, 10}, {barrier, 1}, {branch, 4}, {loop, 4}, {call, 2}, {uniform, 13}, {wide_group, 12}}},
    {"untaken", 8,
     {{untaken, 10}, {untaken_jump, 2}, {untaken_return, 4}, {untaken_barrier, 3}, {endless_loop, 2},
      {null_pointer, 2}, {barrier, 2}, {exchange, 5}, {branch, 6}, {call, 2}, {pointer, 1}}},
    {"idioms", 8, {{idiom, 20}, {narrow_integer, 6}, {int64, 4}, {vector, 3}, {pure_call, 2}, {loop, 3}, {array, 3}}},
    {"launches", 5,
     {{dimensions, 13}, {offset, 9}, {unoptimised, 8}, {newest_language, 4}, {leave, 3}, {barrier, 1},
      {exchange, 2}, {pure_call, 2}, {global_memory, 3}, {structure, 2}, {pointer, 1}}}};
// clang-format on

}  // namespace tables
}  // namespace

std::span<const KernelTheme> kernel_themes() { return tables::theme_table; }

Weights weights_for(const KernelTheme& theme, Random& random) {
  Weights weights = tables::shared_weights.swarm(random);
  for (std::uint8_t index = 0; index < std::to_underlying(Choice::count); ++index) {
    const auto choice = static_cast<Choice>(index);
    const unsigned stress = random.below(4) != 0 ? theme.stressed[choice] : 0;
    weights[choice] = std::max({weights[choice], tables::essential_weights[choice], stress});
  }
  return weights;
}

}  // namespace cruller::generated
