// The macros that create and map memory objects.
#include <algorithm>
#include <cstdint>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "cruller/checks.hpp"
#include "image/requirement.hpp"
#include "launch/guards.hpp"
#include "platform/files.hpp"
#include "suites/pairs/beignet/habits.hpp"
#include "suites/pairs/state.hpp"

namespace cruller::pairs {
namespace {

/// Checking a guard waits for the queue, which a pending user event would block. So the buffers that a
/// test releases are kept until its end, unless they add up to this much.
constexpr std::size_t released_bytes_kept = 256 * mebibyte;

std::size_t checked_slot(long slot) {
  if (slot < 0 || slot >= MAX_BUFFER_N) {
    throw Failure(format("slot {} is out of range: buf has the slots 0 to {}", slot, MAX_BUFFER_N - 1));
  }
  return static_cast<std::size_t>(slot);
}

/// The test's queue may be held up by a user event that it has yet to set.
Queue idle_queue() { return context().create_queue(0); }

cl_mem create_plain_buffer(cl_mem_flags flags, size_t bytes, const void* host) {
  cl_mem buffer = owned(context().create_buffer(flags, bytes, host).release());
  if (host != nullptr) return buffer;
  const Queue side = idle_queue();
  CRULLER_CL(clEnqueueFillBuffer, side.get(), buffer, &poison_byte, 1, 0, bytes, 0, nullptr, nullptr);
  CRULLER_CL(clFinish, side.get());
  return buffer;
}

void poison_image(cl_mem image) {
  const ImageExtent extent(image);
  const std::vector<unsigned char> poison(extent.bytes(), poison_byte);
  const Queue side = idle_queue();
  CRULLER_CL(clEnqueueWriteImage, side.get(), image, CL_TRUE, extent.origin.data(), extent.region.data(), 0,
             0, poison.data(), 0, nullptr, nullptr);
  // A blocking write promises only that the host's copy is free again.
  CRULLER_CL(clFinish, side.get());
}

}  // namespace

void check_slot(const void* target, const char* expression, const void* visible_buf) {
  if (visible_buf != static_cast<const void*>(buf) || !std::string_view(expression).starts_with("buf["))
    return;
  const auto distance =
      static_cast<long>(reinterpret_cast<std::uintptr_t>(target) - reinterpret_cast<std::uintptr_t>(buf));
  checked_slot(distance / static_cast<long>(sizeof(cl_mem)));
}

void check_guards(Buffers which) {
  std::vector<WatchedBuffer> checked;
  {
    const Locked shared;
    const auto due = std::ranges::stable_partition(shared->buffers, [&](const WatchedBuffer& buffer) {
      return which == Buffers::released && buffer.handle != nullptr;
    });
    checked.assign_range(due | std::views::as_rvalue);
    shared->buffers.erase(due.begin(), due.end());
  }
  for (const WatchedBuffer& buffer : checked)
    cruller::check_guards(buffer.guarded, context(), "\nThe buffer was created at " + buffer.created_at);
}

cl_mem create_buffer(cl_mem_flags flags, size_t bytes, const void* host) {
  State& running = state();
  if (running.guards == Guards::none || !GuardedBuffer::suits(context().device(), flags, bytes, host)) {
    return create_plain_buffer(flags, bytes, host);
  }
  std::size_t released_bytes = 0;
  for (const Locked shared; const WatchedBuffer& buffer : shared->buffers) {
    if (buffer.handle == nullptr) released_bytes += buffer.guarded.bytes_with_guards();
  }
  if (released_bytes > released_bytes_kept) check_guards(Buffers::released);

  GuardedBuffer guarded(context(), flags, bytes, host, ++running.buffers_created);
  cl_mem handle = owned(guarded.release());
  Locked()->buffers.push_back({std::move(guarded), handle, current_place()});
  return handle;
}

cl_mem create_image(cl_mem_flags flags, const cl_image_format* format, const cl_image_desc* desc,
                    const void* host) {
  if (format != nullptr && desc != nullptr) image::require_image(context(), flags, desc->image_type, *format);
  cl_mem image = owned(
      CRULLER_CL_CREATE(clCreateImage, context().handle(), flags, format, desc, const_cast<void*>(host)));
  const bool host_may_write = (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY)) == 0;
  if (host == nullptr && desc->buffer == nullptr && host_may_write) poison_image(image);
  return image;
}

cl_sampler create_sampler(cl_addressing_mode addressing, cl_filter_mode filter) {
  if (!context().device().images) throw Skip("needs image support");
  return owned(CRULLER_CL_CREATE(clCreateSampler, context().handle(), CL_FALSE, unnormalized_mode(addressing),
                                 filter));
}

cl_event create_user_event() {
  cl_event event = owned(CRULLER_CL_CREATE(clCreateUserEvent, context().handle()));
  return Locked()->user_events.emplace_back(event);
}

void map_slot(long slot) {
  const std::size_t index = checked_slot(slot);
  if (buf[index] == nullptr) throw Failure(format("buf[{}] is empty, so it cannot be mapped", slot));
  const auto mapping = std::make_shared<Mapping>(buf[index]);
  const std::shared_ptr<Mapping> earlier = std::exchange(Locked()->mappings[index], mapping);
  if (earlier) earlier->unmap(queue);
  buf_data[index] = mapping->map(queue);
}

void unmap_slot(long slot) {
  const std::size_t index = checked_slot(slot);
  const std::shared_ptr<Mapping> mapping = std::move(Locked()->mappings[index]);
  if (mapping) {
    mapping->unmap(queue);
  } else if (Locked()->own_maps.contains({buf[index], buf_data[index]})) {
    CRULLER_CL(clEnqueueUnmapMemObject, queue, buf[index], buf_data[index], 0, nullptr, nullptr);
  } else {
    return;  // The slot is empty, or the test keeps its own memory there.
  }
  buf_data[index] = nullptr;
}

std::size_t buffer_size(cl_mem buffer) {
  if (buffer == nullptr) throw Failure("cannot read a buffer that was never created");
  return query<std::size_t>(clGetMemObjectInfo, buffer, cl_mem_info{CL_MEM_SIZE});
}

void read_bytes(cl_mem buffer, std::size_t bytes, void* host) {
  // A read that the driver loses must not look like a buffer of zeros.
  std::fill_n(static_cast<unsigned char*>(host), bytes, poison_byte);
  // A driver may drop a read that waits behind a failed launch, and the cause must not depend on that race.
  CRULLER_CL(clFinish, queue);
  CRULLER_CL(clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, bytes, host, 0, nullptr, nullptr);
}

}  // namespace cruller::pairs
