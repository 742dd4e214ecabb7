// The host calls that move pixels, on regions at odd places, with all around them checked to be untouched.
#include <algorithm>
#include <cmath>
#include <optional>

#include "base/text.hpp"
#include "image/device_image.hpp"
#include "suites/images/dispatch.hpp"
#include "suites/images/inputs.hpp"
#include "suites/images/linear.hpp"
#include "suites/images/reproducer.hpp"
#include "suites/images/trial.hpp"

namespace cruller::image {
namespace {

constexpr std::size_t unset_pitch = 1;  // What a driver that reports no pitch leaves there.

/// One image, and calls on a few of its regions.
class HostCalls {
 public:
  HostCalls(Trial& trial, const Extent& extent, const Extent& target_extent)
      : trial_(trial),
        content_(trial.random_image(shape_, extent)),
        target_extent_(target_extent),
        access_(trial.access(content_)) {}

  /// Nothing may still use the host memory when it is freed.
  ~HostCalls() { clFinish(queue_); }

  void run() {
    try {
      make_calls();
    } catch (const ClError& error) {
      throw Failure(format("{}\nduring {}", error.what(), action_));
    }
  }

 private:
  void make_calls() {
    if (plan_.call == Call::create) return create();
    if (plan_.variant == Variant::host_ptr) {
      create_in_host_memory(padded_pitches(content_.extent));
    } else {
      image_ = upload(context_, access_, content_);
    }
    const std::size_t rounds = trial_.settings.exhaustive ? 64 : 4;
    for (round_ = 0; round_ < rounds; ++round_) {
      region_ = next_region();
      action_ = format("{} of {} at {}", plan_.function(), describe_extent(shape_, region_.size),
                       describe_position(shape_, region_.origin));
      start_replay();
      call();
    }
  }

  void call() {
    switch (plan_.call) {
      case Call::read_region: return read();
      case Call::write_region: return write();
      case Call::map: return map();
      case Call::fill: return fill();
      case Call::copy: return plan_.variant == Variant::within ? copy_within() : copy();
      case Call::copy_to_buffer: return copy_to_buffer();
      default: return copy_from_buffer();
    }
  }

  /// In turn: clear of every edge, up to the far corner, one pixel, and the whole image.
  Region next_region() {
    if (round_ == 3) return {{}, content_.extent};
    Region region;
    for (std::size_t axis = 0; axis < shape_.axes(); ++axis) {
      const std::size_t size = content_.extent[axis];
      region.origin[axis] = 1 + random_.below((size - 3) / 2);
      const std::size_t room = size - region.origin[axis];
      region.size[axis] = round_ == 2 ? 1 : round_ == 1 ? room : 2 + random_.below(room - 2);
    }
    return region;
  }

  Pitches padded_pitches(const Extent& size) {
    const std::size_t pixel = content_.format->pixel_size;
    const std::size_t row = pixel * (size[0] + 1 + random_.below(7));
    if (shape_.axes() < 3 && !shape_.layered) return {row, 0};
    // A 1D array's slices are one row each, so most callers pass one pitch for both.
    if (plan_.variant != Variant::slice_pitch && shape_.axes() == 2) return {row, row};
    // Only `clCreateImage` wants whole rows in a slice.
    const bool is_ragged = plan_.variant == Variant::slice_pitch && plan_.call != Call::create;
    return {row, row * (size[1] + 1 + random_.below(2)) + (is_ragged ? pixel : 0)};
  }

  /// In turn: both padded, the slice pitch left to the driver, and both left to it.
  Pitches next_pitches() {
    Pitches pitches = padded_pitches(region_.size);
    if (round_ % 4 == 1) pitches.slice = 0;
    if (round_ % 4 == 3) pitches = {};
    action_ += format(" with the pitches {} and {}", pitches.row, pitches.slice);
    return pitches;
  }

