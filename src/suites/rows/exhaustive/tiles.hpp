// The buffers of --exhaustive, and how their contents reach the device and come back.
#pragma once

#include "opencl/context.hpp"
#include "suites/rows/layout.hpp"

namespace cruller::rows {

/// The device did not write the inputs, for which no case is to blame.
struct CountingFailed : Failure {
  using Failure::Failure;
};

/// One slot's buffers. The kernels of all widths read the same input and write outputs of their own.
class Tile {
 public:
  virtual ~Tile() = default;

  /// Null if the device writes the inputs itself.
  virtual unsigned char* input() = 0;
  /// Enqueues the kernels, one for each layout, with all that goes before and after them.
  virtual void submit(std::span<const Kernel> kernels, std::uint32_t first_input) = 0;
  virtual void wait() = 0;
  /// The first element of one result of one layout.
  virtual unsigned char* output(std::size_t layout, std::size_t result) = 0;
  /// Whether whoever judges an output must poison it again.
  virtual bool is_poisoned_by_host() const = 0;
};

/// For a device that works in the host's memory: nothing is copied, and a tile stays in the caches.
std::unique_ptr<Tile> shared_tile(const Context& context, std::span<const Layout> layouts, BufferSizes sizes);

/// The device can write the inputs only for one argument of 32 bits. None then crosses the link.
enum class InputWriter { host, device };

/// For a device behind a link: pinned memory, a queue of its own, and equal outputs cross only once.
std::unique_ptr<Tile> staged_tile(Context& context, std::span<const Layout> layouts, BufferSizes sizes,
                                  InputWriter writer);

}  // namespace cruller::rows
