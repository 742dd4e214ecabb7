// One image case while it runs, and the groups of checks that it may be.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cruller/random.hpp"
#include "image/host_image.hpp"
#include "image/picture.hpp"
#include "model/suite.hpp"
#include "suites/images/plan.hpp"
#include "suites/images/recipe.hpp"
#include "suites/images/support.hpp"

namespace cruller::image {

struct Trial {
  const Case& listed;
  const Environment& environment;
  Support& support;
  Kernels& kernels;
  bool alone;  ///< It is the whole batch.

  const Plan plan = Plan::of(listed);
  const Context& context = environment.context;
  const Settings& settings = environment.settings;
  Random random{settings.seed, listed.name};
  Accuracy accuracy;
  std::string remark;

  /// The case's format as the device stores it.
  const Format& format();
  cl_mem_flags access(const HostImage& image);
  HostImage random_image(const Shape& shape, const Extent& extent);
  Precision precision() const;
  /// Whether the build options leave NaN, infinity and the sign of zero intact.
  bool keeps_special_floats() const;

  /// Saves the picture if that is wanted, and throws a Failure.
  [[noreturn]] void fail(std::string message, const Picture& picture);
};

/// What an image must hold after a change: its old content, but for the pixels written or filled.
struct ExpectedImage {
  struct Write {
    std::size_t pixel;
    Color color;
  };

  HostImage content;
  std::vector<Write> writes;

  const Write* write_to(std::size_t pixel) const;
  Interval accepted(std::size_t pixel, const Write* write, const Field& field) const;
  /// The pixels of `got` that are not as expected, those that were written first.
  std::vector<std::size_t> wrong_pixels(const HostImage& got) const;
};

/// Fails the case unless `got` is as expected. `action` is what was done, for the message.
void check_image(Trial& trial, const ExpectedImage& expected, const HostImage& got, std::string_view action);

/// "13x7", "(4, 2)" and "(0.5, 1, 0, 1)".
std::string describe_extent(const Shape& shape, const Extent& extent);
std::string describe_position(const Shape& shape, const Extent& position);
std::string describe_values(std::span<const double> values);
std::string describe_values(std::span<const Interval> values);

// Each throws a Failure if the driver is wrong.
void test_reads(Trial& trial);
void test_writes(Trial& trial);
void test_query(Trial& trial);
void test_image_info(Trial& trial);
void test_supported_formats(Trial& trial);
void test_host_call(Trial& trial);

}  // namespace cruller::image
