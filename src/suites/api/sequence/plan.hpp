// The model: the bytes of each buffer, and for each command the set of those that must be over before it
// starts. Commands that touch the same buffer are put in order unless both only read, so the bytes follow
// from applying the commands one after the other.
#pragma once

#include <optional>

#include "cruller/opencl.hpp"
#include "suites/api/sequence/steps.hpp"

namespace cruller::api::sequence {

using Bytes = std::vector<std::uint8_t>;
using Triple = std::array<std::size_t, 3>;
/// Of the indices of calls. A step brings fewer than four calls on average.
using CallSet = std::bitset<512>;

/// A sub-buffer starts at a multiple of this, which suits the alignment of every known device.
constexpr std::size_t sub_buffer_unit = 1024;

struct BufferPlan {
  Options options;
  Bytes content;                 ///< At its creation. Empty if no call uses the buffer.
  std::size_t misalignment = 0;  ///< Of its host pointer, from the start of a page.
  cl_buffer_region part{};       ///< Its sub-buffer.
};

/// Where a call's region lies, in a buffer or in the call's host memory.
struct Place {
  std::size_t buffer = 0;
  bool in_sub_buffer = false;
  Triple origin{};
  std::size_t row_pitch = 0;  ///< As given to the call, where 0 stands for the least.
  std::size_t slice_pitch = 0;
};

struct Call {
  Operation operation;
  Options options{};  ///< Only those that have an effect.
  std::size_t queue = 0;
  Place place{};
  Place other{};  ///< The source of a copy or a launch, or the host's side of a read or a write.
  Triple region{0, 1, 1};
  cl_bitfield flags = 0;  ///< Of a map or a migration.
  Bytes data{};           ///< The host memory before the call, a pattern, or what is written to a mapping.
  Bytes expected{};       ///< The host memory after a read, or the content of a mapping.
  std::vector<std::size_t> waits{};
  std::size_t subject = 0;  ///< The map of an unmap, or the user event that is set.

  CallSet prerequisites{};   ///< What it directly waits for, by its list or by its queue.
  CallSet before{};          ///< All that must be over before it starts.
  CallSet completes{};       ///< What the host first knows to be over when this returns.
  std::size_t last_use = 0;  ///< The last call that names its event; 0 if none does.
};

struct Plan {
  Options options;
  std::array<std::optional<Options>, queue_count> queues;  ///< Nothing if no call uses the queue.
  std::array<BufferPlan, buffer_count> buffers;
  std::vector<Call> calls;
};

/// What each work-item of a launch does with its byte.
constexpr const char* kernel_source =
    "kernel void mix_bytes(global uchar* to, uint to_offset, global const uchar* from, uint from_offset) {\n"
    "  to[to_offset + get_global_id(0)] = to[to_offset + get_global_id(0)] * 3 + from[from_offset + "
    "get_global_id(0)];\n"
    "}\n";

Plan plan_of(const Sequence& sequence);

}  // namespace cruller::api::sequence
