#pragma once

#include <unordered_map>
#include <variant>

#include "cruller/opencl.hpp"

namespace cruller::pairs {

/// The references that a pair holds, so that each is released exactly once. It takes none of its own,
/// since tests may look at reference counts.
class HandleTracker {
 public:
  using Object = std::variant<cl_mem, cl_kernel, cl_program, cl_sampler, cl_event>;

  /// A reference that `release_all` drops unless the test has. Adding an object again changes nothing.
  void own(Object object);
  /// An object whose reference belongs to the program cache, whatever the test does with it.
  void lend(Object object);

  void note_retain(Object object) { ++entries_[object].retains; }

  enum class Release {
    extra,  ///< It undoes a retain.
    last,   ///< The test has no further reference.
    lent    ///< The same, and the driver must not be told.
  };
  Release note_release(Object object);

  /// Returns the first error.
  cl_int release_all() &&;

 private:
  enum class Owner { test, tracker, cache };
  struct Entry {
    Owner owner = Owner::test;
    int retains = 0;
  };

  std::unordered_map<Object, Entry> entries_;
};

}  // namespace cruller::pairs
