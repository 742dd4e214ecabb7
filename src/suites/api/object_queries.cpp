// What each kind of object says of itself, in each of its states.
#include "suites/api/queries.hpp"

namespace cruller::api {
namespace {

Word context_with_properties(Fixture& f) {
  return f.own(CRULLER_CL_CREATE(clCreateContext, f.array({CL_CONTEXT_PLATFORM, platform, 0}), 1,
                                 &f.device.id, nullptr, nullptr));
}
Word context_with_device_twice(Fixture& f) {
  return f.own(CRULLER_CL_CREATE(clCreateContext, nullptr, 2, f.array({device, device}), nullptr, nullptr));
}
Word context_of_sub_devices(Fixture& f) {
  return f.own(CRULLER_CL_CREATE(clCreateContext, nullptr, 2, f[sub_devices], nullptr, nullptr));
}
Word queue_with_properties(Fixture& f) {
  f.require_version(200);
  return f.own(CRULLER_CL_CREATE(clCreateCommandQueueWithProperties, f[context], f.device.id,
                                 f.array({CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0})));
}
Word out_of_order_queue(Fixture& f) { return new_queue(f, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); }

template <cl_mem_flags flags, Object pointer>
Word buffer_over(Fixture& f) {
  return f.own(CRULLER_CL_CREATE(clCreateBuffer, f[context], flags, buffer_size - 1, f[pointer]));
}
constexpr cl_mem_flags restricted = CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_USE_HOST_PTR;
constexpr Object restricted_buffer = buffer_over<restricted, host>;
constexpr Object copied_buffer = buffer_over<CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, host>;
template <Object parent, cl_mem_flags flags = 0>
Word part_of(Fixture& f) {
  return new_sub_buffer(f, f[parent], flags, {f.device.base_alignment, 24});
}
Word host_of_part(Fixture& f) { return f[host].bits + f.device.base_alignment; }
Word svm_buffer(Fixture& f) {
  f.require(has_svm(f), "SVM");
  return f[buffer_over<CL_MEM_USE_HOST_PTR, svm>];
}
Word buffer_with_properties(Fixture& f) {
  f.require_version(300);
  return f.own(CRULLER_CL_CREATE(clCreateBufferWithProperties, f[context], f[list<0>], 0, 16, nullptr));
}
template <int unmaps>
Word mapped_twice(Fixture& f) {
  for (int i = 0; i < 2; ++i) {
    void* const pointer = CRULLER_CL_CREATE(clEnqueueMapBuffer, f[queue], f[buffer], CL_TRUE, CL_MAP_READ, 0,
                                            16, 0, nullptr, nullptr);
    const auto unmap = [pointer, &f] {
      cl_event event = nullptr;
      clEnqueueUnmapMemObject(f[queue], f[buffer], pointer, 0, nullptr, &event);
      clWaitForEvents(1, &event);
      clReleaseEvent(event);
    };
    if (i < unmaps) {
      unmap();
    } else {
      f.at_end(unmap);
    }
  }
  return f[buffer];
}
Word sampler_with_properties(Fixture& f) {
  f.require(since<200>(f) && f.device.images, "OpenCL 2.0 and images");
  return f.own(CRULLER_CL_CREATE(clCreateSamplerWithProperties, f[context],
                                 f.array({CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0})));
}

constexpr const char* defines = "-DA=1 -DB";
Word program_with_options(Fixture& f) { return built(f, new_program(f, small_source), defines); }
/// The first length stops short of its string's end, and the second stands for all of it.
Word program_in_pieces(Fixture& f) {
  return f.own(CRULLER_CL_CREATE(clCreateProgramWithSource, f[context], 2,
                                 f.array({"kernel void @", "k() {}"}), f.array({12, 0})));
}
Word program_of_sub_devices(Fixture& f) {
  return f.own(CRULLER_CL_CREATE(clCreateProgramWithSource, f[context_of_sub_devices], 1,
                                 f.array({small_source}), nullptr));
}
/// It takes the place of a built one, so that a field which the driver forgets to set is wrong every time.
Word fresh_program(Fixture& f) {
  const char* source = small_source;
  built(f, Program(CRULLER_CL_CREATE(clCreateProgramWithSource, f[context], 1, &source, nullptr)).get());
  return new_program(f, source);
}
Word library(Fixture& f) { return linked(f, {f[compiled_program]}, "-create-library"); }
template <Object program>
Word reloaded(Fixture& f) {
  return from_binary(f, binary_of(f[program]));
}
Word kernel_with_local_argument(Fixture& f) {
  CRULLER_CL(clSetKernelArg, f[mixed_kernel], 0, 4096, nullptr);
  return f[mixed_kernel];
}
Word kernel_of_many_types(Fixture& f) {
  const char* source = R"(
    typedef struct { int a; } record;
    kernel __attribute__((vec_type_hint(float4))) __attribute__((work_group_size_hint(4,1,1)))
    void k(global const float4 * restrict in, local volatile unsigned int* counter, constant record* table,
           const unsigned char small, global int* const fixed
    #ifdef __IMAGE_SUPPORT__
           , image2d_t from, write_only image2d_t to, sampler_t how
    #endif
    ) {})";
  return new_kernel(f, f.worker.programs().cached(source, "-cl-kernel-arg-info"));
}
Word kernel_of_image_types(Fixture& f) {
  f.require(f.device.images, "images");
  return f[kernel_of_many_types];
}
Word sub_group_kernel(Fixture& f) {
  f.require(has_sub_groups(f), "sub-groups");
  return f[kernel];
}

constexpr Requirement is_held = at_least(1);
/// As an unsigned number of its size.
constexpr Requirement is_status(cl_int status) { return is(static_cast<cl_uint>(status)); }

constexpr Answer context_answers[] = {
    {CL_CONTEXT_REFERENCE_COUNT, one<cl_uint>, is_held},
    {CL_CONTEXT_NUM_DEVICES, one<cl_uint>, is(1)},
    {CL_CONTEXT_DEVICES, many<cl_device_id>, are<device>},
};
constexpr Answer queue_answers[] = {
    {CL_QUEUE_CONTEXT, handle, is(context)},
    {CL_QUEUE_DEVICE, handle, is(device)},
    {CL_QUEUE_REFERENCE_COUNT, one<cl_uint>, is_held},
};
constexpr Answer memory_answers[] = {
    {CL_MEM_CONTEXT, handle, is(context)},
    {CL_MEM_REFERENCE_COUNT, one<cl_uint>, is_held},
    {CL_MEM_MAP_COUNT, one<cl_uint>, is(0)},
    {CL_MEM_USES_SVM_POINTER, one<cl_bool>, is(CL_FALSE), 200},
    {CL_MEM_PROPERTIES, many<cl_mem_properties>, is_empty, 300},
};
constexpr Answer program_answers[] = {
    {CL_PROGRAM_CONTEXT, handle, is(context)},
    {CL_PROGRAM_REFERENCE_COUNT, one<cl_uint>, is_held},
    {CL_PROGRAM_NUM_DEVICES, one<cl_uint>, is(1)},
    {CL_PROGRAM_DEVICES, many<cl_device_id>, are<device>},
};
constexpr Answer event_answers[] = {
    {CL_EVENT_CONTEXT, handle, is(context)},
    {CL_EVENT_REFERENCE_COUNT, one<cl_uint>, is_held},
};
constexpr Answer one_kernel[] = {{CL_PROGRAM_NUM_KERNELS, one<size_t>, is(1)},
                                 {CL_PROGRAM_KERNEL_NAMES, text, is("k")}};
constexpr Answer build_status(cl_int status) {
  return {CL_PROGRAM_BUILD_STATUS, one<cl_int>, is_status(status)};
}
constexpr Answer binary_type(cl_uint type) { return {CL_PROGRAM_BINARY_TYPE, one<cl_uint>, is(type)}; }
constexpr Answer execution_status(cl_int status) {
  return {CL_EVENT_COMMAND_EXECUTION_STATUS, one<cl_int>, is_status(status)};
}

constexpr EntryPoint context_info = CRULLER_API(clGetContextInfo);
constexpr EntryPoint queue_info = CRULLER_API(clGetCommandQueueInfo);
constexpr EntryPoint memory_info = CRULLER_API(clGetMemObjectInfo);
constexpr EntryPoint sampler_info = CRULLER_API(clGetSamplerInfo);
constexpr EntryPoint event_info = CRULLER_API(clGetEventInfo);
constexpr EntryPoint program_info = CRULLER_API(clGetProgramInfo);
constexpr EntryPoint build_info = CRULLER_API(clGetProgramBuildInfo);
constexpr EntryPoint group_info = CRULLER_API(clGetKernelWorkGroupInfo);
constexpr EntryPoint argument_info = CRULLER_API(clGetKernelArgInfo);

// clang-format off
constexpr QueriedState object_states[] = {
  {CRULLER_API(clGetDeviceInfo), "sub_device", {sub_device},
   {{CL_DEVICE_PARENT_DEVICE, handle, is(device)}, {CL_DEVICE_MAX_COMPUTE_UNITS, one<cl_uint>, is(1)},
    {CL_DEVICE_PLATFORM, handle, is(platform)}, {CL_DEVICE_REFERENCE_COUNT, one<cl_uint>, is(1)},
    {CL_DEVICE_PARTITION_TYPE, many<cl_device_partition_property>, are<CL_DEVICE_PARTITION_EQUALLY, 1, 0>}}},

  {context_info, "without_properties", {foreign<context>}, {{CL_CONTEXT_PROPERTIES, many<cl_context_properties>, is_empty}}, context_answers},
  {context_info, "with_properties", {context_with_properties},
   {{CL_CONTEXT_PROPERTIES, many<cl_context_properties>, are<CL_CONTEXT_PLATFORM, platform, 0>}}, context_answers},
  {context_info, "device_given_twice", {context_with_device_twice}, {}, context_answers},
  {context_info, "two_sub_devices", {context_of_sub_devices}, {{CL_CONTEXT_NUM_DEVICES, one<cl_uint>, is(2)}}},

  {queue_info, "plain", {queue},
   {{CL_QUEUE_PROPERTIES, one<cl_bitfield>, is(0)}, {CL_QUEUE_PROPERTIES_ARRAY, many<cl_queue_properties>, is_empty, 300},
    {CL_QUEUE_DEVICE_DEFAULT, handle, {}, 210, has_device_queues}}, queue_answers},
  {queue_info, "out_of_order", {out_of_order_queue},
   {{CL_QUEUE_PROPERTIES, one<cl_bitfield>, is(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)},
    {CL_QUEUE_PROPERTIES_ARRAY, many<cl_queue_properties>, is_empty, 300}}, queue_answers},
  {queue_info, "with_properties", {queue_with_properties},
   {{CL_QUEUE_PROPERTIES, one<cl_bitfield>, is(CL_QUEUE_PROFILING_ENABLE)},
    {CL_QUEUE_PROPERTIES_ARRAY, many<cl_queue_properties>, are<CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0>, 300}}, queue_answers},
  {queue_info, "on_device", {device_queue},
   {{CL_QUEUE_SIZE, one<cl_uint>, is(limit<cl_uint, CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE>)},
    {CL_QUEUE_DEVICE_DEFAULT, handle, is(device_queue), 210}}, queue_answers},

  {memory_info, "copied_buffer", {copied_buffer},
   {{CL_MEM_TYPE, one<cl_uint>, is(CL_MEM_OBJECT_BUFFER)}, {CL_MEM_SIZE, one<size_t>, is(buffer_size - 1)},
    {CL_MEM_FLAGS, one<cl_bitfield>, is(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR)}, {CL_MEM_HOST_PTR, handle, is(nullptr)},
    {CL_MEM_ASSOCIATED_MEMOBJECT, handle, is(nullptr)}, {CL_MEM_OFFSET, one<size_t>, is(0)}}, memory_answers},
  {memory_info, "buffer_over_host_memory", {restricted_buffer},
   {{CL_MEM_FLAGS, one<cl_bitfield>, is(restricted)}, {CL_MEM_HOST_PTR, handle, is(host)}}, memory_answers},
  {memory_info, "sub_buffer", {part_of<copied_buffer, CL_MEM_WRITE_ONLY>},
   {{CL_MEM_TYPE, one<cl_uint>, is(CL_MEM_OBJECT_BUFFER)}, {CL_MEM_SIZE, one<size_t>, is(24)},
    {CL_MEM_FLAGS, one<cl_bitfield>, has_bits(CL_MEM_WRITE_ONLY)}, {CL_MEM_HOST_PTR, handle, is(nullptr)},
    {CL_MEM_ASSOCIATED_MEMOBJECT, handle, is(copied_buffer)}, {CL_MEM_OFFSET, one<size_t>, is(alignment)}}, memory_answers},
  {memory_info, "sub_buffer_over_host_memory", {part_of<restricted_buffer>},
   {{CL_MEM_FLAGS, one<cl_bitfield>, has_bits(CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY)},
    {CL_MEM_HOST_PTR, handle, is(host_of_part)}}, memory_answers},
  {memory_info, "buffer_over_svm", {svm_buffer}, {{CL_MEM_USES_SVM_POINTER, one<cl_bool>, is(CL_TRUE)}, {CL_MEM_HOST_PTR, handle, is(svm)}}},
  {memory_info, "sub_buffer_over_svm", {part_of<svm_buffer>}, {{CL_MEM_USES_SVM_POINTER, one<cl_bool>, is(CL_TRUE)}}},
  {memory_info, "with_properties", {buffer_with_properties}, {{CL_MEM_PROPERTIES, many<cl_mem_properties>, are<0>}}},
  {memory_info, "mapped_twice", {mapped_twice<0>}, {{CL_MEM_MAP_COUNT, one<cl_uint>, is(2)}}},
  {memory_info, "unmapped_again", {mapped_twice<2>}, {}, memory_answers},
  {memory_info, "image", {image_3d},
   {{CL_MEM_TYPE, one<cl_uint>, is(CL_MEM_OBJECT_IMAGE3D)}, {CL_MEM_ASSOCIATED_MEMOBJECT, handle, is(nullptr)},
    {CL_MEM_OFFSET, one<size_t>, is(0)}}, memory_answers},
  {memory_info, "image_of_buffer", {buffer_image},
   {{CL_MEM_TYPE, one<cl_uint>, is(CL_MEM_OBJECT_IMAGE1D_BUFFER)}, {CL_MEM_ASSOCIATED_MEMOBJECT, handle, is(buffer)}}, memory_answers},
  {memory_info, "pipe", {pipe_object}, {{CL_MEM_TYPE, one<cl_uint>, is(CL_MEM_OBJECT_PIPE)}}, memory_answers},
  {CRULLER_API(clGetImageInfo), "array", {image_of<CL_MEM_OBJECT_IMAGE2D_ARRAY>},
   {{CL_IMAGE_FORMAT, one<cl_image_format>}, {CL_IMAGE_ELEMENT_SIZE, one<size_t>, is(4)},
    {CL_IMAGE_ROW_PITCH, one<size_t>}, {CL_IMAGE_SLICE_PITCH, one<size_t>}, {CL_IMAGE_WIDTH, one<size_t>, is(image_side)},
    {CL_IMAGE_HEIGHT, one<size_t>, is(image_side)}, {CL_IMAGE_DEPTH, one<size_t>, is(0)},
    {CL_IMAGE_ARRAY_SIZE, one<size_t>, is(image_side / 2)}, {CL_IMAGE_BUFFER, handle, is(nullptr)},
    {CL_IMAGE_NUM_MIP_LEVELS, one<cl_uint>, is(0)}, {CL_IMAGE_NUM_SAMPLES, one<cl_uint>, is(0)}}},
  {CRULLER_API(clGetPipeInfo), "pipe", {pipe_object},
   {{CL_PIPE_PACKET_SIZE, one<cl_uint>, is(4)}, {CL_PIPE_MAX_PACKETS, one<cl_uint>, is(16)},
    {CL_PIPE_PROPERTIES, many<cl_pipe_properties>, is_empty, 300}}},

  {sampler_info, "plain", {sampler},
   {{CL_SAMPLER_CONTEXT, handle, is(context)}, {CL_SAMPLER_REFERENCE_COUNT, one<cl_uint>, is_held},
    {CL_SAMPLER_NORMALIZED_COORDS, one<cl_bool>, is(CL_FALSE)}, {CL_SAMPLER_ADDRESSING_MODE, one<cl_uint>, is(CL_ADDRESS_CLAMP_TO_EDGE)},
    {CL_SAMPLER_FILTER_MODE, one<cl_uint>, is(CL_FILTER_NEAREST)}, {CL_SAMPLER_PROPERTIES, many<cl_sampler_properties>, is_empty, 300}}},
  {sampler_info, "with_properties", {sampler_with_properties},
   {{CL_SAMPLER_NORMALIZED_COORDS, one<cl_bool>, is(CL_TRUE)}, {CL_SAMPLER_ADDRESSING_MODE, one<cl_uint>, is(CL_ADDRESS_CLAMP)},
    {CL_SAMPLER_FILTER_MODE, one<cl_uint>, is(CL_FILTER_LINEAR)},
    {CL_SAMPLER_PROPERTIES, many<cl_sampler_properties>, are<CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0>, 300}}},

  {event_info, "new_user_event", {pending_event},
   {execution_status(CL_SUBMITTED), {CL_EVENT_COMMAND_QUEUE, handle, is(nullptr)}, {CL_EVENT_COMMAND_TYPE, one<cl_uint>, is(CL_COMMAND_USER)}},
   event_answers},
  {event_info, "complete_user_event", {complete_event}, {execution_status(CL_COMPLETE)}, event_answers},
  {event_info, "failed_user_event", {foreign<failed_event>}, {execution_status(failure_status)}},
  {event_info, "held_command", {held_event},
   {{CL_EVENT_COMMAND_EXECUTION_STATUS, one<cl_int>, at_least(CL_SUBMITTED)}, {CL_EVENT_COMMAND_QUEUE, handle, is(profiling_queue)}}, event_answers},
  {event_info, "complete_command", {command_event}, {execution_status(CL_COMPLETE), {CL_EVENT_COMMAND_QUEUE, handle, is(queue)}}, event_answers},
  {CRULLER_API(clGetEventProfilingInfo), "complete_command", {profiled_event},
   {{CL_PROFILING_COMMAND_QUEUED, one<cl_ulong>}, {CL_PROFILING_COMMAND_SUBMIT, one<cl_ulong>}, {CL_PROFILING_COMMAND_START, one<cl_ulong>},
    {CL_PROFILING_COMMAND_END, one<cl_ulong>}, {CL_PROFILING_COMMAND_COMPLETE, one<cl_ulong>, {}, 200}}},
};

constexpr QueriedState program_states[] = {
  {program_info, "before_build", {program_in_pieces},
   {{CL_PROGRAM_SOURCE, text, is("kernel void k() {}")}, {CL_PROGRAM_IL, many<char>, is_empty, 210},
    {CL_PROGRAM_BINARY_SIZES, many<size_t>, are<0>}}, program_answers},
  {program_info, "built", {built_program},
   {{CL_PROGRAM_SOURCE, text, is(small_source)}, {CL_PROGRAM_BINARY_SIZES, one<size_t>, at_least(1)},
    {CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, one<cl_bool>, is(CL_FALSE), 220},
    {CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, one<cl_bool>, is(CL_FALSE), 220}}, one_kernel},
  {program_info, "linked", {linked_program}, {}, one_kernel},
  {program_info, "from_binary", {binary_program}, {}, program_answers},
  {program_info, "two_sub_devices", {program_of_sub_devices}, {{CL_PROGRAM_NUM_DEVICES, one<cl_uint>, is(2)}}},
  {program_info, "from_il", {il_program}, {{CL_PROGRAM_IL, many<char>}}, program_answers},

  {build_info, "before_build", {fresh_program, device},
   {build_status(CL_BUILD_NONE), binary_type(CL_PROGRAM_BINARY_TYPE_NONE), {CL_PROGRAM_BUILD_OPTIONS, text, is("")},
    {CL_PROGRAM_BUILD_LOG, text, is("")}}},
  {build_info, "built", {program_with_options, device},
   {build_status(CL_BUILD_SUCCESS), binary_type(CL_PROGRAM_BINARY_TYPE_EXECUTABLE), {CL_PROGRAM_BUILD_OPTIONS, text, is(defines)},
    {CL_PROGRAM_BUILD_LOG, text}, {CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, one<size_t>, {}, 200}}},
  {build_info, "failed", {failed_program, device}, {build_status(CL_BUILD_ERROR), {CL_PROGRAM_BUILD_LOG, text}}},
  {build_info, "compiled", {compiled_program, device}, {build_status(CL_BUILD_SUCCESS), binary_type(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)}},
  {build_info, "library", {library, device},
   {build_status(CL_BUILD_SUCCESS), binary_type(CL_PROGRAM_BINARY_TYPE_LIBRARY), {CL_PROGRAM_BUILD_OPTIONS, text, is("-create-library")}}},
  {build_info, "linked", {linked_program, device}, {build_status(CL_BUILD_SUCCESS), binary_type(CL_PROGRAM_BINARY_TYPE_EXECUTABLE)}},
  {build_info, "executable_from_binary", {binary_program, device}, {build_status(CL_BUILD_NONE), binary_type(CL_PROGRAM_BINARY_TYPE_EXECUTABLE)}},
  {build_info, "object_from_binary", {reloaded<compiled_program>, device}, {binary_type(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)}},
  {build_info, "library_from_binary", {reloaded<library>, device}, {binary_type(CL_PROGRAM_BINARY_TYPE_LIBRARY)}},

  {CRULLER_API(clGetKernelInfo), "plain", {kernel},
   {{CL_KERNEL_FUNCTION_NAME, text, is("store")}, {CL_KERNEL_NUM_ARGS, one<cl_uint>, is(2)}, {CL_KERNEL_REFERENCE_COUNT, one<cl_uint>, is_held},
    {CL_KERNEL_CONTEXT, handle, is(context)}, {CL_KERNEL_PROGRAM, handle, is(shared_program)}, {CL_KERNEL_ATTRIBUTES, text, is("")}}},
  {group_info, "plain", {kernel, device},
   {{CL_KERNEL_WORK_GROUP_SIZE, one<size_t>, at_most(limit<size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE>)},
    {CL_KERNEL_COMPILE_WORK_GROUP_SIZE, many<size_t>, are<0, 0, 0>}, {CL_KERNEL_LOCAL_MEM_SIZE, one<cl_ulong>},
    {CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, one<size_t>}, {CL_KERNEL_PRIVATE_MEM_SIZE, one<cl_ulong>}}},
  {group_info, "only_device", {kernel, nullptr}, {{CL_KERNEL_WORK_GROUP_SIZE, one<size_t>, at_least(1)}}},
  {group_info, "fixed_group", {fixed_group_kernel, device},
   {{CL_KERNEL_COMPILE_WORK_GROUP_SIZE, many<size_t>, are<2, 1, 1>}, {CL_KERNEL_LOCAL_MEM_SIZE, one<cl_ulong>, at_least(256)}}},
  {group_info, "local_argument", {kernel_with_local_argument, device}, {{CL_KERNEL_LOCAL_MEM_SIZE, one<cl_ulong>, at_least(4096)}}},
};
// clang-format on

constexpr struct {
  const char* name;
  const char* type;
  cl_uint space;
  cl_bitfield qualifiers = CL_KERNEL_ARG_TYPE_NONE;
  cl_uint access = CL_KERNEL_ARG_ACCESS_NONE;
} described_arguments[] = {
    {"in", "float4*", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT},
    {"counter", "uint*", CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_TYPE_VOLATILE},
    {"table", "record*", CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_TYPE_CONST},
    {"small", "uchar", CL_KERNEL_ARG_ADDRESS_PRIVATE},
    {"fixed", "int*", CL_KERNEL_ARG_ADDRESS_GLOBAL},
    {"from", "image2d_t", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_NONE,
     CL_KERNEL_ARG_ACCESS_READ_ONLY},
    {"to", "image2d_t", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_NONE,
     CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
    {"how", "sampler_t", CL_KERNEL_ARG_ADDRESS_PRIVATE},
};

template <Object described, cl_uint first, cl_uint end>
void describes_arguments(Fixture& f) {
  for (cl_uint index = first; index < end; ++index) {
    const auto& [name, type, space, qualifiers, access] = described_arguments[index];
    for (const Answer& answer : {Answer{CL_KERNEL_ARG_NAME, text, is(name)},
                                 {CL_KERNEL_ARG_TYPE_NAME, text, is(type)},
                                 {CL_KERNEL_ARG_ADDRESS_QUALIFIER, one<cl_uint>, is(space)},
                                 {CL_KERNEL_ARG_TYPE_QUALIFIER, one<cl_bitfield>, is(qualifiers)},
                                 {CL_KERNEL_ARG_ACCESS_QUALIFIER, one<cl_uint>, is(access)}})
      check_answer(f, argument_info, std::array<Value, 2>{described, index}, answer);
  }
}

void lists_attributes(Fixture& f) {
  const std::string got =
      query_text(clGetKernelInfo, f[kernel_of_many_types], InfoName{CL_KERNEL_ATTRIBUTES});
  for (const char* attribute : {"vec_type_hint(float4)", "work_group_size_hint(4,1,1)"})
    f.expect_of_answer(got.contains(attribute), attribute, "it is not in \"" + got + '"');
}

void counts_sub_groups(Fixture& f) {
  const auto ask = [&](InfoName name, const std::size_t* input) {
    std::size_t* const answer = f.memory(sizeof(std::size_t));
    CRULLER_CL(clGetKernelSubGroupInfo, f[sub_group_kernel], f.device.id, name,
               input != nullptr ? sizeof *input : 0, input, sizeof *answer, answer, nullptr);
    return *answer;
  };
  const std::size_t items = f.worker.largest_group(f[sub_group_kernel]);
  const std::size_t size = std::max(ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, &items), 1UZ);
  const std::size_t count = (items + size - 1) / size;
  f.expect_equal(ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, &items), count,
                 "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE");
  f.expect_between(ask(CL_KERNEL_MAX_NUM_SUB_GROUPS, nullptr), count, UINT64_MAX,
                   "CL_KERNEL_MAX_NUM_SUB_GROUPS");
  f.expect_equal(ask(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, nullptr), 0, "CL_KERNEL_COMPILE_NUM_SUB_GROUPS");
  const std::size_t fitting = ask(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, &count);
  if (fitting != 0)
    f.expect_equal(ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, &fitting), count,
                   "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT");
}

constexpr Scenario kernel_query_scenarios[] = {
    {"clGetKernelArgInfo/pointers_and_values", describes_arguments<kernel_of_many_types, 0, 5>},
    {"clGetKernelArgInfo/images", describes_arguments<kernel_of_image_types, 5, 8>},
    {"clGetKernelInfo/attributes", lists_attributes},
    {"clGetKernelSubGroupInfo/sizes_agree", counts_sub_groups},
};

}  // namespace

void add_object_queries(Rules& rules) {
  add_states(rules, object_states);
  add_states(rules, program_states, build_cost / 4);
  add_scenarios(rules, kernel_query_scenarios);
}

}  // namespace cruller::api
