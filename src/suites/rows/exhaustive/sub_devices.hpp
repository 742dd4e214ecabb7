// A CPU device cut into a part for each of the host's threads.
#pragma once

#include <deque>

#include "opencl/context.hpp"

namespace cruller::rows {

struct SubDevices {
  /// There are none if the device cannot be cut into so many. Throws a ClError.
  SubDevices(const Context& whole, std::size_t count);

  std::vector<Handle<cl_device_id>> devices;
  std::deque<Context> contexts;  ///< Each like the whole device's in all else.
};

}  // namespace cruller::rows
