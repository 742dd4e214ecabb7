#pragma once

#include "opencl/context.hpp"

namespace cruller::timing {

/// Waits for a queue without taking the driver's word for it. `clFinish` returns early on some drivers, but a
/// value that is read through an in-order queue cannot arrive before the commands ahead of it have ended.
class Fence {
 public:
  explicit Fence(const Context& context);

  /// `clFinish` and then `read_through`, on the context's queue.
  void wait() const;
  /// Throws a Failure if the blocking read returns without its value.
  void read_through(cl_command_queue queue) const;

 private:
  const Context& context_;
  Memory buffer_;
};

}  // namespace cruller::timing
