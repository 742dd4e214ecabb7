// What Cruller adds to the classic macros, so that a strict test is shorter than a weak one.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "cruller/classic.hpp"
#include "cruller/detail/checks.hpp"
#include "cruller/device.hpp"
#include "cruller/elements.hpp"
#include "cruller/random.hpp"
#include "cruller/scalar.hpp"

/// Ends the test as skipped.
#define OCL_SKIP(reason) ::cruller::skip(reason)

/// Skips unless the device has an extension or an OpenCL C feature (a string), or a `cruller::Scalar` type.
#define OCL_REQUIRE(capability) ::cruller::require(capability)

/// Builds `file.cl` with options, and sets `kernel` to the kernel `name`.
#define OCL_CREATE_KERNEL_WITH_OPTIONS(file, name, options) \
  CRULLER_AT_LINE(::cruller::pairs::create_kernel(::cruller::pairs::kernel_file(file), name, options))

/// Creates a buffer that holds a copy of a container's elements.
#define OCL_CREATE_BUFFER_FROM(target, elements) CRULLER_CREATE(target, #target, create_buffer_from(elements))

/// Sets all the arguments of `kernel`. Pass `cruller::LocalBytes{n}` for local memory.
#define OCL_SET_ARGS(...) CRULLER_AT_LINE(::cruller::pairs::set_arguments(__VA_ARGS__))

// These compare two values, or two containers element by element. Any further containers are inputs, shown
// beside each wrong element. A NaN matches a NaN and nothing else.

/// The same bits, so the sign of zero counts.
#define OCL_ASSERT_EQUAL(got, expected, ...) \
  CRULLER_AT_LINE(                           \
      ::cruller::pairs::assert_equal(#got, #__VA_ARGS__, got, expected __VA_OPT__(, ) __VA_ARGS__))

/// The same for an output with several kinds of result. `part_of(index)` names an element's kind, and the
/// cause of a failure lists the kinds that are wrong.
#define OCL_ASSERT_PARTS(got, expected, ...)                                                               \
  CRULLER_AT_LINE(::cruller::pairs::compare_equal(::cruller::Elements(got), ::cruller::Elements(expected), \
                                                  {.output = #got, .part_of = __VA_ARGS__}))

/// Within `ulps` of `exact`, whose type should be wider than `got`'s.
#define OCL_ASSERT_ULP(got, exact, ulps, ...)                                                                \
  CRULLER_AT_LINE(::cruller::pairs::assert_within(::cruller::pairs::Distance::ulp, ulps, #got, #__VA_ARGS__, \
                                                  got, exact __VA_OPT__(, ) __VA_ARGS__))

/// Within an absolute distance of `exact`.
#define OCL_ASSERT_NEAR(got, exact, distance, ...)                                                      \
  CRULLER_AT_LINE(::cruller::pairs::assert_within(::cruller::pairs::Distance::absolute, distance, #got, \
                                                  #__VA_ARGS__, got, exact __VA_OPT__(, ) __VA_ARGS__))

/// Compares two strings, such as what `cruller::printed_by` gives.
#define OCL_ASSERT_TEXT(got, expected) CRULLER_AT_LINE(::cruller::pairs::compare_text(got, expected))

/// The same for a table. `part_of(line)` names the kind of each expected line, and the cause of a failure
/// lists the kinds that are wrong.
#define OCL_ASSERT_LINES(got, expected, ...) \
  CRULLER_AT_LINE(::cruller::pairs::compare_lines(got, expected, __VA_ARGS__))

namespace cruller {

/// Registers a test under a computed name. Returns true, so that it can initialise a static variable.
bool add_test(std::string name, std::function<void()> body, bool known_issue = false,
              std::source_location where = std::source_location::current());

const Device& test_device();
/// The running test's generator, seeded from `--seed` and the test's name.
Random& test_random();

[[noreturn]] void skip(std::string_view reason);
void require(std::string_view extension_or_feature);
void require(Scalar type);

/// The largest power of two up to `wanted` that `kernel` and the device allow for `locals[0]`.
std::size_t group_size_up_to(std::size_t wanted);

/// Runs `work`, waits for the queue, and gives the first 64 KiB that kernels wrote to standard output.
std::string printed_by(const std::function<void()>& work);

/// Says that the test works out its expected values from an output which sound drivers may give differently,
/// such as the size of a sub-group. Where that output differs, the test's reproducer cannot tell.
void depends_on_output(const Elements& output);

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

/// Numbers spread evenly from `low` to `high`, which are both included.
template <class T>
std::vector<T> random_between(std::size_t count, std::type_identity_t<T> low, std::type_identity_t<T> high) {
  static_assert(std::is_arithmetic_v<T>, "random_between gives integers, floats or doubles");
  if (!(low <= high)) pairs::assert_true(false, "low <= high", "random_between has an empty range");
  std::vector<T> elements(count);
  Random& random = test_random();
  for (T& element : elements) {
    if constexpr (std::is_integral_v<T>) {
      const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
      element = static_cast<T>(static_cast<std::uint64_t>(low) +
                               (~span == 0 ? random.bits() : random.below(span + 1)));
    } else {
      element = static_cast<T>(std::lerp(double{low}, double{high}, random.uniform(0, 1)));
    }
  }
  return elements;
}

}  // namespace cruller
