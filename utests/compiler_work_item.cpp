// The work-item functions in one to three dimensions, with offsets and with non-uniform groups.
#include <span>

#include "compiler_support.hpp"

using namespace compiler_support;

namespace {

/// The rest of a launch is in `globals` and `locals`.
struct NdRange {
  cl_uint dimensions = 1;
  Shape offset{};
  bool driver_picks_group = false;
  bool modern = false;       ///< The kernel also records the functions that OpenCL C 2.0 added.
  Word first_dimension = 0;  ///< The kernel asks for this one and the next two.
};

constexpr Shape some_offset{1000003, 5, 70001};

std::size_t work_item_count() { return globals[0] * globals[1] * globals[2]; }

void set_odd_range(cl_uint dimensions) {
  constexpr Shape groups[3] = {{7, 1, 1}, {3, 4, 1}, {2, 3, 4}};
  constexpr Shape sizes[3] = {{37, 1, 1}, {7, 5, 1}, {5, 2, 3}};
  set_range(groups[dimensions - 1], sizes[dimensions - 1]);
}

void enqueue_range(const NdRange& range) {
  OCL_CALL(clEnqueueNDRangeKernel, queue, kernel, range.dimensions,
           range.offset == Shape{} ? nullptr : range.offset.data(), globals,
           range.driver_picks_group ? nullptr : locals, 0, nullptr, nullptr);
}

struct Answer {
  const char* function;
  int dimension;  ///< Negative where the function takes none.
  std::size_t value;

  std::string call() const {
    return function + ("(" + (dimension < 0 ? "" : std::to_string(dimension)) + ")");
  }
};

/// What one work-item must be told, in the order of the kernel's planes.
std::vector<Answer> answers_for(const NdRange& range, std::size_t slot) {
  const Shape place{slot % globals[0], slot / globals[0] % globals[1], slot / globals[0] / globals[1]};
  std::vector<Answer> answers{{"get_work_dim", -1, range.dimensions}};
  std::size_t local_linear = 0;
  std::size_t stride = 1;
  for (Word d = range.first_dimension; d < range.first_dimension + 3; ++d) {
    const bool used = d < range.dimensions;
    const std::size_t size = used ? globals[d] : 1;
    const std::size_t offset = used ? range.offset[d] : 0;
    const std::size_t id = used ? place[d] : 0;
    const std::size_t enqueued = used ? locals[d] : 1;
    const std::size_t local_size = std::min(enqueued, size - id / enqueued * enqueued);
    const int n = as_signed(d);
    answers.insert(answers.end(), {{"get_global_size", n, size},
                                   {"get_global_offset", n, offset},
                                   {"get_global_id", n, offset + id},
                                   {"get_num_groups", n, (size + enqueued - 1) / enqueued},
                                   {"get_group_id", n, id / enqueued},
                                   {"get_local_size", n, local_size},
                                   {"get_local_id", n, id % enqueued}});
    local_linear += id % enqueued * stride;
    stride *= local_size;
  }
  if (range.modern) {
    for (int d = 0; d < 3; ++d) answers.push_back({"get_enqueued_local_size", d, locals[d]});
    answers.insert(answers.end(),
                   {{"get_global_linear_id", -1, slot}, {"get_local_linear_id", -1, local_linear}});
  }
  return answers;
}

void check_answers(const NdRange& range) {
  constexpr std::size_t planes = 27;
  const std::size_t count = work_item_count();
  OCL_CREATE_BUFFER_FROM(buf[0], Words(2 * planes * count, 0xdeadbeef));
  OCL_SET_ARGS(buf[0], word(count));
  enqueue_range(range);
  const auto told = cruller::read_buffer<cl_ulong>(buf[0]);
  if (range.driver_picks_group) {
    // From OpenCL C 2.0 on, the driver may pick a size that leaves a smaller last group.
    const bool uniform = !allows_non_uniform_groups();
    for (std::size_t d = 0; d < 3; ++d) {
      locals[d] = told[(7 * d + 6) * count];
      OCL_ASSERTM(locals[d] != 0 && locals[d] <= globals[d],
                  "the first work-item did not run, or has a wrong local size");
      OCL_ASSERTM(!uniform || globals[d] % locals[d] == 0, "the local size does not divide the global size");
    }
  }
  const std::vector<Answer> calls = answers_for(range, 0);
  std::vector<cl_ulong> expected(calls.size() * count);
  for (std::size_t slot = 0; slot < count; ++slot) {
    std::size_t plane = 0;
    for (const Answer& answer : answers_for(range, slot)) expected[plane++ * count + slot] = answer.value;
  }
  const auto answers = std::span(told).first(expected.size());
  OCL_ASSERT_PARTS(answers, expected, [&](std::size_t index) { return calls[index / count].call(); });
}

void create_non_uniform_kernel(const char* name) {
  create_kernel("compiler_work_item", name, modern_language());
  require_non_uniform_groups();
}

void check_plain_range(const NdRange& range) {
  create_kernel("compiler_work_item", "literal_dimensions");
  set_odd_range(range.dimensions);
  check_answers(range);
}

void check_non_uniform_range(cl_uint dimensions) {
  create_non_uniform_kernel("literal_dimensions");
  set_odd_range(dimensions);
  for (cl_uint d = 0; d < dimensions; ++d) globals[d] += locals[d] / 2;
  check_answers({.dimensions = dimensions, .offset = some_offset, .modern = true});
}

const bool ranges_added = [] {
  for (const cl_uint dimensions : {1U, 2U, 3U}) {
    const auto add = [dimensions](const char* name, const std::function<void()>& body) {
      add_test(test_name({"compiler_work_item", name, std::to_string(dimensions) + "d"}),
               both_builds_if(dimensions == 3), body);
    };
    add("ids", [=] { check_plain_range({.dimensions = dimensions}); });
    add("offset", [=] { check_plain_range({.dimensions = dimensions, .offset = some_offset}); });
    add("non_uniform", [=] { check_non_uniform_range(dimensions); });
  }
  for (const GroupShape& shape : group_shapes) {
    cruller::add_test(test_name({"compiler_work_item", shape.name}), [&shape] {
      create_kernel("compiler_work_item", "literal_dimensions");
      shape.set_pair();
      check_answers({.dimensions = shape.dimensions});
    });
  }
  return true;
}();

}  // namespace

