// Structs, unions, their padding, and private arrays with run-time indices.
#include <cstddef>
#include <cstring>

#include "compiler_support.hpp"

using namespace compiler_support;

namespace {

struct Padded {
  cl_char c;
  cl_int i;
  cl_short s;
  cl_uchar3 lanes;
  cl_uchar tail;
};

struct Nested {
  cl_uchar tag;
  Padded items[2];
  cl_uint4 wide;
  cl_ushort last;
};

struct [[gnu::packed]] Packed {
  cl_uchar tag;
  cl_uint word;
  cl_ushort pair;
};

Word digest_of(const Padded& p) { return fold_all(word(p.c), {word(p.i), word(p.s), p.lanes.s[2], p.tail}); }

/// A store may change padding and the fourth lane of a 3-vector, so only these are compared.
std::vector<cl_int> members_of(const std::vector<Padded>& structs) {
  std::vector<cl_int> members;
  for (const Padded& p : structs) {
    members.insert(members.end(), {p.c, p.i, p.s, p.lanes.s[0], p.lanes.s[1], p.lanes.s[2], p.tail});
  }
  return members;
}

template <class T>
std::vector<cl_uchar> bytes_of(const std::vector<T>& elements) {
  const auto* first = reinterpret_cast<const cl_uchar*>(elements.data());
  return {first, first + elements.size() * sizeof(T)};
}

}  // namespace

static void compiler_aggregate_layout() {
  create_kernel("compiler_aggregate", "layout");
  set_groups(1, 1);
  const Words expected{sizeof(Padded),
                       offsetof(Padded, i),
                       offsetof(Padded, s),
                       offsetof(Padded, lanes),
                       offsetof(Padded, tail),
                       sizeof(Nested),
                       offsetof(Nested, items) + sizeof(Padded),
                       offsetof(Nested, wide),
                       offsetof(Nested, last),
                       sizeof(Packed),
                       64,  // A struct with a member aligned to 32 bytes,
                       32,  // and that member's offset.
                       8,   // A union of a uint and five bytes.
                       sizeof(cl_uint3),
                       4};  // vec_step(uint3)
  check_kernel(Words(sizeof(Nested)), expected);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_aggregate_layout);

static void compiler_aggregate_read_nested() {
  create_kernel("compiler_aggregate", "read_nested");
  const auto in = cruller::random_bits<Nested>(set_groups(2));
  Words expected;
  for (const Nested& n : in)
    expected.push_back(fold_all(digest_of(n.items[n.tag & 1]), {n.wide.s[2], n.last}));
  check_kernel(in, expected);
}
MAKE_UTEST_FROM_FUNCTION(compiler_aggregate_read_nested);

static void compiler_aggregate_write_member() {
  create_kernel("compiler_aggregate", "write_member");
  const Words in = cruller::random_bits<Word>(set_groups(2));
  const auto before = cruller::random_bits<Padded>(in.size());
  std::vector<cl_int> expected = members_of(before);
  for (std::size_t i = 0; i < in.size(); ++i) {
    constexpr std::size_t member[5] = {0, 1, 2, 4, 6};
    constexpr int shift[5] = {25, 0, 17, 24, 24};
    expected[7 * i + member[in[i] % 5]] = as_signed(in[i] >> shift[in[i] % 5]);
  }
  OCL_ASSERT_EQUAL(members_of(run_kernel(in, before)), expected);
}
MAKE_UTEST_FROM_FUNCTION(compiler_aggregate_write_member);

static void compiler_aggregate_copy_through_spaces() {
  create_kernel("compiler_aggregate", "copy_through_spaces");
  const auto in = cruller::random_bits<Padded>(set_groups(1));
  const auto got = run_kernel(in, cruller::random_bits<Padded>(in.size()));
  OCL_ASSERT_EQUAL(members_of(got), members_of({in.rbegin(), in.rend()}));
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_aggregate_copy_through_spaces);

static void compiler_aggregate_packed_members() {
  create_kernel("compiler_aggregate", "packed_members");
  const auto in = cruller::random_bits<Packed>(set_groups(2));
  std::vector<Packed> expected;
  expected.reserve(in.size());
  for (const Packed& p : in)
    expected.push_back({static_cast<cl_uchar>(p.word >> 24), p.word + p.pair, p.tag});
  check_kernel(in, bytes_of(expected));
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_aggregate_packed_members);

