// What Cruller adds to the classic macros, so that a strict test is shorter than a weak one.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "cruller/classic.hpp"
#include "cruller/device.hpp"
#include "cruller/random.hpp"
#include "cruller/scalar.hpp"

/// Ends the test as skipped.
#define OCL_SKIP(reason) ::cruller::skip(reason)

/// Skips unless the device has an extension or an OpenCL C feature (a string), or a `cruller::Scalar` type.
#define OCL_REQUIRE(capability) ::cruller::require(capability)

/// Builds `file.cl` with options, and sets `kernel` to the kernel `name`.
#define OCL_CREATE_KERNEL_WITH_OPTIONS(file, name, options) \
  CRULLER_AT_LINE(::cruller::pairs::create_kernel(std::string(file) + ".cl", name, options))

/// Creates a buffer that holds a copy of a container's elements.
#define OCL_CREATE_BUFFER_FROM(target, elements) CRULLER_CREATE(target, #target, create_buffer_from(elements))

/// Sets all the arguments of `kernel`. Pass `cruller::LocalBytes{n}` for local memory.
#define OCL_SET_ARGS(...) CRULLER_AT_LINE(::cruller::pairs::set_arguments(__VA_ARGS__))

// These compare two containers, element by element. Any further containers are inputs, shown beside each
// wrong element. A NaN matches a NaN and nothing else.

/// The same bits, so the sign of zero counts.
#define OCL_ASSERT_EQUAL(got, expected, ...) \
  CRULLER_AT_LINE(::cruller::pairs::assert_equal(#__VA_ARGS__, got, expected __VA_OPT__(, ) __VA_ARGS__))

/// Within `ulps` of `exact`, whose type should be wider than `got`'s.
#define OCL_ASSERT_ULP(got, exact, ulps, ...)                                                               \
  CRULLER_AT_LINE(::cruller::pairs::assert_within(::cruller::pairs::Distance::ulp, ulps, #__VA_ARGS__, got, \
                                                  exact __VA_OPT__(, ) __VA_ARGS__))

/// Within an absolute distance of `exact`.
#define OCL_ASSERT_NEAR(got, exact, distance, ...)                                                \
  CRULLER_AT_LINE(::cruller::pairs::assert_within(::cruller::pairs::Distance::absolute, distance, \
                                                  #__VA_ARGS__, got, exact __VA_OPT__(, ) __VA_ARGS__))

namespace cruller {

/// Registers a test under a computed name. Returns true, so that it can initialise a static variable.
bool add_test(std::string name, std::function<void()> body, bool known_issue = false);

const Device& test_device();
/// The running test's generator, seeded from `--seed` and the test's name.
Random& test_random();

[[noreturn]] void skip(std::string_view reason);
void require(std::string_view extension_or_feature);
void require(Scalar type);

struct LocalBytes {
  std::size_t count;
};

namespace pairs {

/// The elements of a container, whatever their type.
struct Elements {
  template <class Container>
  explicit Elements(const Container& container)
      : type(scalar_of<std::remove_cvref_t<decltype(*std::data(container))>>()),
        data(std::data(container)),
        count(std::size(container)) {}

  Scalar type;
  const void* data;
  std::size_t count;
};

enum class Distance { ulp, absolute };

struct Inputs {
  const char* names;
  std::initializer_list<Elements> values;
};

void compare_equal(Elements got, Elements expected, Inputs inputs);
void compare_within(Distance distance, double bound, Elements got, const std::vector<long double>& exact,
                    Inputs inputs);
std::size_t buffer_size(cl_mem buffer);
void read_bytes(cl_mem buffer, std::size_t bytes, void* host);

template <class Got, class Expected, class... Input>
void assert_equal(const char* names, const Got& got, const Expected& expected, const Input&... inputs) {
  compare_equal(Elements(got), Elements(expected), {names, {Elements(inputs)...}});
}

template <class Got, class Exact, class... Input>
void assert_within(Distance distance, double bound, const char* names, const Got& got, const Exact& exact,
                   const Input&... inputs) {
  compare_within(distance, bound, Elements(got), std::vector<long double>(std::begin(exact), std::end(exact)),
                 {names, {Elements(inputs)...}});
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

}  // namespace pairs

/// Waits for the queue, and gives the whole of a buffer.
template <class T>
std::vector<T> read_buffer(cl_mem buffer) {
  std::vector<T> elements(pairs::buffer_size(buffer) / sizeof(T));
  pairs::read_bytes(buffer, elements.size() * sizeof(T), elements.data());
  return elements;
}

/// Elements with every bit random; floating-point ones include NaN and infinity.
template <class T>
std::vector<T> random_bits(std::size_t count) {
  std::vector<T> elements(count);
  test_random().fill(elements.data(), count * sizeof(T));
  return elements;
}

}  // namespace cruller
