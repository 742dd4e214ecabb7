// Kernels at the limits that the driver itself reports.
#include "compiler_support.hpp"

using namespace compiler_support;

namespace {

/// The words of local memory that are left beside what the driver needs for itself.
Word free_local_words() {
  create_kernel("compiler_limit", "local_argument");
  // The driver may pad its own part to the widest alignment.
  constexpr cl_ulong alignment = 128;
  const cl_ulong own =
      (kernel_info<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE) + alignment - 1) / alignment * alignment;
  require_local_memory(own + sizeof(Word));
  return word((cruller::test_device().local_memory - own) / sizeof(Word));
}

/// The bytes that are left for a kernel's arguments after one pointer.
std::size_t free_parameter_bytes() {
  return device_info<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE) -
         device_info<cl_uint>(CL_DEVICE_ADDRESS_BITS) / 8;
}

/// How many arguments of a size may follow one pointer.
std::size_t most_arguments(std::size_t size) {
  const bool has_least_room = device_info<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE) <= 1024;
  return std::min<std::size_t>(free_parameter_bytes() / size, (has_least_room ? 128 : 255) - 1);
}

void create_kernel_with_arguments(std::size_t count, std::string options) {
  options += " -DARGUMENTS=";
  for (std::size_t i = 0; i < count; ++i) options += "X(" + std::to_string(i) + ")";
  create_kernel("compiler_limit", "most_arguments", options);
}

/// Runs one work-item of a kernel whose first argument is its output, and whose others are set.
template <class T>
void check_stored(const std::vector<T>& expected) {
  OCL_CREATE_BUFFER_FROM(buf[0], opposite_of(expected));
  OCL_SET_ARG(0, sizeof(cl_mem), &buf[0]);
  set_groups(1, 1);
  OCL_NDRANGE(1);
  OCL_ASSERT_EQUAL(cruller::read_buffer<T>(buf[0]), expected);
}

void check_private_array(Word bytes) {
  create_kernel("compiler_limit", "private_" + std::to_string(bytes));
  const Word words = bytes / 4;
  const Word step = words / 16;
  const Words in = cruller::random_bits<Word>(set_groups(1, largest));
  Words expected;
  for (const Word value : in) expected.push_back(value + (value % words | (step - 1)));
  OCL_CREATE_BUFFER_FROM(buf[0], in);
  OCL_CREATE_BUFFER_FROM(buf[1], opposite_of(expected));
  OCL_SET_ARGS(buf[0], buf[1], step);
  // No query gives a limit for private memory, so the driver may refuse the launch.
  const cl_int status =
      clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, globals, locals, 0, nullptr, nullptr);
  if (status == CL_OUT_OF_RESOURCES) OCL_SKIP("needs more private memory than the device has");
  if (status != CL_SUCCESS) OCL_THROW_ERROR(clEnqueueNDRangeKernel, status);
  OCL_ASSERT_EQUAL(cruller::read_buffer<Word>(buf[1]), expected);
}

const bool private_arrays_added = [] {
  for (const Word bytes : {64U, 512U, 4096U}) {
    add_test("compiler_limit_private_" + std::to_string(bytes), both_builds_if(bytes == 512),
             [=] { check_private_array(bytes); });
  }
  return true;
}();

}  // namespace

static void compiler_limit_local_argument() {
  const Words in = cruller::random_bits<Word>(free_local_words());
  set_groups(1, largest);
  check_kernel(in, Words(in.rbegin(), in.rend()), word(in.size()),
               cruller::LocalBytes{in.size() * sizeof(Word)});
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_limit_local_argument);

static void compiler_limit_local_variable() {
  const Words in = cruller::random_bits<Word>(free_local_words());
  create_kernel("compiler_limit", "local_variable", "-DLOCAL_WORDS=" + std::to_string(in.size()));
  set_groups(1, largest);
  check_kernel(in, Words(in.rbegin(), in.rend()), word(in.size()));
}
MAKE_UTEST_FROM_FUNCTION(compiler_limit_local_variable);

static void compiler_limit_constant_buffer() {
  create_kernel("compiler_limit", "constant_buffer");
  // Some devices offer all their memory, which is more than a test should take.
  const cruller::Device& facts = cruller::test_device();
  const auto bytes = std::min<cl_ulong>({facts.constant_memory, facts.max_allocation, 128 << 20});
  OCL_CREATE_BUFFER(buf[2], CL_MEM_READ_ONLY, bytes, nullptr);
  // Words from the last one down are read, and only those are written.
  const Words expected = cruller::random_bits<Word>(set_groups(16, 1));
  Words indices;
  for (const Word& value : expected) {
    indices.push_back(word(bytes / sizeof(Word) / expected.size() * (expected.size() - indices.size()) - 1));
    OCL_CALL(clEnqueueWriteBuffer, queue, buf[2], CL_TRUE, indices.back() * sizeof(Word), sizeof value,
             &value, 0, nullptr, nullptr);
  }
  check_kernel(indices, expected, buf[2]);
}
MAKE_TEST_OF_BOTH_BUILDS(compiler_limit_constant_buffer);

static void compiler_limit_constant_arguments() {
  const Words values = cruller::random_bits<Word>(std::min<std::size_t>(
      device_info<cl_uint>(CL_DEVICE_MAX_CONSTANT_ARGS), most_arguments(sizeof(cl_mem))));
  create_kernel_with_arguments(values.size(), "-DTABLES");
  for (Word i = 0; i < values.size(); ++i) {
    cl_mem table = nullptr;
    OCL_CREATE_BUFFER_FROM(table, Words{values[i]});
    OCL_SET_ARG(i + 1, sizeof(cl_mem), &table);
  }
  check_stored(values);
}
MAKE_UTEST_FROM_FUNCTION(compiler_limit_constant_arguments);

static void compiler_limit_argument_count() {
  const Words values = cruller::random_bits<Word>(most_arguments(sizeof(Word)));
  create_kernel_with_arguments(values.size(), "");
  for (Word i = 0; i < values.size(); ++i) OCL_SET_ARG(i + 1, sizeof(Word), &values[i]);
  check_stored(values);
}
MAKE_UTEST_FROM_FUNCTION(compiler_limit_argument_count);

static void compiler_limit_argument_size() {
  const auto bytes = cruller::random_bits<cl_uchar>(std::min<std::size_t>(free_parameter_bytes(), 1 << 16));
  create_kernel("compiler_limit", "largest_struct", "-DSTRUCT_BYTES=" + std::to_string(bytes.size()));
  OCL_SET_ARG(1, bytes.size(), bytes.data());
  check_stored(bytes);
}
MAKE_UTEST_FROM_FUNCTION(compiler_limit_argument_size);
