// An OpenCL layer that plants the faults of runtime_faults.hpp.
#include "runtime_faults.hpp"

#include <CL/cl_layer.h>

#include <cstdlib>
#include <cstring>
#include <sstream>
#include <utility>
#include <vector>

namespace runtime_faults {
namespace {

cl_icd_dispatch table;

std::vector<Fault> planted_in(std::string_view function) {
  const char* const numbers = std::getenv("CRULLER_RUNTIME_FAULTS");
  std::istringstream list(numbers != nullptr ? numbers : "");
  std::vector<Fault> planted;
  for (std::size_t number = 0; list >> number && number < std::size(faults);) {
    if (faults[number].function == function) planted.push_back(faults[number]);
  }
  return planted;
}

template <auto member, class Function = std::remove_cvref_t<decltype(table.*member)>>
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

void install_hooks() {
#define HOOK(function)                                               \
  Hook<&cl_icd_dispatch::function>::planted = planted_in(#function); \
  table.function = Hook<&cl_icd_dispatch::function>::call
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
  HOOK(clEnqueueMarkerWithWaitList);
  HOOK(clEnqueueMigrateMemObjects);
  HOOK(clEnqueueNDRangeKernel);
  HOOK(clEnqueueReadBuffer);
  HOOK(clEnqueueReadBufferRect);
  HOOK(clEnqueueSVMMemFill);
  HOOK(clEnqueueSVMMemcpy);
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

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void* value, size_t* written) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (name != CL_LAYER_API_VERSION || (value != nullptr && size < sizeof version)) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, &version, sizeof version);
  if (written != nullptr) *written = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* own_entries,
                   const cl_icd_dispatch** own) {
  runtime_faults::driver = target;
  *own_entries = std::min<cl_uint>(entries, sizeof(cl_icd_dispatch) / sizeof(void*));
  std::memcpy(&runtime_faults::table, target, *own_entries * sizeof(void*));
  runtime_faults::install_hooks();
  *own = &runtime_faults::table;
  return CL_SUCCESS;
}
