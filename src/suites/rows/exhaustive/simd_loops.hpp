// Vectorised loops over a block, and the conversions that they can use.
#pragma once

#include "cruller/detail/compiled_reference.hpp"
#include "numeric/format.hpp"

namespace cruller::rows {

using detail::Block;
using detail::block_size;
using detail::vectorised;
using detail::with_count;

/// Runs `body(index)` over a block. It must capture by value, and no turn may depend on another.
template <class Body>
void simd_for(Body body) {
  vectorised([&] {
    const Body local = body;
    // A wider counter would have to be narrowed in every turn that numbers an input.
    CRULLER_INDEPENDENT_TURNS
    for (std::uint32_t i = 0; i < block_size; ++i) local(i);
  });
}

/// The same for a body that gives numbers to be combined.
template <class Body, class Combine>
std::int64_t simd_reduce(Combine combine, Body body) {
  return vectorised([&] {
    const Body local = body;
    std::int64_t total = 0;
    CRULLER_INDEPENDENT_TURNS
    for (std::size_t i = 0; i < block_size; ++i) total = combine(total, local(i));
    return total;
  });
}

template <class Test>
bool simd_all(Test test) {
  return simd_reduce(std::bit_or(), [=](std::size_t i) { return test(i) ? std::int64_t{0} : -1; }) == 0;
}

inline std::int64_t as_bits(double x) { return std::bit_cast<std::int64_t>(x); }

// Only AVX-512 converts between doubles and 64-bit integers; adding this moves a small one to the low bits.
constexpr double magic = 0x1.8p52;
inline std::int64_t small_integer(double x) { return as_bits(x + magic) - as_bits(magic); }
inline double small_real(std::int64_t x) { return std::bit_cast<double>(x + as_bits(magic)) - magic; }

inline float half_value(std::uint32_t bits) {
  const std::uint32_t size = bits & 0x7fff;
  const auto normal = std::bit_cast<float>((size << 13) + ((size >= 0x7c00 ? 224U : 112U) << 23));
  const float value = size < 0x400 ? static_cast<float>(static_cast<std::int32_t>(size)) * 0x1p-24F : normal;
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) | (bits & 0x8000) << 16);
}

/// Calls `use` with a zero of the unsigned type of a size.
auto with_unsigned(std::size_t bytes, auto use) {
  switch (bytes) {
    case 1: return use(std::uint8_t{});
    case 2: return use(std::uint16_t{});
    case 4: return use(std::uint32_t{});
    default: return use(std::uint64_t{});
  }
}

/// Calls `use` with such a zero, and a function from the bits of a floating-point type to its value.
auto with_float_reader(Scalar type, auto use) {
  if (type == Scalar::f16)
    return use(std::uint16_t{}, [](std::uint16_t bits) -> double { return half_value(bits); });
  if (type == Scalar::f32)
    return use(std::uint32_t{}, [](std::uint32_t bits) -> double { return std::bit_cast<float>(bits); });
  return use(std::uint64_t{}, [](std::uint64_t bits) { return std::bit_cast<double>(bits); });
}

}  // namespace cruller::rows
