// The parts from which the image cases make their stand-alone C programs.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "repro/launch.hpp"
#include "suites/images/trial.hpp"

namespace cruller::image {

repro::Argument image_argument(Trial& trial, const HostImage& image);

/// A check that one element of an argument lies in one of the intervals.
repro::Check make_check(std::size_t argument, std::size_t index, Scalar type,
                        std::span<const Interval> accepted, std::string label);
/// Checks on what one pixel of an image argument holds.
std::vector<repro::Check> stored_checks(std::size_t argument, const ExpectedImage& expected,
                                        std::size_t pixel);

/// Does nothing unless reproducers are wanted.
void offer(Trial& trial, const repro::Launch& launch);

/// A host call as C statements. The Nth thing added is `argN` in them, and its bytes are `dataN`.
class Replay {
 public:
  explicit Replay(Trial& trial) : trial_(&trial) {}

  std::size_t add_image(const HostImage& image);
  std::size_t add_buffer(const std::vector<unsigned char>& bytes);
  std::size_t add_memory(const std::vector<unsigned char>& bytes, Scalar type = Scalar::u8);

  void say(std::string_view statement);
  /// A call that starts with the queue and ends with the events. Offers the program, in case it crashes.
  void enqueue(std::string_view function, const std::vector<std::string>& arguments);

  void offer(std::vector<repro::Check> checks);
  /// With a check that one element has one value.
  void offer(std::size_t argument, std::size_t index, std::uint64_t required, std::string label);

 private:
  std::size_t add(repro::Argument argument);

  Trial* trial_;
  repro::Launch launch_;
};

/// As a C expression.
std::string c_array(const Extent& extent);

}  // namespace cruller::image
