// What the rules work on. Each function here is an `Object` or a `Condition`, and is used as `f[buffer]`.
#pragma once

#include <array>

#include "suites/api/fixture.hpp"

namespace cruller::api {

/// The type of a query's name, whatever the object.
using InfoName = cl_uint;

template <class T>
T device_info(Fixture& f, InfoName name) {
  return query<T>(clGetDeviceInfo, f.device.id, name);
}

// Ways to make one value of others.

template <auto... items>
Word list(Fixture& f) {
  return f.array({Value(items)...});
}
template <Object object>
Word foreign(Fixture& f) {
  return f.foreign()[object];
}
template <Object object, std::int64_t offset>
Word plus(Fixture& f) {
  return f[object].bits + static_cast<std::uint64_t>(offset);
}
template <class T, InfoName name>
Word limit(Fixture& f) {
  const T value = device_info<T>(f, name);
  repro::assume_limit(name, value);
  return value;
}
template <class T, InfoName name>
constexpr Object over_limit = plus<limit<T, name>, 1>;

// What a device may offer.

template <int version>
bool since(Fixture& f) {
  return f.device.version >= version;
}
template <Condition condition>
bool unless(Fixture& f) {
  return !condition(f);
}
/// Whether a query that came with a version gives anything but 0.
template <int version, class T, InfoName name>
bool reports(Fixture& f) {
  return f.device.version >= version && device_info<T>(f, name) != 0;
}
constexpr Condition has_compiler = reports<100, cl_bool, CL_DEVICE_COMPILER_AVAILABLE>;
constexpr Condition has_linker = reports<120, cl_bool, CL_DEVICE_LINKER_AVAILABLE>;
constexpr Condition has_images = reports<100, cl_bool, CL_DEVICE_IMAGE_SUPPORT>;
constexpr Condition has_svm = reports<200, cl_bitfield, CL_DEVICE_SVM_CAPABILITIES>;
constexpr Condition has_pipes = reports<200, cl_uint, CL_DEVICE_MAX_PIPE_ARGS>;
constexpr Condition has_device_queues = reports<200, cl_uint, CL_DEVICE_MAX_ON_DEVICE_QUEUES>;
constexpr Condition has_sub_groups = reports<210, cl_uint, CL_DEVICE_MAX_NUM_SUB_GROUPS>;
bool has_il(Fixture& f);
bool has_host_timer(Fixture& f);
bool has_native_kernels(Fixture& f);
bool has_out_of_order_queues(Fixture& f);
bool has_system_svm(Fixture& f);
bool can_partition(Fixture& f, cl_device_partition_property scheme);
template <cl_device_partition_property scheme>
bool partitions(Fixture& f) {
  return can_partition(f, scheme);
}

// Devices, contexts, queues and events.

inline Word platform(Fixture& f) { return f.device.platform; }
inline Word device(Fixture& f) { return f.device.id; }
/// Another root device of the platform.
Word other_device(Fixture& f);
/// An array of at least two, one for each compute unit of the device.
Word sub_devices(Fixture& f);
inline Word sub_device(Fixture& f) { return *static_cast<cl_device_id*>(f[sub_devices]); }
Word context(Fixture& f);
cl_command_queue new_queue(Fixture& f, cl_command_queue_properties properties = 0);
inline Word queue(Fixture& f) { return new_queue(f); }
inline Word profiling_queue(Fixture& f) { return new_queue(f, CL_QUEUE_PROFILING_ENABLE); }
/// The default queue on the device.
Word device_queue(Fixture& f);

/// The status that a failed user event is given.
constexpr cl_int failure_status = -1234;
inline Word pending_event(Fixture& f) { return f.user_event(); }
Word complete_event(Fixture& f);
Word failed_event(Fixture& f);
/// Enqueues a small write to `buffer`.
cl_event enqueue_write(Fixture& f, cl_command_queue commands, cl_event after = nullptr);
cl_int status_of(cl_event event);
/// These three are events of writes. The first two are over.
Word command_event(Fixture& f);
Word profiled_event(Fixture& f);
Word held_event(Fixture& f);

// Memory.

constexpr std::size_t buffer_size = 8192;
inline Word host(Fixture& f) { return f.memory(2 * buffer_size); }
/// It lies in `Fixture::memory`, where a CPU driver's stray write does no harm.
cl_mem new_buffer(Fixture& f, cl_mem_flags flags = 0);
cl_mem new_sub_buffer(Fixture& f, cl_mem parent, cl_mem_flags flags, cl_buffer_region region);
template <cl_mem_flags flags>
Word buffer_with(Fixture& f) {
  return new_buffer(f, flags);
}
inline Word buffer(Fixture& f) { return new_buffer(f); }
inline Word second_buffer(Fixture& f) { return new_buffer(f, CL_MEM_READ_WRITE); }
inline Word alignment(Fixture& f) { return f.device.base_alignment; }
constexpr std::size_t sub_buffer_size = 64;
/// Of `buffer`, from `alignment` on.
inline Word sub_buffer(Fixture& f) {
  return new_sub_buffer(f, f[buffer], 0, {f.device.base_alignment, sub_buffer_size});
}
/// Reads it with a blocking call, in `queue` unless another is given.
cl_uint first_word(Fixture& f, cl_mem memory, cl_command_queue commands = nullptr);
/// Throws a Failure if there is none.
void* allocate_svm(cl_context owner, std::size_t bytes);
/// Of `buffer_size` bytes. A device without SVM gets host memory, for the calls that it must refuse.
Word svm(Fixture& f);
Word pipe_object(Fixture& f);

/// The width and height of the images. They have half as many slices or layers.
constexpr std::size_t image_side = 8;
constexpr cl_image_format rgba8{CL_RGBA, CL_UNSIGNED_INT8};
cl_mem new_image(Fixture& f, cl_mem_object_type type, cl_mem_flags flags, cl_image_format pixel = rgba8);
template <cl_mem_object_type type, cl_mem_flags flags = 0>
Word image_of(Fixture& f) {
  return new_image(f, type, flags);
}
template <cl_mem_flags flags>
constexpr Object image_with = image_of<CL_MEM_OBJECT_IMAGE2D, flags>;
constexpr Object image_2d = image_with<0>;
constexpr Object image_3d = image_of<CL_MEM_OBJECT_IMAGE3D>;
/// Made from `buffer`.
constexpr Object buffer_image = image_of<CL_MEM_OBJECT_IMAGE1D_BUFFER>;
Word sampler(Fixture& f);

// Programs and kernels.

/// Has the kernel `k(global uint* out)`, which stores 7.
constexpr const char* small_source = "kernel void k(global uint* out) { *out = 7; }";
/// Has only a function.
constexpr const char* callee_source = "uint twice(uint x) { return 2 * x; }";
cl_program new_program(Fixture& f, const char* source);
/// These throw a BuildError. Unlike `ProgramBuilder`, they pass the options exactly as given.
cl_program built(Fixture& f, cl_program program, const char* options = nullptr);
cl_program compiled(Fixture& f, cl_program program, const char* options = nullptr);
/// Compiled once for many cases, which must leave it as it is.
cl_program object_of(Fixture& f, const char* source);
cl_program linked(Fixture& f, std::initializer_list<cl_program> parts, const char* options = nullptr);
std::string binary_of(cl_program program);
cl_program from_binary(Fixture& f, std::string_view binary);
cl_kernel new_kernel(Fixture& f, cl_program program, const char* name = "k");
/// Runs one work-item with `buffer` as its first argument, and gives the first word of that.
cl_uint result_of_kernel(Fixture& f, cl_kernel kernel);

inline Word source_program(Fixture& f) { return new_program(f, small_source); }
inline Word built_program(Fixture& f) { return built(f, new_program(f, small_source)); }
inline Word compiled_program(Fixture& f) { return object_of(f, small_source); }
inline Word linked_program(Fixture& f) { return linked(f, {f[compiled_program]}); }
inline Word binary_program(Fixture& f) { return from_binary(f, binary_of(f[built_program])); }
/// It does not compile.
inline Word faulty_program(Fixture& f) {
  return new_program(f, "kernel void k(global uint* out) { *out = none; }");
}
Word failed_program(Fixture& f);

/// SPIR-V for `small_source`, whose 7 is the specialization constant with this number.
constexpr cl_uint constant_id = 5;
std::span<const cl_uint> small_module();
Word il_program(Fixture& f);

/// Built once for many cases. objects.cpp shows its kernels.
Word shared_program(Fixture& f);
/// `store(global uint* out, uint value)`, without its arguments and with them.
inline Word bare_kernel(Fixture& f) { return new_kernel(f, f[shared_program], "store"); }
Word kernel(Fixture& f);
/// It requires groups of 2x1x1, and stores its local size in the fifth word of `buffer`.
Word fixed_group_kernel(Fixture& f);
/// `(local uint*, struct of 12 bytes, uint3, constant uint*)`.
inline Word mixed_kernel(Fixture& f) { return new_kernel(f, f[shared_program], "mixed"); }
/// `(read_only image2d_t, write_only image2d_t, sampler_t)`.
Word image_kernel(Fixture& f);

}  // namespace cruller::api
