#include "repro/call_specs.hpp"

#include <algorithm>

namespace cruller::repro {
namespace {

using enum Role;
using enum HostMemory;

constexpr CallSpec call_specs[] = {
    {"clCreateContext", "XcVCUe", setup, "cl_context context"},
    {"clCreateContextFromType", "XxCUe", setup, "cl_context context"},
    {"clCreateCommandQueue", "hvxe", setup, "cl_command_queue queue"},
    {"clCreateCommandQueueWithProperties", "hvPe", setup, "cl_command_queue queue"},
    {"clCreateBuffer", "hF#<e", setup, "cl_mem buffer", sized},
    {"clCreateBufferWithProperties", "hPF#<e", setup, "cl_mem buffer", sized},
    {"clCreateSubBuffer", "hFkRe", setup, "cl_mem buffer"},
    {"clCreateImage", "hFfD<e", setup, "cl_mem image", new_image},
    {"clCreateImageWithProperties", "hPFfD<e", setup, "cl_mem image", new_image},
    {"clCreateImage2D", "hFfnnn<e", setup, "cl_mem image", new_image},
    {"clCreateImage3D", "hFfnnnnn<e", setup, "cl_mem image", new_image},
    {"clCreatePipe", "hFnnPe", setup, "cl_mem pipe"},
    {"clCreateSampler", "hnkke", setup, "cl_sampler sampler"},
    {"clCreateSamplerWithProperties", "hPe", setup, "cl_sampler sampler"},
    {"clCreateProgramWithSource", "h1S0e", setup, "cl_program program"},
    {"clCreateProgramWithBinary", "hcVZB0e", setup, "cl_program program"},
    {"clCreateProgramWithIL", "h<#e", setup, "cl_program program", sized},
    {"clCreateProgramWithBuiltInKernels", "hcVse", setup, "cl_program program"},
    {"clSetProgramSpecializationConstant", "mn#<", setup, "", sized},
    {"clBuildProgram", "mcVsCU"},
    {"clCompileProgram", "mcVsnLNCU"},
    {"clLinkProgram", "hcVsnLCUe", setup, "cl_program program"},
    {"clCreateKernel", "hse", setup, "cl_kernel kernel"},
    {"clSetKernelArg", "hn#a", setup, "", sized},
    {"clCloneKernel", "he", setup, "cl_kernel kernel"},
    {"clSetKernelArgSVMPointer", "mng"},
    {"clSetKernelExecInfo", "mk#G"},
    {"clSVMAlloc", "hx#n", setup, "cl_uchar* svm"},
    {"clSVMFree", "hg", setup, "void"},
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
    {"clEnqueueSVMMemcpy", "hb><#nLE", command, "", sized},
    {"clEnqueueSVMMemFill", "hg<#nnLE", command, "", sized},
    {"clEnqueueSVMMap", "hbxgnnLE", command},
    {"clEnqueueSVMUnmap", "hgnLE", command},
    {"clEnqueueSVMMigrateMem", "hnGdxnLE", command},
    {"clEnqueueSVMFree", "hnGCUnLE", command},

    {"clFlush", "h", wait},
    {"clFinish", "h", wait},
    {"clWaitForEvents", "nL", wait},
    {"clSetUserEventStatus", "hi", wait},
    {"clEnqueueMarker", "mE", wait},
    {"clEnqueueBarrier", "m", wait},
    {"clEnqueueWaitForEvents", "mnL", wait},
    {"clEnqueueMarkerWithWaitList", "mnLE", wait},
    {"clEnqueueBarrierWithWaitList", "mnLE", wait},

    {"clGetDeviceInfo", "vk#>z", query, "", sized},
    {"clGetContextInfo", "hk#>z", query, "", sized},
    {"clGetCommandQueueInfo", "hk#>z", query, "", sized},
    {"clGetMemObjectInfo", "hk#>z", query, "", sized},
    {"clGetImageInfo", "hk#>z", query, "", sized},
    {"clGetPipeInfo", "hk#>z", query, "", sized},
    {"clGetSamplerInfo", "hk#>z", query, "", sized},
    {"clGetProgramInfo", "hk#>z", query, "", sized},
    {"clGetProgramBuildInfo", "hvk#>z", query, "", sized},
    {"clGetKernelInfo", "hk#>z", query, "", sized},
    {"clGetKernelArgInfo", "hnk#>z", query, "", sized},
    {"clGetKernelWorkGroupInfo", "hvk#>z", query, "", sized},
    {"clGetEventInfo", "hk#>z", query, "", sized},
    {"clGetEventProfilingInfo", "hk#>z", query, "", sized},
};

/// Only a test of the host API needs these. Any other program finds its device itself, and has no callbacks.
constexpr CallSpec host_api_specs[] = {
    {"clGetPlatformIDs", "nUU", query},
    {"clRetainDevice", "v"},
    {"clReleaseDevice", "v"},
    {"clGetPlatformInfo", "lk#>z", query, "", sized},
    {"clGetDeviceIDs", "lxnUU", query},
    {"clGetSupportedImageFormats", "hFknUU", query},
    {"clGetKernelSubGroupInfo", "hvknUnUU", query},
    {"clGetHostTimer", "vU", query},
    {"clGetDeviceAndHostTimer", "vUU", query},
    {"clCreateSubDevices", "vPnWU"},
    {"clSetEventCallback", "hiKJ"},
    {"clSetMemObjectDestructorCallback", "hCU"},
    {"clSetContextDestructorCallback", "hCU"},
    {"clSetProgramReleaseCallback", "hCU"},
    {"clSetDefaultDeviceCommandQueue", "hvh"},
    {"clUnloadPlatformCompiler", "l"},
    {"clCreateKernelsInProgram", "hnUU"},
    {"clEnqueueNativeKernel", "hCUnnLYnLE", command},
};

/// Nothing needs such a step, so only a program of all the calls has it.
constexpr CallSpec reference_counting{"", "h"};

}  // namespace

const CallSpec* spec_of(std::string_view function) {
  for (const auto specs :
       {std::span<const CallSpec>(call_specs), std::span<const CallSpec>(host_api_specs)}) {
    if (const auto found = std::ranges::find(specs, function, &CallSpec::function); found != specs.end())
      return &*found;
  }
  return function.starts_with("clRetain") || function.starts_with("clRelease") ? &reference_counting
                                                                               : nullptr;
}

bool has_unseen_effects(std::string_view function) {
  constexpr std::array<std::string_view, 5> others{"clCloneKernel", "clCreateKernelsInProgram",
                                                   "clSetKernelExecInfo", "clEnqueueNativeKernel",
                                                   "clSetDefaultDeviceCommandQueue"};
  return function.contains("SVM") || std::ranges::contains(others, function);
}

bool is_left_out(std::string_view function, bool tests_host_api) {
  if (has_unseen_effects(function)) return false;
  if (std::ranges::contains(host_api_specs, function, &CallSpec::function)) return !tests_host_api;
  return function.starts_with("clGet") && spec_of(function) == nullptr;
}

}  // namespace cruller::repro
