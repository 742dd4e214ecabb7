// Where a call's host memory lies.
#pragma once

#include <array>
#include <string>

#include "platform/files.hpp"
#include "repro/call_specs.hpp"

namespace cruller::repro {

/// More would make a C file that nobody can attach to a report.
constexpr std::size_t largest_array = 16 * mebibyte;

/// The argument of the first parameter with a letter, or so many after it.
std::uint64_t argument_of(const CallSpec& spec, Arguments arguments, char letter, std::size_t later = 0);

template <class T>
const T* pointer_to(std::uint64_t address) {
  return reinterpret_cast<const T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

struct ImageLayout {
  cl_mem_object_type type = 0;
  std::size_t pixel_size = 0;  ///< 0 for a format outside the core specification.
  bool is_depth = false;
};

/// Rows of host memory.
struct HostView {
  const char* start = nullptr;
  std::array<std::size_t, 3> size{};  ///< The bytes of a row, the rows and the slices.
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;

  static HostView of_bytes(const void* start, std::size_t bytes);
  /// A pitch of 0 stands for the least one.
  static HostView of_image(ImageLayout image, const std::size_t* region, std::size_t row_pitch,
                           std::size_t slice_pitch);

  /// From its first byte to its last.
  std::size_t extent() const;
  /// Its rows, without what lies between them.
  std::string read() const;
  /// Where a byte of its rows stands in what `read` gives.
  std::size_t packed_offset(std::size_t offset) const;
};

/// Of the image that a call creates.
ImageLayout new_image_layout(const CallSpec& spec, Arguments arguments);
/// How far the memory reaches that a call reads or fills. `image` is the one that it works on, if any.
std::size_t host_bytes(const CallSpec& spec, Arguments arguments, ImageLayout image);

}  // namespace cruller::repro
