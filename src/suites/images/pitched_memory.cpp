#include "suites/images/pitched_memory.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace cruller::images {
namespace {

void copy_rows(unsigned char* to, const Extent& to_strides, const unsigned char* from,
               const Extent& from_strides, const Extent& size) {
  for (std::size_t z = 0; z < size[2]; ++z) {
    for (std::size_t y = 0; y < size[1]; ++y) {
      std::memcpy(to + offset_of({0, y, z}, to_strides), from + offset_of({0, y, z}, from_strides),
                  size[0] * to_strides[0]);
    }
  }
}

}  // namespace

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

PitchedMemory::PitchedMemory(const HostImage& part, const Pitches& pitches, Random& random)
    : strides(strides_of(part, pitches)), offset(strides[0] * (1 + 2 * random.below(8))) {
  // Ample, so that a driver that mistakes a pitch is caught instead of wrecking the heap.
  bytes.resize(offset + offset_of(part.extent, strides) + std::max(pitches.row, pitches.slice));
  random.fill(bytes.data(), bytes.size());
}

void PitchedMemory::align(std::size_t alignment) {
  bytes.resize(bytes.size() + alignment);
  offset += -reinterpret_cast<std::uintptr_t>(start()) % alignment;
}

}  // namespace cruller::images
