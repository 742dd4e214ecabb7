#pragma once

#include <string>
#include <string_view>

namespace cruller::testing {

/// A new folder, with a space in its name, that is removed with all it holds.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::string& folder() const { return folder_; }
  std::string path(const std::string& name) const { return folder_ + '/' + name; }
  /// Gives the file's path.
  std::string write(const std::string& name, std::string_view content) const;

 private:
  std::string folder_;
};

}  // namespace cruller::testing
