// Images and samplers on the device, made from the model's.
#pragma once

#include <vector>

#include "image/host_image.hpp"
#include "image/sampling.hpp"
#include "opencl/context.hpp"

namespace cruller::image {

struct DeviceImage {
  Memory buffer;  ///< Behind an `image1d_buffer_t`.
  Memory image;

  cl_mem get() const { return image.get(); }
};

/// The type and the sizes.
cl_image_desc descriptor_of(const Shape& shape, const Extent& extent);

/// The sizes of an image on the device, as the host calls take a region.
Extent extent_of(cl_mem image);

/// `flags` and `host` are as for `clCreateImage`; for an `image1d_buffer_t` they go to its buffer.
DeviceImage create_image(const Context& context, cl_mem_flags flags, const Format& format,
                         cl_image_desc descriptor, const void* host = nullptr);
/// A copy of `content`. `access` is `CL_MEM_READ_ONLY` or one of its like.
DeviceImage upload(const Context& context, cl_mem_flags access, const HostImage& content);
/// Reads a whole image, tightly packed, and waits.
void download(const Context& context, cl_mem image, const Extent& extent, void* into);

Sampler create_sampler(const Context& context, const Sampling& sampling);

/// What `clGetSupportedImageFormats` answers.
std::vector<cl_image_format> listed_formats(const Context& context, cl_mem_flags access, const Shape& shape);

}  // namespace cruller::image
