#include "piglit.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace cruller::piglit;
  exercise({data, size}, FileKind::cl);
  exercise({data, size}, FileKind::program_test);
  return 0;
}
