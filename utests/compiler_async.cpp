// Asynchronous copies between global and local memory.
#include "compiler_support.hpp"

using namespace compiler_support;

namespace {

using cruller::Scalar;

struct CopyForm {
  const char* name;
  bool to_local;
  Word stride;  ///< With 1, the kernel makes a plain copy.
};

constexpr CopyForm copy_forms[] = {
    {"to_local", true, 1}, {"to_global", false, 1}, {"gather", true, 3}, {"scatter", false, 5}};

void check_copy(const CopyForm& form, Scalar type, Word width) {
  constexpr std::size_t groups = 2;
  OCL_REQUIRE(type);
  create_kernel("compiler_async", test_name({"copy", name_of(type)}));
  set_groups(groups);
  // A vector of three is copied as one of four.
  const std::size_t size = std::bit_ceil(width) * size_of(type);
  // Fewer elements than work-items, and more; no count is a multiple of the group's size. The
  // kernel says why most types have one count.
  for (const Word count : size == 1 || size == 128 ? Words{131, 37, 1} : Words{5}) {
    require_local_memory(count * size);
    const auto in = movable_bytes(groups * count * form.stride * size);
    const auto before = opposite_of(in);
    const auto got = run_kernel(in, before, cruller::LocalBytes{count * size}, width, word(form.to_local),
                                count, form.stride);
    auto expected = before;
    for (std::size_t i = 0; i < groups * count; ++i) {
      const std::size_t spread = i * form.stride;
      std::copy_n(&in[(form.to_local ? spread : i) * size], size,
                  &expected[(form.to_local ? i : spread) * size]);
    }
    OCL_ASSERT_PARTS(got, expected, [&](std::size_t byte) {
      return byte % size < width * size_of(type) ? "elements" : "fourth lane";
    });
  }
}

const bool copies_added = [] {
  for (const Scalar type : all_scalars) {
    for (const Word width : vector_widths) {
      for (const CopyForm& form : copy_forms) {
        add_test(test_name({"compiler_async", form.name, type_name(type, width)}),
                 both_builds_if(type == Scalar::u32 && width == 4 && form.stride == 3),
                 [=] { check_copy(form, type, width); });
      }
    }
  }
  return true;
}();

}  // namespace

static void compiler_async_shared_event() {
  create_kernel("compiler_async", "shared_event");
  check_each_group([](Words& values, Word) { pass_round(values, values.size() / 3); });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_async_shared_event);

static void compiler_async_event_list() {
  create_kernel("compiler_async", "event_list");
  check_each_group([](Words& values, Word) {
    std::reverse(values.begin(), values.end());
    const Word first = values.back();
    for (Word& value : values) value = fold(first, value);
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_async_event_list);

static void compiler_async_in_loop() {
  create_kernel("compiler_async", "in_loop");
  check_each_group([](Words& values, Word group) {
    Words digests(values.size());
    for (Word turn = 0; turn <= group; ++turn, pass_round(values, 1)) {
      std::transform(digests.begin(), digests.end(), values.begin(), digests.begin(), fold);
    }
    values = digests;
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_async_in_loop);

static void compiler_async_uniform_branches() {
  create_kernel("compiler_async", "uniform_branches");
  check_each_group([](Words& values, Word) { std::reverse(values.begin(), values.end()); });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_async_uniform_branches);

static void compiler_async_two_dimensions() {
  create_kernel("compiler_async", "two_dimensions");
  set_range({1, 1, 1}, {7, 9, 1});
  const Words in = cruller::random_bits<Word>(211);
  OCL_CREATE_BUFFER_FROM(buf[0], in);
  OCL_CREATE_BUFFER_FROM(buf[1], opposite_of(in));
  OCL_SET_ARGS(buf[0], buf[1], cruller::LocalBytes{in.size() * sizeof(Word)}, word(in.size()));
  OCL_NDRANGE(2);
  OCL_ASSERT_EQUAL(cruller::read_buffer<Word>(buf[1]), in);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_async_two_dimensions);

static void compiler_async_prefetch() {
  create_kernel("compiler_async", "prefetched");
  check_each_group([](Words& values, Word) {
    for (Word& value : values) ++value;
  });
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_async_prefetch);
