// Atomics of OpenCL C 1.x and of C11, under contention. The order of the operations is open, so the check
// is that some order explains every value that they returned.
#include <cmath>
#include <map>
#include <numeric>

#include "compiler_support.hpp"

using namespace compiler_support;
using cruller::Scalar;

namespace {

// In the order of the kernel's enum.
enum class Operation {
  add,
  sub,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  xchg,
  xchg_float,
  cmpxchg,
  cmpxchg_weak,
  inc,
  dec
};
constexpr const char* operation_names[] = {"add",  "sub",  "min",     "max",          "and", "or", "xor",
                                           "xchg", "xchg", "cmpxchg", "cmpxchg_weak", "inc", "dec"};

/// The kernel file explains these. `atom` is the 1.x spelling that 64 bits always have.
enum class Dialect { legacy, atom, c11_scoped, c11_sub_group, c11_all_devices, c11_ordered, c11_implicit };

struct AtomicCase {
  Dialect dialect;
  Operation operation;
  bool on_local;
  Scalar type;
  std::string_view alias{};  ///< A type of a pointer's size that the kernel uses in place of `type`.

  std::size_t width() const { return 8 * size_of(type); }
  bool is_c11() const { return dialect >= Dialect::c11_scoped; }
  cl_ulong cut(cl_ulong bits) const { return bits & all_ones(type); }
  /// The floating-point type that a cell of an unsigned type is also exchanged as.
  Scalar float_type() const { return width() == 64 ? Scalar::f64 : Scalar::f32; }
  bool exchanges_floats() const {
    return !is_signed(type) && alias.empty() && (is_c11() || (dialect == Dialect::legacy && width() == 32));
  }

  bool exists() const {
    if (is_float(type)) return operation <= Operation::max;
    if (operation == Operation::xchg_float) return exchanges_floats();
    return is_c11() ? operation < Operation::inc : operation != Operation::cmpxchg_weak;
  }

  cl_ulong sum(cl_ulong a, int sign, cl_ulong b) const {
    if (is_float(type)) return bits_of(type, value_of(type, a) + sign * value_of(type, b));
    return cut(sign > 0 ? a + b : a - b);
  }
  bool less(cl_ulong a, cl_ulong b) const { return value_of(type, a) < value_of(type, b); }

  cl_ulong apply(cl_ulong old, cl_ulong operand, cl_ulong comparand) const {
    switch (operation) {
      case Operation::add: return sum(old, 1, operand);
      case Operation::sub: return sum(old, -1, operand);
      case Operation::min: return less(operand, old) ? operand : old;
      case Operation::max: return less(old, operand) ? operand : old;
      case Operation::bit_and: return old & operand;
      case Operation::bit_or: return old | operand;
      case Operation::bit_xor: return old ^ operand;
      case Operation::cmpxchg:
      case Operation::cmpxchg_weak: return old == comparand ? operand : old;
      case Operation::inc: return cut(old + 1);
      case Operation::dec: return cut(old - 1);
      default: return operand;
    }
  }

  /// An operand or a cell's first value, such that the cell keeps changing.
  cl_ulong random_value() const {
    const cl_ulong bits = cruller::test_random().bits();
    // Sums of these are exact.
    if (is_float(type))
      return bits_of(type, std::ldexp(static_cast<cl_long>(bits) >> (width() == 64 ? 20 : 50), -2));
    const cl_ulong one_bit = cl_ulong{1} << bits % width();
    // Only C11 promises that signed sums wrap.
    const bool may_wrap = !is_signed(type) || is_c11();
    const cl_ulong small = static_cast<cl_ulong>(static_cast<cl_long>(bits) >> (64 - width() + 13));
    // Counting from here crosses zero or, with 64 bits, carries into the upper half.
    const cl_ulong boundary = (bits & 8) << 29;
    switch (operation) {
      case Operation::add:
      case Operation::sub: return cut(may_wrap ? bits : small);
      case Operation::bit_and: return cut(~one_bit);
      case Operation::bit_or: return one_bit;
      case Operation::xchg_float: return movable_bits<cl_ulong>(Scalar::f64, 1)[0] >> (64 - width());
      // Few values, so that many comparisons succeed; some differ in one half only.
      case Operation::cmpxchg:
      case Operation::cmpxchg_weak: return (bits & 1) | (bits & 2) << (width() - 2) | 0x1230;
      case Operation::inc: return cut(boundary - 1 - bits % 4);
      case Operation::dec: return cut(boundary + bits % 4);
      default: return cut(bits);
    }
  }

