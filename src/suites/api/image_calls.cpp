// Images and samplers. What their commands do is the subject of the image suite.
#include <algorithm>

#include "suites/api/calls.hpp"

namespace cruller::api {
namespace {

template <cl_channel_order order, cl_channel_type type>
Word format_of(Fixture& f) {
  return f.keep(cl_image_format{order, type});
}

/// A valid format that the device has for no 2D or 3D image.
Word unsupported_format(Fixture& f) {
  std::vector<cl_image_format> offered;
  for (const cl_mem_object_type type : {CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D}) {
    for (const cl_mem_flags flags : {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY}) {
      cl_uint count = 0;
      CRULLER_CL(clGetSupportedImageFormats, f[context], flags, type, 0, nullptr, &count);
      offered.resize(offered.size() + count);
      if (count > 0)
        CRULLER_CL(clGetSupportedImageFormats, f[context], flags, type, count, &offered.end()[-long{count}],
                   nullptr);
    }
  }
  for (const cl_channel_type type : {CL_UNORM_SHORT_555, CL_UNORM_SHORT_565, CL_UNORM_INT_101010}) {
    if (!std::ranges::contains(offered, type, &cl_image_format::image_channel_data_type))
      return f.keep(cl_image_format{CL_RGB, type});
  }
  throw Skip("the device has every packed format");
}

/// The fields are those of `cl_image_desc`, from the width on. The last is the buffer.
template <cl_mem_object_type type, auto... fields>
Word shape_of(Fixture& f) {
  const std::array<Value, 8> given{Value(fields)...};
  const auto field = [&](std::size_t index) { return f[given.at(index)].bits; };
  cl_image_desc shape{type,     field(0), field(1), field(2),
                      field(3), field(4), field(5), static_cast<cl_uint>(field(6))};
  shape.buffer = f[given.back()];
  return f.keep(shape);
}
template <auto width, auto height, auto row_pitch = 0, auto mip_levels = 0>
constexpr Object shape_2d = shape_of<CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, row_pitch, 0, mip_levels>;
template <Object parent, std::size_t width = image_side>
constexpr Object shape_in = shape_of<CL_MEM_OBJECT_IMAGE1D_BUFFER, width, 0, 0, 0, 0, 0, 0, parent>;
template <InfoName name>
constexpr Object too_many = over_limit<std::size_t, name>;

Word float_image(Fixture& f) { return new_image(f, CL_MEM_OBJECT_IMAGE2D, 0, {CL_RGBA, CL_FLOAT}); }
Word image_mapped_for_writing(Fixture& f) {
  CRULLER_CL_CREATE(clEnqueueMapImage, f[queue], f[image_2d], CL_TRUE, CL_MAP_WRITE, f.array({0, 0, 0}),
                    f.array({2, 2, 1}), f[host], nullptr, 0, nullptr, nullptr);
  return f[image_2d];
}

constexpr Argument of_image = memory_argument("image", image_2d);
constexpr Argument pixel_format{"format", format_of<CL_RGBA, CL_UNSIGNED_INT8>,
                                CL_INVALID_IMAGE_FORMAT_DESCRIPTOR};
constexpr Argument first_pixel = required("origin", list<0, 0, 0>);
constexpr Argument four_pixels = required("region", list<2, 2, 1>);
constexpr Argument no_host_ptr{"host_ptr", nullptr};
constexpr Argument copied{"flags", CL_MEM_COPY_HOST_PTR};
constexpr Traits needs_images{.is_offered = has_images};
/// Editions of the text differ on which of the two a wrong descriptor gives.
constexpr Codes bad_shape{CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_SIZE};
constexpr Codes bad_size{CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR};
/// No device supports a format that is not valid.
constexpr Codes bad_format{CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_IMAGE_FORMAT_NOT_SUPPORTED};

// clang-format off
constexpr Refusal format_refusals[] = {
  {bad_format, "unknown_order", {{"format", format_of<unknown_name, CL_UNORM_INT8>}}},
  {bad_format, "unknown_channel_type", {{"format", format_of<CL_RGBA, unknown_name>}}},
  {bad_format, "packed_rgba", {{"format", format_of<CL_RGBA, CL_UNORM_SHORT_565>}}},
  {CL_IMAGE_FORMAT_NOT_SUPPORTED, "unlisted_format", {{"format", unsupported_format}}},
};
constexpr Refusal region_refusals[] = {
  {CL_INVALID_VALUE, "past_width", {{"origin", list<image_side - 1, 0, 0>}}},
  {CL_INVALID_VALUE, "past_height", {{"origin", list<0, image_side - 1, 0>}}},
  {CL_INVALID_VALUE, "past_depth", {{"image", image_3d}, {"origin", list<0, 0, image_side / 2>}}},
  {CL_INVALID_VALUE, "past_layers", {{"image", image_of<CL_MEM_OBJECT_IMAGE2D_ARRAY>}, {"origin", list<0, 0, image_side / 2>}}},
  {CL_INVALID_VALUE, "wrapping_sum", {{"origin", list<SIZE_MAX, 0, 0>}}},
  {CL_INVALID_VALUE, "zero_width", {{"region", list<0, 2, 1>}}},
  {CL_INVALID_VALUE, "slice_of_2d", {{"origin", list<0, 0, 1>}}},
  {CL_INVALID_VALUE, "depth_of_2d", {{"region", list<2, 2, 2>}}},
  {CL_INVALID_VALUE, "height_of_1d", {{"image", image_of<CL_MEM_OBJECT_IMAGE1D>}}},
};
constexpr Refusal buffer_side_refusals[] = {
  {CL_INVALID_VALUE, "past_end_of_buffer", {{"offset", buffer_size - 12}}},
  {CL_INVALID_VALUE, "wrapping_sum_in_buffer", {{"offset", wrapping}}},
  {CL_INVALID_MEM_OBJECT, "image_of_that_buffer", {{"image", buffer_image}, {"region", list<2, 1, 1>}, {"offset", 64}}},
};
constexpr std::initializer_list<Refusal> shape_refusals{
  {bad_shape, "unknown_type", {{"shape", shape_of<unknown_name, 8, 8>}}},
  {bad_shape, "pitch_without_pointer", {{"shape", shape_2d<8, 8, 64>}}},
  {bad_shape, "small_row_pitch", {{"shape", shape_2d<8, 8, 28>}, copied, {"host_ptr", host}}},
  {bad_shape, "uneven_row_pitch", {{"shape", shape_2d<8, 8, 33>}, copied, {"host_ptr", host}}},
  {bad_shape, "small_slice_pitch", {{"shape", shape_of<CL_MEM_OBJECT_IMAGE3D, 8, 8, 4, 0, 32, 224>}, copied, {"host_ptr", host}}},
  {bad_shape, "mip_levels", {{"shape", shape_2d<8, 8, 0, 2>}}, [](Fixture& f) { return !f.device.has("cl_khr_mipmap_image"); }},
  {bad_shape, "larger_than_buffer", {{"shape", shape_in<buffer, buffer_size / 4 + 1>}}},
  {bad_size, "zero_width", {{"shape", shape_2d<0, 8>}}},
  {bad_size, "too_wide", {{"shape", shape_2d<too_many<CL_DEVICE_IMAGE2D_MAX_WIDTH>, 1>}}},
  {bad_size, "too_high", {{"shape", shape_2d<1, too_many<CL_DEVICE_IMAGE2D_MAX_HEIGHT>>}}},
  {bad_size, "too_deep", {{"shape", shape_of<CL_MEM_OBJECT_IMAGE3D, 1, 1, too_many<CL_DEVICE_IMAGE3D_MAX_DEPTH>>}}},
  {bad_size, "too_many_layers", {{"shape", shape_of<CL_MEM_OBJECT_IMAGE2D_ARRAY, 1, 1, 0, too_many<CL_DEVICE_IMAGE_MAX_ARRAY_SIZE>>}}},
  {CL_INVALID_VALUE, "writes_read_only", {{"shape", shape_in<buffer_with<CL_MEM_READ_ONLY>>}, {"flags", CL_MEM_WRITE_ONLY}}},
  {CL_INVALID_VALUE, "host_reads_no_access", {{"shape", shape_in<buffer_with<CL_MEM_HOST_NO_ACCESS>>}, {"flags", CL_MEM_HOST_READ_ONLY}}},
  {CL_INVALID_VALUE, "alloc_from_buffer", {{"shape", shape_in<buffer>}, {"flags", CL_MEM_ALLOC_HOST_PTR}}},
};
constexpr std::initializer_list<Argument> image_transfer_arguments{
  in_queue, of_image, blocking, first_pixel, four_pixels, {"row_pitch", 0}, {"slice_pitch", 0}, required("ptr", host)};

constexpr CallEntry image_entries[] = {
  {CRULLER_API(clCreateImage), needs_images, {in_context, {"flags", 0}, pixel_format, {"shape", shape_2d<8, 8>}, no_host_ptr},
   shape_refusals, memory_flag_refusals, format_refusals},
  {CRULLER_API(clCreateImageWithProperties), {.since = 300, .is_offered = has_images},
   {in_context, {"properties", list<0>}, {"flags", 0}, pixel_format, {"shape", shape_2d<8, 8>}, no_host_ptr},
   {{CL_INVALID_PROPERTY, "unknown_property", {{"properties", list<unknown_name, 1, 0>}}},
    {bad_shape, "unknown_type", {{"shape", shape_of<unknown_name, 8, 8>}}},
    {bad_size, "too_wide", {{"shape", shape_2d<too_many<CL_DEVICE_IMAGE2D_MAX_WIDTH>, 1>}}}},
   memory_flag_refusals, format_refusals},
  {CRULLER_API(clCreateImage2D), needs_images,
   {in_context, {"flags", 0}, pixel_format, {"width", 8, CL_INVALID_IMAGE_SIZE}, {"height", 8}, {"row_pitch", 0}, no_host_ptr},
   {{CL_INVALID_IMAGE_SIZE, "too_wide", {{"width", too_many<CL_DEVICE_IMAGE2D_MAX_WIDTH>}}}},
   memory_flag_refusals, format_refusals},
  {CRULLER_API(clCreateImage3D), needs_images,
   {in_context, {"flags", 0}, pixel_format, {"width", 8}, {"height", 8}, {"depth", 4}, {"row_pitch", 0}, {"slice_pitch", 0}, no_host_ptr},
   {{CL_INVALID_IMAGE_SIZE, "one_slice", {{"depth", 1}}},
    {CL_INVALID_IMAGE_SIZE, "too_deep", {{"depth", too_many<CL_DEVICE_IMAGE3D_MAX_DEPTH>}}}},
   memory_flag_refusals, format_refusals},
  {CRULLER_API(clGetSupportedImageFormats), {},
   {in_context, {"flags", CL_MEM_READ_ONLY}, {"type", CL_MEM_OBJECT_IMAGE2D}, required("count", 1), {"formats", host}, {"count_ret", nullptr}},
   {{CL_INVALID_VALUE, "unknown_flag", {{"flags", unknown_flag}}},
    {CL_INVALID_VALUE, "buffer_type", {{"type", CL_MEM_OBJECT_BUFFER}}}}},
  {CRULLER_API(clGetImageInfo), {}, {of_image, {"param_name", CL_IMAGE_WIDTH}},
   {{CL_INVALID_MEM_OBJECT, "buffer_as_image", {{"image", buffer}}}}},

  {CRULLER_API(clEnqueueReadImage), {.command = CL_COMMAND_READ_IMAGE}, image_transfer_arguments,
   {{CL_INVALID_VALUE, "slice_pitch_of_2d", {{"slice_pitch", 64}}, since<300>},
    {CL_INVALID_OPERATION, "host_write_only", {{"image", image_with<CL_MEM_HOST_WRITE_ONLY>}}},
    {CL_INVALID_OPERATION, "host_no_access", {{"image", image_with<CL_MEM_HOST_NO_ACCESS>}}}}, region_refusals},
  {CRULLER_API(clEnqueueWriteImage), {.command = CL_COMMAND_WRITE_IMAGE}, image_transfer_arguments,
   {{CL_INVALID_VALUE, "slice_pitch_of_2d", {{"slice_pitch", 64}}, since<300>},
    {CL_INVALID_OPERATION, "host_read_only", {{"image", image_with<CL_MEM_HOST_READ_ONLY>}}},
    {CL_INVALID_OPERATION, "host_no_access", {{"image", image_with<CL_MEM_HOST_NO_ACCESS>}}}}, region_refusals},
  {CRULLER_API(clEnqueueFillImage), {.command = CL_COMMAND_FILL_IMAGE},
   {in_queue, of_image, required("color", host), first_pixel, four_pixels}, {}, region_refusals},
  {CRULLER_API(clEnqueueCopyImage), {.command = CL_COMMAND_COPY_IMAGE},
   {in_queue, of_image, memory_argument("target_image", image_with<CL_MEM_WRITE_ONLY>), first_pixel,
    required("target_origin", list<0, 0, 0>), four_pixels},
   {{CL_INVALID_VALUE, "past_width_of_target", {{"target_origin", list<image_side - 1, 0, 0>}}},
    {CL_IMAGE_FORMAT_MISMATCH, "other_channel_type", {{"target_image", float_image}}},
    {CL_MEM_COPY_OVERLAP, "last_pixel", {{"target_image", image_2d}, {"target_origin", list<1, 1, 0>}}}}, region_refusals},
  {CRULLER_API(clEnqueueCopyImageToBuffer), {.command = CL_COMMAND_COPY_IMAGE_TO_BUFFER},
   {in_queue, of_image, memory_argument("buffer", buffer), first_pixel, four_pixels, {"offset", 0}},
   {}, region_refusals, buffer_side_refusals},
  {CRULLER_API(clEnqueueCopyBufferToImage), {.command = CL_COMMAND_COPY_BUFFER_TO_IMAGE},
   {in_queue, memory_argument("buffer", buffer), of_image, {"offset", 0}, first_pixel, four_pixels},
   {}, region_refusals, buffer_side_refusals},
  {CRULLER_API(clEnqueueMapImage), {.command = CL_COMMAND_MAP_IMAGE},
   {in_queue, of_image, blocking, {"flags", CL_MAP_READ}, first_pixel, four_pixels, required("row_pitch", host), {"slice_pitch", list<0>}},
   {{CL_INVALID_VALUE, "no_slice_pitch", {{"image", image_3d}, {"slice_pitch", nullptr}}},
    {CL_INVALID_OPERATION, "host_write_only", {{"image", image_with<CL_MEM_HOST_WRITE_ONLY>}}},
    {CL_INVALID_OPERATION, "host_read_only", {{"image", image_with<CL_MEM_HOST_READ_ONLY>}, {"flags", CL_MAP_WRITE}}},
    {CL_INVALID_OPERATION, "overlapping_writes", {{"image", image_mapped_for_writing}, {"flags", CL_MAP_WRITE}}, since<200>}},
   region_refusals, map_flag_refusals},

  {CRULLER_API(clCreateSampler), needs_images,
   {in_context, {"normalized", CL_TRUE}, {"addressing", CL_ADDRESS_REPEAT}, {"filter", CL_FILTER_LINEAR}},
   {{CL_INVALID_VALUE, "unknown_addressing", {{"addressing", unknown_name}}},
    {CL_INVALID_VALUE, "unknown_filter", {{"filter", unknown_name}}}}},
  {CRULLER_API(clCreateSamplerWithProperties), {.since = 200, .is_offered = has_images},
   {in_context, {"properties", list<CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0>}},
   {{CL_INVALID_VALUE, "unknown_property", {{"properties", list<unknown_name, 1, 0>}}},
    {CL_INVALID_VALUE, "unknown_addressing", {{"properties", list<CL_SAMPLER_ADDRESSING_MODE, unknown_name, 0>}}},
    {CL_INVALID_VALUE, "repeated_property",
     {{"properties", list<CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0>}}}}},
  {CRULLER_API(clGetSamplerInfo), {}, {{"sampler", sampler, CL_INVALID_SAMPLER}, {"param_name", CL_SAMPLER_CONTEXT}}},
};
// clang-format on

template <cl_mem_object_type type>
void maps_host_memory(Fixture& f) {
  f.require(f.device.images, "images");
  char* const pixels = f[host];
  cl_mem image = f.own(CRULLER_CL_CREATE(clCreateImage, f[context], CL_MEM_USE_HOST_PTR, &rgba8,
                                         f[shape_of<type, 8, 8>], pixels));
  std::size_t row_pitch = 0;
  void* const pointer =
      CRULLER_CL_CREATE(clEnqueueMapImage, f[queue], image, CL_TRUE, CL_MAP_READ, f[list<3, 0, 0>],
                        f[list<2, 1, 1>], &row_pitch, nullptr, 0, nullptr, nullptr);
  char* const required = pixels + 3 * sizeof(cl_uchar4);
  f.expect(pointer == required, "mapped pointer", "it is not that of the origin in the image's host memory",
           [&] { repro::expect_pointer(pointer, required); });
  CRULLER_CL(clEnqueueUnmapMemObject, f[queue], image, pointer, 0, nullptr, nullptr);
}

constexpr Scenario image_scenarios[] = {
    {"clEnqueueMapImage/host_pointer_1d", maps_host_memory<CL_MEM_OBJECT_IMAGE1D>},
    {"clEnqueueMapImage/host_pointer_2d", maps_host_memory<CL_MEM_OBJECT_IMAGE2D>},
};

}  // namespace

void add_image_calls(Rules& rules) {
  add_calls(rules, image_entries);
  add_scenarios(rules, image_scenarios);
}

}  // namespace cruller::api
