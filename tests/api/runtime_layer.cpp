// An OpenCL layer that plants the faults of runtime_faults.hpp.
#include "runtime_faults.hpp"

#include "../fault_layer/entry_points.hpp"

#include <cstdlib>
#include <cstring>
#include <sstream>
#include <utility>
#include <vector>

namespace runtime_faults {
namespace {

std::vector<Fault> planted_in(std::string_view function) {
  const char* const numbers = std::getenv("CRULLER_RUNTIME_FAULTS");
  std::istringstream list(numbers != nullptr ? numbers : "");
  std::vector<Fault> planted;
  for (std::size_t number = 0; list >> number && number < std::size(faults);) {
    if (faults[number].function == function) planted.push_back(faults[number]);
  }
  return planted;
}

template <auto member, class Function = std::remove_cvref_t<decltype(driver->*member)>>
struct Hook;

template <auto member, class Result, class... Parameters>
struct Hook<member, Result (*)(Parameters...)> {
  static inline auto& planted = *new std::vector<Fault>;

  // The casts are of C's kind, since each argument may be a number or a pointer.
  static Result call(Parameters... arguments) {
    Call c{{(std::uint64_t)arguments...}, sizeof...(Parameters), reinterpret_cast<void*>(driver->*member)};
    Result result{};
    cl_int status = CL_SUCCESS;
    cl_int* const given = std::is_pointer_v<Result> ? c.pointer<cl_int>(c.count - 1) : nullptr;
    if (std::is_pointer_v<Result>) c[c.count - 1] = reinterpret_cast<std::uintptr_t>(&status);
    c.forward = [&] {
      result = [&]<std::size_t... i>(std::index_sequence<i...>) {
        return reinterpret_cast<Result (*)(Parameters...)>(c.function)((Parameters)c[i]...);
      }(std::index_sequence_for<Parameters...>());
      if constexpr (std::is_pointer_v<Result>) {
        return status;
      } else {
        return result;
      }
    };
    for (const Fault& fault : planted) fault.strike(c);
    if constexpr (std::is_pointer_v<Result>) {
      status = c.run();
      if (given != nullptr) *given = status;
      return result;
    } else {
      return c.run();
    }
  }
};

void install_hooks(cl_icd_dispatch& table) {
#define HOOK(function)                                               \
  Hook<&cl_icd_dispatch::function>::planted = planted_in(#function); \
  table.function = Hook<&cl_icd_dispatch::function>::call
  HOOK(clBuildProgram);
  HOOK(clCompileProgram);
  HOOK(clCreateBuffer);
  HOOK(clCreateCommandQueue);
  HOOK(clCreateKernel);
  HOOK(clCreateSubBuffer);
  HOOK(clEnqueueBarrierWithWaitList);
  HOOK(clEnqueueCopyBuffer);
  HOOK(clEnqueueCopyBufferRect);
  HOOK(clEnqueueCopyImage);
  HOOK(clEnqueueFillBuffer);
  HOOK(clEnqueueMapBuffer);
  HOOK(clEnqueueMapImage);
  HOOK(clEnqueueMarkerWithWaitList);
  HOOK(clEnqueueMigrateMemObjects);
  HOOK(clEnqueueNDRangeKernel);
  HOOK(clEnqueueReadBuffer);
  HOOK(clEnqueueReadBufferRect);
  HOOK(clEnqueueSVMMemFill);
  HOOK(clEnqueueSVMMemcpy);
  HOOK(clEnqueueUnmapMemObject);
  HOOK(clEnqueueWriteBuffer);
  HOOK(clEnqueueWriteBufferRect);
  HOOK(clGetCommandQueueInfo);
  HOOK(clGetContextInfo);
  HOOK(clGetDeviceInfo);
  HOOK(clGetEventInfo);
  HOOK(clGetEventProfilingInfo);
  HOOK(clGetKernelArgInfo);
  HOOK(clGetKernelWorkGroupInfo);
  HOOK(clGetMemObjectInfo);
  HOOK(clGetProgramBuildInfo);
  HOOK(clGetSamplerInfo);
  HOOK(clRetainSampler);
  HOOK(clSetEventCallback);
  HOOK(clSetKernelArg);
  HOOK(clSetMemObjectDestructorCallback);
  HOOK(clSetUserEventStatus);
  HOOK(clWaitForEvents);
#undef HOOK
}

}  // namespace
}  // namespace runtime_faults

void install_layer(const cl_icd_dispatch* driver, cl_icd_dispatch& table) {
  runtime_faults::driver = driver;
  runtime_faults::install_hooks(table);
}
