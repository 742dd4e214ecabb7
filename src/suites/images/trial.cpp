#include "suites/images/trial.hpp"

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"

namespace cruller::image {
namespace {

std::string in_parentheses(const std::vector<std::string>& parts) {
  return parts.size() == 1 ? parts.front() : "(" + join(parts, ", ") + ")";
}

std::vector<std::string> numbers_of(const Shape& shape, const Extent& extent) {
  std::vector<std::string> numbers;
  for (std::size_t axis = 0; axis < shape.axes(); ++axis) numbers.push_back(std::to_string(extent[axis]));
  return numbers;
}

/// For each pixel, the write that goes there.
std::vector<const ExpectedImage::Write*> writes_by_pixel(const ExpectedImage& expected) {
  std::vector<const ExpectedImage::Write*> writes(expected.content.pixels());
  for (const ExpectedImage::Write& write : expected.writes) writes[write.pixel] = &write;
  return writes;
}

/// Slices and layers come one below the other.
Picture picture_of(const ExpectedImage& expected, const HostImage& got) {
  Picture picture{.width = got.extent[0]};
  for (const ExpectedImage::Write* write : writes_by_pixel(expected)) {
    const std::size_t pixel = picture.pixels.size();
    Picture::Pixel& shown = picture.pixels.emplace_back();
    for (const Field& field : got.format->fields) {
      shown.accepted[field.component] = expected.accepted(pixel, write, field);
      shown.got[field.component] = got.stored(pixel, field);
    }
  }
  return picture;
}

}  // namespace

const Format& Trial::format() {
  return support.as_stored(plan.shape(), support.access(plan, plan.shape(), plan.format()), plan.format());
}

cl_mem_flags Trial::access(const HostImage& image) {
  return support.access(plan, image.shape, *image.format);
}

HostImage Trial::random_image(const Shape& shape, const Extent& extent) {
  HostImage image(format(), shape, extent);
  image.randomize(random);
  return image;
}

Precision Trial::precision() const {
  const Device& device = context.device();
  // -cl-denorms-are-zero applies neither to half nor to images.
  const bool keeps_denormals = (device.half_config & CL_FP_DENORM) != 0 && keeps_special_floats();
  return {.embedded = device.embedded, .half = plan.half, .flushes_half = plan.half && !keeps_denormals};
}

bool Trial::keeps_special_floats() const {
  constexpr std::array relaxing{"-cl-fast-relaxed-math", "-cl-finite-math-only",
                                "-cl-unsafe-math-optimizations", "-cl-no-signed-zeros"};
  return std::ranges::none_of(
      relaxing, [&](const char* option) { return settings.build_options.find(option) != std::string::npos; });
}

void Trial::fail(std::string message, const Picture& picture) {
  if (!remark.empty()) message += "\njudged by " + remark;
  if (!settings.image_folder.empty()) {
    const std::string stem =
        std::filesystem::path(settings.image_folder) / replace_all(listed.name, "/", ".");
    try {
      std::filesystem::create_directories(settings.image_folder);
      save_pngs(picture, stem);
      message += cruller::format("\nsaved as {}.{{expected,got,difference}}.png", stem);
    } catch (const std::runtime_error& error) {
      message += cruller::format("\nthe images were not saved: {}", error.what());
    }
  }
  throw Failure(message);
}

const ExpectedImage::Write* ExpectedImage::write_to(std::size_t pixel) const {
  const auto found = std::ranges::find(writes, pixel, &Write::pixel);
  return found == writes.end() ? nullptr : &*found;
}

Interval ExpectedImage::accepted(std::size_t pixel, const Write* write, const Field& field) const {
  if (write != nullptr) return accepted_write(*content.format, field, write->color[field.component]);
  const double kept = content.stored(pixel, field);
  return {kept, kept};
}

std::vector<std::size_t> ExpectedImage::wrong_pixels(const HostImage& got) const {
  std::vector<std::size_t> wrong;
  if (writes.empty() && got.bytes == content.bytes) return wrong;
  const std::vector<const Write*> by_pixel = writes_by_pixel(*this);
  for (std::size_t pixel = 0; pixel < got.pixels(); ++pixel) {
    const bool right = std::ranges::all_of(got.format->fields, [&](const Field& field) {
      return accepted(pixel, by_pixel[pixel], field).contains(got.stored(pixel, field));
    });
    if (!right) wrong.push_back(pixel);
  }
  std::stable_partition(wrong.begin(), wrong.end(),
                        [&](std::size_t pixel) { return by_pixel[pixel] != nullptr; });
  return wrong;
}

void check_image(Trial& trial, const ExpectedImage& expected, const HostImage& got, std::string_view action) {
  const std::vector<std::size_t> wrong = expected.wrong_pixels(got);
  trial.accuracy.checked += got.pixels();
  trial.accuracy.wrong += wrong.size();
  if (wrong.empty()) return;

  const std::size_t pixel = wrong.front();
  const ExpectedImage::Write* write = expected.write_to(pixel);
  std::vector<double> held;
  std::vector<Interval> required;
  for (const Field& field : got.format->fields) {
    held.push_back(got.stored(pixel, field));
    required.push_back(expected.accepted(pixel, write, field));
  }
  std::string cause = expected.writes.empty() ? "" : ", which was to stay as it was,";
  if (write != nullptr) {
    cause = format(", given the colour {},",
                   describe_values(std::span(write->color).first(got.format->components())));
  }
  trial.fail(format("pixel {}{} holds {}, required {}\n{} of the {} pixels are wrong after {}",
                    describe_position(got.shape, got.position_of(pixel)), cause, describe_values(held),
                    describe_values(required), wrong.size(), describe_extent(got.shape, got.extent), action),
             picture_of(expected, got));
}

std::string describe_extent(const Shape& shape, const Extent& extent) {
  return join(numbers_of(shape, extent), "x");
}

std::string describe_position(const Shape& shape, const Extent& position) {
  return in_parentheses(numbers_of(shape, position));
}

std::string describe_values(std::span<const double> values) {
  std::vector<std::string> parts;
  for (const double value : values) parts.push_back(describe_value(value));
  return in_parentheses(parts);
}

std::string describe_values(std::span<const Interval> values) {
  std::vector<std::string> parts;
  for (const Interval& value : values) parts.push_back(describe(value));
  return in_parentheses(parts);
}

}  // namespace cruller::image
