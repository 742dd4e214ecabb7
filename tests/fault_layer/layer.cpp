// An OpenCL layer that makes any driver faulty.
#include "cruller/opencl.hpp"

#include "entry_points.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <tuple>

#include "faults.hpp"

namespace fault_layer {
namespace {

const cl_icd_dispatch* driver = nullptr;
thread_local char last_kernel[256];

std::string source_of(cl_program program) {
  size_t size = 0;
  driver->clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &size);
  std::string source(size, '\0');
  driver->clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source.data(), nullptr);
  return source;
}

/// Describes a call by the kernel or program among its arguments.
template <class... Arguments>
Call call_of(const char* function, Arguments... arguments) {
  Call call{function};
  const auto look_at = [&]<class T>(T argument) {
    if constexpr (std::is_same_v<T, cl_program>) call.source = [=] { return source_of(argument); };
    if constexpr (std::is_same_v<T, cl_kernel>) {
      driver->clGetKernelInfo(argument, CL_KERNEL_FUNCTION_NAME, sizeof last_kernel, last_kernel, nullptr);
      call.source = [=] {
        cl_program program = nullptr;
        driver->clGetKernelInfo(argument, CL_KERNEL_PROGRAM, sizeof program, &program, nullptr);
        return source_of(program);
      };
    }
  };
  (look_at(arguments), ...);
  call.kernel = last_kernel;
  return call;
}

/// Does the part of a command that the fault `cut` leaves.
template <auto member, class Arguments>
cl_int cut_short(const std::string& part, Arguments arguments) {
  constexpr auto is = []<class Other>(Other other) {
    if constexpr (std::is_same_v<Other, decltype(member)>) return member == other;
    return false;
  };
  std::array<size_t, 3> sizes{};
  std::array<size_t, 3> offset{};
  if constexpr (is(&cl_icd_dispatch::clEnqueueNDRangeKernel)) {
    auto& [queue, kernel, dimensions, first, global, local, waits, list, event] = arguments;
    for (cl_uint i = 0; i < dimensions; ++i) {
      const size_t group = local != nullptr ? local[i] : 1;
      sizes.at(i) =
          part == "half" ? (i + 1 < dimensions ? global[i] : (global[i] / group + 1) / 2 * group) : group;
      offset.at(i) = part == "last" ? global[i] - group : 0;
    }
    first = offset.data();
    global = sizes.data();
  } else if constexpr (is(&cl_icd_dispatch::clEnqueueReadBuffer) ||
                       is(&cl_icd_dispatch::clEnqueueWriteBuffer) ||
                       is(&cl_icd_dispatch::clEnqueueCopyBuffer)) {
    // The harness's own small transfers are left whole, or they would give the fault away.
    size_t& bytes = std::get<is(&cl_icd_dispatch::clEnqueueCopyBuffer) ? 5 : 4>(arguments);
    if (bytes > 4096) bytes /= 2;
  } else if constexpr (is(&cl_icd_dispatch::clEnqueueCopyImage)) {
    const size_t*& region = std::get<5>(arguments);
    sizes = {region[0], (region[1] + 1) / 2, region[2]};
    region = sizes.data();
  }
  return std::apply(driver->*member, arguments);
}

/// Stands in for the function at `member` of the dispatch table.
template <auto member>
struct Hook {
  static inline const char* name = nullptr;

  template <class Result, class... Arguments>
  static Result call(Arguments... arguments) {
    const std::tuple all(arguments...);
    [[maybe_unused]] auto last = std::get<sizeof...(Arguments) - 1>(all);
    for (const Fault* fault : strike(call_of(name, arguments...))) {
      if (fault->action == "error") {
        const cl_int code = std::stoi(fault->words.at(0));
        if constexpr (std::is_same_v<Result, cl_int>) {
          return code;
        } else {
          if (last != nullptr) *last = code;
          return nullptr;
        }
      }
      if constexpr (std::is_same_v<decltype(last), size_t*> && sizeof...(Arguments) == 5) {
        if (fault->action == "answer" && std::get<1>(all) == std::stoul(fault->words.at(0), nullptr, 0)) {
          const std::string& text = fault->words.at(1);
          if (last != nullptr) *last = text.size() + 1;
          if (void* value = std::get<3>(all))
            std::snprintf(static_cast<char*>(value), std::get<2>(all), "%s", text.c_str());
          return CL_SUCCESS;
        }
      }
      if constexpr (std::is_same_v<decltype(last), cl_event*>) {
        if (fault->action == "lose")
          return driver->clEnqueueMarkerWithWaitList(std::get<0>(all), 0, nullptr, last);
        // Every Nth command runs twice.
        static long commands = 0;
        if (fault->action == "repeat" && ++commands % std::stol(fault->words.at(0)) == 0) {
          auto silent = all;
          std::get<sizeof...(Arguments) - 1>(silent) = nullptr;
          std::apply(driver->*member, silent);
        }
      }
      if constexpr (std::is_same_v<Result, cl_int>) {
        if (fault->action == "cut") return cut_short<member>(fault->words.at(0), all);
        if (fault->action == "early") return return_early(arguments...);
        if (fault->action == "flip" || fault->action == "hide" || fault->action == "clock") {
          const cl_int status = (driver->*member)(arguments...);
          if (status == CL_SUCCESS) distort(*fault, arguments...);
          return status;
        }
      }
    }
    return (driver->*member)(arguments...);
  }

