#define CRULLER_UNWATCHED_CALLS
#include "cruller/watched_calls.hpp"

#include <span>

#include "suites/pairs/state.hpp"

namespace cruller::pairs {
namespace {

template <class T>
cl_int watched_retain(T object, cl_int (*retain)(T)) {
  const cl_int status = retain(object);
  if (State* running = state_if_running(); running != nullptr && status == CL_SUCCESS)
    running->ledger.note_retain(object);
  return status;
}

/// Clears the globals that name an object whose last reference goes.
template <class T>
cl_int watched_release(T object, cl_int (*release)(T), std::span<T> names) {
  State* running = state_if_running();
  if (running == nullptr || object == nullptr) return release(object);
  const Ledger::Release kind = running->ledger.note_release(object);
  if (kind == Ledger::Release::extra) return release(object);

  for (T& name : names) {
    if (name == object) name = nullptr;
  }
  if constexpr (std::is_same_v<T, cl_mem>) {
    for (std::optional<Mapping>& mapping : running->mappings) {
      if (!mapping || mapping->memory() != object) continue;
      mapping->unmap(queue);
      mapping.reset();
    }
    std::erase_if(running->own_maps, [object](const auto& map) { return map.first == object; });
    for (WatchedBuffer& buffer : running->buffers) {
      if (buffer.handle == object) buffer.handle = nullptr;
    }
  }
  if constexpr (std::is_same_v<T, cl_event>) std::erase(running->user_events, object);
  return kind == Ledger::Release::lent ? CL_SUCCESS : release(object);
}

void* note_map(cl_mem memory, void* pointer) {
  if (State* running = state_if_running(); running != nullptr && pointer != nullptr)
    running->own_maps.emplace(memory, pointer);
  return pointer;
}

}  // namespace
}  // namespace cruller::pairs

using cruller::pairs::watched_release;
using cruller::pairs::watched_retain;

cl_int cruller_clRetainMemObject(cl_mem memory) { return watched_retain(memory, clRetainMemObject); }
cl_int cruller_clRetainKernel(cl_kernel handle) { return watched_retain(handle, clRetainKernel); }
cl_int cruller_clRetainProgram(cl_program handle) { return watched_retain(handle, clRetainProgram); }
cl_int cruller_clRetainSampler(cl_sampler sampler) { return watched_retain(sampler, clRetainSampler); }
cl_int cruller_clRetainEvent(cl_event event) { return watched_retain(event, clRetainEvent); }

cl_int cruller_clReleaseMemObject(cl_mem memory) {
  return watched_release<cl_mem>(memory, clReleaseMemObject, buf);
}
cl_int cruller_clReleaseKernel(cl_kernel handle) {
  return watched_release<cl_kernel>(handle, clReleaseKernel, {&kernel, 1});
}
cl_int cruller_clReleaseProgram(cl_program handle) {
  return watched_release<cl_program>(handle, clReleaseProgram, {&program, 1});
}
cl_int cruller_clReleaseSampler(cl_sampler sampler) {
  return watched_release<cl_sampler>(sampler, clReleaseSampler, {});
}
cl_int cruller_clReleaseEvent(cl_event event) { return watched_release<cl_event>(event, clReleaseEvent, {}); }

void* cruller_clEnqueueMapBuffer(cl_command_queue commands, cl_mem buffer, cl_bool blocking,
                                 cl_map_flags flags, size_t offset, size_t bytes, cl_uint wait_count,
                                 const cl_event* wait_list, cl_event* event, cl_int* status) {
  return cruller::pairs::note_map(buffer, clEnqueueMapBuffer(commands, buffer, blocking, flags, offset, bytes,
                                                             wait_count, wait_list, event, status));
}

void* cruller_clEnqueueMapImage(cl_command_queue commands, cl_mem image, cl_bool blocking, cl_map_flags flags,
                                const size_t* origin, const size_t* region, size_t* row_pitch,
                                size_t* slice_pitch, cl_uint wait_count, const cl_event* wait_list,
                                cl_event* event, cl_int* status) {
  return cruller::pairs::note_map(
      image, clEnqueueMapImage(commands, image, blocking, flags, origin, region, row_pitch, slice_pitch,
                               wait_count, wait_list, event, status));
}

cl_int cruller_clEnqueueUnmapMemObject(cl_command_queue commands, cl_mem memory, void* pointer,
                                       cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  if (cruller::pairs::State* running = cruller::pairs::state_if_running()) {
    const bool own = running->own_maps.erase({memory, pointer}) > 0;
    for (auto& mapping : running->mappings) {
      if (own || !mapping || mapping->memory() != memory || mapping->view() != pointer) continue;
      pointer = mapping->give_up();
      mapping.reset();
      break;
    }
  }
  return clEnqueueUnmapMemObject(commands, memory, pointer, wait_count, wait_list, event);
}
