// One launch of an image kernel, which can be run or written out as a reproducer.
#pragma once

#include <span>
#include <vector>

#include "image/host_image.hpp"
#include "repro/launch.hpp"
#include "suites/images/recipe.hpp"
#include "suites/images/trial.hpp"

namespace cruller::image {

/// A buffer with one vector for each work-item.
struct Vectors {
  /// Full of a pattern that shows where a kernel wrote nothing.
  Vectors(Scalar type, std::size_t width, std::size_t count);

  std::size_t count() const { return bytes.size() / (width * size_of(type)); }
  Color get(std::size_t item) const;
  void set(std::size_t item, const Color& value);

  Scalar type;
  std::size_t width;
  std::vector<unsigned char> bytes;
  bool is_output = true;  ///< Until something is `set`.
};

struct Dispatch {
  /// The number of the argument that a buffer is; the image is argument 0.
  std::size_t argument_of(std::size_t buffer) const;
  /// The same launch with one of its work-items.
  Dispatch only(std::size_t item) const;

  Recipe recipe;
  HostImage image;
  std::vector<Vectors> buffers;
};

/// The image and the buffers after the launch.
Dispatch run(Trial& trial, const Dispatch& dispatch);

void offer(Trial& trial, const Dispatch& dispatch, std::vector<repro::Check> checks);

}  // namespace cruller::image
