// What a platform and a device say of themselves, and whether it agrees.
#include <algorithm>
#include <bit>
#include <ranges>
#include <set>

#include "base/text.hpp"
#include "platform/files.hpp"
#include "suites/api/queries.hpp"

namespace cruller::api {
namespace {

template <std::size_t before, std::size_t from_2_0>
Word raised(Fixture& f) {
  return since<200>(f) ? from_2_0 : before;
}
Word least_allocation(Fixture& f) {
  return std::max<cl_ulong>(std::min<cl_ulong>(1024 * mebibyte, f.device.global_memory / 4), 32 * mebibyte);
}
bool has_doubles(Fixture& f) { return f.device.has("cl_khr_fp64"); }
bool has_halves(Fixture& f) { return f.device.has("cl_khr_fp16"); }
constexpr Condition has_global_variables = reports<200, std::size_t, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE>;
constexpr Condition has_read_write_images = reports<200, cl_uint, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS>;
constexpr cl_bitfield relaxed_in_group = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;

constexpr Answer platform_answers[] = {
    {CL_PLATFORM_PROFILE, text},
    {CL_PLATFORM_VERSION, text, starts_with("OpenCL ")},
    {CL_PLATFORM_NAME, text},
    {CL_PLATFORM_VENDOR, text},
    {CL_PLATFORM_EXTENSIONS, text},
    {CL_PLATFORM_HOST_TIMER_RESOLUTION, one<cl_ulong>, {}, 210},
    {CL_PLATFORM_NUMERIC_VERSION, one<cl_version>, {}, 300},
    {CL_PLATFORM_EXTENSIONS_WITH_VERSION, many<cl_name_version>, {}, 300},
};

constexpr Answer device_answers[] = {
    {CL_DEVICE_TYPE, one<cl_device_type>},
    {CL_DEVICE_VENDOR_ID, one<cl_uint>},
    {CL_DEVICE_MAX_COMPUTE_UNITS, one<cl_uint>, at_least(1)},
    {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, one<cl_uint>, at_least(3)},
    {CL_DEVICE_MAX_WORK_ITEM_SIZES, many<size_t>},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, one<size_t>, at_least(1)},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, one<cl_uint>},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, one<cl_uint>},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, one<cl_uint>},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, one<cl_uint>},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, one<cl_uint>},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, one<cl_uint>, {}, 120, has_doubles},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, one<cl_uint>, {}, 120, has_halves},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, one<cl_uint>},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, one<cl_uint>},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, one<cl_uint>},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, one<cl_uint>},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, one<cl_uint>},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, one<cl_uint>, {}, 120, has_doubles},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, one<cl_uint>, {}, 120, has_halves},
    {CL_DEVICE_MAX_CLOCK_FREQUENCY, one<cl_uint>},
    {CL_DEVICE_ADDRESS_BITS, one<cl_uint>, at_least(32)},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, one<cl_ulong>, at_least(least_allocation)},
    {CL_DEVICE_IMAGE_SUPPORT, one<cl_bool>, is_boolean},
    {CL_DEVICE_MAX_READ_IMAGE_ARGS, one<cl_uint>, at_least(128), 120, has_images},
    {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, one<cl_uint>, at_least(raised<8, 64>), 120, has_images},
    {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, one<cl_uint>, at_least(64), 200, has_read_write_images},
    {CL_DEVICE_IMAGE2D_MAX_WIDTH, one<size_t>, at_least(raised<8192, 16384>), 120, has_images},
    {CL_DEVICE_IMAGE2D_MAX_HEIGHT, one<size_t>, at_least(raised<8192, 16384>), 120, has_images},
    {CL_DEVICE_IMAGE3D_MAX_WIDTH, one<size_t>, at_least(2048), 120, has_images},
    {CL_DEVICE_IMAGE3D_MAX_HEIGHT, one<size_t>, at_least(2048), 120, has_images},
    {CL_DEVICE_IMAGE3D_MAX_DEPTH, one<size_t>, at_least(2048), 120, has_images},
    {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, one<size_t>, at_least(65536), 120, has_images},
    {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, one<size_t>, at_least(2048), 120, has_images},
    {CL_DEVICE_MAX_SAMPLERS, one<cl_uint>, at_least(16), 120, has_images},
    {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, one<cl_uint>, {}, 200},
    {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, one<cl_uint>, {}, 200},
    {CL_DEVICE_IL_VERSION, text, {}, 210},
    {CL_DEVICE_ILS_WITH_VERSION, many<cl_name_version>, {}, 300},
    {CL_DEVICE_MAX_PIPE_ARGS, one<cl_uint>, at_least(16), 200, has_pipes},
    {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, one<cl_uint>, at_least(1), 200, has_pipes},
    {CL_DEVICE_PIPE_MAX_PACKET_SIZE, one<cl_uint>, at_least(1024), 200, has_pipes},
    {CL_DEVICE_PIPE_SUPPORT, one<cl_bool>, is(CL_TRUE), 300, has_pipes},
    {CL_DEVICE_MAX_PARAMETER_SIZE, one<size_t>, at_least(1024)},
    {CL_DEVICE_MEM_BASE_ADDR_ALIGN, one<cl_uint>, at_least(8 * sizeof(cl_long16))},
    {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, one<cl_uint>, at_least(sizeof(cl_long16))},
    {CL_DEVICE_SINGLE_FP_CONFIG, one<cl_bitfield>, has_bits(CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN)},
    {CL_DEVICE_DOUBLE_FP_CONFIG, one<cl_bitfield>,
     has_bits(CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_DENORM), 120, has_doubles},
    {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, one<cl_uint>, at_most(CL_READ_WRITE_CACHE)},
    {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, one<cl_uint>},
    {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, one<cl_ulong>},
    {CL_DEVICE_GLOBAL_MEM_SIZE, one<cl_ulong>},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, one<cl_ulong>, at_least(65536)},
    {CL_DEVICE_MAX_CONSTANT_ARGS, one<cl_uint>, at_least(8)},
    {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, one<size_t>, at_least(65536), 200, has_global_variables},
    {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, one<size_t>, {}, 200, has_global_variables},
    {CL_DEVICE_LOCAL_MEM_TYPE, one<cl_uint>, at_most(CL_GLOBAL)},
    {CL_DEVICE_LOCAL_MEM_SIZE, one<cl_ulong>, at_least(32768)},
    {CL_DEVICE_ERROR_CORRECTION_SUPPORT, one<cl_bool>, is_boolean},
    {CL_DEVICE_HOST_UNIFIED_MEMORY, one<cl_bool>, is_boolean},
    {CL_DEVICE_PROFILING_TIMER_RESOLUTION, one<size_t>},
    {CL_DEVICE_ENDIAN_LITTLE, one<cl_bool>, is_boolean},
    {CL_DEVICE_AVAILABLE, one<cl_bool>, is(CL_TRUE)},
    {CL_DEVICE_COMPILER_AVAILABLE, one<cl_bool>, at_least(CL_TRUE)},
    {CL_DEVICE_LINKER_AVAILABLE, one<cl_bool>, at_least(CL_TRUE)},
    {CL_DEVICE_EXECUTION_CAPABILITIES, one<cl_bitfield>, has_bits(CL_EXEC_KERNEL)},
    {CL_DEVICE_QUEUE_PROPERTIES, one<cl_bitfield>, has_bits(CL_QUEUE_PROFILING_ENABLE)},
    {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, one<cl_bitfield>,
     has_bits(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE), 200, has_device_queues},
    {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, one<cl_uint>, at_least(16384), 200, has_device_queues},
    {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, one<cl_uint>, at_least(262144), 200, has_device_queues},
    {CL_DEVICE_MAX_ON_DEVICE_QUEUES, one<cl_uint>, {}, 200},
    {CL_DEVICE_MAX_ON_DEVICE_EVENTS, one<cl_uint>, at_least(1024), 200, has_device_queues},
    {CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, one<cl_bitfield>, has_bits(CL_DEVICE_QUEUE_SUPPORTED), 300,
     has_device_queues},
    {CL_DEVICE_BUILT_IN_KERNELS, text},
    {CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, many<cl_name_version>, {}, 300},
    {CL_DEVICE_PLATFORM, handle, is(platform)},
    {CL_DEVICE_NAME, text},
    {CL_DEVICE_VENDOR, text},
    {CL_DRIVER_VERSION, text},
    {CL_DEVICE_PROFILE, text},
    {CL_DEVICE_VERSION, text, starts_with("OpenCL ")},
    {CL_DEVICE_NUMERIC_VERSION, one<cl_version>, {}, 300},
    {CL_DEVICE_OPENCL_C_VERSION, text},
    {CL_DEVICE_OPENCL_C_ALL_VERSIONS, many<cl_name_version>, {}, 300},
    {CL_DEVICE_OPENCL_C_FEATURES, many<cl_name_version>, {}, 300},
    {CL_DEVICE_EXTENSIONS, text},
    {CL_DEVICE_EXTENSIONS_WITH_VERSION, many<cl_name_version>, {}, 300},
    {CL_DEVICE_PRINTF_BUFFER_SIZE, one<size_t>, at_least(mebibyte)},
    {CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, one<cl_bool>, is_boolean},
    {CL_DEVICE_PARENT_DEVICE, handle, is(nullptr)},
    {CL_DEVICE_PARTITION_MAX_SUB_DEVICES, one<cl_uint>, at_most(limit<cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS>)},
    {CL_DEVICE_PARTITION_PROPERTIES, many<cl_device_partition_property>},
    {CL_DEVICE_PARTITION_AFFINITY_DOMAIN, one<cl_bitfield>},
    {CL_DEVICE_PARTITION_TYPE, many<cl_device_partition_property>},
    {CL_DEVICE_REFERENCE_COUNT, one<cl_uint>, is(1)},
    {CL_DEVICE_SVM_CAPABILITIES, one<cl_bitfield>, has_bits(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER), 200, has_svm},
    {CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, one<cl_uint>, {}, 200},
    {CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, one<cl_uint>, {}, 200},
    {CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, one<cl_uint>, {}, 200},
    {CL_DEVICE_MAX_NUM_SUB_GROUPS, one<cl_uint>, {}, 210},
    {CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, one<cl_bool>, is_boolean, 210, has_sub_groups},
    {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, one<cl_bitfield>, has_bits(relaxed_in_group), 300},
    {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, one<cl_bitfield>,
     has_bits(relaxed_in_group | CL_DEVICE_ATOMIC_ORDER_ACQ_REL), 300},
    {CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, one<cl_bool>, is_boolean, 300},
    {CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, one<cl_bool>, is_boolean, 300},
    {CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, one<cl_bool>, is_boolean, 300},
    {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, one<size_t>, {}, 300},
    {CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, text, {}, 300},
};

