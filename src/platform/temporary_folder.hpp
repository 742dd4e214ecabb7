#pragma once

#include <string>
#include <string_view>

namespace cruller {

/// A new folder that is removed with all it holds. Its name has a space, so that a missing quote shows at
/// once.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& folder() const { return folder_; }
  std::string path(const std::string& name) const { return folder_ + '/' + name; }
  /// Gives the file's path.
  std::string write(const std::string& name, std::string_view content) const;

 private:
  std::string folder_;
};

}  // namespace cruller
