// What the pairs on the compiler and the work-item machinery share.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <string>
#include <vector>

#include "utest_helper.hpp"

namespace compiler_support {

using Word = cl_uint;
using Words = std::vector<Word>;

/// Several SIMD batches on any device, the last of them part full. Also in compiler_support.cl.
inline constexpr std::size_t usual_group_size = 100;

/// A digest that depends on the order of its steps. Also in compiler_support.cl.
constexpr Word fold(Word digest, Word step) {
  const Word product = (digest ^ step) * 0x01000193U + 1;
  return product ^ (product >> 15);
}

template <class Steps = std::initializer_list<Word>>
Word fold_all(Word digest, const Steps& steps) {
  for (const auto step : steps) digest = fold(digest, static_cast<Word>(step));
  return digest;
}

/// Conversions as OpenCL C makes them.
constexpr Word word(auto value) { return static_cast<Word>(value); }
constexpr cl_int as_signed(Word value) { return static_cast<cl_int>(value); }
constexpr Word byte_of(Word value, Word index) { return value >> (8 * index) & 0xff; }

/// Joins the parts of a computed test name.
inline std::string test_name(std::initializer_list<std::string_view> parts) {
  std::string name;
  for (const std::string_view part : parts) name.append(name.empty() ? "" : "_").append(part);
  return name;
}

/// Random bits for elements of `type` that a copy must keep: no NaN and no subnormal.
template <class Bits>
std::vector<Bits> movable_bits(cruller::Scalar type, std::size_t count) {
  constexpr Bits top_of_exponent = Bits{1} << (8 * sizeof(Bits) - 2);
  std::vector<Bits> elements = cruller::random_bits<Bits>(count);
  if (!is_float(type)) return elements;
  for (Bits& bits : elements) bits = static_cast<Bits>((bits | top_of_exponent) & ~(top_of_exponent >> 1));
  return elements;
}

/// The same for any type: each byte would do as the top one of a normal floating-point number.
inline std::vector<cl_uchar> movable_bytes(std::size_t count) {
  std::vector<cl_uchar> bytes = cruller::random_bits<cl_uchar>(count);
  for (cl_uchar& byte : bytes) byte = (byte | 0x40) & 0xdf;
  return bytes;
}

inline constexpr auto all_scalars = [] {
  using enum cruller::Scalar;
  return std::array{i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64};
}();
inline constexpr std::array vector_widths{1U, 2U, 3U, 4U, 8U, 16U};

/// Such as "uint" or "uint4".
inline std::string type_name(cruller::Scalar type, Word width) {
  return std::string(name_of(type)) + (width == 1 ? "" : std::to_string(width));
}

/// Bit patterns as an array of `type`; `cruller::load_bits` reads them back.
inline std::vector<cl_uchar> packed(cruller::Scalar type, const std::vector<cl_ulong>& patterns) {
  std::vector<cl_uchar> bytes(patterns.size() * size_of(type));
  for (std::size_t i = 0; i < patterns.size(); ++i) store_bits(type, bytes.data(), i, patterns[i]);
  return bytes;
}

/// Lives while a test runs without the optimiser.
struct Unoptimised {
  Unoptimised() { in_force = true; }
  ~Unoptimised() { in_force = false; }
  static inline bool in_force = false;
};

/// Builds `file.cl` as the running test asks, and sets `kernel`.
inline void create_kernel(const std::string& file, const std::string& name, const std::string& options = {}) {
  OCL_CREATE_KERNEL_WITH_OPTIONS(file, name, Unoptimised::in_force ? options + " -cl-opt-disable" : options);
}

/// With `both`, a test runs once more as `NAME_unoptimised`. A table asks that of one type, to save builds.
enum class Builds { usual, both };

constexpr Builds both_builds_if(bool wanted) { return wanted ? Builds::both : Builds::usual; }

inline bool add_test(const std::string& name, Builds builds, const std::function<void()>& body,
                     std::source_location where = std::source_location::current()) {
  if (builds == Builds::both) {
    cruller::add_test(
        name + "_unoptimised",
        [body] {
          const Unoptimised unoptimised;
          body();
        },
        /*known_issue=*/false, where);
  }
  return cruller::add_test(name, body, /*known_issue=*/false, where);
}

#define MAKE_TEST_OF_BOTH_BUILDS(function) \
  [[maybe_unused]] static const bool function##_added = add_test(#function, Builds::both, function)

template <class T>
T device_info(cl_device_info name) {
  T value{};
  OCL_CALL(clGetDeviceInfo, device, name, sizeof value, &value, nullptr);
  return value;
}

template <class T>
T kernel_info(cl_kernel_work_group_info name) {
  T value{};
  OCL_CALL(clGetKernelWorkGroupInfo, kernel, device, name, sizeof value, &value, nullptr);
  return value;
}

/// The options for OpenCL C 2.0 or newer, which define `MODERN`; skips if there is none.
inline std::string modern_language() {
  const std::string option = cruller::test_device().newest_language();
  if (option.empty()) OCL_SKIP("needs OpenCL C 2.0 or newer");
  return option + " -DMODERN";
}

/// The option that defines `T` in a kernel; skips if the device lacks the type.
inline std::string define_type(cruller::Scalar type) {
  OCL_REQUIRE(type);
  return "-DT=" + std::string(name_of(type));
}

/// Whether `program` was built with an option, as `--build-options` can make it.
inline bool built_with(const std::string& option) {
  std::size_t size = 0;
  OCL_CALL(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS, 0, nullptr, &size);
  std::string options(size, '\0');
  OCL_CALL(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS, size, options.data(), nullptr);
  return options.contains(option);
}

/// Whether the last work-group of a launch of `kernel` may be smaller than the others.
inline bool allows_non_uniform_groups() {
  return (built_with("-cl-std=CL2") || built_with("-cl-std=CL3")) &&
         !built_with("-cl-uniform-work-group-size") &&
         (cruller::test_device().version < 300 ||
          device_info<cl_bool>(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT));
}

/// Call it once `kernel` is built in the modern language.
inline void require_non_uniform_groups() {
  if (cruller::test_device().version >= 300 &&
      !device_info<cl_bool>(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT))
    OCL_SKIP("needs non-uniform work-groups");
  for (const std::string option : {"-cl-uniform-work-group-size", "-cl-std=CL1"}) {
    if (built_with(option)) OCL_SKIP("undefined with " + option);
  }
}

inline void require_sub_groups() {
  if (!cruller::test_device().has("cl_khr_subgroups")) OCL_REQUIRE("__opencl_c_subgroups");
}

/// Why `kernel` cannot be given infinity and NaN; empty if it can.
inline std::string why_only_finite() {
  if ((cruller::test_device().float_config & CL_FP_INF_NAN) == 0) return "needs CL_FP_INF_NAN";
  for (const std::string option :
       {"-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations", "-cl-finite-math-only"}) {
    if (built_with(option)) return "undefined with " + option;
  }
  return {};
}

inline void require_infinity_and_nan() {
  if (const std::string why = why_only_finite(); !why.empty()) OCL_SKIP(why);
}

inline void require_local_memory(std::size_t bytes) {
  if (bytes > cruller::test_device().local_memory) {
    OCL_SKIP("needs " + std::to_string(bytes) + " bytes of local memory");
  }
}

using Shape = std::array<std::size_t, 3>;

/// Sets `globals` and `locals` to so many groups of the wanted shape, or of a smaller one that `kernel`
/// and the device allow. Returns the number of work-items.
inline std::size_t set_range(Shape groups, Shape wanted) {
  require_local_memory(kernel_info<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE));
  auto room = kernel_info<std::size_t>(CL_KERNEL_WORK_GROUP_SIZE);
  OCL_ASSERT(room >= 1);
  for (std::size_t d = 0; d < 3; ++d) {
    locals[d] = std::min({wanted[d], room, cruller::test_device().max_work_item_sizes.at(d)});
    globals[d] = groups[d] * locals[d];
    room /= locals[d];
  }
  return globals[0] * globals[1] * globals[2];
}