void add_answers(Rules& rules, EntryPoint function, Object object, std::span<const Answer> answers) {
  for (const Answer& answer : answers) {
    rules.emplace_back(format("{}/{}", function.name, constant_name(answer.name)), [=, &answer](Fixture& f) {
      f.require_version(answer.since);
      check_answer(f, function, std::array{Value(object)}, answer);
    });
  }
}

/// Compares a list in a text with the same list as names and versions.
void expect_same_names(Fixture& f, auto function, auto object, InfoName as_text, InfoName with_versions) {
  const std::set<std::string> listed(std::from_range, split(query_text(function, object, as_text), " ;"));
  std::set<std::string> versioned;
  for (const cl_name_version& each : query_list<cl_name_version>(function, object, with_versions)) {
    const std::string name = with_versions == CL_DEVICE_ILS_WITH_VERSION
                                 ? format("{}_{}.{}", &each.name[0], CL_VERSION_MAJOR(each.version),
                                          CL_VERSION_MINOR(each.version))
                                 : each.name;
    f.expect(versioned.insert(name).second, constant_name(with_versions), name + " comes twice");
  }
  std::vector<std::string> odd;
  std::ranges::set_symmetric_difference(listed, versioned, std::back_inserter(odd));
  f.expect_of_answer(odd.empty(), constant_name(with_versions),
                     "only one of the two lists has " + join(odd, ", "));
}