  /// From the image's present content, as `arg0`.
  void start_replay() {
    replay_ = Replay(trial_);
    replay_.add_image(content_);
    if (!host_memory_) return;
    Linear memory = *host_memory_;
    scatter(content_, memory.start(), memory.strides);
    const std::string host = format("data{} + {}", replay_.add_memory(memory.bytes), memory.offset);
    if (shape_.id == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
      replay_.say(format("char* room = malloc(sizeof data0 + {});", buffer_alignment()));
      replay_.say(format("void* aligned = memcpy(room + -(size_t)room % {}, {}, sizeof data0);",
                         buffer_alignment(), host));
      replay_.say(format("desc0.buffer = clCreateBuffer(context, {}, sizeof data0, aligned, &status);",
                         host_flags()));
      replay_.say("arg0 = clCreateImage(context, 0, &format0, &desc0, NULL, &status);");
    } else {
      replay_.say(format("desc0.image_row_pitch = {};", host_pitches_.row));
      replay_.say(format("desc0.image_slice_pitch = {};", host_pitches_.slice));
      replay_.say(
          format("arg0 = clCreateImage(context, {}, &format0, &desc0, {}, &status);", host_flags(), host));
    }
    replay_.say(R"(must(status, "clCreateImage");)");
    replay_.offer({});
  }

  std::string c_region() const { return c_array(region_.origin) + ", " + c_array(region_.size); }

  /// `argument` is the image's number in the replay. Gives what the image holds.
  HostImage check_content(cl_mem image, const ExpectedImage& expected, std::size_t argument = 0) {
    HostImage got = trial_.random_image(expected.content.shape, expected.content.extent);
    download(context_, image, got.extent, got.bytes.data());
    if (trial_.settings.reproducers) {
      const std::vector<std::size_t> wrong = expected.wrong_pixels(got);
      if (!wrong.empty()) replay_.offer(stored_checks(argument, expected, wrong.front()));
    }
    check_image(trial_, expected, got, action_);
    return got;
  }

  void offer_first_difference(std::size_t argument, const std::vector<unsigned char>& got,
                              const std::vector<unsigned char>& required) {
    const auto byte = static_cast<std::size_t>(std::ranges::mismatch(got, required).in1 - got.begin());
    if (byte < got.size())
      replay_.offer(argument, byte, required[byte], format("data{}[{}]", argument, byte));
  }

  /// Checks that `memory`, which is `data1` in the replay, now holds the region and is otherwise as it was.
  void check_linear(Linear& memory, Linear before) {
    const HostImage expected = cut(content_, region_);
    scatter(expected, before.start(), before.strides);
    offer_first_difference(1, memory.bytes, before.bytes);
    HostImage got = expected;
    gather(got, memory.start(), memory.strides);
    check_image(trial_, {expected}, got, action_);
    // A packed format's unused bits may differ.
    scatter(got, before.start(), before.strides);
    const auto changed = std::ranges::mismatch(memory.bytes, before.bytes).in1;
    if (changed == memory.bytes.end()) return;
    throw Failure(
        format("byte {} from the start of the destination is outside the region, but was changed by {}",
               changed - memory.bytes.begin() - static_cast<std::ptrdiff_t>(memory.offset), action_));
  }

  /// Gives the region new pixels in the model, and returns them in linear memory.
  Linear new_pixels(const Pitches& pitches) {
    const HostImage part = trial_.random_image(shape_, region_.size);
    paste(content_, region_.origin, part);
    Linear memory(part, pitches, random_);
    scatter(part, memory.start(), memory.strides);
    return memory;
  }

  cl_mem_flags host_flags() const {
    return access_ | (plan_.variant == Variant::host_ptr ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR);
  }

  /// What the host memory of a buffer behind an image must be aligned to, in bytes.
  std::size_t buffer_alignment() const {
    const Device& device = context_.device();
    const cl_uint pixels = device.version >= 200 || device.has("cl_khr_image2d_from_buffer")
                               ? query<cl_uint>(clGetDeviceInfo, device.id,
                                                cl_device_info{CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT})
                               : 0;
    return std::bit_ceil(std::max(pixels, 1U) * content_.format->pixel_size);
  }

  void create_in_host_memory(const Pitches& pitches) {
    image_ = {};
    context_.finish();
    host_pitches_ = shape_.id == CL_MEM_OBJECT_IMAGE1D_BUFFER ? Pitches{} : pitches;
    Linear& memory = host_memory_.emplace(content_, host_pitches_, random_);
    if (shape_.id == CL_MEM_OBJECT_IMAGE1D_BUFFER) memory.align(buffer_alignment());
    scatter(content_, memory.start(), memory.strides);
    cl_image_desc descriptor = descriptor_of(shape_, content_.extent);
    descriptor.image_row_pitch = host_pitches_.row;
    descriptor.image_slice_pitch = host_pitches_.slice;
    start_replay();
    image_ = create_image(context_, host_flags(), *content_.format, descriptor, memory.start());
    // A copy must be complete when the call returns.
    if (plan_.variant != Variant::host_ptr) std::ranges::fill(memory.bytes, 0);
  }

