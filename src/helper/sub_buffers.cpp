// A guarded buffer is itself a sub-buffer. These calls make it look like the plain one that was asked for.
#define CRULLER_UNWATCHED_CALLS
#include <cstring>

#include "cruller/watched_calls.hpp"
#include "helper/state.hpp"

namespace cruller::helper {
namespace {

/// The live guarded buffer that a handle names, as the test knows it or as the driver's parent.
const WatchedBuffer* find_guarded(cl_mem memory, bool as_parent) {
  const State* running = state_if_running();
  if (running == nullptr || memory == nullptr) return nullptr;
  for (const WatchedBuffer& buffer : running->buffers) {
    if (buffer.handle != nullptr && (as_parent ? buffer.guarded.outer() : buffer.handle) == memory)
      return &buffer;
  }
  return nullptr;
}

template <class T>
void answer(void* destination, T value) {
  std::memcpy(destination, &value, sizeof value);
}

}  // namespace
}  // namespace cruller::helper

cl_mem cruller_clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                 const void* info, cl_int* status) {
  const auto* watched = cruller::helper::find_guarded(buffer, false);
  if (watched == nullptr) return clCreateSubBuffer(buffer, flags, type, info, status);

  const cruller::GuardedBuffer& guarded = watched->guarded;
  const auto* region = static_cast<const cl_buffer_region*>(info);
  bool valid = type == CL_BUFFER_CREATE_TYPE_REGION && region != nullptr &&
               region->origin <= guarded.size() && region->size <= guarded.size() - region->origin;
  constexpr cl_mem_flags device_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
  constexpr cl_mem_flags host_access = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
  for (const cl_mem_flags access : {device_access, host_access}) {
    const cl_mem_flags limit = watched->flags & access & ~cl_mem_flags{CL_MEM_READ_WRITE};
    if ((flags & access) == 0) flags |= watched->flags & access;
    if (limit != 0 && (flags & access) != limit && (flags & access) != CL_MEM_HOST_NO_ACCESS) valid = false;
  }
  if (!valid) {
    if (status != nullptr) *status = CL_INVALID_VALUE;
    return nullptr;
  }
  const cl_buffer_region shifted{guarded.offset() + region->origin, region->size};
  return clCreateSubBuffer(guarded.outer(), flags, type, &shifted, status);
}

cl_int cruller_clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t bytes, void* value,
                                  size_t* bytes_given) {
  using namespace cruller::helper;
  const cl_int status = clGetMemObjectInfo(memory, name, bytes, value, bytes_given);
  if (status != CL_SUCCESS || value == nullptr) return status;
  if (name != CL_MEM_FLAGS && name != CL_MEM_OFFSET && name != CL_MEM_ASSOCIATED_MEMOBJECT) return status;

  cl_mem parent = nullptr;
  clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, nullptr);
  const WatchedBuffer* watched = find_guarded(parent, true);
  if (watched == nullptr) return status;
  if (name == CL_MEM_ASSOCIATED_MEMOBJECT) {
    answer(value, watched->handle == memory ? nullptr : watched->handle);
  } else if (name == CL_MEM_OFFSET) {
    answer(value, *static_cast<size_t*>(value) - watched->guarded.offset());
  } else if ((watched->flags & CL_MEM_COPY_HOST_PTR) == 0) {
    answer(value, *static_cast<cl_mem_flags*>(value) & ~cl_mem_flags{CL_MEM_COPY_HOST_PTR});
  }
  return status;
}
