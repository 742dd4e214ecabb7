#include "timing/fence.hpp"

#include "timing/lost_work.hpp"

namespace cruller::timing {
namespace {

constexpr cl_uint fence_value = 1;

}  // namespace

Fence::Fence(const Context& context)
    : context_(context),
      buffer_(
          context.create_buffer(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof fence_value, &fence_value)) {}

void Fence::wait() const {
  context_.finish();
  read_through(context_.queue());
}

void Fence::read_through(cl_command_queue queue) const {
  // It outlives the call, since a read that returns early still writes here later.
  thread_local cl_uint arrived;
  arrived = 0;
  CRULLER_CL(clEnqueueReadBuffer, queue, buffer_.get(), CL_TRUE, 0, sizeof arrived, &arrived, 0, nullptr,
             nullptr);
  if (arrived == 0) throw LostWork("a blocking read was lost, or returned before its data had arrived");
}

}  // namespace cruller::timing
