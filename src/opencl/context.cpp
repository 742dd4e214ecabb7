#include "opencl/context.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace cruller {
namespace {

Handle<cl_context> create_context(cl_platform_id platform, cl_device_id device) {
  const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                        reinterpret_cast<cl_context_properties>(platform), 0};
  return Handle<cl_context>(
      CRULLER_CL_CREATE(clCreateContext, properties.data(), 1, &device, nullptr, nullptr));
}

std::string describe_sizes(std::span<const std::size_t> sizes) {
  std::vector<std::string> numbers;
  for (const std::size_t size : sizes) numbers.push_back(std::to_string(size));
  return sizes.empty() ? "of the driver's choice" : join(numbers, "x");
}

std::string describe_kernels(cl_program program) try {
  const auto names =
      split(query_text(clGetProgramInfo, program, cl_program_info{CL_PROGRAM_KERNEL_NAMES}), ";");
  return names.empty() ? "the program has no kernel" : "the program has only " + join(names, ", ");
} catch (const ClError&) {
  return {};  // Intel's runtime refuses the query if there is none.
}

}  // namespace

Context::Context(Device device, KernelPath kernels, std::string_view build_options)
    : device_(std::move(device)),
      kernels_(std::move(kernels)),
      context_(create_context(device_.platform, device_.id)),
      queue_(create_queue(0)),
      programs_(handle(), device_.id, BuildOptions(build_options)) {}

cl_program Context::cached_program(const std::string& file, const std::string& options) {
  return programs_.cached(kernels_.source(file), options);
}

Kernel Context::create_kernel(cl_program program, const std::string& name) const {
  cl_int status = CL_SUCCESS;
  Kernel kernel(clCreateKernel(program, name.c_str(), &status));
  if (status == CL_SUCCESS) return kernel;
  std::string detail = programs_.log(program);
  if (status == CL_INVALID_KERNEL_NAME) detail = trim(describe_kernels(program) + '\n' + detail);
  throw ClError(format("clCreateKernel(\"{}\")", name), status, detail);
}

std::size_t Context::largest_group(cl_kernel kernel) const {
  return query<std::size_t>(clGetKernelWorkGroupInfo, kernel, device_.id,
                            cl_kernel_work_group_info{CL_KERNEL_WORK_GROUP_SIZE});
}

Memory Context::create_buffer(cl_mem_flags flags, std::size_t bytes, const void* host) const {
  return Memory(CRULLER_CL_CREATE(clCreateBuffer, handle(), flags, bytes, const_cast<void*>(host)));
}

Queue Context::create_queue(cl_command_queue_properties properties) const {
  return Queue(CRULLER_CL_CREATE(clCreateCommandQueue, handle(), device_.id, properties));
}

void Context::launch_on(cl_command_queue commands, cl_kernel kernel, const LaunchRange& range,
                        cl_event* event) const {
  const auto [global, local, offset] = range;
  // Drivers accept an empty range, and a test would then check nothing.
  if (std::find(global.begin(), global.end(), 0) != global.end()) {
    throw Failure(format("the global size {} has no work-item", describe_sizes(global)));
  }
  const cl_int status = clEnqueueNDRangeKernel(commands, kernel, static_cast<cl_uint>(global.size()),
                                               offset.empty() ? nullptr : offset.data(), global.data(),
                                               local.empty() ? nullptr : local.data(), 0, nullptr, event);
  if (status == CL_SUCCESS) return;
  std::string detail = format("global size {}, local size {}", describe_sizes(global), describe_sizes(local));
  if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE) {
    detail += format("; the local size must divide the global size, fit in {} and hold at most {} work-items",
                     describe_sizes(device_.max_work_item_sizes), largest_group(kernel));
  }
  throw ClError("clEnqueueNDRangeKernel", status, detail);
}

void Context::read(cl_mem buffer, std::size_t offset, std::size_t bytes, void* host) const {
  CRULLER_CL(clEnqueueReadBuffer, queue(), buffer, CL_TRUE, offset, bytes, host, 0, nullptr, nullptr);
}

void Context::write(cl_mem buffer, std::size_t offset, std::size_t bytes, const void* host) const {
  CRULLER_CL(clEnqueueWriteBuffer, queue(), buffer, CL_TRUE, offset, bytes, host, 0, nullptr, nullptr);
}

void Context::finish() const { CRULLER_CL(clFinish, queue()); }

}  // namespace cruller
