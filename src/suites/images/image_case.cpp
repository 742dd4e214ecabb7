#include "suites/images/image_case.hpp"

#include <algorithm>
#include <array>

#include "suites/images/device_formats.hpp"

namespace cruller::images {
namespace {

constexpr auto function_names = std::to_array<std::string_view>({"read_image",
                                                                 "read_image",
                                                                 "write_image",
                                                                 "atomic_work_item_fence",
                                                                 "get_image_width",
                                                                 "get_image_height",
                                                                 "get_image_depth",
                                                                 "get_image_dim",
                                                                 "get_image_array_size",
                                                                 "get_image_channel_order",
                                                                 "get_image_channel_data_type",
                                                                 "clGetSupportedImageFormats",
                                                                 "clGetImageInfo",
                                                                 "clCreateImage",
                                                                 "clEnqueueReadImage",
                                                                 "clEnqueueWriteImage",
                                                                 "clEnqueueMapImage",
                                                                 "clEnqueueFillImage",
                                                                 "clEnqueueCopyImage",
                                                                 "clEnqueueCopyImageToBuffer",
                                                                 "clEnqueueCopyBufferToImage"});
static_assert(function_names.size() == static_cast<std::size_t>(Function::copy_from_buffer) + 1);

constexpr auto variant_suffixes = std::to_array<std::string_view>(
    {"", "_constant", "_constant_in_kernel", "_both_samplers", "_cl1_2", "_cl3_0", "_write_only",
     "_read_write", "_far", "_layer_ties", "_largest", "_nan", "_infinity", "_rounding", "_saturation",
     "_slice_pitch", "_host_ptr", "_within"});
static_assert(variant_suffixes.size() == static_cast<std::size_t>(Variant::within) + 1);

/// Every defined sampler, the nearest ones first.
constexpr auto samplings = [] {
  std::array<Sampling, 16> all;
  std::size_t count = 0;
  for (const cl_filter_mode filter : std::array<cl_filter_mode, 2>{CL_FILTER_NEAREST, CL_FILTER_LINEAR}) {
    for (const bool normalized : {false, true}) {
      for (cl_addressing_mode mode = CL_ADDRESS_NONE; mode <= last_addressing(normalized); ++mode) {
        all[count++] = {normalized, mode, filter};
      }
    }
  }
  return all;
}();

// Guesses in milliseconds.
constexpr float case_cost = 0.3F;
constexpr float kernel_cost = 60;

void append_name(std::string& name, const ImageCase& test) {
  name.append("image/").append(test.function_name());
  if (test.function <= Function::write) name.append(test.suffix());
  name.append("/").append(test.shape().name);
  if (test.target_index != test.shape_index) name.append("_to_").append(test.target().name);
  if (!test.on_every_format()) {
    name.append("_").append(test.format().name);
  } else if (test.format().is_depth()) {
    name.append("_depth");
  }
  if (test.function == Function::sample) {
    const Sampling sampling = test.sampling();
    name.append(sampling.is_linear() ? "_linear_" : "_nearest_")
        .append(name_of_addressing(sampling.addressing));
    if (sampling.normalized) name.append("_normalized");
  }
  name.append(suffix_of(test.variant));
}

/// One format of each colour type, for what does not depend on the format.
bool is_typical(const Format& format) {
  return format.is(CL_RGBA, CL_UNORM_INT8) || format.is(CL_RGBA, CL_FLOAT) ||
         format.is(CL_RGBA, CL_SIGNED_INT16) || format.is(CL_RGBA, CL_UNSIGNED_INT32);
}

bool is_rgba8(const Format& format) { return format.is(CL_RGBA, CL_UNORM_INT8); }

bool is_any(const Format& /*format*/) { return true; }

bool has_depth_type(const Shape& shape) { return shape.dimensions == 2; }

bool has_query(const Shape& shape, Function function) {
  if (function == Function::height || function == Function::dim) return shape.dimensions >= 2;
  if (function == Function::depth) return shape.dimensions == 3;
  return function != Function::array_size || shape.layered;
}

/// Lists the cases of one image type.
class Lister {
 public:
  Lister(std::vector<Case>& cases, std::uint8_t shape)
      : cases_(cases), base_{.shape_index = shape, .target_index = shape}, shape_(base_.shape()) {}

