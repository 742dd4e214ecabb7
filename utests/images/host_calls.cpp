// The host calls that move pixels, on regions at odd places, with all around them checked to be untouched.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "base/text.hpp"
#include "image/device_image.hpp"
#include "inputs.hpp"
#include "trial.hpp"

namespace cruller::image {
namespace {

struct Region {
  Extent origin{};
  Extent size{1, 1, 1};
};

/// How the pixels of a region lie in linear memory. Zero stands for tight packing, as in the calls.
struct Pitches {
  std::size_t row = 0;
  std::size_t slice = 0;
};

/// The bytes from one pixel to the next along each axis. A 1D array's layers are slices.
Extent strides_of(const HostImage& part, const Pitches& pitches) {
  const std::size_t pixel = part.format->pixel_size;
  const std::size_t row = pitches.row != 0 ? pitches.row : pixel * part.extent[0];
  if (part.shape.id == CL_MEM_OBJECT_IMAGE1D_ARRAY)
    return {pixel, pitches.slice != 0 ? pitches.slice : row, 0};
  return {pixel, row, pitches.slice != 0 ? pitches.slice : row * part.extent[1]};
}

std::size_t offset_of(const Extent& position, const Extent& strides) {
  return position[0] * strides[0] + position[1] * strides[1] + position[2] * strides[2];
}

void copy_rows(unsigned char* to, const Extent& to_strides, const unsigned char* from,
               const Extent& from_strides, const Extent& size) {
  for (std::size_t z = 0; z < size[2]; ++z) {
    for (std::size_t y = 0; y < size[1]; ++y) {
      std::memcpy(to + offset_of({0, y, z}, to_strides), from + offset_of({0, y, z}, from_strides),
                  size[0] * to_strides[0]);
    }
  }
}

void gather(HostImage& part, const unsigned char* from, const Extent& strides) {
  copy_rows(part.bytes.data(), strides_of(part, {}), from, strides, part.extent);
}

void scatter(const HostImage& part, unsigned char* to, const Extent& strides) {
  copy_rows(to, strides, part.bytes.data(), strides_of(part, {}), part.extent);
}

HostImage cut(const HostImage& image, const Region& region) {
  HostImage part(*image.format, image.shape, region.size);
  const Extent strides = strides_of(image, {});
  gather(part, &image.bytes[offset_of(region.origin, strides)], strides);
  return part;
}

void paste(HostImage& image, const Extent& origin, const HostImage& part) {
  const Extent strides = strides_of(image, {});
  scatter(part, &image.bytes[offset_of(origin, strides)], strides);
}

/// Linear memory for the pixels of a region, with random bytes before, between and after the rows.
struct Linear {
  Linear(const HostImage& part, const Pitches& pitches, Random& random)
      : strides(strides_of(part, pitches)), offset(strides[0] * (1 + 2 * random.below(8))) {
    // Ample, so that a driver that mistakes a pitch is caught instead of wrecking the heap.
    bytes.resize(offset + 2 * (offset_of(part.extent, strides) + std::max(pitches.row, pitches.slice)));
    random.fill(bytes.data(), bytes.size());
  }

  unsigned char* start() { return &bytes[offset]; }

  Extent strides;
  std::size_t offset;
  std::vector<unsigned char> bytes;
};

/// One image, and calls on a few of its regions.
class HostCalls {
 public:
  explicit HostCalls(Trial& trial)
      : trial_(trial),
        content_(trial.random_image(shape_, odd_extent(shape_, random_))),
        access_(trial.access(content_)) {}

  void run() {
    if (plan_.call == Call::create) return create();
    if (plan_.variant == Variant::host_ptr) {
      create_in_host_memory(CL_MEM_USE_HOST_PTR, padded_pitches(content_.extent));
    } else {
      image_ = upload(context_, access_, content_);
    }
    const std::size_t rounds = trial_.settings.exhaustive ? 64 : 4;
    for (round_ = 0; round_ < rounds; ++round_) {
      region_ = next_region();
      action_ = format("{} of {} at {}", plan_.function(), describe_extent(shape_, region_.size),
                       describe_position(shape_, region_.origin));
      call();
    }
  }

 private:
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
    if (shape_.id == CL_MEM_OBJECT_IMAGE1D_BUFFER && plan_.variant == Variant::host_ptr) return {};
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

  void check_content(cl_mem image, const ExpectedImage& expected) {
    HostImage got = trial_.random_image(expected.content.shape, expected.content.extent);
    download(context_, image, got);
    check_image(trial_, expected, got, action_);
  }

