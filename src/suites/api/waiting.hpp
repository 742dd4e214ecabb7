// Waits whose outcome does not depend on how busy the machine is.
#pragma once

#include <functional>

#include "cruller/device.hpp"
#include "model/suite.hpp"

namespace cruller::api {

/// On any other device, a hang or a stray write may take the machine down.
inline bool is_cpu(const Device& device) { return (device.type & CL_DEVICE_TYPE_CPU) != 0; }

/// Gives the driver the time to do all that it is going to do unasked.
void settle(const Device& device);

/// The same for a second thread, which so waits for the first to block. A reproducer has no trace of it.
void await_sleep(const Device& device);

/// Polls a condition until it holds, or until the driver has evidently stopped working towards it.
bool eventually(const Device& device, const std::function<bool()>& condition);

/// Abandons a case whose calls stall, long before the run's timeout. It must not span a compilation, which
/// may go on in another process. There is only one at a time.
class Watchdog {
 public:
  Watchdog(const Device& device, Recorder& recorder, const Case& each);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();
};

}  // namespace cruller::api
