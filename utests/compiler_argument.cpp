// Kernel arguments: scalars, vectors, structs and buffers, and when their values are taken.
#include <numeric>

#include "compiler_support.hpp"

using namespace compiler_support;

namespace {

/// `Bits` is the unsigned type of `type`'s size.
template <class Bits>
void check_vector_arguments(cruller::Scalar type) {
  OCL_REQUIRE(type);
  if (device_info<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE) < 64 * sizeof(Bits)) {
    OCL_SKIP("CL_DEVICE_MAX_PARAMETER_SIZE is too small");
  }
  OCL_CREATE_KERNEL_FROM_FILE("compiler_argument", test_name({"vectors", name_of(type)}));
  const std::vector<Bits> lanes = movable_bits<Bits>(type, 1 + 2 + 3 + 4 + 8 + 16);
  OCL_CREATE_BUFFER_FROM(buf[0], opposite_of(lanes));
  OCL_SET_ARG(0, sizeof(cl_mem), &buf[0]);
  cl_uint index = 1;
  cl_char pad = 0;
  const Bits* next = lanes.data();
  for (const std::size_t width : {1U, 2U, 3U, 4U, 8U, 16U}) {
    if (width == 1 || width == 3 || width == 8) OCL_SET_ARG(index++, sizeof pad, &++pad);
    OCL_SET_ARG(index++, (width == 3 ? 4 : width) * sizeof(Bits), next);
    next += width;
  }
  set_groups(1, 1);
  OCL_NDRANGE(1);
  OCL_ASSERT_EQUAL(cruller::read_buffer<Bits>(buf[0]), lanes);
}

template <class Bits>
bool add_vector_arguments(cruller::Scalar type) {
  return cruller::add_test(test_name({"compiler_argument_vectors", name_of(type)}),
                           [=] { check_vector_arguments<Bits>(type); });
}

using enum cruller::Scalar;
const bool vector_arguments_added =
    add_vector_arguments<cl_uchar>(i8) && add_vector_arguments<cl_ushort>(i16) &&
    add_vector_arguments<cl_uint>(i32) && add_vector_arguments<cl_ulong>(i64) &&
    add_vector_arguments<cl_uint>(f32) && add_vector_arguments<cl_ulong>(f64);

struct Mixed {
  cl_char c;
  struct {
    cl_short s;
    cl_uint4 lanes;
  } inner;
  cl_uchar bytes[3];
};

using Table = std::array<Word, 50>;

Table random_table() { return cruller::random_bits<Table>(1)[0]; }

}  // namespace

static void compiler_argument_narrow_scalars() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_argument", "narrow_scalars");
  set_groups(5, 1);
  // Each has its top bit set, so a wrong extension shows.
  check_kernel(Words{0, 1, 2, 3, 4}, std::vector<cl_int>{-128, 0xfedc, 0x81, -123456789, -2}, cl_char{-128},
               cl_ushort{0xfedc}, cl_uchar{0x81}, cl_int{-123456789}, cl_short{-2});
}
MAKE_UTEST_FROM_FUNCTION(compiler_argument_narrow_scalars);

static void compiler_argument_structs() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_argument", "structs");
  set_groups(1);
  Words in(set_groups(1 + 3 * 4 * 7 / locals[0]));
  std::iota(in.begin(), in.end(), 0);
  const std::array<cl_uchar, 3> tiny{0x91, 0x22, 0xb3};
  const Mixed mixed{-5, {-300, {{1, 2, 3, 0xdeadbeef}}}, {0xc4, 0x55, 0xe6}};
  const std::array<cl_uchar, 4> either{0x17, 0xf8, 0x39, 0x8a};
  Words expected;
  for (const Word i : in) {
    const Word seen[7] = {tiny[i % 3],        word(mixed.c), word(mixed.inner.s), mixed.inner.lanes.s[3],
                          mixed.bytes[i % 3], word(-77),     either[i % 4]};
    expected.push_back(seen[i % 7]);
  }
  check_kernel(in, expected, tiny, mixed, cl_char{-77}, either);
}
MAKE_UTEST_FROM_FUNCTION(compiler_argument_structs);

