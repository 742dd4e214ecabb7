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
  compare_equal(Elements(got), Elements(expected), {output, input_names, {Elements(inputs)...}});
}

template <class Got, class Exact, class... Input>
void assert_within(Distance distance, double bound, const char* output, const char* input_names,
                   const Got& got, const Exact& exact, const Input&... inputs) {
  compare_within(distance, bound, Elements(got), std::vector<long double>(std::begin(exact), std::end(exact)),
                 {output, input_names, {Elements(inputs)...}});
}

template <class Container>
cl_mem create_buffer_from(const Container& elements) {
  return create_buffer(CL_MEM_COPY_HOST_PTR, std::size(elements) * sizeof(*std::data(elements)),
                       std::data(elements));
}

template <class... T>
void set_arguments(const T&... values) {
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
