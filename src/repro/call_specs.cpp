#include "repro/call_specs.hpp"

#include <algorithm>

namespace cruller::repro {
namespace {

using enum Role;
using enum HostMemory;

constexpr CallSpec call_specs[] = {
    {"clCreateContext", "0cV00e", setup, "cl_context context"},
    {"clCreateContextFromType", "0x00e", setup, "cl_context context"},
    {"clCreateCommandQueue", "hvxe", setup, "cl_command_queue queue"},
    {"clCreateCommandQueueWithProperties", "hvPe", setup, "cl_command_queue queue"},
    {"clCreateBuffer", "hF#<e", setup, "cl_mem buffer", sized},
    {"clCreateBufferWithProperties", "hPF#<e", setup, "cl_mem buffer", sized},
    {"clCreateSubBuffer", "hFkRe", setup, "cl_mem buffer"},
    {"clCreateImage", "hFfD<e", setup, "cl_mem image", new_image},
    {"clCreateImageWithProperties", "hPFfD<e", setup, "cl_mem image", new_image},
    {"clCreateImage2D", "hFfnnn<e", setup, "cl_mem image", new_image},
    {"clCreateImage3D", "hFfnnnnn<e", setup, "cl_mem image", new_image},
    {"clCreatePipe", "hFnn0e", setup, "cl_mem pipe"},
    {"clCreateSampler", "hnkke", setup, "cl_sampler sampler"},
    {"clCreateSamplerWithProperties", "hPe", setup, "cl_sampler sampler"},
    {"clCreateProgramWithSource", "h1S0e", setup, "cl_program program"},
    {"clCreateProgramWithBinary", "hcVZB0e", setup, "cl_program program"},
    {"clCreateProgramWithIL", "h<#e", setup, "cl_program program", sized},
    {"clCreateProgramWithBuiltInKernels", "hcVse", setup, "cl_program program"},
    {"clSetProgramSpecializationConstant", "mn#<", setup, "", sized},
    {"clBuildProgram", "mcVs00"},
    {"clCompileProgram", "mcVsnLN00"},
    {"clLinkProgram", "hcVsnL00e", setup, "cl_program program"},
    {"clCreateKernel", "hse", setup, "cl_kernel kernel"},
    {"clSetKernelArg", "hn#a", setup, "", sized},
    {"clCreateUserEvent", "he", setup, "cl_event event"},

    {"clEnqueueNDRangeKernel", "hhndddnLE", command},
    {"clEnqueueTask", "hhnLE", command},
    {"clEnqueueReadBuffer", "hhbn#>nLE", command, "", sized},
    {"clEnqueueWriteBuffer", "hmbn#<nLE", command, "", sized},
    {"clEnqueueReadBufferRect", "hhb333nnnn>nLE", command, "", rectangle},
    {"clEnqueueWriteBufferRect", "hmb333nnnn<nLE", command, "", rectangle},
    {"clEnqueueFillBuffer", "hm<#nnnLE", command, "", sized},
    {"clEnqueueCopyBuffer", "hhmnnnnLE", command},
    {"clEnqueueCopyBufferRect", "hhm333nnnnnLE", command},
    {"clEnqueueReadImage", "hhb33nn>nLE", command, "", image_part},
    {"clEnqueueWriteImage", "hmb33nn<nLE", command, "", image_part},
    {"clEnqueueFillImage", "hm<33nLE", command, "", color},
    {"clEnqueueCopyImage", "hhm333nLE", command},
    {"clEnqueueCopyImageToBuffer", "hhm33nnLE", command},
    {"clEnqueueCopyBufferToImage", "hhmn33nLE", command},
    {"clEnqueueMapBuffer", "hhbMn#nLEe", command, "cl_uchar* mapped", sized},
    {"clEnqueueMapImage", "hhbM33ppnLEe", command, "cl_uchar* mapped"},
    {"clEnqueueUnmapMemObject", "hmunLE", command},
    {"clEnqueueMigrateMemObjects", "hnLxnLE", command},

    {"clFlush", "h", wait},
    {"clFinish", "h", wait},
    {"clWaitForEvents", "nL", wait},
    {"clSetUserEventStatus", "hi", wait},
    {"clEnqueueMarker", "mE", wait},
    {"clEnqueueBarrier", "m", wait},
    {"clEnqueueWaitForEvents", "mnL", wait},
    {"clEnqueueMarkerWithWaitList", "mnLE", wait},
    {"clEnqueueBarrierWithWaitList", "mnLE", wait},

    {"clGetDeviceInfo", "vk#>0", query, "", sized},
    {"clGetContextInfo", "hk#>0", query, "", sized},
    {"clGetCommandQueueInfo", "hk#>0", query, "", sized},
    {"clGetMemObjectInfo", "hk#>0", query, "", sized},
    {"clGetImageInfo", "hk#>0", query, "", sized},
    {"clGetPipeInfo", "hk#>0", query, "", sized},
    {"clGetSamplerInfo", "hk#>0", query, "", sized},
    {"clGetProgramInfo", "hk#>0", query, "", sized},
    {"clGetProgramBuildInfo", "hvk#>0", query, "", sized},
    {"clGetKernelInfo", "hk#>0", query, "", sized},
    {"clGetKernelArgInfo", "hnk#>0", query, "", sized},
    {"clGetKernelWorkGroupInfo", "hvk#>0", query, "", sized},
    {"clGetEventInfo", "hk#>0", query, "", sized},
    {"clGetEventProfilingInfo", "hk#>0", query, "", sized},
};

/// Nothing needs such a step, so only a program of all the calls has it.
constexpr CallSpec reference_counting{"", "h"};

}  // namespace

const CallSpec* spec_of(std::string_view function) {
  if (function.starts_with("clRetain") || function.starts_with("clRelease")) return &reference_counting;
  const auto* found = std::ranges::find(call_specs, function, &CallSpec::function);
  return found != std::end(call_specs) ? found : nullptr;
}

bool is_left_out(std::string_view function) {
  return (function.starts_with("clGet") && spec_of(function) == nullptr) || function.ends_with("Callback") ||
         function.ends_with("Device") || function == "clCreateSubDevices" || function.starts_with("clUnload");
}

}  // namespace cruller::repro
