#include "image/device_image.hpp"

namespace cruller::image {

cl_image_desc descriptor_of(const Shape& shape, const Extent& extent) {
  cl_image_desc descriptor{};
  descriptor.image_type = shape.id;
  descriptor.image_width = extent[0];
  if (shape.dimensions >= 2) descriptor.image_height = extent[1];
  if (shape.dimensions == 3) descriptor.image_depth = extent[2];
  if (shape.layered) descriptor.image_array_size = extent[shape.dimensions];
  return descriptor;
}

Extent extent_of(cl_mem image) {
  const Shape* shape =
      find_shape(query<cl_mem_object_type>(clGetMemObjectInfo, image, cl_mem_info{CL_MEM_TYPE}));
  if (shape == nullptr) throw Failure("a memory object is used as an image, but is none");
  constexpr std::array<cl_image_info, 3> sizes{CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH};
  Extent extent{1, 1, 1};
  for (std::size_t axis = 0; axis < shape->axes(); ++axis)
    extent[axis] = query<std::size_t>(
        clGetImageInfo, image, axis == shape->dimensions ? cl_image_info{CL_IMAGE_ARRAY_SIZE} : sizes[axis]);
  return extent;
}

DeviceImage create_image(const Context& context, cl_mem_flags flags, const Format& format,
                         cl_image_desc descriptor, const void* host) {
  DeviceImage made;
  if (descriptor.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    made.buffer = context.create_buffer(flags, descriptor.image_width * format.pixel_size, host);
    descriptor.buffer = made.buffer.get();
    flags &= CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_READ_WRITE;
    host = nullptr;
  }
  made.image.reset(CRULLER_CL_CREATE(clCreateImage, context.handle(), flags, &format.id, &descriptor,
                                     const_cast<void*>(host)));
  return made;
}

DeviceImage upload(const Context& context, cl_mem_flags access, const HostImage& content) {
  return create_image(context, access | CL_MEM_COPY_HOST_PTR, *content.format,
                      descriptor_of(content.shape, content.extent), content.bytes.data());
}

void download(const Context& context, cl_mem image, const Extent& extent, void* into) {
  const Extent origin{};
  CRULLER_CL(clEnqueueReadImage, context.queue(), image, CL_TRUE, origin.data(), extent.data(), 0, 0, into, 0,
             nullptr, nullptr);
}

Sampler create_sampler(const Context& context, const Sampling& sampling) {
  return Sampler(CRULLER_CL_CREATE(clCreateSampler, context.handle(),
                                   sampling.normalized ? CL_TRUE : CL_FALSE, sampling.addressing,
                                   sampling.filter));
}

std::vector<cl_image_format> listed_formats(const Context& context, cl_mem_flags access, const Shape& shape) {
  cl_uint count = 0;
  CRULLER_CL(clGetSupportedImageFormats, context.handle(), access, shape.id, 0, nullptr, &count);
  std::vector<cl_image_format> formats(count);
  if (count != 0) {
    CRULLER_CL(clGetSupportedImageFormats, context.handle(), access, shape.id, count, formats.data(),
               nullptr);
  }
  return formats;
}

}  // namespace cruller::image
