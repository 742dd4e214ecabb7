// How the recorder reads the arguments of each OpenCL function.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "repro/trace.hpp"

namespace cruller::repro {

using Arguments = std::span<const std::uint64_t>;

/// Which host memory a call reads, fills or maps.
enum class HostMemory {
  none,
  sized,       ///< As many bytes as the parameter `#` says.
  color,       ///< A fill colour.
  rectangle,   ///< Of a `...BufferRect` call.
  image_part,  ///< A region of an image, with two pitches after it.
  new_image,   ///< All of the image that the call creates.
};

/// `parameters` has a letter for each:
///
///     h  handle              n  unsigned number       <  memory that is read      E  event that is made
///     m  handle, changed     #  size of the memory    >  memory that is filled    e  status
///     L  list of handles     i  signed number         a  kernel argument          0  always null
///     v  the device          b  whether to block      3  three sizes              p  pitch that is given
///     V  list of devices     k  named constant        d  size for each dimension  u  mapped pointer
///     c  count of devices    F  memory flags          f  image format             S  source
///     s  string              M  map flags             D  image descriptor         1  count of sources
///     N  list of strings     x  other flags           R  region of a buffer       B  binary
///     P  list of properties                                                       Z  size of the binary
///
/// These serve the tests of the host API:
///
///     l  the platform   X  properties of a context   z  size of an answer   g  SVM pointer   G  list of them
///     C  any callback   U  any memory                Y  list of the same    K  event callback
///     J  its data       W  sub-devices that are made
struct CallSpec {
  std::string_view function;
  std::string_view parameters;
  Role role = Role::setup;
  std::string_view result{};  ///< The declaration of what it returns, if that is not the status.
  HostMemory memory = HostMemory::none;
};

/// Null for a function that cannot be recorded.
const CallSpec* spec_of(std::string_view function);
/// Whether the recorder cannot follow all that a call does, so that it is sound only among all of a run's
/// calls.
bool has_unseen_effects(std::string_view function);
/// Whether a program can do without a function: it finds its device itself, and has no callbacks.
bool is_left_out(std::string_view function, bool tests_host_api);

inline bool is_launch(std::string_view function) {
  return function == "clEnqueueNDRangeKernel" || function == "clEnqueueTask";
}

}  // namespace cruller::repro
