#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "opencl/context.hpp"

namespace cruller {

/// What memory holds until it is written: large and finite in every floating-point type, so that neither
/// a tolerance nor a careless comparison with NaN lets it pass.
constexpr unsigned char poison_byte = 0xcd;

/// A write to a guard.
struct GuardDamage {
  std::string text;
  bool is_before_start;
  std::vector<unsigned char> guards;  ///< Both, as they were read.
  std::size_t first;                  ///< The first of those bytes that has changed.
  unsigned char required;             ///< What that one held.
};

/// A buffer that lies between two zones of random bytes, as a sub-buffer of a larger one.
class GuardedBuffer {
 public:
  /// Whether a buffer can have guards: the device must own its memory and have room for them.
  static bool suits(const Device& device, cl_mem_flags flags, std::size_t bytes, const void* host);

  /// Says once that this driver has turned out to have no sub-buffers; otherwise empty.
  static std::string take_notice();

  /// Takes the arguments of `clCreateBuffer`. Without `host` the buffer is filled with poison.
  GuardedBuffer(const Context& context, cl_mem_flags flags, std::size_t bytes, const void* host,
                std::uint64_t seed);

  /// Hands the buffer over. The guards can still be checked after its release.
  cl_mem release() { return inner_.release(); }
  std::size_t bytes_with_guards() const { return bytes_ + 2 * guard_bytes_; }

  /// Waits for the queue, and says where a guard was written to, if one was.
  std::optional<GuardDamage> damage(const Context& context) const;

 private:
  std::size_t bytes_;
  std::size_t guard_bytes_;
  std::uint64_t seed_;
  Memory outer_;
  Memory inner_;
};

}  // namespace cruller
