#include "suites/images/reproducer.hpp"

#include <cmath>

#include "base/text.hpp"
#include "image/device_image.hpp"

namespace cruller::image {
namespace {

/// The bits of the value of a type that is nearest to `end` on the side of `inward`.
std::uint64_t bits_within(Scalar type, double end, double inward) {
  const std::uint64_t bits = to_bits(type, end);
  const double rounded = from_bits(type, bits);
  if (!(inward > 0 ? rounded < end : rounded > end)) return bits;
  return std::fabs(rounded) < std::fabs(end) ? bits + 1 : bits - 1;
}

}  // namespace

repro::Argument image_argument(Trial& trial, const HostImage& image) {
  return {.kind = repro::Argument::Kind::image,
          .type = image.format->storage,
          .content = image.bytes,
          .flags = trial.access(image),
          .format = image.format->id,
          .image = descriptor_of(image.shape, image.extent)};
}

repro::Check make_check(std::size_t argument, std::size_t index, Scalar type,
                        std::span<const Interval> accepted, std::string label) {
  repro::Check check{.argument = argument, .index = index, .label = std::move(label)};
  for (const Interval& interval : accepted) {
    check.accepted.push_back({bits_within(type, interval.low, 1), bits_within(type, interval.high, -1)});
    if (interval.or_zero) check.accepted.push_back({to_bits(type, -0.0), to_bits(type, 0.0)});
  }
  return check;
}

std::vector<repro::Check> stored_checks(std::size_t argument, const ExpectedImage& expected,
                                        std::size_t pixel) {
  const HostImage& image = expected.content;
  const Format& layout = *image.format;
  const std::size_t first = pixel * layout.pixel_size / size_of(layout.storage);
  const std::string place = "pixel " + describe_position(image.shape, image.position_of(pixel));
  std::vector<repro::Check> checks;
  // A packed pixel is one element, so its accepted values are listed one by one.
  std::vector<std::uint64_t> words{0};
  const auto cross_words = [&](double low, double high, unsigned shift) {
    std::vector<std::uint64_t> crossed;
    for (auto code = static_cast<std::uint64_t>(low); code <= static_cast<std::uint64_t>(high); ++code) {
      for (const std::uint64_t word : words) crossed.push_back(word | code << shift);
    }
    words = std::move(crossed);
  };
  for (const Field& field : layout.fields) {
    const Interval accepted = expected.accepted(pixel, expected.write_to(pixel), field);
    if (layout.packed) {
      cross_words(accepted.low, accepted.high, field.shift);
    } else {
      checks.push_back(make_check(argument, first + field.element, layout.storage, {&accepted, 1},
                                  format("channel {} of {}", "RGBA"[field.component], place)));
    }
  }
  if (!layout.packed) return checks;
  const unsigned used = layout.fields.front().shift + layout.fields.front().bits;
  cross_words(0, (1 << (8 * layout.pixel_size - used)) - 1, used);
  checks.push_back({.argument = argument, .index = first, .label = place});
  for (const std::uint64_t word : words) checks.back().accepted.push_back({word, word});
  return checks;
}

void offer(Trial& trial, const repro::Launch& launch) {
  if (!trial.settings.reproducers) return;
  trial.environment.recorder.offer(trial.listed,
                                   repro::c_program(launch, trial.listed.name, trial.context.device().name));
}

std::size_t Replay::add(repro::Argument argument) {
  launch_.arguments.push_back(std::move(argument));
  return launch_.arguments.size() - 1;
}

std::size_t Replay::add_image(const HostImage& image) { return add(image_argument(*trial_, image)); }

std::size_t Replay::add_buffer(const std::vector<unsigned char>& bytes) { return add({.content = bytes}); }

std::size_t Replay::add_memory(const std::vector<unsigned char>& bytes, Scalar type) {
  return add({.kind = repro::Argument::Kind::value, .type = type, .content = bytes});
}

void Replay::say(std::string_view statement) { launch_.statements += format("  {}\n", statement); }

void Replay::enqueue(std::string_view function, const std::vector<std::string>& arguments) {
  say(format(R"(must({0}(queue, {1}, 0, NULL, NULL), "{0}");)", function, join(arguments, ", ")));
  offer({});
}

void Replay::offer(std::vector<repro::Check> checks) {
  launch_.checks = std::move(checks);
  image::offer(*trial_, launch_);
}

void Replay::offer(std::size_t argument, std::size_t index, std::uint64_t required, std::string label) {
  offer({{argument, index, {{required, required}}, std::move(label)}});
}

std::string c_array(const Extent& extent) {
  return format("(size_t[]){{{}, {}, {}}}", extent[0], extent[1], extent[2]);
}

}  // namespace cruller::image
