// An OpenCL layer with subtle faults in the image calls. CRULLER_IMAGE_FAULT names the one to plant.
#include "cruller/opencl.hpp"

#include <CL/cl_layer.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

const cl_icd_dispatch* real = nullptr;

/// One pixel wider, if the image has room.
std::array<size_t, 3> widened(cl_mem image, const size_t* origin, const size_t* region) {
  size_t width = 0;
  real->clGetImageInfo(image, CL_IMAGE_WIDTH, sizeof width, &width, nullptr);
  return {std::min(region[0] + 1, width - origin[0]), region[1], region[2]};
}

void plant(std::string_view fault, cl_icd_dispatch& calls) {
  if (fault == "unlisted") {
    // CL_FLOAT is never listed.
    calls.clGetSupportedImageFormats = [](auto context, auto flags, auto type, cl_uint room,
                                          cl_image_format* formats, auto count) {
      const cl_int status = real->clGetSupportedImageFormats(context, flags, type, room, formats, count);
      for (cl_uint i = 0; i < room; ++i) {
        if (formats[i].image_channel_data_type == CL_FLOAT)
          formats[i].image_channel_data_type = CL_UNORM_INT8;
      }
      return status;
    };
  } else if (fault == "height") {
    calls.clGetImageInfo = [](auto image, cl_image_info name, auto... rest) {
      return real->clGetImageInfo(image, name == CL_IMAGE_HEIGHT ? CL_IMAGE_WIDTH : name, rest...);
    };
  } else if (fault == "needs_alignment") {
    // No fault: a device may want the memory behind an image to be aligned.
    calls.clGetDeviceInfo = [](auto device, cl_device_info name, size_t size, void* value, auto written) {
      const cl_int status = real->clGetDeviceInfo(device, name, size, value, written);
      if (name == CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT && value != nullptr)
        *static_cast<cl_uint*>(value) = 256;
      return status;
    };
    calls.clCreateBuffer = [](auto context, cl_mem_flags flags, size_t size, void* host, auto status) {
      const bool refused =
          (flags & CL_MEM_USE_HOST_PTR) != 0 && reinterpret_cast<std::uintptr_t>(host) % 1024 != 0;
      return real->clCreateBuffer(context, flags, refused ? 0 : size, host, status);
    };
  } else if (fault == "create_pitch") {
    calls.clCreateImage = [](auto context, auto flags, auto format, const cl_image_desc* asked,
                             auto... rest) {
      cl_image_desc tight = *asked;
      tight.image_row_pitch = tight.image_slice_pitch = 0;
      return real->clCreateImage(context, flags, format, &tight, rest...);
    };
  } else if (fault == "write_pitch") {
    calls.clEnqueueWriteImage = [](auto queue, auto image, auto blocking, auto origin, auto region, size_t,
                                   auto... rest) {
      return real->clEnqueueWriteImage(queue, image, blocking, origin, region, 0, rest...);
    };
  } else if (fault == "read_overrun") {
    calls.clEnqueueReadImage = [](auto queue, auto image, auto blocking, auto origin, const size_t* region,
                                  size_t row, auto... rest) {
      const auto wider = widened(image, origin, region);
      return real->clEnqueueReadImage(queue, image, blocking, origin, row == 0 ? region : wider.data(), row,
                                      rest...);
    };
  } else if (fault == "fill_overrun") {
    calls.clEnqueueFillImage = [](auto queue, auto image, auto color, auto origin, auto region,
                                  auto... rest) {
      return real->clEnqueueFillImage(queue, image, color, origin, widened(image, origin, region).data(),
                                      rest...);
    };
  } else if (fault == "fill_dim") {
    // No fault: a colour is rounded down in 8 bits, and one above the range becomes grey.
    calls.clEnqueueFillImage = [](auto queue, auto image, const void* color, auto... rest) {
      std::array<float, 4> dimmed{};
      std::memcpy(dimmed.data(), color, sizeof dimmed);
      for (float& each : dimmed) each = each < 1 ? each - 0.5F / 255 : each > 1 ? 0.5F : 1;
      return real->clEnqueueFillImage(queue, image, dimmed.data(), rest...);
    };
  } else if (fault == "map_origin") {
    calls.clEnqueueMapImage = [](auto queue, auto image, auto blocking, auto flags, const size_t* origin,
                                 auto... rest) {
      const std::array<size_t, 3> leftmost{0, origin[1], origin[2]};
      return real->clEnqueueMapImage(queue, image, blocking, flags, leftmost.data(), rest...);
    };
  }
}

}  // namespace

cl_int clGetLayerInfo(cl_layer_info /*name*/, size_t /*size*/, void* value, size_t* /*written*/) {
  *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* below, cl_uint* own_count,
                   const cl_icd_dispatch** own) {
  static cl_icd_dispatch calls;
  real = below;
  *own = &calls;
  *own_count = std::min<cl_uint>(count, sizeof calls / sizeof(void*));
  std::memcpy(&calls, below, *own_count * sizeof(void*));
  if (const char* fault = std::getenv("CRULLER_IMAGE_FAULT")) plant(fault, calls);
  return CL_SUCCESS;
}