void lists_agree(Fixture& f) {
  f.require_version(300);
  expect_same_names(f, clGetPlatformInfo, f.device.platform, CL_PLATFORM_EXTENSIONS,
                    CL_PLATFORM_EXTENSIONS_WITH_VERSION);
  expect_same_names(f, clGetDeviceInfo, f.device.id, CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION);
  expect_same_names(f, clGetDeviceInfo, f.device.id, CL_DEVICE_IL_VERSION, CL_DEVICE_ILS_WITH_VERSION);
  expect_same_names(f, clGetDeviceInfo, f.device.id, CL_DEVICE_BUILT_IN_KERNELS,
                    CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION);
}

void versions_agree(Fixture& f) {
  f.require_version(300);
  const auto agree = [&](auto function, auto object, InfoName as_text, InfoName as_number) {
    const std::string said = query_text(function, object, as_text);
    const auto number = query<cl_version>(function, object, as_number);
    const std::string start = format("OpenCL {}.{} ", CL_VERSION_MAJOR(number), CL_VERSION_MINOR(number));
    f.expect(said.starts_with(start), constant_name(as_text),
             format("\"{}\" does not start with \"{}\"", said, start));
  };
  agree(clGetPlatformInfo, f.device.platform, CL_PLATFORM_VERSION, CL_PLATFORM_NUMERIC_VERSION);
  agree(clGetDeviceInfo, f.device.id, CL_DEVICE_VERSION, CL_DEVICE_NUMERIC_VERSION);
  if (!has_compiler(f)) return;
  for (const int language : {100, 110, 120, f.device.version}) {
    f.expect(std::ranges::contains(f.device.c_versions, language), "CL_DEVICE_OPENCL_C_ALL_VERSIONS",
             format("it lacks {}.{}", language / 100, language / 10 % 10));
  }
}

