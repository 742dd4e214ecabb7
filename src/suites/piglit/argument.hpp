// An `arg_in` or `arg_out` entry.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "cruller/opencl.hpp"
#include "cruller/scalar.hpp"
#include "image/sampling.hpp"
#include "platform/files.hpp"
#include "suites/piglit/document.hpp"

namespace cruller::piglit {

/// For all the arguments of a test together.
constexpr std::size_t most_bytes = 256 * mebibyte;

struct Tolerance {
  long double amount = 0;
  bool in_ulps = false;
};

struct Argument {
  enum class Kind { value, buffer, image, sampler };
  enum class Content { values, random, null };

  std::size_t line = 0;
  cl_uint index = 0;
  Kind kind = Kind::value;

  Scalar type = Scalar::u8;
  std::size_t lanes = 1;
  std::size_t length = 1;  ///< In vectors.
  Content content = Content::values;
  std::vector<std::uint64_t> values;  ///< As bits. They repeat if there are fewer than `count()`.
  Tolerance tolerance;

  const image::Format* format = nullptr;
  image::Extent extent{1, 1, 1};
  image::Sampling sampling;

  /// How many scalars it has, leaving out the padding of 3-vectors.
  std::size_t count() const { return length * lanes; }
  std::size_t stride() const { return lanes == 3 ? 4 : lanes; }
  /// Where in memory, in scalars, the scalar `i` lies.
  std::size_t slot(std::size_t i) const { return i / lanes * stride() + i % lanes; }
  std::size_t bytes() const { return length * stride() * size_of(type); }
  std::uint64_t value(std::size_t i) const { return values[i % values.size()]; }
};

/// Throws Malformed.
Argument parse_argument(const Entry& entry);

}  // namespace cruller::piglit
