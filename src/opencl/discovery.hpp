#pragma once

#include <string>
#include <string_view>

#include "cruller/device.hpp"

namespace cruller {

/// The device that an index or a part of a name selects. With no selector: the first GPU, else the first
/// device. Throws a SetupError that says why there is none.
Device choose_device(std::string_view selector);

/// A line for each device, with the default marked. Throws like `choose_device`.
std::string describe_devices();

}  // namespace cruller
