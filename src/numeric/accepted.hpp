#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cruller/scalar.hpp"

namespace cruller {

/// The values of one type that are right for a result. Every suite states its expectations so.
struct Accepted {
  /// The values from `low` to `high`, as `order_key`s, in which -0 comes just before +0.
  struct Span {
    std::uint64_t low;
    std::uint64_t high;
  };

  /// One bit pattern. If it is a NaN, other NaNs stay wrong.
  Accepted& add(std::uint64_t bits) { return add(bits, bits); }
  /// The bit patterns from one to another, in the order of their values.
  Accepted& add(std::uint64_t low_bits, std::uint64_t high_bits);
  /// The values of the type that lie between two numbers, if there are any. Ends that are NaN add every NaN.
  Accepted& add_between(long double low, long double high);

  bool contains(std::uint64_t bits) const;
  /// Such as "1 (0x3f800000) to 1.0000001 (0x3f800001) or a NaN".
  std::string text() const;

  Scalar type = Scalar::u8;
  bool any_nan = false;
  std::vector<Span> spans;  ///< The usual one first.
};

}  // namespace cruller
