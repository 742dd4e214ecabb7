// Owners of OpenCL objects, and the `clGet...Info` calls as values.
#pragma once

#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "opencl/error.hpp"

namespace cruller {

struct Releaser {
  void operator()(cl_device_id sub_device) const;
  void operator()(cl_context context) const;
  void operator()(cl_command_queue queue) const;
  void operator()(cl_program program) const;
  void operator()(cl_kernel kernel) const;
  void operator()(cl_mem memory) const;
  void operator()(cl_sampler sampler) const;
  void operator()(cl_event event) const;
};

template <class T>
using Handle = std::unique_ptr<std::remove_pointer_t<T>, Releaser>;

using Queue = Handle<cl_command_queue>;
using Program = Handle<cl_program>;
using Kernel = Handle<cl_kernel>;
using Memory = Handle<cl_mem>;
using Sampler = Handle<cl_sampler>;
using Event = Handle<cl_event>;

using AnyFunction = void (*)();

/// Throws a ClError that names a `clGet...Info` function and the parameter that it was asked for.
[[noreturn]] void refuse_query(AnyFunction function, cl_uint parameter, cl_int status);

/// Calls such a function. `arguments` end with the parameter.
template <class Function, class... Arguments>
void get_info(std::size_t bytes, void* value, std::size_t* needed, Function function,
              Arguments... arguments) {
  const cl_int status = function(arguments..., bytes, value, needed);
  if (status != CL_SUCCESS) {
    refuse_query(reinterpret_cast<AnyFunction>(function),
                 static_cast<cl_uint>(std::get<sizeof...(arguments) - 1>(std::tuple(arguments...))), status);
  }
}

/// One value, as in `query<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE)`.
template <class T, class Function, class... Arguments>
T query(Function function, Arguments... arguments) {
  T value{};
  get_info(sizeof value, &value, nullptr, function, arguments...);
  return value;
}

template <class T, class Function, class... Arguments>
std::vector<T> query_list(Function function, Arguments... arguments) {
  std::size_t bytes = 0;
  get_info(0, nullptr, &bytes, function, arguments...);
  std::vector<T> values(bytes / sizeof(T));
  if (!values.empty()) get_info(values.size() * sizeof(T), values.data(), nullptr, function, arguments...);
  return values;
}

template <class Function, class... Arguments>
std::string query_text(Function function, Arguments... arguments) {
  std::vector<char> text = query_list<char>(function, arguments...);
  text.push_back('\0');
  return text.data();
}

/// Sets a kernel's arguments from the first on.
template <class... T>
void set_arguments(cl_kernel kernel, const T&... values) {
  cl_uint index = 0;
  (CRULLER_CL(clSetKernelArg, kernel, index++, sizeof values, &values), ...);
}

}  // namespace cruller
