#include "suites/rows/layout.hpp"

namespace cruller::rows {
namespace {

/// The largest vector: it aligns every region, and is the least room for guard bytes.
constexpr std::size_t largest_vector = 128;

}  // namespace

Layout::Layout(const Subject& subject, int width, std::size_t items, Spacing spacing, Extent& used)
    : subject(&subject), width(width), items(items) {
  const Overload& overload = subject.overload;
  const Access& access = overload.row->access;
  const auto place = [&](const Port& port, bool accessed, std::size_t& end) {
    Region region{.type = port.type, .at = end, .bytes = 0, .count = port.span * overload.lanes(width)};
    if (accessed && access.aligned) region.stride = std::bit_ceil(region.count);
    if (accessed && spacing == Spacing::shifted) {
      // Three would do, but then a cell of chars or halves need not fill whole words, and rusticl miscopies
      // it.
      region.strides = 4;
      region.offsets = 2;
      region.shifts = access.aligned ? 2 : region.stride + 1;
      region.step = access.aligned ? region.stride : 1;
    }
    const std::size_t elements = items * region.strides * region.stride;
    region.bytes = round_up(elements * size_of(port.type), largest_vector) + largest_vector;
    end += region.bytes;
    return region;
  };
  for (const Port& port : subject.arguments) {
    arguments.push_back(place(port, access.kind == Access::Kind::load, used.in));
  }
  if (used.out == 0) used.out = largest_vector;
  for (const Port& port : subject.results) {
    results.push_back(place(port, access.kind == Access::Kind::store, used.out));
  }
  if (results.size() > 1 && (overload.space == Space::global || overload.space == Space::generic)) {
    scratch = used.out;
    const Region& stored = results.back();
    used.out += round_up(items * std::bit_ceil(stored.count) * size_of(stored.type), largest_vector);
  }
}

}  // namespace cruller::rows