  void create() {
    region_.size = content_.extent;
    for (round_ = 0; round_ < 4; ++round_) {
      action_ = plan_.function();
      create_in_host_memory(shape_.id == CL_MEM_OBJECT_IMAGE1D_BUFFER ? Pitches{} : next_pitches());
      check_content(image_.get(), {content_});
    }
  }

  void replay_transfer(const Linear& memory, const Pitches& pitches) {
    replay_.enqueue(plan_.function(), {"arg0, CL_TRUE", c_region(),
                                       format("{}, {}, data{} + {}", pitches.row, pitches.slice,
                                              replay_.add_memory(memory.bytes), memory.offset)});
  }

  void read() {
    const Pitches pitches = next_pitches();
    Linear memory(cut(content_, region_), pitches, random_);
    const Linear before = memory;
    replay_transfer(memory, pitches);
    CRULLER_CL(clEnqueueReadImage, queue_, image_.get(), CL_TRUE, region_.origin.data(), region_.size.data(),
               pitches.row, pitches.slice, memory.start(), 0, nullptr, nullptr);
    check_linear(memory, before);
  }

  void write() {
    const Pitches pitches = next_pitches();
    Linear memory = new_pixels(pitches);
    replay_transfer(memory, pitches);
    CRULLER_CL(clEnqueueWriteImage, queue_, image_.get(), CL_TRUE, region_.origin.data(), region_.size.data(),
               pitches.row, pitches.slice, memory.start(), 0, nullptr, nullptr);
    check_content(image_.get(), {content_});
  }

  void check_mapping(const unsigned char* mapped, const Pitches& pitches) {
    const std::size_t row = content_.format->pixel_size * region_.size[0];
    const bool has_slices = shape_.layered || shape_.dimensions == 3;
    const auto refuse = [&](std::string_view c_condition, const std::string& message) {
      const std::size_t verdict = replay_.add_memory({0});
      replay_.say(format("data{}[0] = {};", verdict, c_condition));
      replay_.offer(verdict, 0, 1, std::string(c_condition));
      throw Failure(format("{} gave {}", action_, message));
    };
    const auto demand = [&](std::string_view pitch, std::size_t got, std::size_t least) {
      if (got < least)
        refuse(format("{} >= {}", pitch, least),
               format("the {} pitch {}, required at least {}", pitch, got, least));
    };
    if (mapped == nullptr) refuse("mapped != NULL", "a null pointer");
    if (shape_.dimensions > 1) demand("row", pitches.row, row);
    if (has_slices)
      demand("slice", pitches.slice, shape_.dimensions == 1 ? row : pitches.row * region_.size[1]);
    if (!has_slices && plan_.variant == Variant::slice_pitch && pitches.slice != 0) {
      refuse("slice == 0", format("the slice pitch {}, required 0",
                                  pitches.slice == unset_pitch ? "unset" : std::to_string(pitches.slice)));
    }
    // An image over a buffer was given no host pointer of its own.
    if (!host_memory_ || shape_.id == CL_MEM_OBJECT_IMAGE1D_BUFFER) return;
    const std::size_t place = host_memory_->offset + offset_of(region_.origin, host_memory_->strides);
    if (mapped != &host_memory_->bytes[place]) {
      refuse(format("mapped == data1 + {}", place), "a pointer that is not the region's place in host_ptr");
    }
  }

  /// Copies between the mapping and a tightly packed region in the replay, and gives that one's number.
  std::size_t replay_rows(const HostImage& part, bool to_mapping) {
    const std::size_t packed = replay_.add_memory(part.bytes);
    const Extent strides = strides_of(part, {});
    const std::string ours = format("data{} + y * {} + z * {}", packed, strides[1], strides[2]);
    const std::string theirs = shape_.dimensions == 1 ? "mapped + y * slice" : "mapped + y * row + z * slice";
    replay_.say(format("for (size_t z = 0; z < {}; ++z) for (size_t y = 0; y < {}; ++y)", part.extent[2],
                       part.extent[1]));
    replay_.say(format("  memcpy({}, {}, {});", to_mapping ? theirs : ours, to_mapping ? ours : theirs,
                       strides[0] * part.extent[0]));
    return packed;
  }