  void list_kernels() {
    for (const Scalar color : {Scalar::f32, Scalar::i32, Scalar::u32, Scalar::f16}) {
      choose_formats([&](const Format& format) { return takes(format, color); });
      base_.half = color == Scalar::f16;
      list_without_sampler();
      if (shape_.id != CL_MEM_OBJECT_IMAGE1D_BUFFER) list_with_sampler(is_float(color));
    }
    base_.half = false;
    list_queries();
    if (shape_.id == CL_MEM_OBJECT_IMAGE2D) list_spellings();
  }

  void list_host_calls() {
    choose_formats(is_any);
    for (const Function function :
         {Function::create, Function::read_region, Function::write_region, Function::map, Function::fill,
          Function::copy, Function::copy_to_buffer, Function::copy_from_buffer}) {
      add_each(function, Variant::plain, is_any);
    }
    for (const Function function : {Function::create, Function::map})
      add_each(function, Variant::host_ptr, is_always_required);
    add_each(Function::copy, Variant::within, is_typical);
    if (shape_.id != CL_MEM_OBJECT_IMAGE1D_BUFFER) add_each(Function::map, Variant::slice_pitch, is_typical);
    if (shape_.layered || shape_.dimensions == 3) {
      for (const Function function : {Function::create, Function::read_region, Function::write_region}) {
        add_each(function, Variant::slice_pitch, is_typical);
      }
    }
    if (shape_.id == CL_MEM_OBJECT_IMAGE2D) {
      add_each(Function::fill, Variant::rounding,
               [](const Format& format) { return format.is_normalized() || format.storage == Scalar::f16; });
      add_each(Function::fill, Variant::saturation, [](const Format& format) {
        return format.encoding != Encoding::floating && format.fields.front().bits < 32;
      });
    }
    for (base_.target_index = 0; std::cmp_less(base_.target_index, image::all_shapes.size());
         ++base_.target_index) {
      if (base_.target_index != base_.shape_index) add_each(Function::copy, Variant::plain, is_typical);
    }
  }

 private:
  static bool takes(const Format& format, Scalar color) {
    if (color != Scalar::f16) return format.color_type() == color;
    return !format.is_integer() && format.storage != Scalar::f32 && !format.is_srgb() && !format.is_depth();
  }

  void choose_formats(const auto& wanted) {
    formats_.clear();
    const std::vector<Format>& all = image::all_formats();
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (wanted(all[i]) && (!all[i].is_depth() || has_depth_type(shape_))) {
        formats_.push_back(static_cast<std::uint16_t>(i));
      }
    }
  }

  void add(const ImageCase& test) {
    name_.clear();
    append_name(name_, test);
    cases_.push_back({name_, std::bit_cast<std::uint64_t>(test), case_cost + pending_cost_});
    pending_cost_ = 0;
  }

  void add_each(Function function, Variant variant, bool (*wanted)(const Format&)) {
    ImageCase test = base_;
    test.function = function;
    test.variant = variant;
    for (const std::uint16_t format : formats_) {
      test.format_index = format;
      if (wanted(test.format())) add(test);
    }
  }

  /// The next case pays for the kernel, so that batches tend to be cut between kernels.
  void new_kernel() { pending_cost_ = kernel_cost; }

  void list_without_sampler() {
    for (const Function function : {Function::read, Function::write}) {
      new_kernel();
      add_each(function, Variant::plain, is_any);
      add_each(function, Variant::largest, is_rgba8);
      if (function == Function::write && shape_.id == CL_MEM_OBJECT_IMAGE2D) {
        for (const Variant variant : {Variant::nan, Variant::infinity}) {
          add_each(function, variant, [](const Format& format) { return format.is_normalized(); });
        }
      }
      new_kernel();
      add_each(function, Variant::read_write, is_any);
    }
    if (base_.half) return;
    new_kernel();
    add_each(Function::fence, Variant::plain, is_typical);
  }

