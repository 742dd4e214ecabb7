// What the macros of cruller/checks.hpp expand to. Tests do not name any of this.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "cruller/detail/macros.hpp"
#include "cruller/elements.hpp"

namespace cruller::pairs {

/// What a comparison says about a wrong element.
struct Description {
  const char* output;  ///< The expression that was compared.
  const char* input_names = "";
  std::initializer_list<Elements> inputs{};
  std::function<std::string(std::size_t index)> part_of{};
};

enum class Distance { ulp, absolute };

void compare_equal(Elements got, Elements expected, const Description& description);
void compare_within(Distance distance, double bound, Elements got, const std::vector<long double>& exact,
                    const Description& description);
void compare_text(const std::string& got, const std::string& expected);
void compare_lines(const std::string& got, const std::string& expected,
                   const std::function<std::string(std::size_t line)>& part_of);
std::size_t buffer_size(cl_mem buffer);
void read_bytes(cl_mem buffer, std::size_t bytes, void* host);

template <class Got, class Expected, class... Input>
void assert_equal(const char* output, const char* input_names, const Got& got, const Expected& expected,
                  const Input&... inputs) {
  if constexpr (std::is_arithmetic_v<Got> && std::is_arithmetic_v<Expected> &&
                !std::is_same_v<Got, Expected>) {
    // Two numbers are converted as for `==`, so that a literal needs no suffix.
    using Common = std::common_type_t<Got, Expected>;
    assert_equal(output, input_names, static_cast<Common>(got), static_cast<Common>(expected), inputs...);
  } else {
    compare_equal(Elements(got), Elements(expected), {output, input_names, {Elements(inputs)...}});
  }
}

template <class Exact>
void append_numbers(std::vector<long double>& numbers, const Exact& exact) {
  if constexpr (std::is_convertible_v<Exact, long double>) {
    numbers.push_back(static_cast<long double>(exact));
  } else if constexpr (detail::HostVector<Exact>) {
    append_numbers(numbers, exact.s);
  } else if constexpr (requires { std::begin(exact); }) {
    for (const auto& each : exact) append_numbers(numbers, each);
  } else {
    static_assert(false, "give the exact values as numbers, vectors such as cl_double4, or a container");
  }
}

template <class Got, class Exact, class... Input>
void assert_within(Distance distance, double bound, const char* output, const char* input_names,
                   const Got& got, const Exact& exact, const Input&... inputs) {
  std::vector<long double> numbers;
  append_numbers(numbers, exact);
  compare_within(distance, bound, Elements(got), numbers, {output, input_names, {Elements(inputs)...}});
}

template <class Container>
cl_mem create_buffer_from(const Container& container) {
  const auto elements = detail::elements_of(container);
  using Element = decltype(elements)::value_type;
  static_assert(std::is_trivially_copyable_v<Element> && !std::is_pointer_v<Element>,
                "OCL_CREATE_BUFFER_FROM takes one contiguous container of plain values");
  return create_buffer(CL_MEM_COPY_HOST_PTR, elements.size_bytes(), elements.data());
}

/// Whether a value's own bytes mean something to a kernel. Those of a container or a view are host addresses.
template <class T>
constexpr bool is_kernel_argument =
    std::is_pointer_v<T> ? detail::is_one_of<T, cl_mem, cl_sampler, cl_command_queue>
                         : std::is_trivially_copyable_v<T> && !std::ranges::enable_borrowed_range<T>;

template <class... T>
void set_arguments(const T&... values) {
  static_assert((is_kernel_argument<T> && ...),
                "OCL_SET_ARGS takes values and buffers; put host data in one with OCL_CREATE_BUFFER_FROM");
  cl_uint index = 0;
  const auto set = [&index]<class Value>(const Value& value) {
    if constexpr (std::is_same_v<Value, LocalBytes>) {
      set_argument(index++, value.count, nullptr);
    } else {
      set_argument(index++, sizeof value, &value);
    }
  };
  (set(values), ...);
}

}  // namespace cruller::pairs
