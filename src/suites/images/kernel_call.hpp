// The arguments of an image kernel, before or after its launch.
#pragma once

#include <vector>

#include "launch/launch.hpp"
#include "suites/images/case_run.hpp"

namespace cruller::images {

/// A buffer with one vector for each work-item.
struct Vectors {
  /// Full of poison.
  Vectors(Scalar type, std::size_t width, std::size_t count);

  std::size_t count() const { return bytes.size() / (width * size_of(type)); }
  Color get(std::size_t item) const;
  void set(std::size_t item, const Color& value);
  bool is_unwritten(std::size_t item) const;

  Scalar type;
  std::size_t width;
  Bytes bytes;
  Direction direction = Direction::out;  ///< Until something is `set`.
};

// A kernel that reads or writes pixels starts with these two buffers.
constexpr std::size_t coords_buffer = 0;
constexpr std::size_t colors_buffer = 1;

struct KernelCall {
  /// For a kernel that reads or writes pixels.
  static KernelCall with_items(const KernelSpec& spec, HostImage image, std::size_t items);

  void set_point(std::size_t item, const Point& point);
  Point point(std::size_t item) const;
  /// The pixel that an item's unnormalised coordinate lies in, or the nearest one.
  std::size_t pixel(std::size_t item) const;
  /// The same call with one of its work-items.
  KernelCall only(std::size_t item) const;

  KernelSpec spec;
  HostImage image;
  std::vector<Vectors> buffers;
};

/// Gives the image and the buffers after the launch.
KernelCall launch(CaseRun& run, const KernelCall& call);

/// Holds the colours that a launch has left in a buffer against reads of an image. Gives a wrong work-item.
std::optional<std::size_t> check_reads(CaseRun& run, const KernelCall& after, std::size_t buffer,
                                       const HostImage& image);

}  // namespace cruller::images