  /// Checks that `memory` now holds the region, and is otherwise as it was.
  void check_linear(Linear& memory, Linear before) {
    HostImage got(*content_.format, shape_, region_.size);
    gather(got, memory.start(), memory.strides);
    check_image(trial_, {cut(content_, region_)}, got, action_);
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

  void create_in_host_memory(cl_mem_flags flag, const Pitches& pitches) {
    image_ = {};
    context_.finish();
    Linear& memory = host_memory_.emplace(content_, pitches, random_);
    scatter(content_, memory.start(), memory.strides);
    cl_image_desc descriptor = descriptor_of(shape_, content_.extent);
    descriptor.image_row_pitch = pitches.row;
    descriptor.image_slice_pitch = pitches.slice;
    image_ = create_image(context_, access_ | flag, *content_.format, descriptor, memory.start());
  }

  void create() {
    region_.size = content_.extent;
    const bool uses_host = plan_.variant == Variant::host_ptr;
    for (const std::size_t round : {0U, 1U, 3U}) {
      round_ = round;
      action_ = plan_.function();
      const Pitches pitches = shape_.id == CL_MEM_OBJECT_IMAGE1D_BUFFER ? Pitches{} : next_pitches();
      create_in_host_memory(uses_host ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR, pitches);
      // A copy must be complete when the call returns.
      if (!uses_host) std::ranges::fill(host_memory_->bytes, 0);
      check_content(image_.get(), {content_});
    }
  }

  void read() {
    const Pitches pitches = next_pitches();
    Linear memory(cut(content_, region_), pitches, random_);
    const Linear before = memory;
    CRULLER_CL(clEnqueueReadImage, queue_, image_.get(), CL_TRUE, region_.origin.data(), region_.size.data(),
               pitches.row, pitches.slice, memory.start(), 0, nullptr, nullptr);
    check_linear(memory, before);
  }

  void write() {
    const Pitches pitches = next_pitches();
    Linear memory = new_pixels(pitches);
    CRULLER_CL(clEnqueueWriteImage, queue_, image_.get(), CL_TRUE, region_.origin.data(), region_.size.data(),
               pitches.row, pitches.slice, memory.start(), 0, nullptr, nullptr);
    check_content(image_.get(), {content_});
  }

  void check_mapping(const unsigned char* mapped, const Pitches& pitches) const {
    const std::size_t row = content_.format->pixel_size * region_.size[0];
    const bool has_slices = shape_.layered || shape_.dimensions == 3;
    bool right = mapped != nullptr && (shape_.dimensions == 1 || pitches.row >= row);
    if (has_slices) {
      right &= pitches.slice >= (shape_.dimensions == 1 ? row : pitches.row * region_.size[1]);
    } else if (plan_.variant == Variant::slice_pitch) {
      right &= pitches.slice == 0;
    }
    if (!right) {
      throw Failure(format("{} gave the row pitch {} and the slice pitch {}, for rows of {} bytes{}", action_,
                           pitches.row, pitches.slice, row, has_slices ? "" : " and no slices"));
    }
    if (host_memory_ &&
        mapped !=
            &host_memory_->bytes[host_memory_->offset + offset_of(region_.origin, host_memory_->strides)]) {
      throw Failure(action_ + " gave a pointer that is not the region's place in host_ptr");
    }
  }

  void map() {
    constexpr std::array<cl_map_flags, 4> all_flags{CL_MAP_READ, CL_MAP_READ | CL_MAP_WRITE, CL_MAP_WRITE,
                                                    CL_MAP_WRITE_INVALIDATE_REGION};
    const std::string action = action_;
    for (const cl_map_flags flags : all_flags) {
      action_ = format("{} with the map flags {}", action, flags);
      Pitches pitches{1, 1};
      auto* mapped = static_cast<unsigned char*>(
          CRULLER_CL_CREATE(clEnqueueMapImage, queue_, image_.get(), CL_TRUE, flags, region_.origin.data(),
                            region_.size.data(), &pitches.row, &pitches.slice, 0, nullptr, nullptr));
      const auto unmap = [this](unsigned char* pointer) {
        clEnqueueUnmapMemObject(queue_, image_.get(), pointer, 0, nullptr, nullptr);
        clFinish(queue_);
      };
      std::unique_ptr<unsigned char, decltype(unmap)> unmapped_on_failure(mapped, unmap);
      check_mapping(mapped, pitches);
      HostImage part(*content_.format, shape_, region_.size);
      const Extent strides = strides_of(part, pitches);
      if (flags != CL_MAP_WRITE_INVALIDATE_REGION) {
        gather(part, mapped, strides);
        check_image(trial_, {cut(content_, region_)}, part, action_);
      }
      if (flags != CL_MAP_READ) {
        part.randomize(random_);
        scatter(part, mapped, strides);
        paste(content_, region_.origin, part);
      }
      CRULLER_CL(clEnqueueUnmapMemObject, queue_, image_.get(), unmapped_on_failure.release(), 0, nullptr,
                 nullptr);
      check_content(image_.get(), {content_});
    }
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
    alignas(cl_uint4) std::array<cl_uint, 4> bits{};
    for (std::size_t c = 0; c < bits.size(); ++c) {
      bits[c] = static_cast<cl_uint>(to_bits(layout.color_type(), color[c]));
      color[c] = from_bits(layout.color_type(), bits[c]);
    }
    CRULLER_CL(clEnqueueFillImage, queue_, image_.get(), bits.data(), region_.origin.data(),
               region_.size.data(), 0, nullptr, nullptr);
    ExpectedImage expected{content_};
    const HostImage part(layout, shape_, region_.size);
    for (std::size_t pixel = 0; pixel < part.pixels(); ++pixel) {
      expected.writes.push_back(
          {content_.index_of(region_.origin) + content_.index_of(part.position_of(pixel)), color});
    }
    download(context_, image_.get(), content_);
    check_image(trial_, expected, content_, action_);
  }

  void copy() {
    const Shape& shape = plan_.target();
    HostImage target = trial_.random_image(shape, odd_extent(shape, random_));
    const DeviceImage target_image = upload(context_, trial_.access(target), target);
    Extent origin{};
    for (std::size_t axis = 0; axis < origin.size(); ++axis) {
      // The specification does not say that a 1D array's layers may become rows.
      const bool mixes_kinds = axis == 1 && (shape.dimensions == 1) != (shape_.dimensions == 1);
      region_.size[axis] = mixes_kinds ? 1 : std::min(region_.size[axis], target.extent[axis]);
      origin[axis] = random_.below(target.extent[axis] - region_.size[axis] + 1);
    }
    action_ = format("{} of {} from {} to {}", plan_.function(), describe_extent(shape_, region_.size),
                     describe_position(shape_, region_.origin), describe_position(shape, origin));
    CRULLER_CL(clEnqueueCopyImage, queue_, image_.get(), target_image.get(), region_.origin.data(),
               origin.data(), region_.size.data(), 0, nullptr, nullptr);
    paste(target, origin, cut(content_, region_));
    check_content(target_image.get(), {target});
    check_content(image_.get(), {content_});
  }

  /// From the left half of the image to the right half, which may not overlap.
  void copy_within() {
    const std::size_t half = content_.extent[0] / 2;
    region_.origin[0] = std::min(region_.origin[0], half - 1);
    region_.size[0] = std::min(region_.size[0], half - region_.origin[0]);
    const Extent origin{half + 1, 0, 0};
    action_ = format("{} of {} from {} to {} of the same image", plan_.function(),
                     describe_extent(shape_, region_.size), describe_position(shape_, region_.origin),
                     describe_position(shape_, origin));
    CRULLER_CL(clEnqueueCopyImage, queue_, image_.get(), image_.get(), region_.origin.data(), origin.data(),
               region_.size.data(), 0, nullptr, nullptr);
    paste(content_, origin, cut(content_, region_));
    check_content(image_.get(), {content_});
  }

  Memory buffer_of(const Linear& memory) {
    action_ += format(" and the buffer offset {}", memory.offset);
    return context_.create_buffer(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, memory.bytes.size(),
                                  memory.bytes.data());
  }

  void copy_to_buffer() {
    Linear memory(cut(content_, region_), {}, random_);
    const Linear before = memory;
    const Memory buffer = buffer_of(memory);
    CRULLER_CL(clEnqueueCopyImageToBuffer, queue_, image_.get(), buffer.get(), region_.origin.data(),
               region_.size.data(), memory.offset, 0, nullptr, nullptr);
    context_.read(buffer.get(), 0, memory.bytes.size(), memory.bytes.data());
    check_linear(memory, before);
  }

  void copy_from_buffer() {
    const Linear memory = new_pixels({});
    const Memory buffer = buffer_of(memory);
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
  HostImage content_;  ///< What the image must hold.
  cl_mem_flags access_;
  std::optional<Linear> host_memory_;  ///< Outlives the image that may use it.
  DeviceImage image_;
  std::size_t round_ = 0;
  Region region_;
  std::string action_;
};

}  // namespace

void test_host_call(Trial& trial) { HostCalls(trial).run(); }

}  // namespace cruller::image
