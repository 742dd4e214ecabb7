#include "support/scratch.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/errors.hpp"

namespace cruller::testing {

Scratch::Scratch() : folder_(std::filesystem::temp_directory_path() / "cruller test XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw SetupError("cannot create " + folder_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view content) const {
  std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

}  // namespace cruller::testing
