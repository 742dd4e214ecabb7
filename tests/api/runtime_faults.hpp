// Faults of a runtime, each only in a corner. runtime_layer.cpp plants those whose numbers
// CRULLER_RUNTIME_FAULTS lists.
#pragma once

#include "cruller/opencl.hpp"

#include <CL/cl_icd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

namespace runtime_faults {

inline const cl_icd_dispatch* driver = nullptr;

/// A call on its way to the driver. `c[i]` is its argument at that position.
struct Call {
  std::uint64_t& operator[](std::size_t position) { return arguments.at(position); }
  template <class T>
  T* pointer(std::size_t position) {
    return reinterpret_cast<T*>(arguments.at(position));  // NOLINT(performance-no-int-to-ptr)
  }

  /// Makes the call, unless it has been made or dropped.
  cl_int run() {
    if (forward) status = std::exchange(forward, nullptr)();
    return status;
  }
  void drop() { forward = nullptr; }
  void overlook(cl_int error) { status = run() == error ? CL_SUCCESS : status; }
  /// The place of a query's answer, if the query is that one and has succeeded; else a place of no account.
  template <class T>
  T& answer(cl_uint name) {
    static T unused;
    const bool is_meant =
        arguments.at(count - 4) == name && run() == CL_SUCCESS && arguments.at(count - 2) != 0;
    return is_meant ? *pointer<T>(count - 2) : unused;
  }
  /// Replaces three sizes by a copy that may be changed.
  std::array<std::size_t, 3>& sizes(std::size_t position) {
    std::copy_n(pointer<std::size_t>(position), own_sizes.size(), own_sizes.begin());
    arguments.at(position) = reinterpret_cast<std::uintptr_t>(own_sizes.data());
    return own_sizes;
  }

  std::array<std::uint64_t, 14> arguments{};
  std::size_t count = 0;
  void* function = nullptr;
  std::function<cl_int()> forward;
  cl_int status = CL_SUCCESS;
  std::array<std::size_t, 3> own_sizes{};
};

struct Fault {
  std::string_view function;
  /// A case of that function, or a theme, that must find it.
  std::string_view finder;
  void (*strike)(Call& c);
};

inline cl_uint type_of_event(Call& c) {
  cl_uint type = 0;
  driver->clGetEventInfo(c.pointer<_cl_event>(0), CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
  return type;
}

inline cl_build_status status_of_build(Call& c) {
  auto* const program = c.pointer<_cl_program>(0);
  cl_device_id device = nullptr;
  driver->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof device, static_cast<void*>(&device), nullptr);
  cl_build_status status = CL_BUILD_NONE;
  driver->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, nullptr);
  return status;
}