  template <class... Arguments>
  static cl_int return_early(Arguments... arguments) {
    std::tuple all(arguments...);
    if constexpr (std::is_same_v<decltype(all), std::tuple<cl_command_queue>>)
      return driver->clFlush(arguments...);
    if constexpr (std::is_same_v<decltype(member), decltype(&cl_icd_dispatch::clEnqueueReadBuffer)>)
      std::get<2>(all) = CL_FALSE;
    return std::apply(driver->*member, all);
  }

  template <class... Arguments>
  static void distort(const Fault& /*fault*/, Arguments... /*arguments*/) {}

  static void distort(const Fault& /*fault*/, cl_command_queue queue, cl_mem /*buffer*/, cl_bool /*blocking*/,
                      size_t /*offset*/, size_t size, void* host, cl_uint /*waits*/, const cl_event* /*list*/,
                      cl_event* /*event*/) {
    driver->clFinish(queue);
    static_cast<unsigned char*>(host)[size - 1] ^= 0x20;
  }

  static void distort(const Fault& fault, cl_event /*event*/, cl_profiling_info /*name*/, size_t /*size*/,
                      void* value, size_t* /*written*/) {
    auto* time = static_cast<cl_ulong*>(value);
    if (time != nullptr)
      *time = static_cast<cl_ulong>(static_cast<long double>(*time) * std::stold(fault.words.at(0)));
  }

  static void distort(const Fault& fault, cl_device_id /*device*/, cl_device_info fact, size_t /*size*/,
                      void* value, size_t* /*written*/) {
    if (value == nullptr) return;
    const std::string& word = fault.words.at(0);
    if ((fact == CL_DEVICE_IMAGE_SUPPORT && word == "images") ||
        ((fact == CL_DEVICE_COMPILER_AVAILABLE || fact == CL_DEVICE_LINKER_AVAILABLE) &&
         word == "compiler") ||
        (fact == CL_DEVICE_ENDIAN_LITTLE && word == "little-endian"))
      *static_cast<cl_bool*>(value) = CL_FALSE;
    if (fact == CL_DEVICE_TYPE && word == "cpu") *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    char* found =
        fact == CL_DEVICE_EXTENSIONS ? std::strstr(static_cast<char*>(value), word.c_str()) : nullptr;
    if (found != nullptr) std::fill_n(found, word.size(), ' ');
  }
};

cl_program create_rewritten(cl_context context, cl_uint count, const char** strings, const size_t* lengths,
                            cl_int* status) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    source.append(strings[i], lengths != nullptr && lengths[i] > 0 ? lengths[i] : std::strlen(strings[i]));
  }
  for (const Fault* fault : strike({"clCreateProgramWithSource", last_kernel, [&] { return source; }})) {
    if (fault->action == "prepend") source.insert(0, fault->words.at(0) + '\n');
    if (fault->action != "replace") continue;
    const std::string& from = fault->words.at(0);
    const std::string& to = fault->words.at(1);
    for (size_t at = 0; (at = source.find(from, at)) != std::string::npos; at += to.size())
      source.replace(at, from.size(), to);
  }
  const char* text = source.c_str();
  return driver->clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

void install_hooks(cl_icd_dispatch& table) {
#define HOOK(function)                                \
  Hook<&cl_icd_dispatch::function>::name = #function; \
  table.function = Hook<&cl_icd_dispatch::function>::call
  HOOK(clGetPlatformInfo);
  HOOK(clGetDeviceInfo);
  HOOK(clCreateSubDevices);
  HOOK(clCreateContext);
  HOOK(clReleaseContext);
  HOOK(clCreateCommandQueue);
  HOOK(clCreateBuffer);
  HOOK(clCreateSubBuffer);
  HOOK(clCreateImage);
  HOOK(clReleaseMemObject);
  HOOK(clCreateProgramWithIL);
  HOOK(clBuildProgram);
  HOOK(clCompileProgram);
  HOOK(clCreateKernel);
  HOOK(clSetKernelArg);
  HOOK(clEnqueueNDRangeKernel);
  HOOK(clEnqueueReadBuffer);
  HOOK(clEnqueueWriteBuffer);
  HOOK(clEnqueueCopyBuffer);
  HOOK(clEnqueueFillBuffer);
  HOOK(clEnqueueMapBuffer);
  HOOK(clEnqueueReadImage);
  HOOK(clEnqueueWriteImage);
  HOOK(clEnqueueCopyImage);
  HOOK(clEnqueueFillImage);
  HOOK(clEnqueueMapImage);
  HOOK(clEnqueueCopyImageToBuffer);
  HOOK(clEnqueueCopyBufferToImage);
  HOOK(clGetEventProfilingInfo);
  HOOK(clFinish);
#undef HOOK
  table.clCreateProgramWithSource = create_rewritten;
}

}  // namespace
}  // namespace fault_layer

void install_layer(const cl_icd_dispatch* driver, cl_icd_dispatch& table) {
  fault_layer::driver = driver;
  fault_layer::install_hooks(table);
}
