#pragma once

#include <string>
#include <vector>

namespace cruller {

/// The folders in which kernels and their data files are looked up.
class KernelPath {
 public:
  /// Those in `OCL_KERNEL_PATH`, then these. A relative one of these counts from the executable's folder.
  explicit KernelPath(const std::vector<std::string>& built_in);

  const std::vector<std::string>& folders() const { return folders_; }

  /// Sets `OCL_KERNEL_PATH` to the first folder, since some tests read it and expect just one. Call it before
  /// the driver loads: its threads may read the environment at any time.
  const KernelPath& published() const;

  /// The path of a file. Throws a Failure that lists the folders searched.
  std::string find(const std::string& file) const;

  /// A .cl file with each `#include "..."` expanded, since no spelling of `-I` suits every driver.
  std::string source(const std::string& file) const;

 private:
  std::vector<std::string> folders_;
};

}  // namespace cruller
