// Which images a device offers, and which it must.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "image/format.hpp"
#include "image/shape.hpp"
#include "opencl/context.hpp"
#include "suites/images/image_case.hpp"

namespace cruller::images {

class DeviceFormats {
 public:
  explicit DeviceFormats(const Context& context) : context_(context) {}

  /// Throws a Skip if the device lacks what a case needs, and a Failure if it may not lack it.
  void check(const ImageCase& test);

  /// The flag with which to create a case's image of some format; 0 if the device does not list it.
  cl_mem_flags access(const ImageCase& test, const Shape& shape, const Format& format);
  /// What the device answers for the case's kind of access.
  const std::vector<cl_image_format>& listed(const ImageCase& test);
  bool is_required(const ImageCase& test, const Shape& shape, const Format& format) const;

  /// The format with this device's pixel size, which may be `Format::padded_pixel_size`.
  const Format& as_stored(const Shape& shape, cl_mem_flags access, const Format& format);

  /// The longest that an axis may be.
  std::size_t limit(const Shape& shape, std::size_t axis) const;

 private:
  const std::vector<cl_image_format>& listed(cl_mem_flags flags, const Shape& shape);
  void check_features(const ImageCase& test) const;

  const Context& context_;
  std::map<std::pair<cl_mem_flags, cl_mem_object_type>, std::vector<cl_image_format>> listed_;
  std::map<const Format*, Format> stored_;
};

}  // namespace cruller::images
