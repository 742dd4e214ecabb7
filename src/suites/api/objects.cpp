#include "suites/api/objects.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace cruller::api {
namespace {

/// No range makes these kernels write out of bounds, in case a driver accepts one that it should refuse.
constexpr std::string_view shared_source = R"(
kernel void store(global uint* out, uint value) { if (get_global_id(0) == 0) *out = value; }
kernel __attribute__((reqd_work_group_size(2, 1, 1))) void fixed_group(global uint* out) {
  local uint words[64];
  words[(*out + get_local_id(0)) % 64] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[1 + get_local_id(0) % 2] = words[out[3] % 64];
  if (get_global_id(0) == 0) out[4] = get_local_size(0);
}
typedef struct { uint a, b, c; } triple;
kernel void mixed(local uint* scratch, triple fields, uint3 lanes, constant uint* table) {
  *scratch = fields.c + lanes.z + *table;
}
#ifdef __IMAGE_SUPPORT__
kernel void images(read_only image2d_t from, write_only image2d_t to, sampler_t sampler) {
  write_imageui(to, (int2)0, read_imageui(from, sampler, (int2)0));
}
#endif
)";

void check_build(Fixture& f, cl_int status, const char* call, cl_program program, const char* options) {
  if (status == CL_SUCCESS) return;
  throw BuildError(call, status, options != nullptr ? options : "",
                   program != nullptr ? f.worker.programs().log(program) : "");
}

Word user_event_with(Fixture& f, cl_int status) {
  cl_event event = f.user_event();
  CRULLER_CL(clSetUserEventStatus, event, status);
  return event;
}

Word finished_write(Fixture& f, cl_command_queue commands) {
  cl_event event = enqueue_write(f, commands);
  CRULLER_CL(clWaitForEvents, 1, &event);
  return event;
}

}  // namespace

bool has_il(Fixture& f) {
  return since<210>(f) && !query_text(clGetDeviceInfo, f.device.id, InfoName{CL_DEVICE_IL_VERSION}).empty();
}

bool has_host_timer(Fixture& f) {
  return since<210>(f) && query<cl_ulong>(clGetPlatformInfo, f.device.platform,
                                          InfoName{CL_PLATFORM_HOST_TIMER_RESOLUTION}) != 0;
}

