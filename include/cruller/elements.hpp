#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>

#include "cruller/scalar.hpp"

namespace cruller {

/// A view of a container for the comparing macros. Give them one to choose the type at run time.
struct Elements {
  template <class Container>
  explicit Elements(const Container& container)
      : Elements(scalar_of<std::remove_cvref_t<decltype(*std::data(container))>>(), container) {}
  template <class Container>
  Elements(Scalar as_type, const Container& container)
      : type(as_type),
        data(std::data(container)),
        count(std::size(container) * sizeof(*std::data(container)) / size_of(as_type)) {}

  Scalar type;
  const void* data;
  std::size_t count;
};

/// An argument of `OCL_SET_ARGS` that stands for so much local memory.
struct LocalBytes {
  std::size_t count;
};

}  // namespace cruller
