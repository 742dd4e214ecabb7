#include "sweep/numbering.hpp"

namespace cruller::sweep {

Numbering::Numbering(const Subject& subject) : shifts_(subject.arguments.size()) {
  for (const Port& port : subject.arguments) types_.push_back(port.type);
  for (const bool scalars : {false, true}) {
    for (std::size_t argument = types_.size(); argument-- > 0;) {
      if (subject.arguments[argument].broadcast == scalars)
        shifts_[argument] = std::exchange(bits_, bits_ + bits_in(types_[argument]));
    }
    if (!scalars) vector_bits_ = bits_;
  }
  blocks_per_row_ = ((std::size_t{1} << vector_bits_) + block_size - 1) / block_size;
}

Numbering::Run Numbering::run(std::size_t block) const {
  const std::size_t row_size = std::size_t{1} << vector_bits_;
  const std::size_t first = block % blocks_per_row_ * block_size;
  return {.first = static_cast<std::uint32_t>(first),
          .moving = static_cast<std::uint32_t>(row_size - 1),
          .fixed = static_cast<std::uint32_t>(block / blocks_per_row_ * row_size),
          .count = block < blocks() ? std::min(block_size, row_size - first) : 0};
}

std::vector<std::uint64_t> Numbering::input(std::uint32_t number) const {
  std::vector<std::uint64_t> bits;
  for (std::size_t argument = 0; argument < types_.size(); ++argument) {
    bits.push_back(number >> shifts_[argument] & all_ones(types_[argument]));
  }
  return bits;
}

void Numbering::write(Run run, std::size_t argument, void* elements) const {
  with_unsigned(size_of(types_[argument]), [&]<class Element>(Element) {
    vectorised([&] {
      const Run numbers = run;
      const int by = shifts_[argument];
      auto* out = static_cast<Element*>(elements);
      for (std::uint32_t i = 0; i < block_size; ++i) out[i] = static_cast<Element>(numbers[i] >> by);
    });
  });
}

}  // namespace cruller::sweep