  std::vector<cl_ulong> random_values(std::size_t count) const {
    std::vector<cl_ulong> values(count);
    for (cl_ulong& value : values) value = random_value();
    return values;
  }

  void require_functions() const {
    if (operation == Operation::xchg_float) OCL_REQUIRE(float_type());
    if (width() == 64) {
      OCL_REQUIRE("cl_khr_int64_base_atomics");
      if (is_c11() || (operation >= Operation::min && operation <= Operation::bit_xor)) {
        OCL_REQUIRE("cl_khr_int64_extended_atomics");
      }
    }
    if (dialect == Dialect::c11_sub_group) require_sub_groups();
    if (dialect == Dialect::c11_all_devices) OCL_REQUIRE("__opencl_c_atomic_scope_all_devices");
    if (dialect >= Dialect::c11_ordered) OCL_REQUIRE("__opencl_c_atomic_scope_device");
    if (dialect == Dialect::c11_implicit) OCL_REQUIRE("__opencl_c_atomic_order_seq_cst");
    if (!is_float(type)) return;
    // One program holds them all.
    for (const char* kind :
         {"global_atomic_add", "local_atomic_add", "global_atomic_min_max", "local_atomic_min_max"}) {
      OCL_REQUIRE(test_name({"__opencl_c_ext_fp" + std::to_string(width()), kind}));
    }
  }

