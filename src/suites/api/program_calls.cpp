// Programs, kernels and launches.
#include <algorithm>

#include "base/text.hpp"
#include "suites/api/calls.hpp"

namespace cruller::api {
namespace {

/// Otherwise a local size of two breaks a second rule, and may give that one's error.
template <std::size_t axis>
bool allows_two_along(Fixture& f) {
  return f.device.max_work_item_sizes.at(axis) >= 2;
}

Word source_text(Fixture& /*f*/) { return small_source; }
/// Bytes that are no program, as a cache would hold that another driver has filled.
using Garbage = std::array<char, 256>;
Word garbage(Fixture& f) { return f.keep(Garbage{"These bytes are neither a binary nor a module."}); }
Word module_words(Fixture& /*f*/) { return small_module().data(); }
Word module_size(Fixture& /*f*/) { return small_module().size_bytes(); }

Word binary_bytes(Fixture& f) {
  const auto binary = std::make_shared<std::string>(binary_of(f[built_program]));
  f.at_end([binary] {});
  return binary->data();
}
Word binary_size(Fixture& f) {
  return query<std::size_t>(clGetProgramInfo, f[built_program], InfoName{CL_PROGRAM_BINARY_SIZES});
}

Word built_in_name(Fixture& f) {
  const auto names =
      split(query_text(clGetDeviceInfo, f.device.id, InfoName{CL_DEVICE_BUILT_IN_KERNELS}), ";");
  f.require(!names.empty(), "built-in kernels");
  char* const name = f.memory(names[0].size() + 1);
  std::ranges::copy(names[0], name);
  return name;
}

Word program_with_kernel(Fixture& f) {
  new_kernel(f, f[built_program]);
  return f[built_program];
}
Word unresolved_program(Fixture& f) {
  return compiled(f,
                  new_program(f, "uint absent(void); kernel void k(global uint* out) { *out = absent(); }"));
}
Word compiled_function(Fixture& f) { return object_of(f, callee_source); }
Word described_kernel(Fixture& f) {
  return new_kernel(f, built(f, f[source_program], "-cl-kernel-arg-info"));
}
Word specializable(Fixture& f) { return f[has_il(f) ? il_program : source_program]; }
Word queue_kernel(Fixture& f) {
  f.require(has_device_queues(f), "device-side enqueue");
  return new_kernel(
      f, built(f, new_program(f, "kernel void k(queue_t queue) {}"), f.device.newest_language().c_str()));
}
Word half_set_kernel(Fixture& f) {
  set_arguments<cl_mem>(f[bare_kernel], f[buffer]);
  return f[bare_kernel];
}
Word kernel_places(Fixture& f) {
  cl_kernel* const places = f.memory(buffer_size);
  f.at_end([places] { std::for_each(places, places + 8, [](cl_kernel each) { Kernel{each}.reset(); }); });
  return places;
}
Word widest_group(Fixture& f) {
  repro::assume_limit(CL_DEVICE_MAX_WORK_ITEM_SIZES, f.device.max_work_item_sizes[0]);
  return f.device.max_work_item_sizes[0];
}
Word host_place(Fixture& f) { return f.array({host}); }

constexpr Argument of_kernel{"kernel", kernel, CL_INVALID_KERNEL};
constexpr Argument program_argument(Object object) { return {"program", object, CL_INVALID_PROGRAM}; }
constexpr Argument one_device = required("device_count", 1);
constexpr Argument device_list = required("devices", list<device>);
constexpr Argument no_options{"options", nullptr};
constexpr Object too_wide_group = list<&plus<widest_group, 1>>;
constexpr Refusal null_device_refusal{CL_INVALID_DEVICE, "null_in_devices", {{"devices", list<0>}}};
/// Before 3.1 the text also has a general code for any argument that is wrong.
constexpr Codes bad_memory{CL_INVALID_MEM_OBJECT, CL_INVALID_ARG_VALUE};

// clang-format off
constexpr Refusal build_refusals[] = {
  null_device_refusal,
  {CL_INVALID_DEVICE, "device_outside_context", {{"devices", list<other_device>}}},
  {CL_INVALID_VALUE, "user_data_without_callback", {{"user_data", host}}},
};
constexpr Refusal launch_refusals[] = {
  {CL_INVALID_CONTEXT, "foreign_queue", {{"queue", foreign<queue>}}},
  {CL_INVALID_KERNEL_ARGS, "none_set", {{"kernel", bare_kernel}}},
  {CL_INVALID_KERNEL_ARGS, "last_unset", {{"kernel", half_set_kernel}}},
  {CL_INVALID_WORK_GROUP_SIZE, "not_as_required", {{"kernel", fixed_group_kernel}}},
};

constexpr CallEntry program_entries[] = {
  {CRULLER_API(clCreateProgramWithSource), {},
   {in_context, required("count", 1), required("strings", list<source_text>), {"lengths", nullptr}},
   {{CL_INVALID_VALUE, "null_in_strings", {{"count", 2}, {"strings", list<source_text, 0>}}}}},
  {CRULLER_API(clCreateProgramWithIL), {.since = 210, .is_offered = has_il},
   {in_context, required("il", module_words), required("length", module_size)},
   {{CL_INVALID_VALUE, "garbage", {{"il", garbage}}}}},
  {CRULLER_API(clCreateProgramWithBinary), {},
   {in_context, one_device, device_list, required("lengths", list<binary_size>), required("binaries", list<binary_bytes>),
    {"binary_status", nullptr}},
   {null_device_refusal,
    {CL_INVALID_VALUE, "zero_length", {{"lengths", list<0>}}},
    {CL_INVALID_VALUE, "null_in_binaries", {{"binaries", list<0>}}}}},
  {CRULLER_API(clCreateProgramWithBuiltInKernels), {}, {in_context, one_device, device_list, required("names", built_in_name)},
   {null_device_refusal, {CL_INVALID_VALUE, "unknown_kernel", {{"names", "no_such_kernel"}}}}},
  {CRULLER_API(clSetProgramReleaseCallback), {.since = 220, .is_offered = [](Fixture& f) { return f.device.version == 220; }},
   {program_argument(source_program), required("callback", idle_callback), no_user_data}},
  {CRULLER_API(clSetProgramSpecializationConstant), {.since = 220, .is_offered = has_il, .compiles = true},
   {program_argument(specializable), {"id", constant_id}, {"size", 4}, required("value", host)},
   {{CL_INVALID_PROGRAM, "from_source", {{"program", source_program}}},
    {CL_INVALID_SPEC_ID, "unknown_id", {{"id", constant_id + 1}}},
    {CL_INVALID_VALUE, "wrong_size", {{"size", 2}}},
    {CL_COMPILER_NOT_AVAILABLE, "no_compiler", {}, unless<has_compiler>}}},
  {CRULLER_API(clBuildProgram), {.compiles = true},
   {program_argument(source_program), one_device, device_list, no_options, no_callback, no_user_data},
   {{CL_INVALID_BUILD_OPTIONS, "unknown_option", {{"options", "-cl-no-such-option"}}},
    {CL_INVALID_BUILD_OPTIONS, "bare_word", {{"options", "word"}}},
    {CL_BUILD_PROGRAM_FAILURE, "undeclared_name", {{"program", faulty_program}}},
    {{CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS}, "unknown_language", {{"options", "-cl-std=CL9.9"}}},
    {CL_INVALID_OPERATION, "kernel_attached", {{"program", program_with_kernel}}},
    {CL_INVALID_OPERATION, "from_linker", {{"program", linked_program}}},
    {CL_COMPILER_NOT_AVAILABLE, "no_compiler", {}, unless<has_compiler>}}, build_refusals},
  {CRULLER_API(clCompileProgram), {.compiles = true},
   {program_argument(source_program), one_device, device_list, no_options, {"header_count", 0}, {"headers", nullptr},
    {"header_names", nullptr}, no_callback, no_user_data},
   {{CL_INVALID_VALUE, "count_without_headers", {{"header_count", 1}}},
    {CL_INVALID_VALUE, "headers_without_count", {{"headers", list<faulty_program>}, {"header_names", list<garbage>}}},
    {CL_INVALID_CONTEXT, "foreign_header",
     {{"header_count", 1}, {"headers", list<&foreign<source_program>>}, {"header_names", list<garbage>}}, since<310>},
    {CL_INVALID_COMPILER_OPTIONS, "unknown_option", {{"options", "-cl-no-such-option"}}},
    {CL_INVALID_COMPILER_OPTIONS, "bare_word", {{"options", "word"}}},
    {CL_COMPILE_PROGRAM_FAILURE, "undeclared_name", {{"program", faulty_program}}},
    {CL_INVALID_OPERATION, "kernel_attached", {{"program", program_with_kernel}}},
    {CL_INVALID_OPERATION, "from_binary", {{"program", binary_program}}},
    {CL_COMPILER_NOT_AVAILABLE, "no_compiler", {}, unless<has_compiler>}}, build_refusals},
  {CRULLER_API(clLinkProgram), {},
   {in_context, one_device, device_list, no_options, required("count", 1), required("programs", list<compiled_program>),
    no_callback, no_user_data},
   {{CL_INVALID_PROGRAM, "null_in_programs", {{"programs", list<0>}}},
    {CL_INVALID_CONTEXT, "foreign_program", {{"context", foreign<context>}}, since<310>},
    {CL_INVALID_LINKER_OPTIONS, "unknown_option", {{"options", "-cl-no-such-option"}}},
    {CL_INVALID_OPERATION, "one_not_compiled", {{"count", 2}, {"programs", list<compiled_program, source_program>}}},
    {CL_INVALID_OPERATION, "one_executable", {{"count", 2}, {"programs", list<compiled_function, linked_program>}}},
    {CL_LINK_PROGRAM_FAILURE, "undefined_function", {{"programs", list<unresolved_program>}}},
    {{CL_LINKER_NOT_AVAILABLE, CL_INVALID_OPERATION}, "no_linker", {{"programs", list<source_program>}}, unless<has_linker>}},
   build_refusals},
  {CRULLER_API(clGetProgramInfo), {}, {program_argument(source_program), {"param_name", CL_PROGRAM_CONTEXT}},
   {{CL_INVALID_PROGRAM_EXECUTABLE, "count_before_build", {{"param_name", CL_PROGRAM_NUM_KERNELS}}},
    {CL_INVALID_PROGRAM_EXECUTABLE, "names_before_build", {{"param_name", CL_PROGRAM_KERNEL_NAMES}}},
    {CL_INVALID_PROGRAM_EXECUTABLE, "count_after_failure", {{"program", failed_program}, {"param_name", CL_PROGRAM_NUM_KERNELS}}}}},
  {CRULLER_API(clGetProgramBuildInfo), {}, {program_argument(source_program), on_device, {"param_name", CL_PROGRAM_BUILD_STATUS}}},

  {CRULLER_API(clCreateKernel), {}, {program_argument(shared_program), required("name", "store")},
   {{CL_INVALID_KERNEL_NAME, "start_of_name", {{"name", "stor"}}},
    {CL_INVALID_KERNEL_NAME, "longer_name", {{"name", "stores"}}},
    {CL_INVALID_PROGRAM_EXECUTABLE, "before_build", {{"program", source_program}, {"name", "k"}}},
    {CL_INVALID_PROGRAM_EXECUTABLE, "after_failure", {{"program", failed_program}, {"name", "k"}}},
    {CL_INVALID_PROGRAM_EXECUTABLE, "only_compiled", {{"program", compiled_program}, {"name", "k"}}}}},
  {CRULLER_API(clCreateKernelsInProgram), {},
   {program_argument(shared_program), {"count", 8}, {"kernels", kernel_places}, {"count_ret", nullptr}},
   {{CL_INVALID_VALUE, "too_little_room", {{"count", 2}}},
    {CL_INVALID_PROGRAM_EXECUTABLE, "before_build", {{"program", source_program}}}}},
  {CRULLER_API(clCloneKernel), {.since = 210}, {of_kernel}},
  {CRULLER_API(clSetKernelArg), {}, {of_kernel, {"index", 1}, {"size", 4, CL_INVALID_ARG_SIZE}, {"value", host}},
   {{CL_INVALID_ARG_INDEX, "one_past_last", {{"index", 2}}},
    {CL_INVALID_ARG_INDEX, "largest_number", {{"index", CL_UINT_MAX}}},
    {CL_INVALID_ARG_SIZE, "small_scalar", {{"size", 2}}},
    {CL_INVALID_ARG_SIZE, "large_scalar", {{"size", 8}}},
    {CL_INVALID_ARG_SIZE, "small_handle", {{"index", 0}, {"value", list<buffer>}}},
    {CL_INVALID_ARG_SIZE, "small_struct", {{"kernel", mixed_kernel}, {"size", 8}}},
    {CL_INVALID_ARG_SIZE, "three_lanes_unpadded", {{"kernel", mixed_kernel}, {"index", 2}, {"size", 12}}},
    {CL_INVALID_ARG_SIZE, "empty_local", {{"kernel", mixed_kernel}, {"index", 0}, {"size", 0}, {"value", nullptr}}, unless<since<310>>},
    {CL_INVALID_ARG_SIZE, "small_sampler", {{"kernel", image_kernel}, {"index", 2}, {"value", list<sampler>}}},
    {CL_INVALID_ARG_VALUE, "no_value", {{"value", nullptr}}, unless<since<310>>},
    {CL_INVALID_ARG_VALUE, "value_for_local", {{"kernel", mixed_kernel}, {"index", 0}}, unless<since<310>>},
    {CL_INVALID_ARG_VALUE, "reads_write_only",
     {{"kernel", image_kernel}, {"index", 0}, {"size", 8}, {"value", list<image_with<CL_MEM_WRITE_ONLY>>}}},
    {CL_INVALID_ARG_VALUE, "writes_read_only", {{"kernel", image_kernel}, {"size", 8}, {"value", list<image_with<CL_MEM_READ_ONLY>>}}},
    {bad_memory, "null_image", {{"kernel", image_kernel}, {"size", 8}, {"value", list<0>}}},
    {bad_memory, "buffer_as_image", {{"kernel", image_kernel}, {"size", 8}, {"value", list<buffer>}}},
    {CL_INVALID_CONTEXT, "foreign_buffer", {{"index", 0}, {"size", 8}, {"value", list<&foreign<buffer>>}}, since<310>},
    {{CL_INVALID_SAMPLER, CL_INVALID_ARG_VALUE}, "null_sampler", {{"kernel", image_kernel}, {"index", 2}, {"size", 8}, {"value", list<0>}}},
    {{CL_INVALID_DEVICE_QUEUE, CL_INVALID_ARG_VALUE}, "host_queue", {{"kernel", queue_kernel}, {"index", 0}, {"size", 8}, {"value", list<queue>}}}}},
  {CRULLER_API(clSetKernelArgSVMPointer), {.since = 200, .is_offered = has_svm}, {of_kernel, {"index", 0}, {"pointer", svm}},
   {{CL_INVALID_ARG_INDEX, "one_past_last", {{"index", 2}}}}},
  {CRULLER_API(clSetKernelExecInfo), {.since = 200, .is_offered = has_svm},
   {of_kernel, {"param_name", CL_KERNEL_EXEC_INFO_SVM_PTRS}, {"size", 8}, required("value", list<svm>)},
   {{CL_INVALID_VALUE, "unknown_name", {{"param_name", unknown_name}}},
    {CL_INVALID_VALUE, "part_of_pointer", {{"size", 7}}},
    {CL_INVALID_OPERATION, "system_svm",
     {{"param_name", CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM}, {"size", 4}, {"value", list<CL_TRUE>}}, unless<has_system_svm>}}},
  {CRULLER_API(clGetKernelInfo), {}, {of_kernel, {"param_name", CL_KERNEL_NUM_ARGS}}},
  {CRULLER_API(clGetKernelArgInfo), {},
   {{"kernel", described_kernel, CL_INVALID_KERNEL}, {"index", 0}, {"param_name", CL_KERNEL_ARG_ADDRESS_QUALIFIER}},
   {{CL_INVALID_ARG_INDEX, "one_past_last", {{"index", 1}}}}},
  {CRULLER_API(clGetKernelWorkGroupInfo), {}, {of_kernel, {"device", device}, {"param_name", CL_KERNEL_WORK_GROUP_SIZE}},
   {{CL_INVALID_DEVICE, "device_outside_context", {{"device", other_device}}},
    {CL_INVALID_VALUE, "global_size_of_own_kernel", {{"param_name", CL_KERNEL_GLOBAL_WORK_SIZE}}}}},
  {CRULLER_API(clGetKernelSubGroupInfo), {.since = 210, .is_offered = has_sub_groups},
   {of_kernel, {"device", device}, {"param_name", CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE}, required("input_size", 8), required("input", list<1>)},
   {{CL_INVALID_DEVICE, "device_outside_context", {{"device", other_device}}}}},

  {CRULLER_API(clEnqueueNDRangeKernel), {.command = CL_COMMAND_NDRANGE_KERNEL},
   {in_queue, of_kernel, {"dimensions", 1, CL_INVALID_WORK_DIMENSION}, {"offset", nullptr}, {"global", list<2, 1, 1, 1>},
    {"local", list<1, 1, 1, 1>}},
   {{CL_INVALID_WORK_DIMENSION, "one_too_many", {{"dimensions", over_limit<cl_uint, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS>}}},
    {CL_INVALID_GLOBAL_WORK_SIZE, "no_global", {{"global", nullptr}}, unless<since<210>>},
    {CL_INVALID_GLOBAL_WORK_SIZE, "empty_range", {{"global", list<0>}}, unless<since<210>>},
    {CL_INVALID_GLOBAL_OFFSET, "wrapping_sum", {{"offset", list<SIZE_MAX>}}},
    {CL_INVALID_WORK_GROUP_SIZE, "no_divisor", {{"global", list<3>}, {"local", list<2>}}, allows_two_along<0>},
    {CL_INVALID_WORK_GROUP_SIZE, "no_divisor_in_y", {{"dimensions", 2}, {"global", list<1, 3>}, {"local", list<1, 2>}}, allows_two_along<1>},
    {CL_INVALID_WORK_GROUP_SIZE, "empty_group", {{"local", list<0>}}, since<310>},
    {CL_INVALID_WORK_GROUP_SIZE, "too_many_items", {{"dimensions", 2}, {"global", list<widest_group, 2>}, {"local", list<widest_group, 2>}},
     [](Fixture& f) { return allows_two_along<1>(f) && 2 * f.device.max_work_item_sizes[0] > f.device.max_work_group_size; }},
    {{CL_INVALID_WORK_ITEM_SIZE, CL_INVALID_WORK_GROUP_SIZE}, "too_wide", {{"global", too_wide_group}, {"local", too_wide_group}}}},
   launch_refusals},
  {CRULLER_API(clEnqueueTask), {.command = CL_COMMAND_TASK}, {in_queue, of_kernel}, {}, launch_refusals},
  {CRULLER_API(clEnqueueNativeKernel), {.command = CL_COMMAND_NATIVE_KERNEL, .is_offered = has_native_kernels},
   {in_queue, required("function", idle_callback), required("arguments", host), required("size", 8), required("count", 1),
    required("buffers", list<buffer>), required("places", host_place)},
   {{CL_INVALID_MEM_OBJECT, "image_as_buffer", {{"buffers", list<image_2d>}}}}},
};
// clang-format on

void refuses_garbage_binary(Fixture& f) {
  cl_int status = CL_SUCCESS;
  cl_program program = f.own(clCreateProgramWithBinary(f[context], 1, &f.device.id, f[list<sizeof(Garbage)>],
                                                       f[list<garbage>], nullptr, &status));
  // The text lets a driver find out at either call.
  if (status == CL_SUCCESS) status = clBuildProgram(program, 1, &f.device.id, nullptr, nullptr, nullptr);
  f.expect_status(status, CL_INVALID_BINARY, "garbage");
}

void may_lack_argument_info(Fixture& f) {
  cl_kernel made = new_kernel(f, built(f, f[binary_program]));
  f.expect_status(clGetKernelArgInfo(made, 0, CL_KERNEL_ARG_NAME, buffer_size, f[host], nullptr),
                  std::array{CL_KERNEL_ARG_INFO_NOT_AVAILABLE, CL_SUCCESS}, "from_binary");
}

constexpr Scenario program_call_scenarios[] = {
    {"clCreateProgramWithBinary/invalid_binary.garbage", refuses_garbage_binary},
    {"clGetKernelArgInfo/from_binary", may_lack_argument_info, build_cost},
};

}  // namespace

void add_program_calls(Rules& rules) {
  add_calls(rules, program_entries, build_cost / 20);
  add_scenarios(rules, program_call_scenarios);
}

}  // namespace cruller::api
