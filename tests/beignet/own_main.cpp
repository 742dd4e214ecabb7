#include "utest_helper.hpp"

int main() {
  cl_test_init("classic.cl", "classic", SOURCE);
  OCL_CREATE_BUFFER_FROM(buf[0], std::vector<int>(16, 1));
  OCL_SET_ARGS(buf[0]);
  globals[0] = 16;
  OCL_NDRANGE(1);
  const bool right = cruller::read_buffer<int>(buf[0]) == std::vector<int>(16, 2);
  cl_test_destroy();
  return right ? 0 : 1;
}