  /// Skips where the device lacks the functions.
  std::string build_options() const {
    std::string options = alias.empty() ? define_type(type) : "-DT=" + std::string(alias);
    require_functions();
    if (width() == 64) options += " -DWIDE";
    if (is_float(type)) options += " -DREAL";
    if (exchanges_floats() && cruller::test_device().lacks(float_type()).empty()) {
      options.append(" -DFLOAT=").append(name_of(float_type()));
    }
    switch (dialect) {
      case Dialect::legacy: return options + (width() == 64 ? " -DLEGACY=atom" : " -DLEGACY=atomic");
      case Dialect::atom: return options + " -DLEGACY=atom -DATOM_32";
      case Dialect::c11_scoped: return options + " -DSCOPE=memory_scope_work_group " + modern_language();
      case Dialect::c11_sub_group: return options + " -DSCOPE=memory_scope_sub_group " + modern_language();
      case Dialect::c11_all_devices: return options + " -DSCOPE=ALL_DEVICES " + modern_language();
      case Dialect::c11_ordered: return options + " -DORDERED " + modern_language();
      default: return options + " -DIMPLICIT " + modern_language();
    }
  }
};

/// For each value that an operation on one cell returned, the value that it must have left there.
using Steps = std::multimap<cl_ulong, cl_ulong>;

/// Why no order of the steps leads from `first` to `last`; empty if one does. That is an Euler path: each
/// value is left as often as it is reached, and every step can be reached from the first value.
std::string why_no_order(Scalar type, cl_ulong first, Steps steps, cl_ulong last) {
  std::map<cl_ulong, int> surplus{{first, 1}};
  --surplus[last];
  for (const auto& [from, to] : steps) {
    --surplus[from];
    ++surplus[to];
  }
  for (const auto& [value, count] : surplus) {
    if (count < 0) return describe(type, value) + " was read from it more often than it was stored";
  }
  for (std::vector<cl_ulong> reached{first}; !reached.empty();) {
    const auto [begin, end] = steps.equal_range(reached.back());
    reached.pop_back();
    for (auto step = begin; step != end; ++step) reached.push_back(step->second);
    steps.erase(begin, end);
  }
  return steps.empty() ? "" : describe(type, steps.begin()->first) + " was read from it but never stored";
}

/// A size of work-group that `kernel` runs as one sub-group.
std::size_t size_of_lone_sub_group() {
  for (std::size_t size = cruller::group_size_up_to(usual_group_size); size > 1; size /= 2) {
    std::size_t count = 0;
    OCL_CALL(clGetKernelSubGroupInfo, kernel, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof size,
             &size, sizeof count, &count, nullptr);
    if (count == 1) return size;
  }
  return 1;
}

void check_contention(AtomicCase test) {
  if (!test.alias.empty())
    test.type = cruller::integer_type(device_info<cl_uint>(CL_DEVICE_ADDRESS_BITS) / 8, is_signed(test.type));
  constexpr Word cells_in_set = 8;
  constexpr std::size_t groups = 8;
  create_kernel("compiler_atomic", test.on_local ? "on_local" : "on_global", test.build_options());
  const bool in_sub_group = test.dialect == Dialect::c11_sub_group;
  const std::size_t operations =
      2 * set_groups(groups, in_sub_group ? size_of_lone_sub_group() : usual_group_size);
  const Word stride = test.on_local || in_sub_group || test.dialect == Dialect::c11_scoped ? cells_in_set : 0;
  const auto first = test.random_values(cells_in_set + (groups - 1) * stride);
  const auto in = test.random_values(2 * operations);

  OCL_CREATE_BUFFER_FROM(buf[2], packed(test.type, first));
  const auto olds =
      run_kernel(packed(test.type, in), cruller::random_bits<cl_uchar>(operations * size_of(test.type)),
                 buf[2], word(test.operation), stride);
  const auto last = cruller::read_buffer<cl_uchar>(buf[2]);

  std::vector<Steps> steps(first.size());
  for (std::size_t i = 0; i < operations; ++i) {
    const std::size_t item = i / 2;
    const std::size_t cell = item / locals[0] * stride + (i % 2 == 0 ? 0 : 1 + item % (cells_in_set - 1));
    const cl_ulong old = load_bits(test.type, olds.data(), i);
    steps[cell].emplace(old, test.apply(old, in[2 * i], in[2 * i + 1]));
  }
  for (std::size_t cell = 0; cell < first.size(); ++cell) {
    const cl_ulong final = load_bits(test.type, last.data(), cell);
    const std::string why = why_no_order(test.type, first[cell], steps[cell], final);
    const std::string message = "no order of " + std::to_string(steps[cell].size()) +
                                " operations takes cell " + std::to_string(cell) + " from " +
                                describe(test.type, first[cell]) + " to " + describe(test.type, final) +
                                ": " + why;
    OCL_ASSERTM(why.empty(), message.c_str());
  }
}

void add_contention_tests(const char* prefix, Dialect dialect, Scalar type, std::string_view alias = {}) {
  for (std::size_t index = 0; index < std::size(operation_names); ++index) {
    for (const bool on_local : {false, true}) {
      const AtomicCase test{dialect, static_cast<Operation>(index), on_local, type, alias};
      if (!test.exists()) continue;
      const Scalar named = test.operation == Operation::xchg_float ? test.float_type() : type;
      add_test(test_name({prefix, operation_names[index], on_local ? "local" : "global",
                          alias.empty() ? name_of(named) : alias}),
               both_builds_if(type == Scalar::u32 &&
                              (dialect == Dialect::legacy || dialect == Dialect::c11_scoped)),
               [test] { check_contention(test); });
    }
  }
}

/// The options of a dialect's program for `uint`, which also holds the kernels of the tests below.
std::string options_of(Dialect dialect) {
  return AtomicCase{dialect, Operation::add, false, Scalar::u32}.build_options();
}

void check_flag(Dialect dialect) {
  create_kernel("compiler_atomic", "flag_has_one_winner", options_of(dialect));
  check_each_group([](Words& values, Word) { values = Words(values.size(), values[0] + 3); });
}

const bool atomics_added = [] {
  using enum Scalar;
  for (const Scalar type : {i32, u32, i64, u64}) {
    add_contention_tests("compiler_atomic", Dialect::legacy, type);
    add_contention_tests("compiler_atomic_c11", Dialect::c11_scoped, type);
  }
  for (const Scalar type : {i32, u32}) add_contention_tests("compiler_atomic_atom", Dialect::atom, type);
  for (const Scalar type : {f32, f64}) add_contention_tests("compiler_atomic_c11", Dialect::c11_scoped, type);
  cruller::add_test("compiler_atomic_c11_flag", [] { check_flag(Dialect::c11_scoped); });
  for (const auto& [prefix, dialect] : {std::pair{"compiler_atomic_c11_device", Dialect::c11_ordered},
                                        {"compiler_atomic_c11_seq_cst", Dialect::c11_implicit}}) {
    for (const Scalar type : {i32, u32}) add_contention_tests(prefix, dialect, type);
    cruller::add_test(test_name({prefix, "flag"}), [dialect = dialect] { check_flag(dialect); });
  }
  add_contention_tests("compiler_atomic_c11_sub_group", Dialect::c11_sub_group, u32);
  add_contention_tests("compiler_atomic_c11_all_devices", Dialect::c11_all_devices, u32);
  // Each program takes long to build, so these serve as the wide types of the dialects without a scope.
  add_contention_tests("compiler_atomic_c11_device", Dialect::c11_ordered, i64, "intptr_t");
  add_contention_tests("compiler_atomic_c11_device", Dialect::c11_ordered, u64, "size_t");
  add_contention_tests("compiler_atomic_c11_seq_cst", Dialect::c11_implicit, i64, "ptrdiff_t");
  add_contention_tests("compiler_atomic_c11_seq_cst", Dialect::c11_implicit, u64, "uintptr_t");
  return true;
}();

}  // namespace

