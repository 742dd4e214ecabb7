#include "opencl/guarded_buffer.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "base/text.hpp"
#include "cruller/random.hpp"
#include "opencl/driver_profile.hpp"

namespace cruller {
namespace {

std::size_t guard_size(const Device& device) { return std::max<std::size_t>(32768, device.base_alignment); }

/// Both guards. No two buffers share them, or a copy that overran would leave no trace.
std::vector<unsigned char> guard_pattern(std::size_t guard_bytes, std::uint64_t seed) {
  std::vector<unsigned char> pattern(2 * guard_bytes);
  Random(seed).fill(pattern.data(), pattern.size());
  // Keeps the likeliest stray values out: small numbers of either sign, and poison.
  for (unsigned char& byte : pattern) byte = static_cast<unsigned char>(0x80 | (byte & 0x3f));
  return pattern;
}

enum class SubBuffers { work, missing, missing_and_said };
std::atomic<SubBuffers> sub_buffers = SubBuffers::work;

/// Tells a driver that has no sub-buffers yet from one that has refused a single call.
bool has_sub_buffers(const Context& context) {
  const cl_buffer_region region{0, sizeof(cl_int)};
  const Memory buffer = context.create_buffer(CL_MEM_READ_WRITE, 2 * region.size);
  return Memory(clCreateSubBuffer(buffer.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr)) !=
         nullptr;
}

}  // namespace

std::string GuardedBuffer::take_notice() {
  SubBuffers unsaid = SubBuffers::missing;
  if (!sub_buffers.compare_exchange_strong(unsaid, SubBuffers::missing_and_said)) return "";
  return "clCreateSubBuffer does not work, so buffers have no guard zones, and a stray write may go "
         "unnoticed";
}

bool GuardedBuffer::suits(const Device& device, cl_mem_flags flags, std::size_t bytes, const void* host) {
  // A driver that checks every access itself, reads too, would do so only against the outer buffer.
  if (profile_of(device.platform_name).reports_accesses()) return false;
  if (sub_buffers != SubBuffers::work) return false;
  const bool copies = (flags & CL_MEM_COPY_HOST_PTR) != 0;
  return (flags & CL_MEM_USE_HOST_PTR) == 0 && copies == (host != nullptr) && bytes > 0 &&
         bytes <= device.max_allocation - 2 * guard_size(device);
}

GuardedBuffer::GuardedBuffer(const Context& context, cl_mem_flags flags, std::size_t bytes, const void* host,
                             std::uint64_t seed)
    : bytes_(bytes), guard_bytes_(guard_size(context.device())), seed_(seed) {
  const std::vector<unsigned char> guards = guard_pattern(guard_bytes_, seed_);
  std::vector<unsigned char> whole(bytes + guards.size(), poison_byte);
  std::memcpy(whole.data(), guards.data(), guard_bytes_);
  if (host != nullptr) std::memcpy(&whole[guard_bytes_], host, bytes);
  std::memcpy(&whole[guard_bytes_ + bytes], &guards[guard_bytes_], guard_bytes_);

  constexpr cl_mem_flags inherited = CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
  outer_ = context.create_buffer((flags & inherited) | CL_MEM_COPY_HOST_PTR, whole.size(), whole.data());
  const cl_buffer_region region{guard_bytes_, bytes};
  try {
    inner_.reset(CRULLER_CL_CREATE(clCreateSubBuffer, outer_.get(), flags & ~inherited,
                                   CL_BUFFER_CREATE_TYPE_REGION, &region));
  } catch (const ClError&) {
    if (has_sub_buffers(context)) throw;
    sub_buffers = SubBuffers::missing;
    outer_.reset();
    inner_ = context.create_buffer(flags | CL_MEM_COPY_HOST_PTR, bytes, &whole[guard_bytes_]);
  }
}

std::optional<GuardDamage> GuardedBuffer::damage(const Context& context) const {
  if (!outer_) return std::nullopt;
  const std::vector<unsigned char> expected = guard_pattern(guard_bytes_, seed_);
  std::vector<unsigned char> got(expected.size());
  context.read(outer_.get(), 0, guard_bytes_, got.data());
  context.read(outer_.get(), guard_bytes_ + bytes_, guard_bytes_, &got[guard_bytes_]);
  if (got == expected) return std::nullopt;

  const auto first =
      static_cast<std::size_t>(std::mismatch(got.begin(), got.end(), expected.begin()).first - got.begin());
  const bool before = first < guard_bytes_;
  return GuardDamage{before ? format("a write before the start of a buffer of {} bytes, from byte -{} on",
                                     bytes_, guard_bytes_ - first)
                            : format("a write past the end of a buffer of {} bytes, from byte {} on", bytes_,
                                     bytes_ + first - guard_bytes_),
                     before, std::move(got), first, expected[first]};
}

}  // namespace cruller
