// The memory of an interpreted kernel: one array of bytes for all address spaces, which knows the bytes that
// were never set and the accesses that race.
#pragma once

#include <cstdint>
#include <vector>

#include "suites/random/tree.hpp"

namespace cruller::generated {

/// Thrown where OpenCL C leaves a kernel's behaviour open, or where it would run too long.
struct Undefined {
  const char* reason;
};

/// Address 0 is that of no object.
using Address = std::size_t;

class KernelMemory {
 public:
  /// Two work-items may both read a byte, or both apply the same commutative atomic, which is any later
  /// value.
  enum Access : std::uint8_t { read, write, first_atomic };

  /// Lays the program's variables out, and fills those that the host provides.
  explicit KernelMemory(const Program& program);

  /// Local memory starts unset, and each work-item gets its copy of the arguments.
  void start_group(std::size_t group);
  /// All that follows is done by this work-item of the group.
  void switch_to(std::size_t item) { item_ = item; }
  void synchronise(std::uint64_t fences);

  Address variable(std::size_t index) const { return located(variables_[index]); }
  /// Where a function leaves its result.
  Address result(std::size_t function) const { return located(results_[function]); }
  /// Room for a value in passing. `release` gives it back, with all that was reserved later.
  Address reserve(std::size_t bytes);
  void release(Address reserved) { top_ = reserved; }

  std::uint64_t load(Address address, std::size_t bytes, std::uint8_t access = read);
  void store(Address address, std::size_t bytes, std::uint64_t bits, std::uint8_t access = write);
  /// Padding stays unset.
  void copy(Address to, Address from, std::size_t bytes);
  void zero(Address address, std::size_t bytes);
  void unset(Address address, std::size_t bytes);
  /// What a variable that the host provides holds now.
  std::vector<unsigned char> content(std::size_t variable) const;

 private:
  struct Slot {
    std::size_t offset = 0;
    bool is_private = false;  ///< The offset counts within a work-item's own part.
  };

  /// Who has used a byte, and how, since the last barrier or else in the whole launch.
  struct Use {
    std::uint32_t period = 0;
    std::uint32_t user = 0;
    std::uint8_t access = read;

    void add(std::uint32_t now, std::size_t by, std::uint8_t how);
  };

  Address located(Slot slot) const {
    return slot.offset + (slot.is_private ? frames_ + item_ * frame_size_ : 0);
  }
  void watch(Address address, std::size_t bytes, std::uint8_t access);
  void fill(const Variable& variable, Address address);

  const Program& program_;
  std::vector<std::size_t> outer_;
  std::vector<Slot> variables_;
  std::vector<Slot> results_;
  std::vector<Address> arguments_;  ///< By variable: what the host passes.
  // Buffers come first, then local memory, what is only read, the work-items' parts, and what is reserved.
  Address buffers_end_ = 0;
  Address local_end_ = 0;
  Address frames_ = 0;
  std::size_t frame_size_ = 0;
  Address top_ = 1;

  std::vector<unsigned char> bytes_;
  std::vector<unsigned char> is_set_;
  std::vector<Use> by_items_;
  std::vector<Use> by_groups_;
  std::uint32_t local_period_ = 0;
  std::uint32_t global_period_ = 0;
  std::size_t group_ = 0;
  std::size_t item_ = 0;
};

}  // namespace cruller::generated
