#pragma once

#include <cstddef>
#include <iterator>
#include <span>
#include <type_traits>

#include "cruller/opencl.hpp"
#include "cruller/scalar.hpp"

namespace cruller {
namespace detail {

/// The elements of a contiguous container, or any other value as one element.
template <class T>
auto elements_of(const T& value) {
  if constexpr (requires { std::data(value); }) {
    return std::span(std::data(value), std::size(value));
  } else {
    return std::span(&value, 1);
  }
}

/// Such as `cl_float4`.
template <class T>
concept HostVector = std::is_union_v<T> && std::is_array_v<decltype(T::s)>;

template <class T, class... Choices>
constexpr bool is_one_of = (std::is_same_v<T, Choices> || ...);

template <class T>
constexpr Scalar lane_type() {
  if constexpr (is_one_of<T, cl_half2, cl_half4, cl_half8, cl_half16>) {
    return Scalar::f16;
  } else if constexpr (HostVector<T>) {
    return scalar_of<std::remove_extent_t<decltype(T::s)>>();
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, Half>) {
    return scalar_of<T>();
  } else {
    static_assert(false, "compare numbers, vectors such as cl_float4, or contiguous containers of either");
    return {};
  }
}

}  // namespace detail

/// A view of a value or a container for the comparing macros. Give them one to choose the type at run time.
struct Elements {
  template <class Values>
  explicit Elements(const Values& values) {
    using Element = decltype(detail::elements_of(values))::value_type;
    *this = Elements(detail::lane_type<Element>(), values);
    lanes = sizeof(Element) / size_of(type);
  }
  template <class Values>
  Elements(Scalar as_type, const Values& values)
      : type(as_type),
        data(detail::elements_of(values).data()),
        count(detail::elements_of(values).size_bytes() / size_of(as_type)) {}

  Scalar type;
  const void* data;
  std::size_t count;      ///< Of scalars.
  std::size_t lanes = 1;  ///< How many of them make up one element.
};

/// An argument of `OCL_SET_ARGS` that stands for so much local memory.
struct LocalBytes {
  std::size_t count;
};

}  // namespace cruller
