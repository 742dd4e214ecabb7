#include "opencl/handles.hpp"

#include "base/text.hpp"

namespace cruller {

void Releaser::operator()(cl_device_id sub_device) const { clReleaseDevice(sub_device); }
void Releaser::operator()(cl_context context) const { clReleaseContext(context); }
void Releaser::operator()(cl_command_queue queue) const { clReleaseCommandQueue(queue); }
void Releaser::operator()(cl_program program) const { clReleaseProgram(program); }
void Releaser::operator()(cl_kernel kernel) const { clReleaseKernel(kernel); }
void Releaser::operator()(cl_mem memory) const { clReleaseMemObject(memory); }
void Releaser::operator()(cl_sampler sampler) const { clReleaseSampler(sampler); }
void Releaser::operator()(cl_event event) const { clReleaseEvent(event); }

void refuse_query(AnyFunction function, cl_uint parameter, cl_int status) {
  std::string_view name = "clGet...Info";
#define CRULLER_NAME_IF(known) \
  if (function == reinterpret_cast<AnyFunction>(known)) name = #known
  CRULLER_NAME_IF(clGetPlatformInfo);
  CRULLER_NAME_IF(clGetDeviceInfo);
  CRULLER_NAME_IF(clGetContextInfo);
  CRULLER_NAME_IF(clGetCommandQueueInfo);
  CRULLER_NAME_IF(clGetMemObjectInfo);
  CRULLER_NAME_IF(clGetImageInfo);
  CRULLER_NAME_IF(clGetSamplerInfo);
  CRULLER_NAME_IF(clGetProgramInfo);
  CRULLER_NAME_IF(clGetProgramBuildInfo);
  CRULLER_NAME_IF(clGetKernelInfo);
  CRULLER_NAME_IF(clGetKernelArgInfo);
  CRULLER_NAME_IF(clGetKernelWorkGroupInfo);
  CRULLER_NAME_IF(clGetEventInfo);
  CRULLER_NAME_IF(clGetEventProfilingInfo);
#undef CRULLER_NAME_IF
  ClError error(format("{}({})", name, constant_name(parameter)), status);
  error.cause.add("query", constant_name(parameter));
  throw ClError(std::move(error));
}

}  // namespace cruller