static void compiler_atomic_result_unused() {
  create_kernel("compiler_atomic", "histogram", options_of(Dialect::legacy));
  const Words in = cruller::random_bits<Word>(set_groups(40));
  Words expected(16);
  for (const Word value : in) {
    expected[value % 16] += value % 2 * (value >> 8);
    expected[0] += value / 2 % 2;
    expected[2] = std::max(expected[2], value);
    expected[4] ^= value;
  }
  OCL_ASSERT_EQUAL(run_kernel(in, Words(16)), expected);
}
MAKE_UTEST_FROM_FUNCTION(compiler_atomic_result_unused);

static void compiler_atomic_product_by_retry() {
  create_kernel("compiler_atomic", "product_by_retry", options_of(Dialect::legacy));
  check_each_group([](Words& values, Word) {
    Word product = 1;
    for (const Word value : values) product *= 2 * value + 1;
    values.assign(values.size(), product);
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_atomic_product_by_retry);

static void compiler_atomic_c11_initial_values() {
  OCL_REQUIRE("__opencl_c_program_scope_global_variables");
  create_kernel("compiler_atomic", "initial_values", options_of(Dialect::c11_scoped) + " -DPROGRAM_SCOPE");
  set_groups(1, 1);
  check_kernel(Words(1), Words{0x12345678, 0, 1});
}
MAKE_UTEST_FROM_FUNCTION(compiler_atomic_c11_initial_values);

static void compiler_atomic_c11_global_flag() {
  create_kernel("compiler_atomic", "global_flag_has_one_winner",
                options_of(Dialect::c11_scoped) + " -DGLOBAL_FLAG");
  set_groups(1);
  // The first word is the flag, which the kernel clears.
  OCL_ASSERT(run_kernel(Words(1), Words{~0U, 0})[1] == 3);
}
MAKE_UTEST_FROM_FUNCTION(compiler_atomic_c11_global_flag);

static void compiler_atomic_c11_expected_in_memory() {
  create_kernel("compiler_atomic", "expected_in_memory",
                options_of(Dialect::c11_scoped) + " -DEXPECTED_IN_MEMORY");
  constexpr Word forms = 8;
  const Words in = cruller::random_bits<Word>(set_groups(1));
  Words expected;
  for (const Word value : in) {
    for (Word form = 0; form < forms; ++form) expected.push_back(fold_all(value, {0, value, value + 7}));
  }
  OCL_CREATE_BUFFER(buf[2], 0, 2 * in.size() * sizeof(Word), nullptr);
  const Words out =
      run_kernel(in, opposite_of(expected), buf[2], cruller::LocalBytes{2 * in.size() * sizeof(Word)});
  OCL_ASSERT_PARTS(out, expected, [](std::size_t index) { return index % forms < 4 ? "global" : "local"; });
}
MAKE_UTEST_FROM_FUNCTION(compiler_atomic_c11_expected_in_memory);

static void compiler_atomic_c11_fences() {
  create_kernel("compiler_atomic", "fenced_last_one_sums", options_of(Dialect::c11_scoped));
  check_each_group(
      [](Words& values, Word) { values = Words(values.size(), std::reduce(values.begin(), values.end())); });
}
MAKE_UTEST_FROM_FUNCTION(compiler_atomic_c11_fences);

static void compiler_atomic_c11_acquire_release() {
  OCL_REQUIRE("__opencl_c_atomic_order_acq_rel");
  OCL_REQUIRE("__opencl_c_atomic_scope_device");
  create_kernel("compiler_atomic", "last_one_copies", options_of(Dialect::c11_scoped) + " -DACROSS_GROUPS");
  const Words in = cruller::random_bits<Word>(set_groups(20));
  OCL_CREATE_BUFFER_FROM(buf[2], opposite_of(in));
  OCL_CREATE_BUFFER_FROM(buf[3], Words(1));
  check_kernel(in, in, buf[2], buf[3]);
}
MAKE_UTEST_FROM_FUNCTION(compiler_atomic_c11_acquire_release);
