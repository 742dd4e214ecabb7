// Beignet's functions that build a kernel.
#include "cruller/beignet.hpp"
#include "suites/pairs/state.hpp"

namespace cruller::pairs {
namespace {

void set_program(Program built) {
  destroy_kernel(/*keep_program=*/false);
  program = owned(built.release());
}

Program compile(const std::string& file, const char* options) {
  return context().programs().compile(context().kernels().source(file),
                                      with_language(options != nullptr ? options : ""));
}

}  // namespace
}  // namespace cruller::pairs

int cl_kernel_init(const char* file, const char* kernel_name, int format, const char* options) {
  if (format != SOURCE) throw cruller::Failure("cl_kernel_init builds only from SOURCE");
  cruller::pairs::create_kernel(file, kernel_name, options != nullptr ? options : "");
  return CL_SUCCESS;
}

int cl_kernel_compile(const char* file, const char* /*kernel_name*/, const char* options) {
  cruller::pairs::set_program(cruller::pairs::compile(file, options));
  return CL_SUCCESS;
}

int cl_kernel_link(const char* file, const char* kernel_name, const char* options) {
  using namespace cruller::pairs;
  set_program(context().programs().link(compile(file, nullptr).get(), options != nullptr ? options : ""));
  kernel = owned(context().create_kernel(program, kernel_name).release());
  return CL_SUCCESS;
}

void cl_kernel_destroy(bool with_program) { cruller::pairs::destroy_kernel(!with_program); }
