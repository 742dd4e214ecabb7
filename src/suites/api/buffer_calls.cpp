// Buffers, pipes and shared virtual memory.
#include "suites/api/calls.hpp"

namespace cruller::api {
namespace {

Word mapping_of(Fixture& f, cl_map_flags flags) {
  return CRULLER_CL_CREATE(clEnqueueMapBuffer, f[queue], f[buffer], CL_TRUE, flags, 0, 16, 0, nullptr,
                           nullptr);
}
Word mapped(Fixture& f) { return mapping_of(f, CL_MAP_READ); }
Word buffer_mapped_for_writing(Fixture& f) {
  mapping_of(f, CL_MAP_WRITE);
  return f[buffer];
}
/// The same bytes as `sub_buffer`, and some more.
Word overlapping_sub_buffer(Fixture& f) {
  return new_sub_buffer(f, f[buffer], 0, {0, f.device.base_alignment + sub_buffer_size});
}
Word mapped_svm(Fixture& f) {
  if (has_svm(f))
    CRULLER_CL(clEnqueueSVMMap, f[queue], CL_TRUE, CL_MAP_READ, f[svm], 16, 0, nullptr, nullptr);
  return f[svm];
}

constexpr Argument of_buffer = memory_argument("buffer", buffer);
constexpr Object start = list<0, 0, 0>;
/// With the pitches of the entries, this reaches over 184 bytes.
constexpr Argument box = required("region", list<8, 4, 2>);
constexpr Object box_past_end = list<buffer_size - 183, 0, 0>;
constexpr Traits svm_command(cl_command_type type, int version = 200) { return {version, type, has_svm}; }

// clang-format off
constexpr Refusal buffer_size_refusals[] = {
  {CL_INVALID_BUFFER_SIZE, "too_large", {{"size", over_limit<cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE>}}},
  {CL_INVALID_BUFFER_SIZE, "largest_number", {{"size", SIZE_MAX}}},
  {CL_INVALID_BUFFER_SIZE, "larger_than_svm",
   {{"flags", CL_MEM_USE_HOST_PTR}, {"size", buffer_size + 1}, {"host_ptr", svm}}, has_svm},
};
constexpr Refusal range_refusals[] = {
  {CL_INVALID_VALUE, "past_end", {{"offset", buffer_size - 12}}},
  {CL_INVALID_VALUE, "past_end_of_sub_buffer", {{"buffer", sub_buffer}, {"offset", sub_buffer_size - 12}}},
  {CL_INVALID_VALUE, "wrapping_sum", {{"offset", wrapping}}},
};
constexpr Refusal host_read_refusals[] = {
  {CL_INVALID_OPERATION, "host_write_only", {{"buffer", buffer_with<CL_MEM_HOST_WRITE_ONLY>}}},
  {CL_INVALID_OPERATION, "host_no_access", {{"buffer", buffer_with<CL_MEM_HOST_NO_ACCESS>}}},
};
constexpr Refusal host_write_refusals[] = {
  {CL_INVALID_OPERATION, "host_read_only", {{"buffer", buffer_with<CL_MEM_HOST_READ_ONLY>}}},
  {CL_INVALID_OPERATION, "host_no_access", {{"buffer", buffer_with<CL_MEM_HOST_NO_ACCESS>}}},
};
/// The second side is the host's, or the target of a copy.
constexpr Refusal rectangle_refusals[] = {
  {CL_INVALID_VALUE, "past_end", {{"origin", box_past_end}}},
  {CL_INVALID_VALUE, "wrapping_sum", {{"origin", list<wrapping, 0, 0>}}},
  {CL_INVALID_VALUE, "wrapping_product", {{"origin", list<0, 0, SIZE_MAX / 128 + 1>}}},
  {CL_INVALID_VALUE, "zero_width", {{"region", list<0, 4, 2>}}},
  {CL_INVALID_VALUE, "zero_depth", {{"region", list<8, 4, 0>}}},
  {CL_INVALID_VALUE, "small_row_pitch", {{"row_pitch", 4}}},
  {CL_INVALID_VALUE, "small_second_row_pitch", {{"second_row_pitch", 4}}},
  {CL_INVALID_VALUE, "small_slice_pitch", {{"slice_pitch", 63}}},
  {CL_INVALID_VALUE, "small_second_slice_pitch", {{"second_slice_pitch", 63}}},
  // Before 3.1 the text forbids only a slice pitch that is both too small and no multiple.
  {CL_INVALID_VALUE, "uneven_slice_pitch", {{"slice_pitch", 129}}, since<310>},
  {CL_INVALID_VALUE, "uneven_second_slice_pitch", {{"second_slice_pitch", 129}}, since<310>},
};
constexpr Refusal pattern_refusals[] = {
  {CL_INVALID_VALUE, "pattern_of_3", {{"pattern_size", 3}, {"size", 12}}},
  {CL_INVALID_VALUE, "pattern_of_256", {{"pattern_size", 256}, {"size", 256}}},
  {CL_INVALID_VALUE, "size_no_multiple", {{"size", 18}}},
};

constexpr std::initializer_list<Argument> transfer_arguments{
  in_queue, of_buffer, blocking, {"offset", 0}, {"size", 16}, required("ptr", host)};
constexpr std::initializer_list<Argument> rectangle_arguments{
  in_queue, of_buffer, blocking, required("origin", start), required("host_origin", start), box, {"row_pitch", 16},
  {"slice_pitch", 128}, {"second_row_pitch", 16}, {"second_slice_pitch", 128}, required("ptr", host)};

constexpr CallEntry buffer_entries[] = {
  {CRULLER_API(clCreateBuffer), {}, {in_context, {"flags", 0}, {"size", 16, CL_INVALID_BUFFER_SIZE}, {"host_ptr", nullptr}},
   {}, memory_flag_refusals, buffer_size_refusals},
  {CRULLER_API(clCreateBufferWithProperties), {.since = 300},
   {in_context, {"properties", list<0>}, {"flags", 0}, {"size", 16, CL_INVALID_BUFFER_SIZE}, {"host_ptr", nullptr}},
   {{CL_INVALID_PROPERTY, "unknown_property", {{"properties", list<unknown_name, 1, 0>}}}},
   memory_flag_refusals, buffer_size_refusals},
  {CRULLER_API(clCreateSubBuffer), {},
   {of_buffer, {"flags", 0}, {"type", CL_BUFFER_CREATE_TYPE_REGION}, required("region", list<0, 16>)},
   {{CL_INVALID_MEM_OBJECT, "of_sub_buffer", {{"buffer", sub_buffer}}},
    {CL_INVALID_MEM_OBJECT, "of_image", {{"buffer", image_2d}}},
    {CL_INVALID_VALUE, "reads_write_only", {{"buffer", buffer_with<CL_MEM_WRITE_ONLY>}, {"flags", CL_MEM_READ_ONLY}}},
    {CL_INVALID_VALUE, "writes_read_only", {{"buffer", buffer_with<CL_MEM_READ_ONLY>}, {"flags", CL_MEM_READ_WRITE}}},
    {CL_INVALID_VALUE, "host_reads_write_only", {{"buffer", buffer_with<CL_MEM_HOST_WRITE_ONLY>}, {"flags", CL_MEM_HOST_READ_ONLY}}},
    {CL_INVALID_VALUE, "host_writes_read_only", {{"buffer", buffer_with<CL_MEM_HOST_READ_ONLY>}, {"flags", CL_MEM_HOST_WRITE_ONLY}}},
    {CL_INVALID_VALUE, "host_reads_no_access", {{"buffer", buffer_with<CL_MEM_HOST_NO_ACCESS>}, {"flags", CL_MEM_HOST_READ_ONLY}}},
    {CL_INVALID_VALUE, "use_host_ptr", {{"flags", CL_MEM_USE_HOST_PTR}}},
    {CL_INVALID_VALUE, "alloc_host_ptr", {{"flags", CL_MEM_ALLOC_HOST_PTR}}},
    {CL_INVALID_VALUE, "copy_host_ptr", {{"flags", CL_MEM_COPY_HOST_PTR}}},
    {CL_INVALID_VALUE, "unknown_type", {{"type", unknown_name}}},
    {CL_INVALID_VALUE, "past_end", {{"region", list<0, buffer_size + 1>}}},
    {CL_INVALID_VALUE, "wrapping_sum", {{"region", list<SIZE_MAX - buffer_size + 1, buffer_size>}}},
    {CL_INVALID_BUFFER_SIZE, "empty", {{"region", list<0, 0>}}},
    {CL_MISALIGNED_SUB_BUFFER_OFFSET, "odd_origin", {{"region", list<1, 16>}}}}},
  {CRULLER_API(clGetMemObjectInfo), {}, {of_buffer, {"param_name", CL_MEM_SIZE}}},
  {CRULLER_API(clSetMemObjectDestructorCallback), {}, {of_buffer, required("callback", idle_callback), no_user_data}},

  {CRULLER_API(clEnqueueReadBuffer), {.command = CL_COMMAND_READ_BUFFER}, transfer_arguments,
   {}, range_refusals, host_read_refusals},
  {CRULLER_API(clEnqueueWriteBuffer), {.command = CL_COMMAND_WRITE_BUFFER}, transfer_arguments,
   {}, range_refusals, host_write_refusals},
  {CRULLER_API(clEnqueueReadBufferRect), {.command = CL_COMMAND_READ_BUFFER_RECT}, rectangle_arguments,
   {}, rectangle_refusals, host_read_refusals},
  {CRULLER_API(clEnqueueWriteBufferRect), {.command = CL_COMMAND_WRITE_BUFFER_RECT}, rectangle_arguments,
   {}, rectangle_refusals, host_write_refusals},
  {CRULLER_API(clEnqueueCopyBuffer), {.command = CL_COMMAND_COPY_BUFFER},
   {in_queue, of_buffer, memory_argument("target", second_buffer), {"offset", 0}, {"target_offset", 0}, {"size", 16}},
   {{CL_INVALID_VALUE, "past_end_of_target", {{"target_offset", buffer_size - 15}}},
    {CL_INVALID_VALUE, "wrapping_sum_in_target", {{"target_offset", wrapping}}},
    {CL_MEM_COPY_OVERLAP, "last_byte", {{"target", buffer}, {"target_offset", 15}}},
    {CL_MEM_COPY_OVERLAP, "first_byte", {{"target", buffer}, {"offset", 15}}},
    {CL_MEM_COPY_OVERLAP, "two_sub_buffers",
     {{"buffer", sub_buffer}, {"target", overlapping_sub_buffer}, {"target_offset", alignment}}}},
   range_refusals},
  {CRULLER_API(clEnqueueCopyBufferRect), {.command = CL_COMMAND_COPY_BUFFER_RECT},
   {in_queue, of_buffer, memory_argument("target", second_buffer), required("origin", start), required("target_origin", start),
    box, {"row_pitch", 16}, {"slice_pitch", 128}, {"second_row_pitch", 16}, {"second_slice_pitch", 128}},
   {{CL_INVALID_VALUE, "past_end_of_target", {{"target_origin", box_past_end}}},
    {CL_INVALID_VALUE, "two_pitches_in_one_buffer",
     {{"target", buffer}, {"target_origin", list<0, 0, 4>}, {"second_row_pitch", 32}, {"second_slice_pitch", 256}}},
    {CL_MEM_COPY_OVERLAP, "last_byte", {{"target", buffer}, {"target_origin", list<7, 3, 1>}}}},
   rectangle_refusals},
  {CRULLER_API(clEnqueueFillBuffer), {.command = CL_COMMAND_FILL_BUFFER},
   {in_queue, of_buffer, required("pattern", host), required("pattern_size", 4), {"offset", 0}, {"size", 16}},
   {{CL_INVALID_VALUE, "offset_no_multiple", {{"offset", 2}}}}, range_refusals, pattern_refusals},
  {CRULLER_API(clEnqueueMapBuffer), {.command = CL_COMMAND_MAP_BUFFER},
   {in_queue, of_buffer, blocking, {"flags", CL_MAP_READ}, {"offset", 0}, required("size", 16)},
   {{CL_INVALID_OPERATION, "host_write_only", {{"buffer", buffer_with<CL_MEM_HOST_WRITE_ONLY>}}},
    {CL_INVALID_OPERATION, "host_no_access", {{"buffer", buffer_with<CL_MEM_HOST_NO_ACCESS>}}},
    {CL_INVALID_OPERATION, "host_read_only", {{"buffer", buffer_with<CL_MEM_HOST_READ_ONLY>}, {"flags", CL_MAP_WRITE}}},
    {CL_INVALID_OPERATION, "invalidates_host_read_only",
     {{"buffer", buffer_with<CL_MEM_HOST_READ_ONLY>}, {"flags", CL_MAP_WRITE_INVALIDATE_REGION}}},
    {CL_INVALID_OPERATION, "overlapping_writes", {{"buffer", buffer_mapped_for_writing}, {"flags", CL_MAP_WRITE}}, since<200>}},
   range_refusals, map_flag_refusals},
  {CRULLER_API(clEnqueueUnmapMemObject), {.command = CL_COMMAND_UNMAP_MEM_OBJECT},
   {in_queue, memory_argument("memory", buffer), required("pointer", mapped)},
   {{CL_INVALID_VALUE, "never_mapped", {{"pointer", host}}},
    {CL_INVALID_VALUE, "mapped_from_another", {{"memory", second_buffer}}},
    {{CL_INVALID_MEM_OBJECT, CL_INVALID_VALUE}, "pipe", {{"memory", pipe_object}}},
    {CL_INVALID_CONTEXT, "foreign_queue", {{"queue", foreign<queue>}}}}},
  {CRULLER_API(clEnqueueMigrateMemObjects), {.command = CL_COMMAND_MIGRATE_MEM_OBJECTS},
   {in_queue, required("count", 1), required("objects", list<buffer>), {"flags", 0}},
   {{CL_INVALID_MEM_OBJECT, "no_second_object", {{"count", 2}, {"objects", list<buffer, 0>}}},
    {CL_INVALID_CONTEXT, "foreign_buffer", {{"objects", list<&foreign<buffer>>}}},
    {CL_INVALID_VALUE, "unknown_flag", {{"flags", unknown_flag}}}}},

  {CRULLER_API(clCreatePipe), {.since = 200, .is_offered = has_pipes},
   {in_context, {"flags", 0}, {"packet_size", 4, CL_INVALID_PIPE_SIZE}, {"packets", 16, CL_INVALID_PIPE_SIZE}, {"properties", nullptr}},
   {{CL_INVALID_VALUE, "use_host_ptr", {{"flags", CL_MEM_USE_HOST_PTR}}},
    {CL_INVALID_VALUE, "unknown_property", {{"properties", list<unknown_name, 1, 0>}}},
    {CL_INVALID_PIPE_SIZE, "large_packet", {{"packet_size", over_limit<cl_uint, CL_DEVICE_PIPE_MAX_PACKET_SIZE>}}}}},
  {CRULLER_API(clGetPipeInfo), {.since = 200}, {memory_argument("pipe", pipe_object), {"param_name", CL_PIPE_PACKET_SIZE}},
   {{CL_INVALID_MEM_OBJECT, "buffer_as_pipe", {{"pipe", buffer}}}}},

  // The callback frees nothing, and leaves that to the fixture.
  {CRULLER_API(clEnqueueSVMFree), svm_command(CL_COMMAND_SVM_FREE),
   {in_queue, required("count", 1), required("pointers", list<svm>), {"callback", idle_callback}, no_user_data}},
  {CRULLER_API(clEnqueueSVMMemcpy), svm_command(CL_COMMAND_SVM_MEMCPY),
   {in_queue, blocking, required("target", svm), required("source", plus<svm, 64>), {"size", 16}},
   {{CL_MEM_COPY_OVERLAP, "last_byte", {{"source", plus<svm, 15>}}},
    {CL_MEM_COPY_OVERLAP, "first_byte", {{"target", plus<svm, 79>}}}}},
  {CRULLER_API(clEnqueueSVMMemFill), svm_command(CL_COMMAND_SVM_MEMFILL),
   {in_queue, required("pointer", svm), required("pattern", host), required("pattern_size", 4), {"size", 16}},
   {{CL_INVALID_VALUE, "misaligned", {{"pointer", plus<svm, 2>}}}}, pattern_refusals},
  {CRULLER_API(clEnqueueSVMMap), svm_command(CL_COMMAND_SVM_MAP),
   {in_queue, blocking, {"flags", CL_MAP_READ}, required("pointer", svm), required("size", 16)}, {}, map_flag_refusals},
  {CRULLER_API(clEnqueueSVMUnmap), svm_command(CL_COMMAND_SVM_UNMAP), {in_queue, required("pointer", mapped_svm)}},
  {CRULLER_API(clEnqueueSVMMigrateMem), svm_command(CL_COMMAND_SVM_MIGRATE_MEM, 210),
   {in_queue, required("count", 1), required("pointers", list<svm>), {"sizes", nullptr}, {"flags", 0}},
   {{CL_INVALID_VALUE, "unknown_flag", {{"flags", unknown_flag}}},
    {CL_INVALID_VALUE, "past_end", {{"sizes", list<buffer_size + 1>}}}}},
};
// clang-format on

}  // namespace

void add_buffer_calls(Rules& rules) { add_calls(rules, buffer_entries); }

}  // namespace cruller::api