// clang-format off
constexpr Fault faults[] = {
  // Lost dependencies.
  {"clEnqueueCopyBuffer", "order_*", [](Call& c) { if (c[6] > 2) --c[6]; }},
  {"clEnqueueWriteBuffer", "order_*", [](Call& c) { if (c[6] > 1) --c[6], c[7] += sizeof(cl_event); }},
  {"clEnqueueMarkerWithWaitList", "order_*", [](Call& c) { if (c[1] == 2) c[1] = 1; }},
  {"clEnqueueMigrateMemObjects", "order_*", [](Call& c) { if (c[3] != 0) c[4] = c[5] = 0; }},
  {"clEnqueueBarrierWithWaitList", "barriers_*", [](Call& c) { if (c[1] == 0) c.function = reinterpret_cast<void*>(driver->clEnqueueMarkerWithWaitList); }},
  {"clCreateCommandQueue", "profiling_*", [](Call& c) { if (c[2] == CL_QUEUE_PROFILING_ENABLE) c[2] |= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE; }},
  // Wrong bytes.
  {"clEnqueueFillBuffer", "transfers_*", [](Call& c) { if (c[3] == 128 && c[5] > 128) c[5] -= 128; }},
  {"clEnqueueCopyBuffer", "transfers_*", [](Call& c) { if (c[1] == c[2] && c[5] > 1) --c[5]; }},
  {"clEnqueueReadBuffer", "transfers_*", [](Call& c) { if (c[4] > 65536) --c[4]; }},
  {"clEnqueueReadBuffer", "transfers_*", [](Call& c) { if (c[8] == 0 && c[4] % 16 == 15) ++c[4], --c[3], --c[5]; }},
  {"clEnqueueWriteBuffer", "transfers_*", [](Call& c) { if (c[4] == 1) c[3] &= ~1UL; }},
  {"clCreateSubBuffer", "transfers_*", [](Call& c) { if (*c.pointer<size_t>(3) == 2048) c.own_sizes = {1024, c.pointer<size_t>(3)[1]}, c[3] = reinterpret_cast<std::uintptr_t>(&c.own_sizes); }},
  {"clEnqueueReadBufferRect", "rectangles_*", [](Call& c) { if (c.sizes(5)[2] == 3) c[9] = 0; }},
  {"clEnqueueWriteBufferRect", "rectangles_*", [](Call& c) { if (c[6] == 0 && c[8] == 0) c.sizes(3)[2] = 0; }},
  {"clEnqueueCopyBufferRect", "order_*", [](Call& c) { if (c[8] == 0) c[7] = 0; }},
  {"clEnqueueMapBuffer", "maps_*", [](Call& c) { if (c[3] == CL_MAP_WRITE_INVALIDATE_REGION) c[4] &= ~1UL; }},
  {"clEnqueueNDRangeKernel", "maps_*", [](Call& c) { if (*c.pointer<size_t>(4) > 32) c.own_sizes = {32}, c[4] = reinterpret_cast<std::uintptr_t>(&c.own_sizes); }},
  {"clCreateBuffer", "misaligned_*", [](Call& c) { if (c[1] == CL_MEM_USE_HOST_PTR && c[3] % 4 != 0) c[1] = CL_MEM_COPY_HOST_PTR; }},
  {"clEnqueueSVMMemFill", "svm_*", [](Call& c) { if (c[3] == 16) c[3] = 8; }},
  {"clEnqueueSVMMemcpy", "svm_*", [](Call& c) { if (c[4] % 32 == 31 && c[1] == 0) --c[4]; }},
  // Callbacks and times.
  {"clSetEventCallback", "callbacks_*", [](Call& c) { if (type_of_event(c) == CL_COMMAND_FILL_BUFFER) c[1] = CL_RUNNING; }},
  {"clGetEventProfilingInfo", "profiling_*", [](Call& c) { if (type_of_event(c) == CL_COMMAND_COPY_BUFFER_RECT) c.answer<cl_ulong>(CL_PROFILING_COMMAND_END) += 1'000'000'000; }},
  {"clSetEventCallback", "user_event", [](Call& c) { if (type_of_event(c) == CL_COMMAND_USER) c.drop(); }},
  {"clSetMemObjectDestructorCallback", "reverse_order", [](Call& c) { static std::uint64_t last; if (std::exchange(last, c[2]) == c[2]) c.drop(); }},
  {"clCompileProgram", "callback", [](Call& c) { if (c[1] == 0) c[7] = c[8] = 0; }},
  // Calls that do not wait.
  {"clWaitForEvents", "waits_for_last_in_list", [](Call& c) { if (c[0] == 2) c[0] = 1; }},
  {"clEnqueueMapBuffer", "waits", [](Call& c) { if (c[6] == 1) c[2] = CL_FALSE; }},
  {"clEnqueueMarkerWithWaitList", "long_list", [](Call& c) { c[1] = std::min<std::uint64_t>(c[1], 255); }},
  // Missing and wrong errors.
  {"clCreateBuffer", "invalid_value.two_host_accesses", [](Call& c) { if ((c[1] & CL_MEM_HOST_NO_ACCESS) != 0) c[1] &= ~cl_mem_flags{CL_MEM_HOST_READ_ONLY}; }},
  {"clCreateBuffer", "invalid_buffer_size.too_large", [](Call& c) { if (c[2] != 0 && c.run() == CL_INVALID_BUFFER_SIZE) c.status = CL_OUT_OF_HOST_MEMORY; }},
  {"clCreateSubBuffer", "misaligned_sub_buffer_offset.odd_origin", [](Call& c) { c.overlook(CL_MISALIGNED_SUB_BUFFER_OFFSET); }},
  {"clEnqueueReadBuffer", "invalid_value.wrapping_sum", [](Call& c) { if (c[3] + c[4] < c[3]) c.drop(); }},
  {"clEnqueueWriteBuffer", "invalid_context.foreign_event", [](Call& c) { if (c[6] == 1) c.overlook(CL_INVALID_CONTEXT); }},
  {"clEnqueueCopyBuffer", "invalid_context.foreign_event", [](Call& c) { if (c[6] == 1 && c[8] != 0 && c.run() == CL_INVALID_CONTEXT) *c.pointer<cl_event>(8) = *c.pointer<cl_event>(7); }},
  {"clEnqueueCopyBuffer", "mem_copy_overlap.first_byte", [](Call& c) { if (c[3] > c[4]) c.overlook(CL_MEM_COPY_OVERLAP); }},
  {"clEnqueueFillBuffer", "invalid_value.pattern_of_256", [](Call& c) { if (c[3] == 256) c[3] = 128; }},
  {"clEnqueueMapBuffer", "invalid_operation.invalidates_host_read_only", [](Call& c) { if (c[3] == CL_MAP_WRITE_INVALIDATE_REGION) c.overlook(CL_INVALID_OPERATION); }},
  {"clEnqueueReadBufferRect", "invalid_value.small_second_slice_pitch", [](Call& c) { if (c[9] < c[7]) c[9] = 0; }},
  {"clEnqueueMigrateMemObjects", "invalid_event_wait_list.list_without_count", [](Call& c) { if (c[4] == 0) c[5] = 0; }},
  {"clEnqueueCopyImage", "image_format_mismatch.other_channel_type", [](Call& c) { c.overlook(CL_IMAGE_FORMAT_MISMATCH); }},
  {"clEnqueueSVMMemcpy", "mem_copy_overlap.last_byte", [](Call& c) { if (c[3] - c[2] == c[4] - 1) c.drop(); }},
  {"clEnqueueNDRangeKernel", "invalid_work_group_size.no_divisor_in_y", [](Call& c) { if (c[2] == 2) c.overlook(CL_INVALID_WORK_GROUP_SIZE); }},
  {"clSetKernelArg", "invalid_arg_size.large_scalar", [](Call& c) { if (c[2] == 8) c.overlook(CL_INVALID_ARG_SIZE); }},
  {"clSetUserEventStatus", "invalid_value.running", [](Call& c) { if (c[1] == CL_RUNNING) c[1] = CL_COMPLETE; }},
  {"clGetEventProfilingInfo", "profiling_info_not_available.user_event", [](Call& c) { if (type_of_event(c) == CL_COMMAND_USER) c.drop(); }},
  {"clCreateKernel", "invalid_kernel_name.start_of_name", [](Call& c) { if (std::string_view("store").starts_with(c.pointer<char>(1))) c[1] = reinterpret_cast<std::uintptr_t>("store"); }},
  // Valid calls that are refused.
  {"clEnqueueUnmapMemObject", "two_maps_behind_unmap", [](Call& c) { static std::uint64_t last; if (std::exchange(last, c[2]) == c[2] && c[5] == 0) c.drop(), c.status = CL_INVALID_VALUE; }},
  {"clBuildProgram", "after_unknown_option", [](Call& c) { if (c[3] != 0 && *c.pointer<char>(3) == 0 && status_of_build(c) == CL_BUILD_ERROR) c.drop(), c.status = CL_BUILD_PROGRAM_FAILURE; }},
  {"clBuildProgram", "again_after_launch", [](Call& c) { if (c[3] == 0 && status_of_build(c) == CL_BUILD_SUCCESS) c.drop(), c.status = CL_INVALID_OPERATION; }},
  // Wrong answers.
  {"clEnqueueMapImage", "host_pointer_1d", [](Call& c) { c.sizes(4)[0] = 0; }},
  {"clEnqueueNDRangeKernel", "required_size_by_default", [](Call& c) { if (c[5] == 0) c.drop(); }},
  {"clGetDeviceInfo", "CL_DEVICE_MAX_CONSTANT_ARGS", [](Call& c) { c.answer<cl_uint>(CL_DEVICE_MAX_CONSTANT_ARGS) = 7; }},
  {"clGetDeviceInfo", "versions_agree", [](Call& c) { c.answer<cl_uint>(CL_DEVICE_NUMERIC_VERSION) += CL_MAKE_VERSION(0, 1, 0); }},
  {"clGetDeviceInfo", "CL_DEVICE_VENDOR", [](Call& c) { if (c[1] == CL_DEVICE_VENDOR && c[3] != 0) c.overlook(CL_INVALID_VALUE); }},
  {"clGetDeviceInfo", "CL_DEVICE_VENDOR_ID", [](Call& c) { if (c[1] == CL_DEVICE_VENDOR_ID && c[3] != 0) c.pointer<cl_uint>(3)[1] = 0; }},
  {"clGetDeviceInfo", "CL_DEVICE_PRINTF_BUFFER_SIZE", [](Call& c) { if (c[1] == CL_DEVICE_PRINTF_BUFFER_SIZE && c[4] != 0 && c.run() == 0) *c.pointer<size_t>(4) = 4; }},
  {"clGetDeviceInfo", "lists_agree", [](Call& c) { c.answer<cl_name_version>(CL_DEVICE_EXTENSIONS_WITH_VERSION).name[3] = 'x'; }},
  {"clGetContextInfo", "with_properties", [](Call& c) { if (c[2] > 0) c.answer<cl_context_properties>(CL_CONTEXT_PROPERTIES) = 0; }},
  {"clGetCommandQueueInfo", "out_of_order", [](Call& c) { c.answer<cl_bitfield>(CL_QUEUE_PROPERTIES) &= CL_QUEUE_PROFILING_ENABLE; }},
  {"clGetMemObjectInfo", "sub_buffer", [](Call& c) { c.answer<size_t>(CL_MEM_OFFSET) = 0; }},
  {"clGetMemObjectInfo", "sub_buffer_over_host_memory", [](Call& c) { c.answer<std::uintptr_t>(CL_MEM_HOST_PTR) &= ~4095UL; }},
  {"clGetMemObjectInfo", "copied_buffer", [](Call& c) { size_t& size = c.answer<size_t>(CL_MEM_SIZE); size += size % 2; }},
  {"clGetMemObjectInfo", "mapped_twice", [](Call& c) { cl_uint& count = c.answer<cl_uint>(CL_MEM_MAP_COUNT); count = std::min(count, 1U); }},
  {"clGetSamplerInfo", "with_properties", [](Call& c) { c.answer<cl_bool>(CL_SAMPLER_NORMALIZED_COORDS) = CL_FALSE; }},
  {"clGetEventInfo", "new_user_event", [](Call& c) { cl_int& status = c.answer<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS); if (status == CL_SUBMITTED && type_of_event(c) == CL_COMMAND_USER) ++status; }},
  {"clGetProgramBuildInfo", "compiled", [](Call& c) { cl_uint& type = c.answer<cl_uint>(CL_PROGRAM_BINARY_TYPE); if (type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT) ++type; }},
  {"clGetKernelArgInfo", "pointers_and_values", [](Call& c) { c.answer<cl_bitfield>(CL_KERNEL_ARG_TYPE_QUALIFIER) &= ~cl_bitfield{CL_KERNEL_ARG_TYPE_RESTRICT}; }},
  {"clGetKernelWorkGroupInfo", "local_argument", [](Call& c) { c.answer<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE) %= 4096; }},
  {"clRetainSampler", "count", [](Call& c) { c.drop(); }},
};
// clang-format on

}  // namespace runtime_faults
