// Platforms, devices, contexts and queues.
#include "suites/api/calls.hpp"

namespace cruller::api {
namespace {

/// A type of which the platform has no device.
Word absent_type(Fixture& f) {
  for (const cl_device_type type : {CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU}) {
    cl_uint count = 0;
    clGetDeviceIDs(f.device.platform, type, 0, nullptr, &count);
    if (count == 0) return type;
  }
  throw Skip("the platform has a device of every type");
}

/// Room for the sub-devices that a valid call makes.
Word device_places(Fixture& f) {
  const std::span<cl_device_id> places(static_cast<cl_device_id*>(f.memory(buffer_size)),
                                       f.device.compute_units);
  f.at_end([places] {
    for (cl_device_id part : places) {
      if (part != nullptr) clReleaseDevice(part);
    }
  });
  return places.data();
}

Word equal_parts(Fixture& f) {
  f.require(can_partition(f, CL_DEVICE_PARTITION_EQUALLY), "sub-devices");
  return f.array({CL_DEVICE_PARTITION_EQUALLY, 1, 0});
}

bool has_replaceable_queue(Fixture& f) {
  return since<300>(f) ? (device_info<cl_bitfield>(f, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) &
                          CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT) != 0
                       : has_device_queues(f);
}
Word default_queue(Fixture& f) { return f[has_replaceable_queue(f) ? device_queue : queue]; }

constexpr Object compute_units = limit<cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS>;
constexpr Argument own_platform{"properties", list<CL_CONTEXT_PLATFORM, platform, 0>};
constexpr cl_bitfield out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
/// The text calls such combinations both invalid and unsupported.
constexpr Codes bad_queue_properties{CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES};

constexpr Refusal context_refusals[] = {
    {{CL_INVALID_PLATFORM, CL_INVALID_PROPERTY},
     "null_platform",
     {{"properties", list<CL_CONTEXT_PLATFORM, 0, 0>}}},
    {CL_INVALID_PROPERTY,
     "unknown_property",
     {{"properties", list<CL_CONTEXT_PLATFORM, platform, unknown_name, 1, 0>}}},
    {CL_INVALID_PROPERTY,
     "repeated_property",
     {{"properties", list<CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM, platform, 0>}}},
    {CL_INVALID_PROPERTY,
     "no_boolean",
     {{"properties", list<CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_INTEROP_USER_SYNC, unknown_name, 0>}}},
    {CL_INVALID_VALUE, "user_data_without_callback", {{"user_data", host}}},
};

// clang-format off
constexpr CallEntry context_entries[] = {
  {CRULLER_API(clGetPlatformIDs), {}, {required("count", 1), required("platforms", host), {"count_ret", nullptr}}},
  {CRULLER_API(clGetPlatformInfo), {}, {{"platform", platform}, {"param_name", CL_PLATFORM_PROFILE}}},
  {CRULLER_API(clGetDeviceIDs), {},
   {{"platform", platform}, {"type", CL_DEVICE_TYPE_ALL, CL_INVALID_DEVICE_TYPE}, required("count", 1),
    required("devices", host), {"count_ret", nullptr}},
   {{CL_INVALID_DEVICE_TYPE, "unknown_type", {{"type", 1 << 20}}},
    {CL_DEVICE_NOT_FOUND, "absent_type", {{"type", absent_type}}}}},
  {CRULLER_API(clGetDeviceInfo), {}, {on_device, {"param_name", CL_DEVICE_TYPE}}},
  {CRULLER_API(clGetHostTimer), {.since = 210, .is_offered = has_host_timer}, {on_device, required("host_time", host)}},
  {CRULLER_API(clGetDeviceAndHostTimer), {.since = 210, .is_offered = has_host_timer},
   {on_device, required("device_time", list<0>), required("host_time", host)}},
  {CRULLER_API(clCreateSubDevices), {},
   {on_device, {"properties", equal_parts}, {"count", compute_units}, {"devices", device_places}, {"count_ret", nullptr}},
   {{CL_INVALID_VALUE, "unknown_scheme", {{"properties", list<unknown_name, 1, 0>}}},
    {CL_INVALID_VALUE, "too_little_room", {{"count", 1}}},
    {CL_INVALID_VALUE, "unsupported_scheme", {{"properties", list<CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0>}},
     [](Fixture& f) { return f.device.compute_units > 1 && !can_partition(f, CL_DEVICE_PARTITION_BY_COUNTS); }},
    {{CL_DEVICE_PARTITION_FAILED, CL_INVALID_VALUE}, "single_unit", {{"device", sub_device},
     {"properties", list<CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 0>}}},
    {CL_INVALID_DEVICE_PARTITION_COUNT, "too_many_units",
     {{"properties", list<CL_DEVICE_PARTITION_BY_COUNTS, compute_units, 1, 0, 0>}}, partitions<CL_DEVICE_PARTITION_BY_COUNTS>}}},

  {CRULLER_API(clCreateContext), {},
   {own_platform, required("count", 1), required("devices", list<device>), no_callback, no_user_data},
   {{CL_INVALID_DEVICE, "null_in_devices", {{"devices", list<0>}}}}, context_refusals},
  {CRULLER_API(clCreateContextFromType), {}, {own_platform, {"type", CL_DEVICE_TYPE_ALL}, no_callback, no_user_data},
   {{CL_INVALID_DEVICE_TYPE, "unknown_type", {{"type", 1 << 20}}},
    {{CL_DEVICE_NOT_FOUND, CL_DEVICE_NOT_AVAILABLE}, "absent_type", {{"type", absent_type}}}}, context_refusals},
  {CRULLER_API(clGetContextInfo), {}, {in_context, {"param_name", CL_CONTEXT_NUM_DEVICES}}},
  {CRULLER_API(clSetContextDestructorCallback), {.since = 300},
   {{"context", foreign<context>, CL_INVALID_CONTEXT}, required("callback", idle_callback), no_user_data}},

  {CRULLER_API(clCreateCommandQueue), {}, {in_context, on_device, {"properties", 0}},
   {{CL_INVALID_DEVICE, "device_outside_context", {{"device", other_device}}},
    {CL_INVALID_VALUE, "unknown_flag", {{"properties", unknown_flag}}},
    {CL_INVALID_QUEUE_PROPERTIES, "out_of_order", {{"properties", out_of_order}}, unless<has_out_of_order_queues>}}},
  {CRULLER_API(clCreateCommandQueueWithProperties), {.since = 200}, {in_context, on_device, {"properties", nullptr}},
   {{CL_INVALID_DEVICE, "device_outside_context", {{"device", other_device}}},
    {CL_INVALID_VALUE, "unknown_property", {{"properties", list<unknown_name, 1, 0>}}},
    {CL_INVALID_VALUE, "unknown_flag", {{"properties", list<CL_QUEUE_PROPERTIES, unknown_flag, 0>}}},
    {bad_queue_properties, "in_order_on_device", {{"properties", list<CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE, 0>}}},
    {bad_queue_properties, "default_on_host", {{"properties", list<CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE_DEFAULT, 0>}}},
    {bad_queue_properties, "size_on_host", {{"properties", list<CL_QUEUE_SIZE, 16384, 0>}}},
    {CL_INVALID_QUEUE_PROPERTIES, "out_of_order", {{"properties", list<CL_QUEUE_PROPERTIES, out_of_order, 0>}},
     unless<has_out_of_order_queues>},
    {CL_INVALID_QUEUE_PROPERTIES, "on_device",
     {{"properties", list<CL_QUEUE_PROPERTIES, out_of_order | CL_QUEUE_ON_DEVICE, 0>}}, unless<has_device_queues>}}},
  {CRULLER_API(clSetDefaultDeviceCommandQueue), {.since = 210, .is_offered = has_replaceable_queue},
   {in_context, on_device, {"queue", default_queue, CL_INVALID_COMMAND_QUEUE}}},
  {CRULLER_API(clGetCommandQueueInfo), {}, {in_queue, {"param_name", CL_QUEUE_CONTEXT}},
   {{CL_INVALID_COMMAND_QUEUE, "size_of_host_queue", {{"param_name", CL_QUEUE_SIZE}}, since<200>}}},
  {CRULLER_API(clFlush), {}, {in_queue}, {{CL_INVALID_COMMAND_QUEUE, "device_queue", {{"queue", device_queue}}}}},
  {CRULLER_API(clFinish), {}, {in_queue}, {{CL_INVALID_COMMAND_QUEUE, "device_queue", {{"queue", device_queue}}}}},
};
// clang-format on

}  // namespace

void add_context_calls(Rules& rules) { add_calls(rules, context_entries); }

}  // namespace cruller::api