/// The same in one dimension.
inline std::size_t set_groups(std::size_t groups, std::size_t wanted = usual_group_size) {
  return set_range({groups, 1, 1}, {wanted, 1, 1});
}

/// A size that `set_range` cuts to the largest that there is room for.
inline constexpr std::size_t largest = SIZE_MAX;

struct GroupShape {
  const char* name;
  cl_uint dimensions;
  Shape wanted;
  std::size_t short_by = 0;  ///< Taken off the first size once that is known.

  /// As `set_range`.
  std::size_t set(Shape groups) const {
    set_range(groups, wanted);
    return set_range(groups, {locals[0] - std::min(short_by, locals[0] - 1), locals[1], locals[2]});
  }
  /// The same for two groups along the last dimension.
  std::size_t set_pair() const {
    Shape groups{1, 1, 1};
    groups[dimensions - 1] = 2;
    return set(groups);
  }
};

/// From one work-item to the largest group. A CPU driver may compile a kernel anew for each.
inline constexpr GroupShape group_shapes[] = {{"group_1", 1, {1, 1, 1}},
                                              {"group_2", 1, {2, 1, 1}},
                                              {"group_65", 1, {65, 1, 1}},
                                              {"group_largest_less_1", 1, {largest, 1, 1}, 1},
                                              {"group_largest", 1, {largest, 1, 1}},
                                              {"group_1x1", 2, {1, 1, 1}},
                                              {"group_1xlargest", 2, {1, largest, 1}},
                                              {"group_32xlargest", 2, {32, largest, 1}},
                                              {"group_1x1x1", 3, {1, 1, 1}},
                                              {"group_1x1xlargest", 3, {1, 1, largest}},
                                              {"group_3x5xlargest", 3, {3, 5, largest}}};

