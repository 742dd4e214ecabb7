// One image on which a host call is tried, region by region, with all around each region checked to be
// untouched.
#pragma once

#include <optional>
#include <string>

#include "image/device_image.hpp"
#include "suites/images/expected_image.hpp"
#include "suites/images/pitched_memory.hpp"

namespace cruller::images {

struct RegionRun {
  RegionRun(CaseRun& run, const Extent& extent, const Extent& target_extent);
  /// Nothing may still use the host memory when it is freed.
  ~RegionRun() { clFinish(queue); }

  /// Makes `image` anew from `content`.
  void create();
  void create_in_host_memory(const Pitches& pitches);
  /// In turn: clear of every edge, up to the far corner, one pixel, and the whole image.
  void choose_region();
  /// In turn: both padded, the slice pitch left to the driver, both padded, and both left to it.
  Pitches next_pitches();
  /// The kind of this round's region and pitches, for the cause.
  std::string_view inputs() const;

  /// Reads an image back and checks it.
  void check_content(cl_mem checked, const ExpectedImage& expected);
  /// Fails unless a value that the driver has put in `output` is accepted. `what` names it in the cause.
  bool check_value(std::span<const std::byte> output, std::size_t index, Mismatch mismatch,
                   std::string_view what);

  CaseRun& run;
  const ImageCase& test = run.test;
  const Shape& shape = test.shape();
  cl_command_queue queue = run.context.queue();
  HostImage content;                         ///< What the image must hold.
  Extent target_extent;                      ///< Of the image that a copy goes to.
  std::optional<PitchedMemory> host_memory;  ///< Outlives the image that may use it.
  image::DeviceImage image;
  std::size_t round = 0;
  Region region;
  std::string action = "the setup";
};

/// Maps the region in each way.
void test_mapping(RegionRun& on);

}  // namespace cruller::images
