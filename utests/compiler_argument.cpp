// Kernel arguments: scalars, vectors, structs and buffers, and when their values are taken.
#include <numeric>

#include "compiler_support.hpp"

using namespace compiler_support;

namespace {

using cruller::Scalar;
using Bytes = std::vector<cl_uchar>;

void require_parameter_room(std::size_t bytes) {
  if (device_info<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE) < bytes)
    OCL_SKIP("CL_DEVICE_MAX_PARAMETER_SIZE is too small");
}

void check_vector_arguments(Scalar type) {
  OCL_REQUIRE(type);
  const std::size_t size = size_of(type);
  require_parameter_room(64 * size);
  create_kernel("compiler_argument", test_name({"vectors", name_of(type)}));
  const Bytes lanes = movable_bytes((1 + 2 + 3 + 4 + 8 + 16) * size);
  OCL_CREATE_BUFFER_FROM(buf[0], opposite_of(lanes));
  OCL_SET_ARG(0, sizeof(cl_mem), &buf[0]);
  cl_uint index = 1;
  cl_char pad = 0;
  const cl_uchar* next = lanes.data();
  for (const Word width : vector_widths) {
    if (width == 1 || width == 3 || width == 8) OCL_SET_ARG(index++, sizeof pad, &++pad);
    OCL_SET_ARG(index++, std::bit_ceil(width) * size, next);
    next += width * size;
  }
  set_groups(1, 1);
  OCL_NDRANGE(1);
  OCL_ASSERT_EQUAL(cruller::read_buffer<cl_uchar>(buf[0]), lanes);
}

/// A struct, or one of its members. What lies between `padding` and `after_padding` is not compared.
struct Layout {
  std::string name;
  std::size_t size;
  std::size_t padding = 0;
  std::size_t after_padding = 0;
  std::size_t end = size;  ///< Of the last member.
};
using Layouts = std::vector<Layout>;

Layouts of_sizes(std::initializer_list<std::size_t> sizes) {
  Layouts layouts;
  for (const std::size_t size : sizes) layouts.push_back({"size " + std::to_string(size), size});
  return layouts;
}

/// Each member is aligned to its size.
Layout pair_of(const Layout& a, const Layout& b) {
  const std::size_t offset = std::max(a.size, b.size);
  return {a.name + " and " + b.name, 2 * offset, a.size, offset, offset + b.size};
}

void check_struct_arguments(const char* name, const Layouts& layouts) {
  constexpr std::size_t slot_bytes = 384;  // Also in the kernel file.
  require_parameter_room(1024);
  create_kernel("compiler_argument", name);
  Bytes expected = movable_bytes(layouts.size() * slot_bytes);
  OCL_CREATE_BUFFER_FROM(buf[0], opposite_of(expected));
  OCL_SET_ARG(0, sizeof(cl_mem), &buf[0]);
  for (Word i = 0; i < layouts.size(); ++i) OCL_SET_ARG(i + 1, layouts[i].size, &expected[i * slot_bytes]);
  set_groups(1, 1);
  OCL_NDRANGE(1);
  const Bytes got = cruller::read_buffer<cl_uchar>(buf[0]);
  const auto tells_alignment = [](std::size_t byte) { return (byte + 1) % slot_bytes == 0; };
  for (std::size_t byte = 0; byte < got.size(); ++byte) {
    const Layout& layout = layouts[byte / slot_bytes];
    const std::size_t at = byte % slot_bytes;
    if (at >= layout.end || (at >= layout.padding && at < layout.after_padding))
      expected[byte] = tells_alignment(byte) ? 0 : got[byte];
  }
  // Which argument lacks its alignment is a matter of luck, so the cause does not say.
  OCL_ASSERT_PARTS(got, expected, [&](std::size_t byte) {
    return tells_alignment(byte) ? "alignment" : layouts[byte / slot_bytes].name;
  });
}

void add_struct_arguments(const char* name, const Layouts& layouts, Scalar needs = Scalar::u32) {
  add_test(test_name({"compiler_argument", name}), both_builds_if(needs == Scalar::u32), [=] {
    OCL_REQUIRE(needs);
    check_struct_arguments(name, layouts);
  });
}

