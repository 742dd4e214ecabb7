// Asynchronous copies between global and local memory.
#include "compiler_support.hpp"

using namespace compiler_support;

namespace {

struct CopiedType {
  const char* name;
  cruller::Scalar scalar;
  std::size_t bytes;
  std::size_t judged_bytes;  ///< Leaves out the fourth lane of a 3-vector.
};

constexpr CopiedType copied_types[] = {{"uchar", cruller::Scalar::u8, 1, 1},
                                       {"short3", cruller::Scalar::i16, 8, 6},
                                       {"float", cruller::Scalar::f32, 4, 4},
                                       {"uint16", cruller::Scalar::u32, 64, 64}};

struct CopyForm {
  const char* name;
  bool to_local;
  Word stride;
};

constexpr CopyForm copy_forms[] = {
    {"to_local", true, 1}, {"to_global", false, 1}, {"gather", true, 3}, {"scatter", false, 5}};

void check_copy(const CopyForm& form, const CopiedType& type) {
  constexpr std::size_t groups = 3;
  OCL_CREATE_KERNEL_FROM_FILE("compiler_async", test_name({form.name, type.name}));
  set_groups(groups);
  // Fewer elements than work-items, and more; no count is a multiple of the group's size.
  for (const Word count : {1U, 37U, 211U}) {
    require_local_memory(count * type.bytes);
    const std::size_t bytes = groups * count * form.stride * type.bytes;
    const Words in = movable_bits<Word>(type.scalar, bytes / sizeof(Word) + 1);
    const auto before = cruller::random_bits<cl_uchar>(bytes);
    auto got = run_kernel(in, before, cruller::LocalBytes{count * type.bytes}, count, form.stride);
    auto expected = before;
    for (std::size_t i = 0; i < groups * count; ++i) {
      const std::size_t from = (form.to_local ? i * form.stride : i) * type.bytes;
      const std::size_t to = (form.to_local ? i : i * form.stride) * type.bytes;
      std::copy_n(reinterpret_cast<const cl_uchar*>(in.data()) + from, type.judged_bytes, &expected[to]);
      for (std::size_t open = type.judged_bytes; open < type.bytes; ++open)
        expected[to + open] = got[to + open];
    }
    OCL_ASSERT_EQUAL(got, expected);
  }
}

const bool copies_added = [] {
  for (const CopiedType& type : copied_types) {
    for (const CopyForm& form : copy_forms) {
      cruller::add_test(test_name({"compiler_async", form.name, type.name}), [&] { check_copy(form, type); });
    }
  }
  return true;
}();

}  // namespace

static void compiler_async_shared_event() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_async", "shared_event");
  check_each_group([](Words& values, Word) { pass_round(values, values.size() / 3); });
}
MAKE_UTEST_FROM_FUNCTION(compiler_async_shared_event);

static void compiler_async_event_list() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_async", "event_list");
  check_each_group([](Words& values, Word) {
    std::reverse(values.begin(), values.end());
    const Word first = values.back();
    for (Word& value : values) value = fold(first, value);
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_async_event_list);

static void compiler_async_in_loop() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_async", "in_loop");
  check_each_group([](Words& values, Word group) {
    Words digests(values.size());
    for (Word turn = 0; turn <= group; ++turn, pass_round(values, 1)) {
      std::transform(digests.begin(), digests.end(), values.begin(), digests.begin(), fold);
    }
    values = digests;
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_async_in_loop);

static void compiler_async_uniform_branches() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_async", "uniform_branches");
  check_each_group([](Words& values, Word) { std::reverse(values.begin(), values.end()); });
}
MAKE_UTEST_FROM_FUNCTION(compiler_async_uniform_branches);

static void compiler_async_two_dimensions() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_async", "two_dimensions");
  set_range({1, 1, 1}, {7, 9, 1});
  const Words in = cruller::random_bits<Word>(211);
  OCL_CREATE_BUFFER_FROM(buf[0], in);
  OCL_CREATE_BUFFER_FROM(buf[1], opposite_of(in));
  OCL_SET_ARGS(buf[0], buf[1], cruller::LocalBytes{in.size() * sizeof(Word)}, word(in.size()));
  OCL_NDRANGE(2);
  OCL_ASSERT_EQUAL(cruller::read_buffer<Word>(buf[1]), in);
}
MAKE_UTEST_FROM_FUNCTION(compiler_async_two_dimensions);

static void compiler_async_prefetch() {
  OCL_CREATE_KERNEL_FROM_FILE("compiler_async", "prefetched");
  check_each_group([](Words& values, Word) {
    for (Word& value : values) ++value;
  });
}
MAKE_UTEST_FROM_FUNCTION(compiler_async_prefetch);