bool has_native_kernels(Fixture& f) {
  return (device_info<cl_bitfield>(f, CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL) != 0;
}

bool has_out_of_order_queues(Fixture& f) {
  return (device_info<cl_bitfield>(f, CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) !=
         0;
}

bool has_system_svm(Fixture& f) {
  return has_svm(f) &&
         (device_info<cl_bitfield>(f, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0;
}

bool can_partition(Fixture& f, cl_device_partition_property scheme) {
  return f.device.compute_units > 1 &&
         std::ranges::contains(query_list<cl_device_partition_property>(
                                   clGetDeviceInfo, f.device.id, InfoName{CL_DEVICE_PARTITION_PROPERTIES}),
                               scheme);
}

Word other_device(Fixture& f) {
  std::array<cl_device_id, 2> found{};
  cl_uint count = 0;
  CRULLER_CL(clGetDeviceIDs, f.device.platform, CL_DEVICE_TYPE_ALL, 2, found.data(), &count);
  f.require(count > 1, "a second device");
  return found[found[0] == f.device.id ? 1 : 0];
}

Word sub_devices(Fixture& f) {
  f.require(can_partition(f, CL_DEVICE_PARTITION_EQUALLY), "sub-devices");
  const std::size_t count = f.device.compute_units;
  const std::span parts(static_cast<cl_device_id*>(f.memory(count * sizeof(cl_device_id))), count);
  CRULLER_CL(clCreateSubDevices, f.device.id, f.array({CL_DEVICE_PARTITION_EQUALLY, 1, 0}),
             static_cast<cl_uint>(parts.size()), parts.data(), nullptr);
  for (cl_device_id part : parts) f.own(part);
  return parts.data();
}

Word context(Fixture& f) {
  if (!f.has_own_context) return f.worker.handle();
  return f.own(CRULLER_CL_CREATE(clCreateContext, nullptr, 1, &f.device.id, nullptr, nullptr));
}

cl_command_queue new_queue(Fixture& f, cl_command_queue_properties properties) {
  if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
    f.require(has_out_of_order_queues(f), "out-of-order queues");
  return f.own(CRULLER_CL_CREATE(clCreateCommandQueue, f[context], f.device.id, properties));
}

Word device_queue(Fixture& f) {
  f.require(has_device_queues(f), "device-side enqueue");
  constexpr cl_bitfield bits =
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
  cl_command_queue made = CRULLER_CL_CREATE(clCreateCommandQueueWithProperties, f[context], f.device.id,
                                            f.array({CL_QUEUE_PROPERTIES, bits, 0}));
  // The host must not finish it.
  f.at_end([made] { clReleaseCommandQueue(made); });
  return made;
}

Word complete_event(Fixture& f) { return user_event_with(f, CL_COMPLETE); }
Word failed_event(Fixture& f) { return user_event_with(f, failure_status); }

cl_event enqueue_write(Fixture& f, cl_command_queue commands, cl_event after) {
  cl_event event = nullptr;
  CRULLER_CL(clEnqueueWriteBuffer, commands, f[buffer], CL_FALSE, 0, sizeof(cl_uint), f.keep(cl_uint{1}),
             after != nullptr ? 1 : 0, after != nullptr ? &after : nullptr, &event);
  return f.own(event);
}

cl_int status_of(cl_event event) {
  return query<cl_int>(clGetEventInfo, event, InfoName{CL_EVENT_COMMAND_EXECUTION_STATUS});
}

Word command_event(Fixture& f) { return finished_write(f, f[queue]); }
Word profiled_event(Fixture& f) { return finished_write(f, f[profiling_queue]); }
Word held_event(Fixture& f) { return enqueue_write(f, f[profiling_queue], f[pending_event]); }

cl_mem new_buffer(Fixture& f, cl_mem_flags flags) {
  return f.own(CRULLER_CL_CREATE(clCreateBuffer, f[context], flags | CL_MEM_USE_HOST_PTR, buffer_size,
                                 f.memory(buffer_size)));
}

cl_mem new_sub_buffer(Fixture& f, cl_mem parent, cl_mem_flags flags, cl_buffer_region region) {
  return f.own(CRULLER_CL_CREATE(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region));
}

cl_uint first_word(Fixture& f, cl_mem memory, cl_command_queue commands) {
  cl_uint* const word = f.memory(sizeof(cl_uint));
  if (commands == nullptr) commands = f[queue];
  CRULLER_CL(clEnqueueReadBuffer, commands, memory, CL_TRUE, 0, sizeof *word, word, 0, nullptr, nullptr);
  return *word;
}

void* allocate_svm(cl_context owner, std::size_t bytes) {
  if (void* const pointer = clSVMAlloc(owner, CL_MEM_READ_WRITE, bytes, 0)) return pointer;
  throw Failure("clSVMAlloc gave no memory", Cause(FailureKind::api_error).add("call", "clSVMAlloc"));
}

Word svm(Fixture& f) {
  if (!has_svm(f)) return f.memory(buffer_size);
  cl_context owner = f[context];
  void* const pointer = allocate_svm(owner, buffer_size);
  f.at_end([=] { clSVMFree(owner, pointer); });
  return pointer;
}

Word pipe_object(Fixture& f) {
  f.require(has_pipes(f), "pipes");
  return f.own(CRULLER_CL_CREATE(clCreatePipe, f[context], 0, sizeof(cl_uint), 16, nullptr));
}

cl_mem new_image(Fixture& f, cl_mem_object_type type, cl_mem_flags flags, cl_image_format pixel) {
  f.require(f.device.images, "images");
  cl_image_desc shape{.image_type = type, .image_width = image_side};
  const bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  if (is_array) shape.image_array_size = image_side / 2;
  if (type == CL_MEM_OBJECT_IMAGE3D) shape.image_depth = image_side / 2;
  if (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D)
    shape.image_height = image_side;
  void* pixels = nullptr;
  if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    shape.buffer = f[buffer];
  } else {
    pixels = f.memory(buffer_size);
    flags |= CL_MEM_USE_HOST_PTR;
  }
  return f.own(CRULLER_CL_CREATE(clCreateImage, f[context], flags, &pixel, &shape, pixels));
}

Word sampler(Fixture& f) {
  f.require(f.device.images, "images");
  return f.own(
      CRULLER_CL_CREATE(clCreateSampler, f[context], CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST));
}

cl_program new_program(Fixture& f, const char* source) {
  return f.own(CRULLER_CL_CREATE(clCreateProgramWithSource, f[context], 1, &source, nullptr));
}

cl_program built(Fixture& f, cl_program program, const char* options) {
  f.require(has_compiler(f), "a compiler");
  check_build(f, clBuildProgram(program, 1, &f.device.id, options, nullptr, nullptr), "clBuildProgram",
              program, options);
  return program;
}

cl_program compiled(Fixture& f, cl_program program, const char* options) {
  f.require(has_compiler(f), "a compiler");
  check_build(f, clCompileProgram(program, 1, &f.device.id, options, 0, nullptr, nullptr, nullptr, nullptr),
              "clCompileProgram", program, options);
  return program;
}

cl_program object_of(Fixture& f, const char* source) {
  // They are never released, since the driver may be gone when static objects end.
  static auto& objects = *new std::map<std::pair<cl_context, std::string>, cl_program>;
  cl_program& object = objects[{f[context], source}];
  if (object != nullptr) return object;
  cl_program made = compiled(f, new_program(f, source));
  CRULLER_CL(clRetainProgram, made);
  return object = made;
}

cl_program linked(Fixture& f, std::initializer_list<cl_program> parts, const char* options) {
  cl_int status = CL_SUCCESS;
  cl_program whole =
      f.own(clLinkProgram(f[context], 1, &f.device.id, options, static_cast<cl_uint>(parts.size()),
                          parts.begin(), nullptr, nullptr, &status));
  check_build(f, status, "clLinkProgram", whole, options);
  return whole;
}

std::string binary_of(cl_program program) {
  std::string binary(query<std::size_t>(clGetProgramInfo, program, InfoName{CL_PROGRAM_BINARY_SIZES}), '\0');
  char* place = binary.data();
  get_info(sizeof place, static_cast<void*>(&place), nullptr, clGetProgramInfo, program,
           InfoName{CL_PROGRAM_BINARIES});
  return binary;
}

cl_program from_binary(Fixture& f, std::string_view binary) {
  const std::size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  cl_int loaded = CL_INVALID_VALUE;
  cl_program program = f.own(
      CRULLER_CL_CREATE(clCreateProgramWithBinary, f[context], 1, &f.device.id, &size, &bytes, &loaded));
  f.expect(loaded == CL_SUCCESS, "binary_status");
  return program;
}

cl_kernel new_kernel(Fixture& f, cl_program program, const char* name) {
  return f.own(CRULLER_CL_CREATE(clCreateKernel, program, name));
}

cl_uint result_of_kernel(Fixture& f, cl_kernel kernel) {
  set_arguments<cl_mem>(kernel, f[buffer]);
  CRULLER_CL(clEnqueueNDRangeKernel, f[queue], kernel, 1, nullptr, f[list<1>], f[list<1>], 0, nullptr,
             nullptr);
  return first_word(f, f[buffer]);
}

Word failed_program(Fixture& f) {
  f.require(has_compiler(f), "a compiler");
  clBuildProgram(f[faulty_program], 1, &f.device.id, nullptr, nullptr, nullptr);
  return f[faulty_program];
}

std::span<const cl_uint> small_module() {
  // clang-format off
  static constexpr cl_uint words[] = {
      0x07230203, 0x10000, 0, 9, 0,    // Version 1.0, with ids below 9.
      0x20011, 4, 0x20011, 6,          // OpCapability Addresses, Kernel
      0x3000e, 2, 2,                   // OpMemoryModel Physical64 OpenCL
      0x4000f, 6, 6, 'k',              // OpEntryPoint Kernel %6 "k"
      0x40047, 5, 1, constant_id,      // OpDecorate %5 SpecId
      0x20013, 1,                      // %1 = OpTypeVoid
      0x40015, 2, 32, 0,               // %2 = OpTypeInt 32 0
      0x40020, 3, 5, 2,                // %3 = OpTypePointer CrossWorkgroup %2
      0x40021, 4, 1, 3,                // %4 = OpTypeFunction %1 %3
      0x40032, 2, 5, 7,                // %5 = OpSpecConstant %2 7
      0x50036, 1, 6, 0, 4,             // %6 = OpFunction %1 None %4
      0x30037, 3, 7,                   // %7 = OpFunctionParameter %3
      0x200f8, 8,                      // %8 = OpLabel
      0x3003e, 7, 5,                   // OpStore %7 %5
      0x100fd, 0x10038};               // OpReturn, OpFunctionEnd
  // clang-format on
  return words;
}

Word il_program(Fixture& f) {
  f.require(has_il(f) && device_info<cl_uint>(f, CL_DEVICE_ADDRESS_BITS) == 64, "64-bit SPIR-V");
  return f.own(CRULLER_CL_CREATE(clCreateProgramWithIL, f[context], small_module().data(),
                                 small_module().size_bytes()));
}

Word shared_program(Fixture& f) { return f.worker.programs().cached(shared_source); }

Word kernel(Fixture& f) {
  cl_kernel made = new_kernel(f, f[shared_program], "store");
  set_arguments<cl_mem, cl_uint>(made, f[buffer], 7);
  return made;
}

Word fixed_group_kernel(Fixture& f) {
  f.require(f.device.max_work_group_size > 1, "work-groups of two");
  cl_kernel made = new_kernel(f, f[shared_program], "fixed_group");
  set_arguments<cl_mem>(made, f[buffer]);
  return made;
}

Word image_kernel(Fixture& f) {
  f.require(f.device.images, "images");
  return new_kernel(f, f[shared_program], "images");
}

}  // namespace cruller::api
