#pragma once

#include "opencl/context.hpp"

namespace cruller::image {

/// Throws a Skip if the device has no images, or does not list a format that it need not have.
/// Anything else that is wrong is left for `clCreateImage` to refuse.
void require_image(const Context& context, cl_mem_flags flags, cl_mem_object_type type,
                   const cl_image_format& id);

}  // namespace cruller::image
