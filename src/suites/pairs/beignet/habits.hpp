// What Beignet's tests do although OpenCL leaves it undefined, and how the macros make it sound.
#pragma once

#include <functional>

#include "cruller/opencl.hpp"

namespace cruller::pairs {

/// They launch with their inputs still mapped, which works only on shared memory. This unmaps the slots
/// while `launch` runs.
void with_slots_unmapped(const std::function<void()>& launch);

/// They ask for a repeating sampler with unnormalised coordinates, and read inside the image.
cl_addressing_mode unnormalized_mode(cl_addressing_mode addressing);

}  // namespace cruller::pairs