void has_one_type(Fixture& f) {
  const auto type = device_info<cl_device_type>(f, CL_DEVICE_TYPE);
  if (std::has_single_bit(type) && type != CL_DEVICE_TYPE_DEFAULT) return;
  // Older editions of the text speak of a combination of types.
  if (since<310>(f)) f.expect(false, "CL_DEVICE_TYPE", format("got {:#x}", type));
  f.note("the device reports more than one type");
}

void finds_default_device(Fixture& f) {
  f.require(f.device.type != CL_DEVICE_TYPE_CUSTOM, "a device that is not custom");
  cl_uint count = 0;
  f.expect_status(clGetDeviceIDs(f.device.platform, CL_DEVICE_TYPE_DEFAULT, 0, nullptr, &count), CL_SUCCESS,
                  "default");
}

void has_required_extensions(Fixture& f) {
  const auto needs = [&](std::string_view names) {
    for (const std::string& name : split(names))
      f.expect_of_answer(f.device.has("cl_khr_" + name), "cl_khr_" + name, "it is not listed");
  };
  query_text(clGetDeviceInfo, f.device.id, InfoName{CL_DEVICE_EXTENSIONS});
  needs(
      "byte_addressable_store global_int32_base_atomics global_int32_extended_atomics "
      "local_int32_base_atomics "
      "local_int32_extended_atomics");
  if (since<200>(f) && !since<300>(f) && f.device.images)
    needs("3d_image_writes depth_images image2d_from_buffer");
  if (since<310>(f)) {
    needs(
        "device_uuid extended_bit_ops integer_dot_product spirv_queries subgroup_extended_types "
        "subgroup_rotate "
        "subgroup_shuffle subgroup_shuffle_relative suggested_local_work_size");
  }
}

template <cl_bitfield capability>
bool has_atomic(Fixture& f) {
  return (device_info<cl_bitfield>(f, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES) & capability) != 0;
}

constexpr std::pair<const char*, Condition> features_and_queries[] = {
    {"__opencl_c_images", has_images},
    {"__opencl_c_fp64", reports<120, cl_bitfield, CL_DEVICE_DOUBLE_FP_CONFIG>},
    {"__opencl_c_pipes", has_pipes},
    {"__opencl_c_device_enqueue", has_device_queues},
    {"__opencl_c_subgroups", has_sub_groups},
    {"__opencl_c_read_write_images", has_read_write_images},
    {"__opencl_c_program_scope_global_variables", has_global_variables},
    {"__opencl_c_3d_image_writes", [](Fixture& f) { return f.device.has("cl_khr_3d_image_writes"); }},
    {"__opencl_c_generic_address_space", reports<300, cl_bool, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT>},
    {"__opencl_c_work_group_collective_functions",
     reports<300, cl_bool, CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT>},
    {"__opencl_c_atomic_order_acq_rel", has_atomic<CL_DEVICE_ATOMIC_ORDER_ACQ_REL>},
    {"__opencl_c_atomic_order_seq_cst", has_atomic<CL_DEVICE_ATOMIC_ORDER_SEQ_CST>},
    {"__opencl_c_atomic_scope_device", has_atomic<CL_DEVICE_ATOMIC_SCOPE_DEVICE>},
    {"__opencl_c_atomic_scope_all_devices", has_atomic<CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES>},
};

