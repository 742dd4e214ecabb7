// What a device offers, so that a later run can tell what it has lost.
//
// A capability is a word, such as `cl_khr_fp64`, or an image format with a use, such as
// `read_image2d/RGBA_FLOAT`. A list may join the latter: `read_image2d,write_image2d/R_FLOAT,RGBA_FLOAT`
// stands for four.
#pragma once

#include <string>
#include <vector>

namespace cruller {

/// The same capabilities in few words, sorted.
std::vector<std::string> join_capabilities(const std::vector<std::string>& capabilities);

/// Those of `before` that `now` lacks, in any letter case.
std::vector<std::string> lost_capabilities(const std::vector<std::string>& before,
                                           const std::vector<std::string>& now);

}  // namespace cruller
