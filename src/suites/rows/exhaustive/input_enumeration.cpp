#include "suites/rows/exhaustive/input_enumeration.hpp"

#include <utility>

#include "suites/rows/exhaustive/simd_loops.hpp"

namespace cruller::rows {

InputEnumeration::InputEnumeration(const TestedFunction& function) : arguments_(function.arguments) {
  for (const Parameter& parameter : arguments_) elements_.insert(elements_.end(), parameter.span, parameter);
  shifts_.resize(elements_.size());
  for (const bool scalars : {false, true}) {
    for (std::size_t element = elements_.size(); element-- > 0;) {
      if (elements_[element].broadcast == scalars)
        shifts_[element] = std::exchange(bits_, bits_ + bits_in(elements_[element].type));
    }
    if (!scalars) vector_bits_ = bits_;
  }
  blocks_per_row_ = ((std::size_t{1} << vector_bits_) + block_size - 1) / block_size;
}

InputEnumeration::Run InputEnumeration::run(std::size_t block) const {
  const std::size_t row_size = std::size_t{1} << vector_bits_;
  const std::size_t first = block % blocks_per_row_ * block_size;
  return {.first = static_cast<std::uint32_t>(first),
          .moving = static_cast<std::uint32_t>(row_size - 1),
          .fixed = static_cast<std::uint32_t>(block / blocks_per_row_ * row_size),
          .count = block < blocks() ? std::min(block_size, row_size - first) : 0};
}

std::vector<std::uint64_t> InputEnumeration::input(std::uint32_t number) const {
  std::vector<std::uint64_t> bits(elements_.size());
  for (std::size_t element = 0; element < bits.size(); ++element)
    bits[element] = number >> shifts_[element] & all_ones(elements_[element].type);
  return bits;
}

void InputEnumeration::write(Run run, std::size_t argument, void* elements) const {
  std::size_t first = 0;
  for (const Parameter& earlier : std::span(arguments_).first(argument)) first += earlier.span;
  with_unsigned(size_of(arguments_[argument].type), [&]<class Element>(Element) {
    with_count(arguments_[argument].span, [&]<int span>(std::integral_constant<int, span>) {
      if constexpr (span * sizeof(Element) <= 4) {
        simd_for([=, out = static_cast<Element*>(elements), top = shifts_[first]](std::size_t i) {
#pragma GCC unroll 4
          for (std::size_t lane = 0; lane < span; ++lane)
            out[i * span + lane] =
                static_cast<Element>(run[i] >> (top - static_cast<int>(lane * 8 * sizeof(Element))));
        });
      }
    });
  });
}

}  // namespace cruller::rows
