// A guarded buffer is a sub-buffer, which a few calls refuse or give away. A test that makes one of those
// calls starts again with plain buffers, so that the driver sees exactly what the test asked for.
#define CRULLER_UNWATCHED_CALLS
#include <algorithm>

#include "cruller/watched_calls.hpp"
#include "suites/pairs/state.hpp"

namespace cruller::pairs {

void require_plain(cl_mem buffer) {
  State* running = state_if_running();
  const auto is_it = [buffer](const WatchedBuffer& each) { return each.handle == buffer; };
  if (running == nullptr || buffer == nullptr ||
      std::none_of(running->buffers.begin(), running->buffers.end(), is_it))
    return;
  running->must_restart = true;
  throw Failure("this call needs a buffer without guards");
}

}  // namespace cruller::pairs

cl_mem cruller_clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                 const void* info, cl_int* status) {
  cruller::pairs::require_plain(buffer);
  return clCreateSubBuffer(buffer, flags, type, info, status);
}

cl_mem cruller_clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                             const cl_image_desc* desc, void* host, cl_int* status) {
  if (desc != nullptr) cruller::pairs::require_plain(desc->buffer);
  return clCreateImage(context, flags, format, desc, host, status);
}

cl_int cruller_clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t bytes, void* value,
                                  size_t* bytes_given) {
  if (name == CL_MEM_FLAGS || name == CL_MEM_OFFSET || name == CL_MEM_ASSOCIATED_MEMOBJECT)
    cruller::pairs::require_plain(memory);
  return clGetMemObjectInfo(memory, name, bytes, value, bytes_given);
}