void features_agree(Fixture& f) {
  f.require_version(300);
  f.require(has_compiler(f), "a compiler");
  for (const auto& [feature, is_reported] : features_and_queries) {
    if (f.device.has(feature) == is_reported(f)) continue;
    // A reproducer looks at the last answer.
    query_list<cl_name_version>(clGetDeviceInfo, f.device.id, InfoName{CL_DEVICE_OPENCL_C_FEATURES});
    f.expect_of_answer(
        false, feature,
        format("it is {}listed, against the device's own query", f.device.has(feature) ? "" : "not "));
  }
}

/// Each condition of the preprocessor must hold. The kernel gives a bit for each that does not.
void expect_in_preprocessor(Fixture& f, const std::vector<std::pair<std::string, std::string>>& conditions,
                            const char* options) {
  std::string source = "kernel void k(global uint* out) {\n  *out = 0;\n";
  for (std::size_t i = 0; i < conditions.size(); ++i)
    source += format("#if !({})\n  *out |= 1u << {};\n#endif\n", conditions[i].second, i);
  const cl_uint wrong =
      result_of_kernel(f, new_kernel(f, built(f, new_program(f, (source + "}\n").c_str()), options)));
  for (std::size_t i = 0; i < conditions.size(); ++i)
    f.expect_of_answer((wrong >> i & 1) == 0, conditions[i].first, conditions[i].second + " does not hold");
}

std::pair<std::string, std::string> defined_if(const std::string& macro, bool is_defined) {
  return {macro, format("{}defined({})", is_defined ? "" : "!", macro)};
}

void macros_agree(Fixture& f) {
  std::vector conditions{
      defined_if("__IMAGE_SUPPORT__", f.device.images),
      defined_if("__EMBEDDED_PROFILE__", f.device.embedded),
      defined_if("__ENDIAN_LITTLE__", device_info<cl_bool>(f, CL_DEVICE_ENDIAN_LITTLE) != 0),
      {"__OPENCL_VERSION__", format("__OPENCL_VERSION__ == {}", f.device.version)},
      {"__OPENCL_C_VERSION__", "__OPENCL_C_VERSION__ == 120"}};
  for (const char* extension :
       {"cl_khr_fp64", "cl_khr_fp16", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics",
        "cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics"})
    conditions.push_back(defined_if(extension, f.device.has(extension)));
  f.require_version(120);
  expect_in_preprocessor(f, conditions, nullptr);
}

void feature_macros_agree(Fixture& f) {
  f.require(std::ranges::contains(f.device.c_versions, 300), "OpenCL C 3.0");
  std::vector<std::pair<std::string, std::string>> conditions{
      {"__OPENCL_C_VERSION__", "__OPENCL_C_VERSION__ == 300"}};
  for (const auto& [feature, is_reported] : features_and_queries)
    conditions.push_back(defined_if(feature, f.device.has(feature)));
  expect_in_preprocessor(f, conditions, "-cl-std=CL3.0");
}

constexpr Scenario agreement_scenarios[] = {
    {"clGetDeviceIDs/default_device", finds_default_device},
    {"clGetDeviceInfo/one_type", has_one_type},
    {"clGetDeviceInfo/lists_agree", lists_agree},
    {"clGetDeviceInfo/versions_agree", versions_agree},
    {"clGetDeviceInfo/required_extensions", has_required_extensions},
    {"clGetDeviceInfo/features_agree", features_agree},
    {"clGetDeviceInfo/macros_agree", macros_agree, build_cost},
    {"clGetDeviceInfo/feature_macros_agree", feature_macros_agree, build_cost},
};

}  // namespace

void add_device_queries(Rules& rules) {
  add_answers(rules, CRULLER_API(clGetPlatformInfo), platform, platform_answers);
  add_answers(rules, CRULLER_API(clGetDeviceInfo), device, device_answers);
  add_scenarios(rules, agreement_scenarios);
}

}  // namespace cruller::api
