#include "suites/rows/layout.hpp"

namespace cruller::rows {
namespace {

/// The largest vector: it aligns every region, and is the least room for guard bytes.
constexpr std::size_t largest_vector = 128;

}  // namespace

Layout::Layout(const TestedFunction& function, int width, std::size_t items, Spacing spacing,
               BufferSizes& used)
    : function(&function), width(width), items(items) {
  const Overload& overload = function.overload;
  const Access& access = overload.row->access;
  const auto place = [&](const Parameter& parameter, bool accessed, std::size_t& end) {
    Slice slice{
        .type = parameter.type, .at = end, .bytes = 0, .count = parameter.span * overload.lanes(width)};
    if (accessed && access.aligned) slice.stride = std::bit_ceil(slice.count);
    if (accessed && spacing == Spacing::shifted) {
      // Three would do, but then a cell of chars or halves need not fill whole words, and rusticl miscopies
      // it.
      slice.strides = 4;
      slice.offsets = 2;
      slice.shifts = access.aligned ? 2 : slice.stride + 1;
      slice.step = access.aligned ? slice.stride : 1;
    }
    const std::size_t elements = items * slice.strides * slice.stride;
    slice.bytes = round_up(elements * size_of(parameter.type), largest_vector) + largest_vector;
    end += slice.bytes;
    return slice;
  };
  for (const Parameter& parameter : function.arguments) {
    arguments.push_back(place(parameter, access.kind == Access::Kind::load, used.in));
  }
  if (used.out == 0) used.out = largest_vector;
  for (const Parameter& parameter : function.results) {
    results.push_back(place(parameter, access.kind == Access::Kind::store, used.out));
  }
  if (results.size() > 1 && (overload.space == Space::global || overload.space == Space::generic)) {
    scratch = used.out;
    const Slice& stored = results.back();
    used.out += round_up(items * std::bit_ceil(stored.count) * size_of(stored.type), largest_vector);
  }
}

}  // namespace cruller::rows