static void compiler_work_item_driver_picks_group() {
  check_plain_range({.dimensions = 3, .offset = some_offset, .driver_picks_group = true});
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_work_item_driver_picks_group);

static void compiler_work_item_offset_past_32_bits() {
  if (device_info<cl_uint>(CL_DEVICE_ADDRESS_BITS) < 64 || sizeof(std::size_t) < 8)
    OCL_SKIP("needs a 64-bit size_t");
  check_plain_range({.offset = {static_cast<std::size_t>(0x2ffffff80)}});
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_work_item_offset_past_32_bits);

static void compiler_work_item_linear_ids() {
  create_kernel("compiler_work_item", "literal_dimensions", modern_language());
  set_odd_range(3);
  check_answers({.dimensions = 3, .offset = some_offset, .modern = true});
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_work_item_linear_ids);

static void compiler_work_item_computed_dimension() {
  create_kernel("compiler_work_item", "computed_dimensions");
  const NdRange range{.dimensions = 2, .offset = some_offset};
  OCL_SET_ARG(2, sizeof(Word), &range.first_dimension);
  set_odd_range(2);
  check_answers(range);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_work_item_computed_dimension);

static void compiler_work_item_computed_past_three() {
  create_kernel("compiler_work_item", "computed_dimensions");
  const NdRange range{.dimensions = 2, .offset = some_offset, .first_dimension = 3};
  OCL_SET_ARG(2, sizeof(Word), &range.first_dimension);
  set_odd_range(2);
  check_answers(range);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_work_item_computed_past_three);

static void compiler_work_item_literal_past_three() {
  create_kernel("compiler_work_item", "literal_past_three");
  set_odd_range(2);
  check_answers({.dimensions = 2, .offset = some_offset, .first_dimension = 3});
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_work_item_literal_past_three);

static void compiler_work_item_required_size() {
  create_kernel("compiler_work_item", "required_size");
  constexpr Shape required{4, 2, 3};
  OCL_ASSERT_EQUAL(kernel_info<Shape>(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), required);
  if (set_range({3, 2, 2}, required) != 12 * 24) OCL_SKIP("needs work-groups of 4 x 2 x 3");
  check_answers({.dimensions = 3});
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_work_item_required_size);

// More groups in the second dimension than 16 bits can count.
static void compiler_work_item_many_groups() {
  create_kernel("compiler_work_item", "count_visits");
  const std::size_t count = set_range({1, 66000, 1}, {1, 1, 1});
  OCL_CREATE_BUFFER_FROM(buf[0], Words(count, 0));
  OCL_SET_ARGS(buf[0], word(count));
  OCL_NDRANGE(2);
  OCL_ASSERT_EQUAL(cruller::read_buffer<Word>(buf[0]), Words(count, 1));
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_work_item_many_groups);

static void compiler_work_item_non_uniform_barrier() {
  create_non_uniform_kernel("pass_to_neighbour");
  set_groups(1);
  const std::size_t size = locals[0];
  globals[0] = size + (size + 2) / 3;
  const Words in = cruller::random_bits<Word>(globals[0]);
  Words expected;
  for (std::size_t first = 0; first < in.size(); first += size) {
    Words group(in.data() + first, in.data() + std::min(first + size, in.size()));
    pass_round(group, 1);
    for (const Word word : group) expected.push_back(word);
  }
  check_kernel(in, expected, cruller::LocalBytes{size * sizeof(Word)});
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_work_item_non_uniform_barrier);
