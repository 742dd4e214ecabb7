#include "suites/random/spelling.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "suites/random/operations.hpp"

namespace cruller::generated {
namespace {

constexpr std::array<std::string_view, 6> id_functions{
    "get_local_id", "get_global_id", "get_group_id", "get_local_size", "get_num_groups", "get_global_offset"};

}  // namespace

std::string outer_name(const Program& program, std::size_t variable) {
  constexpr std::array stems{"", "table", "shared", "arg", "fixed", "in", "buffer"};
  const Storage storage = program.variables[variable].storage;
  const auto before = std::ranges::count_if(program.outer_variables(), [&](std::size_t other) {
    return other < variable && program.variables[other].storage == storage;
  });
  return format("{}{}", stems[std::to_underlying(storage)], before);
}

std::string constant_text(Scalar type, std::uint64_t bits) {
  if (is_float(type)) {
    std::string text = format("{}", static_cast<double>(value_of(type, bits)));
    return format("{}{}{}", text, text.find_first_of(".e") == std::string::npos ? ".0" : "",
                  type == Scalar::f32 ? "f" : "");
  }
  const auto value = static_cast<std::int64_t>(widen(type, bits));
  if (size_of(type) < 4) return format("({}){}", name_of(type), value);
  const char* suffix = type == Scalar::i32   ? ""
                       : type == Scalar::u32 ? "u"
                       : type == Scalar::i64 ? "L"
                                             : "UL";
  if (!is_signed(type)) return bits > 0xffff ? format("{:#x}{}", bits, suffix) : format("{}{}", bits, suffix);
  return value == lowest(type) ? format("({}{} - 1)", value + 1, suffix) : format("{}{}", value, suffix);
}

std::string lanes_text(const Node& swizzle) {
  const std::size_t from = swizzle.parts[0].type.lanes;
  const std::size_t count = swizzle.type.lanes;
  const auto runs = [&](std::size_t first, std::size_t step) {
    return std::ranges::all_of(std::views::iota(0UZ, count),
                               [&](auto i) { return lane_of(swizzle, i) == first + i * step; });
  };
  if (swizzle.spelling != 0 && 2 * count == from) {
    if (runs(0, 1) || runs(count, 1)) return lane_of(swizzle, 0) == 0 ? "lo" : "hi";
    if (runs(0, 2) || runs(1, 2)) return lane_of(swizzle, 0) == 0 ? "even" : "odd";
  }
  const bool letters = from <= 4 && count <= 4;
  std::string text = letters ? "" : "s";
  for (std::size_t i = 0; i < count; ++i)
    text += (letters ? "xyzw" : "0123456789abcdef")[lane_of(swizzle, i)];
  return text;
}

Text id_text(const Node& node, const Shape& shape) {
  const auto kind = static_cast<Id>(node.value % id_dimension);
  if (kind < Id::flat_local)
    return {format("{}({})", id_functions[std::to_underlying(kind)], node.value / id_dimension)};
  std::vector<std::string> terms;
  std::size_t stride = kind == Id::group_start ? shape.group_items() : 1;
  for (std::size_t axis = 0; axis < shape.dimensions; ++axis) {
    const std::size_t size = kind == Id::flat_global   ? shape.global(axis)
                             : kind == Id::group_start ? shape.groups[axis]
                                                       : shape.local[axis];
    const char* function = kind == Id::flat_local    ? "local_id"
                           : kind == Id::flat_global ? "global_id"
                           : kind == Id::group_start ? "group_id"
                                                     : "local_size";
    std::string term = format("get_{}({})", function, axis);
    if (kind == Id::flat_global && shape.offset[axis] > 0)
      term = format("({} - get_global_offset({}))", term, axis);
    if (stride > 1 && kind != Id::group_items) term = format("{} * {}", stride, term);
    if (size > 1 || (terms.empty() && axis + 1 == shape.dimensions)) terms.push_back(term);
    stride *= size;
  }
  const std::string text = join(terms, kind == Id::group_items ? " * " : " + ");
  return {text, text.contains(' ') ? Text::binary : Text::postfix};
}

}  // namespace cruller::generated