  void map() {
    const std::string action = action_;
    for (const auto& [flags, name] : {std::pair<cl_map_flags, const char*>{CL_MAP_READ, "CL_MAP_READ"},
                                      {CL_MAP_READ | CL_MAP_WRITE, "CL_MAP_READ | CL_MAP_WRITE"},
                                      {CL_MAP_WRITE, "CL_MAP_WRITE"},
                                      {CL_MAP_WRITE_INVALIDATE_REGION, "CL_MAP_WRITE_INVALIDATE_REGION"}}) {
      action_ = format("{} with {}", action, name);
      start_replay();
      replay_.say(format("size_t row = {0}, slice = {0};", unset_pitch));
      replay_.say(
          format("cl_uchar* mapped = clEnqueueMapImage(queue, arg0, CL_TRUE, {}, {}, &row, &slice, 0, NULL, "
                 "NULL, &status);",
                 name, c_region()));
      replay_.say(R"(must(status, "clEnqueueMapImage");)");
      replay_.offer({});
      map_with(flags);
      check_content(image_.get(), {content_});
    }
  }

  void map_with(cl_map_flags flags) {
    Pitches pitches{unset_pitch, unset_pitch};
    auto* mapped = static_cast<unsigned char*>(
        CRULLER_CL_CREATE(clEnqueueMapImage, queue_, image_.get(), CL_TRUE, flags, region_.origin.data(),
                          region_.size.data(), &pitches.row, &pitches.slice, 0, nullptr, nullptr));
    const auto unmap = [this](unsigned char* pointer) {
      clEnqueueUnmapMemObject(queue_, image_.get(), pointer, 0, nullptr, nullptr);
    };
    std::unique_ptr<unsigned char, decltype(unmap)> unmapped_on_failure(mapped, unmap);
    check_mapping(mapped, pitches);
    HostImage part(*content_.format, shape_, region_.size);
    const Extent strides = strides_of(part, pitches);
    if (flags != CL_MAP_WRITE_INVALIDATE_REGION) {
      const std::size_t packed = replay_rows(part, false);
      const HostImage expected = cut(content_, region_);
      gather(part, mapped, strides);
      offer_first_difference(packed, part.bytes, expected.bytes);
      check_image(trial_, {expected}, part, action_);
    }
    if (flags != CL_MAP_READ) {
      part.randomize(random_);
      replay_rows(part, true);
      scatter(part, mapped, strides);
      paste(content_, region_.origin, part);
    }
    replay_.enqueue("clEnqueueUnmapMemObject", {"arg0", "mapped"});
    CRULLER_CL(clEnqueueUnmapMemObject, queue_, image_.get(), unmapped_on_failure.release(), 0, nullptr,
               nullptr);
  }

  /// In the plain case, a value that truncating and wrapping both get right.
  double fill_value(const Field& field) {
    const Format& layout = *content_.format;
    const double stored = tame_value(layout, field, random_);
    if (plan_.variant == Variant::saturation) {
      const double beyond = layout.highest(field) * random_.uniform(1.2, 1.9) + 2;
      const bool below = layout.encoding != Encoding::uint && round_ % 2 == 1;
      return value_for(layout, field, std::floor(below ? -beyond : beyond));
    }
    const bool rounds = plan_.variant == Variant::rounding;
    if (!layout.is_normalized()) return rounds ? stored * random_.uniform(1, 2) : stored;
    const double code = std::min(std::fabs(stored) + (rounds ? 0.75 : 0.25), layout.highest(field));
    return value_for(layout, field, std::copysign(code, stored));
  }

  void fill() {
    const Format& layout = *content_.format;
    Color color;
    for (double& each : color) each = fill_value(layout.fields.front());
    for (const Field& field : layout.fields) color[field.component] = fill_value(field);
    share_channels(layout, color);
    Vectors bits(layout.color_type(), color.size(), 1);
    bits.set(0, color);
    color = bits.get(0);
    replay_.enqueue(plan_.function(),
                    {"arg0", format("data{}", replay_.add_memory(bits.bytes, bits.type)), c_region()});
    CRULLER_CL(clEnqueueFillImage, queue_, image_.get(), bits.bytes.data(), region_.origin.data(),
               region_.size.data(), 0, nullptr, nullptr);
    ExpectedImage expected{content_};
    const HostImage part(layout, shape_, region_.size);
    for (std::size_t pixel = 0; pixel < part.pixels(); ++pixel) {
      expected.writes.push_back(
          {content_.index_of(region_.origin) + content_.index_of(part.position_of(pixel)), color});
    }
    content_ = check_content(image_.get(), expected);
  }

