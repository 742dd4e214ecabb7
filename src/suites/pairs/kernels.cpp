// The macros that build and launch kernels.
#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "cruller/checks.hpp"
#include "suites/pairs/beignet/habits.hpp"
#include "suites/pairs/state.hpp"

namespace cruller::pairs {
namespace {

void require_kernel() {
  if (kernel == nullptr) throw Failure("there is no kernel: call OCL_CREATE_KERNEL first");
}

}  // namespace

std::string with_language(const std::string& options) {
  const bool named = context().programs().options(options).language() != 0;
  return named ? options : BuildOptions(options).or_language(state().language).text();
}

std::string kernel_file(const std::string& name) { return name.ends_with(".cl") ? name : name + ".cl"; }

void create_kernel(const std::string& file, const std::string& name, const std::string& options) {
  destroy_kernel(/*keep_program=*/false);
  program = context().cached_program(file, with_language(options));
  Locked()->handles.lend(program);
  // `OCL_CREATE_KERNEL("x.cl")` gives the file's name for the kernel's too.
  kernel = owned(context().create_kernel(program, name.substr(0, name.rfind(".cl"))).release());
}

void destroy_kernel(bool keep_program) {
  if (kernel != nullptr) CRULLER_CL(clReleaseKernel, kernel);
  kernel = nullptr;
  if (keep_program || program == nullptr) return;
  CRULLER_CL(clReleaseProgram, program);
  program = nullptr;
}

void set_argument(cl_uint index, size_t bytes, const void* value) {
  require_kernel();
  const cl_int status = clSetKernelArg(kernel, index, bytes, value);
  if (status != CL_SUCCESS)
    throw ClError(format("clSetKernelArg for argument {} of {} bytes", index, bytes), status);
}

void launch(cl_uint dimensions) {
  require_kernel();
  if (dimensions < 1 || dimensions > 3)
    throw Failure(format("a range has 1 to 3 dimensions, not {}", dimensions));
  State& running = state();
  running.did_work = true;
  if (queue != context().queue() && !running.own_queues.contains(queue)) {
    CRULLER_CL(clRetainCommandQueue, queue);
    running.own_queues.emplace(queue, queue);
  }

  const bool driver_chooses = locals[0] == 0;
  with_slots_unmapped([&] {
    context().launch_on(queue, kernel, {{globals, dimensions}, {locals, driver_chooses ? 0 : dimensions}});
  });
}

}  // namespace cruller::pairs

std::size_t cruller::group_size_up_to(std::size_t wanted) {
  pairs::require_kernel();
  const Context& context = pairs::context();
  return std::bit_floor(
      std::min({wanted, context.largest_group(kernel), context.device().max_work_item_sizes.at(0)}));
}