/// Runs `kernel(in, out, more...)` in one dimension, and gives what `out` holds afterwards.
template <class In, class Out, class... More>
std::vector<Out> run_kernel(const std::vector<In>& in, const std::vector<Out>& out, const More&... more) {
  OCL_CREATE_BUFFER_FROM(buf[0], in);
  OCL_CREATE_BUFFER_FROM(buf[1], out);
  OCL_SET_ARGS(buf[0], buf[1], more...);
  OCL_NDRANGE(1);
  return cruller::read_buffer<Out>(buf[1]);
}

/// Content for an output, so that no element is right unless the kernel writes it.
template <class T>
std::vector<T> opposite_of(std::vector<T> expected) {
  for (T& element : expected) element = static_cast<T>(~element);
  return expected;
}

/// Checks that `kernel(in, out, more...)` writes all of `expected`.
template <class In, class Out, class... More>
void check_kernel(const std::vector<In>& in, const std::vector<Out>& expected, const More&... more) {
  const std::vector<Out> out = run_kernel(in, opposite_of(expected), more...);
  OCL_ASSERT_EQUAL(out, expected);
}

/// The two inputs of each work-item of a WORD_KERNEL. Sets the range.
struct WordInputs {
  WordInputs() {
    constexpr std::array<Word, 16> edges{
        0, 1, 2, 3, 7, 8, 0x7f, 0x80, 0xff, 0x100, 0x8000, 0xffff, 0x7fffffff, 0x80000000, 0xfffffffe, ~0U};
    set_groups(1);
    const std::size_t count = set_groups(1000 / locals[0]);
    a = cruller::random_bits<Word>(count);
    b = cruller::random_bits<Word>(count);
    for (std::size_t i = 0; i < edges.size() * edges.size(); ++i) {
      a[i] = edges[i % edges.size()];
      b[i] = edges[i / edges.size()];
    }
    // Neighbours diverge, except in the last group: a SIMD device skips a branch that no lane takes.
    std::fill_n(a.rbegin(), locals[0], a.back());
    std::fill_n(b.rbegin(), locals[0], b.back());
  }

  /// Checks `kernel(a, out, b)`, where `out` starts as `before`.
  void check(const Words& before, const Words& expected) const {
    OCL_CREATE_BUFFER_FROM(buf[2], b);
    const Words out = run_kernel(a, before, buf[2]);
    OCL_ASSERT_EQUAL(out, expected, a, b);
  }

  Words a;
  Words b;
};

/// Checks a WORD_KERNEL against the same function on the host.
inline void check_each(Word (*reference)(Word a, Word b)) {
  const WordInputs in;
  Words expected(in.a.size());
  std::transform(in.a.begin(), in.a.end(), in.b.begin(), expected.begin(), reference);
  in.check(opposite_of(expected), expected);
}

/// Checks a GROUP_KERNEL against a function that turns one group's inputs into its outputs.
inline void check_each_group(void (*reference)(Words& values, Word group),
                             std::size_t group_size = usual_group_size) {
  constexpr Word groups = 6;
  const Words in = cruller::random_bits<Word>(set_groups(groups, group_size));
  const std::size_t shared_bytes = locals[0] * sizeof(Word);
  require_local_memory(shared_bytes + kernel_info<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE));
  Words expected;
  for (Word group = 0; group < groups; ++group) {
    Words values(in.data() + group * locals[0], in.data() + (group + 1) * locals[0]);
    reference(values, group);
    expected.insert(expected.end(), values.begin(), values.end());
  }
  check_kernel(in, expected, cruller::LocalBytes{shared_bytes});
}

/// Gives each work-item the value of the one `distance` further on, as `pass_round` does in a kernel.
inline void pass_round(Words& values, std::size_t distance) {
  std::rotate(values.data(), values.data() + distance % values.size(), values.data() + values.size());
}

}  // namespace compiler_support