const bool arguments_added = [] {
  for (const Scalar type : all_scalars) {
    add_test(test_name({"compiler_argument_vectors", name_of(type)}), both_builds_if(type == Scalar::i32),
             [=] { check_vector_arguments(type); });
  }
  add_struct_arguments("small_structs",
                       of_sizes({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 24, 31, 32, 33}));
  add_struct_arguments("large_structs", of_sizes({63, 64, 65, 127, 128, 129, 257}));
  // A compiler may limit the alignments that it offers, but a long16 needs the largest of these.
  add_struct_arguments("aligned_structs", of_sizes({1, 2, 1, 4, 1, 8, 1, 16, 1, 32, 1, 64, 1, 128}),
                       Scalar::i64);

  const Layout byte{"uchar", 1}, integer{"uint", 4}, single{"float", 4}, wide{"ulong", 8}, real{"double", 8};
  const Layouts narrow{byte, {"ushort", 2}, integer, single, {"float2", 8}};
  Layouts pairs;
  for (const Layout& a : narrow) {
    for (const Layout& b : narrow) pairs.push_back(pair_of(a, b));
  }
  add_struct_arguments("narrow_members", pairs);
  pairs.clear();
  for (const Layout& a : {byte, integer, single})
    pairs.insert(pairs.end(), {pair_of(a, wide), pair_of(a, real), pair_of(wide, a), pair_of(real, a)});
  pairs.insert(pairs.end(),
               {pair_of(wide, wide), pair_of(wide, real), pair_of(real, wide), pair_of(real, real)});
  add_struct_arguments("wide_members", pairs, Scalar::f64);
  add_struct_arguments("vector_members",
                       {pair_of(byte, {"float4", 16}), pair_of(byte, {"uint8", 32}),
                        pair_of(byte, {"float16", 64}), pair_of(byte, {"ulong16", 128})},
                       Scalar::i64);
  return true;
}();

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
  create_kernel("compiler_argument", "narrow_scalars");
  set_groups(5, 1);
  // Each has its top bit set, so a wrong extension shows.
  check_kernel(Words{0, 1, 2, 3, 4}, std::vector<cl_int>{-128, 0xfedc, 0x81, -123456789, -2}, cl_char{-128},
               cl_ushort{0xfedc}, cl_uchar{0x81}, cl_int{-123456789}, cl_short{-2});
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_argument_narrow_scalars);

static void compiler_argument_structs() {
  create_kernel("compiler_argument", "structs");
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
MAKE_TEST_OF_BOTH_BUILDS(compiler_argument_structs);

static void compiler_argument_indexed_struct() {
  create_kernel("compiler_argument", "indexed_struct");
  const Words in = cruller::random_bits<Word>(set_groups(4));
  const Table table = random_table();
  Words expected;
  for (const Word index : in) expected.push_back(table[index % 50]);
  check_kernel(in, expected, table);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_argument_indexed_struct);

static void compiler_argument_changed_copy() {
  create_kernel("compiler_argument", "changed_copy");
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
MAKE_TEST_OF_BOTH_BUILDS(compiler_argument_changed_copy);

static void compiler_argument_many() {
  create_kernel("compiler_argument", "many");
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
MAKE_TEST_OF_BOTH_BUILDS(compiler_argument_many);

static void compiler_argument_unused() {
  create_kernel("compiler_argument", "unused");
  const Words in = cruller::random_bits<Word>(set_groups(2));
  Words expected = in;
  for (Word& value : expected) value += 1234;
  OCL_CREATE_BUFFER_FROM(buf[2], in);
  check_kernel(in, expected, buf[2], cl_uint4{{1, 2, 3, 4}}, cruller::LocalBytes{16}, Word{1234});
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_argument_unused);

static void compiler_argument_null_buffer() {
  create_kernel("compiler_argument", "optional");
  const Words present = cruller::random_bits<Word>(set_groups(2));
  Words expected = present;
  for (Word& value : expected) value = fold(7, value);
  OCL_CREATE_BUFFER_FROM(buf[2], present);
  check_kernel(opposite_of(present), expected, cl_mem{}, buf[2]);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_argument_null_buffer);

static void compiler_argument_same_buffer_twice() {
  create_kernel("compiler_argument", "aliased");
  Words values = cruller::random_bits<Word>(set_groups(2));
  OCL_CREATE_BUFFER_FROM(buf[0], values);
  OCL_SET_ARGS(buf[0], buf[0]);
  OCL_NDRANGE(1);
  for (Word& value : values) value = (value + 1) * 3 + 5;
  OCL_ASSERT_EQUAL(cruller::read_buffer<Word>(buf[0]), values);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_argument_same_buffer_twice);

// A launch keeps the values that were set when it was enqueued, and they stay set for the next one.
static void compiler_argument_taken_at_enqueue() {
  create_kernel("compiler_argument", "fold_in");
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
MAKE_TEST_OF_BOTH_BUILDS(compiler_argument_taken_at_enqueue);

// A single byte comes before each, so that none is aligned by chance.
static void compiler_argument_local_alignments() {
  OCL_REQUIRE(Scalar::i64);
  create_kernel("compiler_argument", "local_alignments");
  const Words sizes{2, 4, 8, 16, 32, 64, 128};
  OCL_CREATE_BUFFER(buf[0], 0, sizes.size() * sizeof(Word), nullptr);
  OCL_SET_ARG(0, sizeof(cl_mem), &buf[0]);
  for (Word i = 0; i < sizes.size(); ++i) {
    OCL_SET_ARG(2 * i + 1, 1, nullptr);
    OCL_SET_ARG(2 * i + 2, sizes[i], nullptr);
  }
  set_groups(1, 1);
  OCL_NDRANGE(1);
  const Words misaligned = cruller::read_buffer<Word>(buf[0]);
  OCL_ASSERT_EQUAL(misaligned, Words(sizes.size(), 0), sizes);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_argument_local_alignments);
