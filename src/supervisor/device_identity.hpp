#pragma once

#include "model/run.hpp"
#include "opencl/context.hpp"

namespace cruller {

/// The device's names, and everything that it offers whose loss would turn tests into skips.
DeviceIdentity identify_device(const Context& context);
bool is_simulator(const DeviceIdentity& device);

}  // namespace cruller
