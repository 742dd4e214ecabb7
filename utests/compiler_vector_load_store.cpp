#include "utest_helper.hpp"

namespace {

// vloadn and vstoren need only the element's alignment, so the base moves by whole elements.
template <class T>
void vector_load_store(cl_uint width) {
  constexpr cruller::Scalar type = cruller::scalar_of<T>();
  OCL_REQUIRE(type);
  const char* extension = type == cruller::Scalar::f16   ? " -DNEEDS_HALF"
                          : type == cruller::Scalar::f64 ? " -DNEEDS_DOUBLE"
                                                         : "";
  OCL_CREATE_KERNEL_WITH_OPTIONS("compiler_vector_load_store", "load_store" + std::to_string(width),
                                 "-DTYPE=" + std::string(name_of(type)) + extension);
  globals[0] = 64;
  locals[0] = cruller::group_size_up_to(16);
  const size_t n = globals[0] * width;

  for (const cl_uint shift : {0U, 1U, width + 1}) {
    const auto in = cruller::random_bits<T>(n + shift);
    auto stored = cruller::random_bits<T>(2 * n + shift);
    OCL_CREATE_BUFFER_FROM(buf[0], in);
    OCL_CREATE_BUFFER(buf[1], 0, n * sizeof(T), nullptr);
    OCL_CREATE_BUFFER_FROM(buf[2], stored);
    OCL_SET_ARGS(buf[0], buf[1], buf[2], shift);
    OCL_NDRANGE(1);

    const std::vector<T> loaded(in.begin() + shift, in.end());
    OCL_ASSERT_EQUAL(cruller::read_buffer<T>(buf[1]), loaded);
    for (size_t i = 0; i < n; ++i) stored[shift + i / width * 2 * width + i % width] = in[i];
    OCL_ASSERT_EQUAL(cruller::read_buffer<T>(buf[2]), stored);
  }
}

template <class T>
void add_load_store_widths() {
  for (const cl_uint width : {2U, 3U, 4U, 8U, 16U}) {
    const std::string vector = std::string(name_of(cruller::scalar_of<T>())) + std::to_string(width);
    cruller::add_test("compiler_vector_" + vector + "_load_store", [width] { vector_load_store<T>(width); });
  }
}

template <class... T>
bool add_load_store_types() {
  (add_load_store_widths<T>(), ...);
  return true;
}

[[maybe_unused]] const bool load_store_added =
    add_load_store_types<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, float,
                         double, cruller::Half>();

}  // namespace