static void compiler_argument_indexed_struct() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_argument", "indexed_struct");
  const Words in = cruller::random_bits<Word>(set_groups(4));
  const Table table = random_table();
  Words expected;
  for (const Word index : in) expected.push_back(table[index % 50]);
  check_kernel(in, expected, table);
}
MAKE_UTEST_FROM_FUNCTION(compiler_argument_indexed_struct);

static void compiler_argument_changed_copy() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_argument", "changed_copy");
  const Words in = cruller::random_bits<Word>(set_groups(4));
  const Table table = random_table();
  const Word scalar = 0x12345678;
  Words expected;
  for (const Word mine : in) {
    Table copy = table;
    copy[mine % 50] += mine;
    expected.push_back(fold_all(scalar ^ mine, {copy[mine % 50], copy[(mine >> 8) % 50]}));
  }
  check_kernel(in, expected, table, scalar);
}
MAKE_UTEST_FROM_FUNCTION(compiler_argument_changed_copy);

static void compiler_argument_many() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_argument", "many");
  const Words values = cruller::random_bits<Word>(56);
  OCL_CREATE_BUFFER_FROM(buf[0], opposite_of(values));
  OCL_SET_ARG(0, sizeof(cl_mem), &buf[0]);
  // Last to first, since the order of the calls must not matter.
  for (auto index = word(values.size()); index > 0; --index)
    OCL_SET_ARG(index, sizeof(Word), &values[index - 1]);
  set_groups(1, 1);
  OCL_NDRANGE(1);
  OCL_ASSERT_EQUAL(cruller::read_buffer<Word>(buf[0]), values);
}
MAKE_UTEST_FROM_FUNCTION(compiler_argument_many);

static void compiler_argument_unused() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_argument", "unused");
  const Words in = cruller::random_bits<Word>(set_groups(2));
  Words expected = in;
  for (Word& value : expected) value += 1234;
  OCL_CREATE_BUFFER_FROM(buf[2], in);
  check_kernel(in, expected, buf[2], cl_uint4{{1, 2, 3, 4}}, cruller::LocalBytes{16}, Word{1234});
}
MAKE_UTEST_FROM_FUNCTION(compiler_argument_unused);

static void compiler_argument_null_buffer() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_argument", "optional");
  const Words present = cruller::random_bits<Word>(set_groups(2));
  Words expected = present;
  for (Word& value : expected) value = fold(7, value);
  OCL_CREATE_BUFFER_FROM(buf[2], present);
  check_kernel(opposite_of(present), expected, cl_mem{}, buf[2]);
}
MAKE_UTEST_FROM_FUNCTION(compiler_argument_null_buffer);

static void compiler_argument_same_buffer_twice() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_argument", "aliased");
  Words values = cruller::random_bits<Word>(set_groups(2));
  OCL_CREATE_BUFFER_FROM(buf[0], values);
  OCL_SET_ARGS(buf[0], buf[0]);
  OCL_NDRANGE(1);
  for (Word& value : values) value = (value + 1) * 3 + 5;
  OCL_ASSERT_EQUAL(cruller::read_buffer<Word>(buf[0]), values);
}
MAKE_UTEST_FROM_FUNCTION(compiler_argument_same_buffer_twice);

// A launch keeps the values that were set when it was enqueued, and they stay set for the next one.
static void compiler_argument_taken_at_enqueue() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_argument", "fold_in");
  Words digests = cruller::random_bits<Word>(set_groups(2));
  OCL_CREATE_BUFFER_FROM(buf[0], digests);
  OCL_SET_ARG(0, sizeof(cl_mem), &buf[0]);
  for (const Word step : cruller::random_bits<Word>(8)) {
    OCL_SET_ARG(1, sizeof step, &step);
    OCL_NDRANGE(1);
    OCL_NDRANGE(1);
    for (Word& digest : digests) digest = fold_all(digest, {step, step});
  }
  OCL_ASSERT_EQUAL(cruller::read_buffer<Word>(buf[0]), digests);
}
MAKE_UTEST_FROM_FUNCTION(compiler_argument_taken_at_enqueue);
