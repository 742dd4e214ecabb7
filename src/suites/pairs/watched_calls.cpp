// The OpenCL calls that the harness watches while a pair runs, so that it never releases a handle a second
// time and a guarded buffer behaves like a plain one.
#include <algorithm>

#include "opencl/call_table.hpp"
#include "suites/pairs/state.hpp"

namespace cruller::pairs {
namespace {

template <auto retain, class T>
cl_int watched_retain(T object) {
  const cl_int status = (driver_calls().*retain)(object);
  if (const Locked shared; shared->is_running() && status == CL_SUCCESS) shared->handles.note_retain(object);
  return status;
}

/// Clears whatever names an object whose last reference goes. Gives the maps that have yet to be undone.
template <class T>
std::vector<std::shared_ptr<Mapping>> forget(Objects& objects, T object) {
  std::vector<std::shared_ptr<Mapping>> mapped;
  if constexpr (std::is_same_v<T, cl_mem>) {
    std::ranges::replace(buf, object, cl_mem{});
    for (std::shared_ptr<Mapping>& mapping : objects.mappings) {
      if (mapping && mapping->memory() == object) mapped.push_back(std::move(mapping));
    }
    std::erase_if(objects.own_maps, [object](const auto& map) { return map.first == object; });
    for (WatchedBuffer& buffer : objects.buffers) {
      if (buffer.handle == object) buffer.handle = nullptr;
    }
  } else if constexpr (std::is_same_v<T, cl_kernel>) {
    if (kernel == object) kernel = nullptr;
  } else if constexpr (std::is_same_v<T, cl_program>) {
    if (program == object) program = nullptr;
  } else if constexpr (std::is_same_v<T, cl_event>) {
    std::erase(objects.user_events, object);
  }
  return mapped;
}

template <auto release, class T>
cl_int watched_release(T object) {
  auto kind = HandleTracker::Release::last;
  std::vector<std::shared_ptr<Mapping>> mapped;
  if (const Locked shared; shared->is_running() && object != nullptr) {
    kind = shared->handles.note_release(object);
    if (kind != HandleTracker::Release::extra) mapped = forget(*shared, object);
  }
  for (const std::shared_ptr<Mapping>& mapping : mapped) mapping->unmap(queue);
  return kind == HandleTracker::Release::lent ? CL_SUCCESS : (driver_calls().*release)(object);
}

template <auto map, class... Rest>
void* watched_map(cl_command_queue commands, cl_mem memory, Rest... rest) {
  void* pointer = (driver_calls().*map)(commands, memory, rest...);
  if (const Locked shared; shared->is_running() && pointer != nullptr)
    shared->own_maps.emplace(memory, pointer);
  return pointer;
}

/// The test may unmap by hand what `OCL_MAP_BUFFER` gave it.
cl_int watched_unmap(cl_command_queue commands, cl_mem memory, void* pointer, cl_uint wait_count,
                     const cl_event* wait_list, cl_event* event) {
  std::shared_ptr<Mapping> by_macro;
  if (const Locked shared; shared->own_maps.erase({memory, pointer}) == 0) {
    const auto found = std::ranges::find_if(shared->mappings, [&](const std::shared_ptr<Mapping>& mapping) {
      return mapping && mapping->memory() == memory && mapping->view() == pointer;
    });
    if (found != shared->mappings.end()) by_macro = std::move(*found);
  }
  return driver_calls().clEnqueueUnmapMemObject(commands, memory, by_macro ? by_macro->give_up() : pointer,
                                                wait_count, wait_list, event);
}

/// A guarded buffer is a sub-buffer, which a few calls refuse or give away. A test that makes one of those
/// calls starts again with plain buffers, so that the driver sees exactly what the test asked for.
void require_plain(cl_mem buffer) {
  const Locked shared;
  if (buffer == nullptr || !std::ranges::contains(shared->buffers, buffer, &WatchedBuffer::handle)) return;
  shared->must_restart = true;
  // Nothing would catch this on another thread, so there the attempt runs on, and its result is dropped.
  if (shared->pair_thread == std::this_thread::get_id())
    throw Failure("this call needs a buffer without guards");
}

[[maybe_unused]] const bool calls_are_watched = [] {
  CallTable& calls = call_table();
  calls.clRetainMemObject = watched_retain<&CallTable::clRetainMemObject>;
  calls.clRetainKernel = watched_retain<&CallTable::clRetainKernel>;
  calls.clRetainProgram = watched_retain<&CallTable::clRetainProgram>;
  calls.clRetainSampler = watched_retain<&CallTable::clRetainSampler>;
  calls.clRetainEvent = watched_retain<&CallTable::clRetainEvent>;
  calls.clReleaseMemObject = watched_release<&CallTable::clReleaseMemObject>;
  calls.clReleaseKernel = watched_release<&CallTable::clReleaseKernel>;
  calls.clReleaseProgram = watched_release<&CallTable::clReleaseProgram>;
  calls.clReleaseSampler = watched_release<&CallTable::clReleaseSampler>;
  calls.clReleaseEvent = watched_release<&CallTable::clReleaseEvent>;
  calls.clEnqueueMapBuffer = watched_map<&CallTable::clEnqueueMapBuffer>;
  calls.clEnqueueMapImage = watched_map<&CallTable::clEnqueueMapImage>;
  calls.clEnqueueUnmapMemObject = watched_unmap;
  calls.clCreateSubBuffer = [](cl_mem buffer, auto... rest) {
    require_plain(buffer);
    return driver_calls().clCreateSubBuffer(buffer, rest...);
  };
  calls.clCreateImage = [](cl_context owner, cl_mem_flags flags, const cl_image_format* layout,
                           const cl_image_desc* desc, auto... rest) {
    if (desc != nullptr) require_plain(desc->buffer);
    return driver_calls().clCreateImage(owner, flags, layout, desc, rest...);
  };
  calls.clGetMemObjectInfo = [](cl_mem memory, cl_mem_info name, auto... rest) {
    if (name == CL_MEM_FLAGS || name == CL_MEM_OFFSET || name == CL_MEM_ASSOCIATED_MEMOBJECT)
      require_plain(memory);
    return driver_calls().clGetMemObjectInfo(memory, name, rest...);
  };
  return true;
}();

}  // namespace
}  // namespace cruller::pairs
