// What a table row's reference is given and may answer. It is written once, as a generic lambda, and
// compiled twice: wide and scalar for the verdict, narrow and vectorised for --exhaustive.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "cruller/scalar.hpp"

namespace cruller {

/// Holds every value of every scalar type exactly, with 11 bits or more to spare for a double.
using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64);
__extension__ using Integer = __int128;

constexpr std::size_t max_arguments = 4;

/// The overload and the device for which a reference is asked.
struct Call {
  Scalar type;          ///< The row's generic type.
  Scalar result;        ///< The result's type.
  int bits;             ///< Of `type`.
  std::int64_t lowest;  ///< With `highest`, the range of an integer result.
  std::uint64_t highest;
  bool vector;   ///< Valid if the row says `scalar_differs`, or has a `truth` or `promoted` operand.
  int width;     ///< For a whole-vector reference: the vector width...
  int lane;      ///< ...and the lane of the result that is asked for.
  bool flushes;  ///< Denormals of `type` may be flushed.
  bool embedded;
  Rounding rounding;  ///< Of the device's arithmetic in `type`.
};

/// What a reference returns where a plain number will not do.
template <class T>
struct Answer {
  T value;
  T other = value;      ///< Just as right.
  bool defined = true;  ///< If not, the result is not judged.
  T scale = 1;          ///< Multiplies the row's error bound.
};

template <class T>
Answer<T> only_if(bool defined, T value) {
  return {value, value, defined};
}

template <class T>
Answer<T> either(T value, T other) {
  return {value, other};
}

/// All lanes of all arguments in a row, for a function that mixes lanes.
template <class T>
struct Lanes {
  T operator[](int index) const { return first[index * stride]; }

  const T* first;
  std::ptrdiff_t stride = 1;
};

}  // namespace cruller
