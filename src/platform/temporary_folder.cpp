#include "platform/temporary_folder.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/errors.hpp"

namespace cruller {

TemporaryFolder::TemporaryFolder() : folder_(std::filesystem::temp_directory_path() / "cruller XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw SetupError("cannot create " + folder_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string TemporaryFolder::write(const std::string& name, std::string_view content) const {
  std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
  if (!(std::ofstream(path(name), std::ios::binary) << content << std::flush))
    throw SetupError("cannot write " + path(name));
  return path(name);
}

}  // namespace cruller
