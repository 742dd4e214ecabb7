#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "suites/images/case_run.hpp"

namespace cruller::images {

/// What an image must hold after a change: its old content, but for the pixels written or filled.
struct ExpectedImage {
  struct Write {
    std::size_t pixel;
    Color color;
  };

  HostImage content;
  std::vector<Write> writes;
};

/// How an image came to be checked.
struct Occasion {
  std::string_view action;  ///< What was done, for the message.
  std::string_view inputs;  ///< Their kind, for the cause. If empty, that of each value written.
  /// Where the driver put the pixels, if that was not straight into the image that is checked.
  std::span<const unsigned char> memory;
  std::size_t offset = 0;
  Extent strides{};
};

/// Adds a failure to the findings unless `got` is as expected. A conversion that is only unusual gives a
/// note. Gives the first wrong pixel.
std::optional<std::size_t> check_image(CaseRun& run, const ExpectedImage& expected, const HostImage& got,
                                       const Occasion& occasion);

}  // namespace cruller::images
