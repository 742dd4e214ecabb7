// The layer under all suites. A suite builds its kernel with `ProgramBuilder`, describes one `Launch` of it,
// and gets the outputs from `run`. It holds each result against an `Accepted`, and states a wrong one as a
// `Mismatch`. If several cases share a kernel or a program, `isolate` finds out which of them are to blame.
// A reproducer is written from the OpenCL calls that `run` made, so it is the launch that failed.
#pragma once

#include <cstddef>
#include <variant>
#include <vector>

#include "image/host_image.hpp"
#include "image/sampling.hpp"
#include "opencl/guarded_buffer.hpp"

namespace cruller {

using Bytes = std::vector<unsigned char>;

/// The content for an output, which shows where the kernel wrote nothing.
inline Bytes poison(std::size_t bytes) { return Bytes(bytes, poison_byte); }

enum class Direction { in, out };  ///< What goes `out` is read back. The kernel may also read it.

enum class Guards {
  none,   ///< For a suite that keeps zones of poison within the buffer, or that cannot afford the 64 KiB.
  around  ///< The buffer is a `GuardedBuffer` if the device allows it.
};

struct ValueArgument {
  Bytes content;
};

/// Local memory of this size, or a null pointer if the parameter is no local one.
struct NullArgument {
  std::size_t bytes = sizeof(cl_mem);
};

struct BufferArgument {
  Bytes content;
  Direction direction = Direction::in;
  Guards guards = Guards::none;
};

struct ImageArgument {
  image::HostImage content;
  cl_mem_flags access = CL_MEM_READ_ONLY;
  Direction direction = Direction::in;
};

/// A `std::monostate` is left unset.
using LaunchArgument =
    std::variant<std::monostate, ValueArgument, NullArgument, BufferArgument, ImageArgument, image::Sampling>;

/// What `Launch::local` means where the device or the kernel allows only smaller groups.
enum class GroupSize {
  exact,   ///< The case is skipped.
  at_most  ///< Each axis gets the largest size that fits and divides the global size.
};

struct Launch {
  std::vector<std::size_t> global;
  std::vector<std::size_t> local;  ///< Empty for the driver's choice.
  GroupSize group_size = GroupSize::exact;
  std::vector<std::size_t> offset;
  std::vector<LaunchArgument> arguments;
};

/// The local size that `run` uses for a kernel whose groups hold at most `largest_group` work-items.
/// Throws a Skip.
std::vector<std::size_t> local_size(const Launch& launch, const Device& device, std::size_t largest_group);

/// Launches a kernel and waits. Gives, by argument, what each output then holds; the others are empty.
/// Throws a Skip if the device is too small, a ClError, or a Failure for a write to a guard.
std::vector<Bytes> run(const Context& context, cl_kernel kernel, const Launch& launch);

}  // namespace cruller