  void list_with_sampler(bool filters) {
    const std::size_t count = filters ? samplings.size() : samplings.size() / 2;
    new_kernel();
    for (base_.sampling_index = 0; std::cmp_less(base_.sampling_index, count); ++base_.sampling_index) {
      const Sampling sampling = base_.sampling();
      // A half result changes the conversion and the border, which two samplers show for every format.
      const bool in_full = !base_.half || (sampling.addressing == CL_ADDRESS_CLAMP && !sampling.normalized);
      add_each(Function::sample, Variant::plain, in_full ? is_any : is_always_required);
      if (sampling.addressing != CL_ADDRESS_NONE) add_each(Function::sample, Variant::far, is_typical);
      if (shape_.layered) add_each(Function::sample, Variant::layer_ties, is_typical);
    }
    for (base_.sampling_index = 0; std::cmp_less(base_.sampling_index, count); ++base_.sampling_index) {
      if (base_.sampling().addressing == CL_ADDRESS_NONE) new_kernel();
      add_each(Function::sample, Variant::constant, is_always_required);
    }
    base_.sampling_index = 0;
  }

  /// Other ways to write a kernel, which only the compiler's front end tells apart.
  void list_spellings() {
    choose_formats(is_rgba8);
    for (const Function function : {Function::read, Function::write, Function::width}) {
      for (const Variant language : {Variant::cl1_2, Variant::cl3_0}) {
        new_kernel();
        add_each(function, language, is_any);
      }
    }
    base_.sampling_index = samplings.size() - 1;
    for (const Variant variant :
         {Variant::cl1_2, Variant::cl3_0, Variant::constant_in_kernel, Variant::both_samplers}) {
      new_kernel();
      add_each(Function::sample, variant, is_any);
    }
  }

  void list_queries() {
    choose_formats(
        [](const Format& format) { return format.is(CL_RGBA, CL_FLOAT) || format.is(CL_DEPTH, CL_FLOAT); });
    for (const Function function :
         {Function::width, Function::height, Function::depth, Function::dim, Function::array_size,
          Function::channel_order, Function::channel_data_type}) {
      if (!has_query(shape_, function)) continue;
      for (const Variant variant : {Variant::plain, Variant::write_only, Variant::read_write}) {
        new_kernel();
        add_each(function, variant, is_any);
      }
    }
    add_each(Function::image_info, Variant::plain, is_any);
    for (const Variant variant : {Variant::plain, Variant::write_only, Variant::read_write}) {
      add_each(Function::supported_formats, variant, is_typical);
    }
  }

  std::vector<Case>& cases_;
  ImageCase base_;
  const Shape& shape_;
  std::vector<std::uint16_t> formats_;
  std::string name_;
  float pending_cost_ = 0;
};

}  // namespace

Sampling ImageCase::sampling() const { return samplings[sampling_index]; }

std::string_view ImageCase::suffix() const {
  if (format().is_integer()) return format().encoding == Encoding::sint ? "i" : "ui";
  return half ? "h" : "f";
}

std::string_view ImageCase::function_name() const {
  return function_names[static_cast<std::size_t>(function)];
}

std::string_view suffix_of(Variant variant) { return variant_suffixes[static_cast<std::size_t>(variant)]; }

std::string_view name_of_addressing(cl_addressing_mode mode) {
  constexpr std::array<std::string_view, 5> names{"none", "clamp_to_edge", "clamp", "repeat",
                                                  "mirrored_repeat"};
  return names.at(mode - CL_ADDRESS_NONE);
}

void list_image_cases(std::vector<Case>& cases) {
  constexpr auto shapes = static_cast<std::uint8_t>(image::all_shapes.size());
  for (std::uint8_t shape = 0; shape < shapes; ++shape) Lister(cases, shape).list_kernels();
  // Apart from the kernels, so that a worker has nothing to build again after a host call crashed.
  for (std::uint8_t shape = 0; shape < shapes; ++shape) Lister(cases, shape).list_host_calls();
}

}  // namespace cruller::images