static void compiler_aggregate_select_struct() {
  create_kernel("compiler_aggregate", "select_struct");
  check_each([](Word a, Word b) {
    return a < b ? fold_all(1, {a, 2, 3, b & 0xff}) : fold_all(word(-1), {b, word(-2), a & 0xff, 4});
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_aggregate_select_struct);

static void compiler_aggregate_partial_initialiser() {
  create_kernel("compiler_aggregate", "partial_initialiser");
  check_each([](Word a, Word b) {
    Word digest = 0;
    for (Word turn = 0; turn <= a % 3; ++turn) {
      const Padded read = (b + turn) % 3 == 1 ? Padded{.i = as_signed(a), .s = 7} : Padded{};
      digest = fold_all(digest, {digest_of(read), (b + turn + 1) % 3 == a % 3 ? 5U : 0U});
    }
    return digest;
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_aggregate_partial_initialiser);

static void compiler_aggregate_union_parts() {
  create_kernel("compiler_aggregate", "union_parts");
  check_each([](Word a, Word b) {
    reinterpret_cast<cl_uchar*>(&a)[b % 4] = static_cast<cl_uchar>(b >> 24);
    cl_ushort pairs[2];
    std::memcpy(pairs, &a, sizeof a);
    return fold(a, pairs[b >> 2 & 1]);
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_aggregate_union_parts);

static void compiler_aggregate_union_float() {
  create_kernel("compiler_aggregate", "union_float");
  // The kernel adds to the exponent's bits.
  check_each([](Word a, Word b) { return (a >> 8 | 1) << b % 8; });
}
MAKE_UTEST_FROM_FUNCTION(compiler_aggregate_union_float);

static void compiler_aggregate_union_vector() {
  create_kernel("compiler_aggregate", "union_vector");
  check_each([](Word a, Word b) {
    Word lanes[4] = {a, b, ~a, ~b};
    std::memset(reinterpret_cast<cl_uchar*>(lanes) + a % 8 * 2, 0, 2);
    return fold_all(lanes[0], {lanes[1], lanes[2], lanes[3]});
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_aggregate_union_vector);

static void compiler_aggregate_array_histogram() {
  create_kernel("compiler_aggregate", "array_histogram");
  check_each([](Word a, Word b) {
    const auto weight_of = [a](Word digit) {
      Word weight = 0;
      for (Word place = 0; place < 8; ++place) weight += (a >> 4 * place) % 16 == digit ? 4 * place + 1 : 0;
      return weight;
    };
    return fold(weight_of(b % 16), weight_of(a % 16));
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_aggregate_array_histogram);

static void compiler_aggregate_array_sort() {
  create_kernel("compiler_aggregate", "array_sort");
  check_each([](Word a, Word b) {
    std::vector<cl_int> bytes;
    for (Word i = 0; i < 8; ++i) bytes.push_back(static_cast<cl_char>(byte_of(i < 4 ? a : b, i % 4)));
    std::sort(bytes.begin(), bytes.end());
    return fold_all(0, bytes);
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_aggregate_array_sort);

static void compiler_aggregate_array_two_dimensions() {
  create_kernel("compiler_aggregate", "array_two_dimensions");
  check_each([](Word a, Word b) {
    Word digest = 0;
    for (Word column = 0; column < 5; ++column) {
      const bool replaced = a % 3 == b % 3 && column == b % 5;
      digest = fold(digest, (replaced ? b : a + b % 3 * 10 + column) & 0xffff);
    }
    return digest;
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_aggregate_array_two_dimensions);

static void compiler_aggregate_array_of_vectors() {
  create_kernel("compiler_aggregate", "array_of_vectors");
  check_each([](Word a, Word b) {
    const Word i = b % 4;
    return fold_all(a + i, {a % 4 == i ? 0 : b + i, (a ^ b) + i});
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_aggregate_array_of_vectors);

static void compiler_aggregate_array_of_pointers() {
  create_kernel("compiler_aggregate", "array_of_pointers");
  check_each([](Word a, Word b) {
    Word values[3] = {1, 2, 3};
    values[a % 3] += a;
    values[b % 3] *= b;
    return fold_all(values[0], {values[1], values[2]});
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_aggregate_array_of_pointers);

static void compiler_aggregate_array_spilled() {
  create_kernel("compiler_aggregate", "array_spilled");
  check_each([](Word a, Word b) {
    // 205 is the inverse of 5 modulo 256.
    const auto stored_at = [a, b](Word index) { return b + (index - a) * 205 % 256; };
    return fold(stored_at(b), stored_at(b >> 8));
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_aggregate_array_spilled);
