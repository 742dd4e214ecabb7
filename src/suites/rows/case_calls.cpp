#include "suites/rows/case_calls.hpp"

#include <array>

#include "base/errors.hpp"

namespace cruller::rows {
namespace {

/// The end of the inputs from `first` on that can share a vector.
std::size_t end_of_run(const TestedFunction& function, const Inputs& inputs, std::size_t first) {
  if (inputs.run != 0) return first + inputs.run;
  const std::size_t limit = first < inputs.directed ? inputs.directed : inputs.size();
  if (std::ranges::none_of(function.arguments, &Parameter::broadcast)) return limit;
  for (std::size_t end = first; end < limit; ++end) {
    for (std::size_t column = 0; column < inputs.columns; ++column) {
      if (function.arguments[column].broadcast && inputs[end][column] != inputs[first][column]) return end;
    }
  }
  return limit;
}

}  // namespace

CaseCalls::CaseCalls(std::shared_ptr<const TestedFunction> for_function,
                     std::shared_ptr<const Inputs> with_inputs, int width, std::uint64_t seed,
                     std::size_t items)
    : function(std::move(for_function)), inputs(std::move(with_inputs)), width(width) {
  if (inputs->size() == 0) throw Skip("no input has a defined result with these build options");
  Random random(seed + static_cast<std::uint64_t>(width));
  const std::size_t count = lanes();
  for (std::size_t first = 0, end = 0; first < inputs->size(); first = end) {
    end = end_of_run(*function, *inputs, first);
    const std::size_t size = end - first;
    // Each lane walks through all the directed inputs from a start of its own, so neighbours differ wildly.
    const bool every_lane = first < inputs->directed;
    std::array<std::size_t, 16> starts{};
    for (std::size_t lane = 1; lane < count; ++lane)
      starts[lane] = (every_lane ? random.bits() : lane) % size;
    for (std::size_t step = 0; step < size; step += every_lane ? 1 : count) {
      for (std::size_t lane = 0; lane < count; ++lane) {
        const std::size_t index = step + starts[lane];
        picks.push_back(static_cast<std::uint32_t>(first + (index < size ? index : index - size)));
      }
    }
  }
  const std::size_t needed = picks.size();
  if (items == 0)
    items = round_up(needed / count, function->overload.style == CallStyle::all_literal ? 1 : work_group);
  picks.resize(items * count);
  for (std::size_t at = needed; at < picks.size(); ++at) picks[at] = picks[at - needed];
}

void CaseCalls::write_inputs(const Layout& layout, unsigned char* in) const {
  const std::size_t count = lanes();
  std::size_t column = 0;
  for (std::size_t argument = 0; argument < layout.arguments.size(); ++argument) {
    const Slice& slice = layout.arguments[argument];
    const std::size_t span = function->arguments[argument].span;
    for (std::size_t item = 0; item < layout.items; ++item) {
      std::size_t index = slice.first(item);
      const std::size_t first_pick = item % items() * count;
      for (std::size_t lane = 0; lane < count; ++lane) {
        for (const std::uint64_t bits : (*inputs)[picks[first_pick + lane]].subspan(column, span)) {
          store_bits(slice.type, in, index++, bits);
        }
      }
    }
    column += span;
  }
}

}  // namespace cruller::rows
