#include "image/host_image.hpp"

#include <cstring>

namespace cruller::image {
namespace {

std::uint64_t mask_of(const Field& field) { return (std::uint64_t{1} << field.bits) - 1; }

}  // namespace

HostImage::HostImage(const Format& format, const Shape& shape, const Extent& extent)
    : format(&format), shape(shape), extent(extent), bytes(volume(extent) * format.pixel_size) {}

Extent HostImage::position_of(std::size_t pixel) const {
  return {pixel % extent[0], pixel / extent[0] % extent[1], pixel / extent[0] / extent[1]};
}

double HostImage::stored(std::size_t pixel, const Field& field) const {
  const std::uint64_t element = load_bits(format->storage, &bytes[pixel * format->pixel_size], field.element);
  return from_bits(format->storage, element >> field.shift & mask_of(field));
}

void HostImage::store(std::size_t pixel, const Field& field, double stored) {
  const std::size_t size = size_of(format->storage);
  unsigned char* place = &bytes[pixel * format->pixel_size + field.element * size];
  const std::uint64_t others = load_bits(format->storage, place, 0) & ~(mask_of(field) << field.shift);
  const std::uint64_t element = others | to_bits(format->storage, stored) << field.shift;
  std::memcpy(place, &element, size);
}

void HostImage::randomize(Random& random) {
  if (!is_signed(format->storage) || format->is_integer()) return random.fill(bytes.data(), bytes.size());
  for (std::size_t pixel = 0; pixel < pixels(); ++pixel) {
    for (const Field& field : format->fields) store(pixel, field, tame_value(*format, field, random));
  }
}

AcceptedColor HostImage::read(std::size_t pixel, const Precision& precision) const {
  AcceptedColor color;
  for (std::size_t component = 0; component < color.size(); ++component) {
    if (const int source = format->sources[component]; source >= 0) {
      const Field& field = format->fields[static_cast<std::size_t>(source)];
      color[component] = accepted_read(*format, field, stored(pixel, field), precision);
    } else {
      const double absent = component == 3 ? 1 : 0;
      color[component] = Interval::between(absent, absent);
    }
  }
  return color;
}

double tame_value(const Format& format, const Field& field, Random& random) {
  if (format.encoding == Encoding::floating) {
    const double magnitude = random.uniform(0x1p-6, 4);
    return from_bits(format.storage, to_bits(format.storage, random.below(2) == 0 ? magnitude : -magnitude));
  }
  const double lowest = format.lowest(field) + (format.encoding == Encoding::snorm ? 1 : 0);
  const auto count = static_cast<std::uint64_t>(format.highest(field) - lowest) + 1;
  return lowest + static_cast<double>(random.below(count));
}

}  // namespace cruller::image