  void copy() {
    const Shape& shape = plan_.target();
    HostImage target = trial_.random_image(shape, target_extent_);
    const DeviceImage target_image = upload(context_, trial_.access(target), target);
    Extent origin{};
    for (std::size_t axis = 0; axis < origin.size(); ++axis) {
      // The specification does not say that a 1D array's layers may become rows.
      const bool mixes_kinds = axis == 1 && (shape.dimensions == 1) != (shape_.dimensions == 1);
      region_.size[axis] = mixes_kinds ? 1 : std::min(region_.size[axis], target.extent[axis]);
      origin[axis] = random_.below(target.extent[axis] - region_.size[axis] + 1);
    }
    copy_to(target_image.get(), target, replay_.add_image(target), origin);
    check_content(image_.get(), {content_});
  }

  void copy_to(cl_mem image, HostImage& target, std::size_t argument, const Extent& origin) {
    action_ = format("{} of {} from {} to {}", plan_.function(), describe_extent(shape_, region_.size),
                     describe_position(shape_, region_.origin), describe_position(target.shape, origin));
    replay_.enqueue(plan_.function(), {format("arg0, arg{}", argument), c_array(region_.origin),
                                       c_array(origin), c_array(region_.size)});
    CRULLER_CL(clEnqueueCopyImage, queue_, image_.get(), image, region_.origin.data(), origin.data(),
               region_.size.data(), 0, nullptr, nullptr);
    paste(target, origin, cut(content_, region_));
    check_content(image, {target}, argument);
  }

  /// From the left half of the image to the right half, which may not overlap.
  void copy_within() {
    const std::size_t half = content_.extent[0] / 2;
    region_.origin[0] = std::min(region_.origin[0], half - 1);
    region_.size[0] = std::min(region_.size[0], half - region_.origin[0]);
    copy_to(image_.get(), content_, 0, {half + 1, 0, 0});
  }

  Memory buffer_of(const Linear& memory) {
    action_ += format(" and the buffer offset {}", memory.offset);
    replay_.add_buffer(memory.bytes);
    return context_.create_buffer(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, memory.bytes.size(),
                                  memory.bytes.data());
  }

  void copy_to_buffer() {
    Linear memory(cut(content_, region_), {}, random_);
    const Linear before = memory;
    const Memory buffer = buffer_of(memory);
    replay_.enqueue(plan_.function(), {"arg0, arg1", c_region(), std::to_string(memory.offset)});
    CRULLER_CL(clEnqueueCopyImageToBuffer, queue_, image_.get(), buffer.get(), region_.origin.data(),
               region_.size.data(), memory.offset, 0, nullptr, nullptr);
    context_.read(buffer.get(), 0, memory.bytes.size(), memory.bytes.data());
    check_linear(memory, before);
  }

  void copy_from_buffer() {
    const Linear memory = new_pixels({});
    const Memory buffer = buffer_of(memory);
    replay_.enqueue(plan_.function(), {"arg1, arg0", std::to_string(memory.offset), c_region()});
    CRULLER_CL(clEnqueueCopyBufferToImage, queue_, buffer.get(), image_.get(), memory.offset,
               region_.origin.data(), region_.size.data(), 0, nullptr, nullptr);
    check_content(image_.get(), {content_});
  }

  Trial& trial_;
  const Plan& plan_ = trial_.plan;
  const Shape& shape_ = plan_.shape();
  const Context& context_ = trial_.context;
  cl_command_queue queue_ = context_.queue();
  Random& random_ = trial_.random;
  HostImage content_;     ///< What the image must hold.
  Extent target_extent_;  ///< Of the image that a copy goes to.
  cl_mem_flags access_;
  std::optional<Linear> host_memory_;  ///< Outlives the image that may use it.
  Pitches host_pitches_;
  DeviceImage image_;
  std::size_t round_ = 0;
  Region region_;
  std::string action_ = "the setup";
  Replay replay_{trial_};
};

}  // namespace

void test_host_call(Trial& trial) {
  const Plan& plan = trial.plan;
  if (trial.settings.reproducers) {
    // The smallest images that have room for each kind of region.
    const Random untouched = trial.random;
    HostCalls(trial, cube_extent(plan.shape(), 5), cube_extent(plan.target(), 5)).run();
    trial.random = untouched;
  }
  const Extent extent = odd_extent(plan.shape(), trial.random);
  HostCalls(trial, extent, odd_extent(plan.target(), trial.random)).run();
}

}  // namespace cruller::image
