// Regions of images, and their pixels in linear memory.
#pragma once

#include <vector>

#include "cruller/random.hpp"
#include "suites/images/image_case.hpp"

namespace cruller::images {

struct Region {
  Extent origin{};
  Extent size{1, 1, 1};
};

/// In bytes. Zero stands for tight packing, as in the calls.
struct Pitches {
  std::size_t row = 0;
  std::size_t slice = 0;
};

/// The bytes from one pixel to the next along each axis. A 1D array's layers are slices.
Extent strides_of(const HostImage& part, const Pitches& pitches);
std::size_t offset_of(const Extent& position, const Extent& strides);

void gather(HostImage& part, const unsigned char* from, const Extent& strides);
void scatter(const HostImage& part, unsigned char* to, const Extent& strides);

HostImage cut(const HostImage& image, const Region& region);
void paste(HostImage& image, const Extent& origin, const HostImage& part);

/// Room for the pixels of a region, full of random bytes, with more before, between and after the rows.
struct PitchedMemory {
  PitchedMemory(const HostImage& part, const Pitches& pitches, Random& random);

  unsigned char* start() { return &bytes[offset]; }
  /// Moves the start to an address that is a multiple of `alignment`.
  void align(std::size_t alignment);

  Extent strides;
  std::size_t offset;
  std::vector<unsigned char> bytes;
};

}  // namespace cruller::images
