#include "suites/piglit/suite.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

#include "base/text.hpp"
#include "suites/piglit/batch.hpp"

namespace cruller::piglit {
namespace {

namespace fs = std::filesystem;

bool is_program_test(const fs::path& file) {
  const std::string extension = lowercase(file.extension().string());
  return extension == ".cl" || extension == ".program_test";
}

std::vector<fs::path> find_files(const fs::path& root) try {
  std::vector<fs::path> files;
  if (fs::is_directory(root)) {
    for (const auto& entry : fs::recursive_directory_iterator(root)) {
      if (!entry.is_directory() && is_program_test(entry.path())) files.push_back(entry.path());
    }
    if (files.empty()) throw SetupError(format("there is no .cl or .program_test file in {}", root.string()));
    std::sort(files.begin(), files.end());
  } else if (!fs::exists(root)) {
    throw SetupError(format("there is no file or folder {}", root.string()));
  } else if (is_program_test(root)) {
    files.push_back(root);
  } else {
    throw SetupError(format("{} is neither a .cl nor a .program_test file", root.string()));
  }
  return files;
} catch (const fs::filesystem_error& error) {
  throw SetupError(format("cannot search {}: {}", root.string(), error.code().message()));
}

/// A part of a case's name: each run of characters that a shell would mind becomes one underscore.
std::string name_part(std::string_view text) {
  std::string part;
  for (const char letter : printable(text)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= 0x80 || std::isalnum(byte) != 0 ||
        std::string_view("_.+-").find(letter) != std::string_view::npos) {
      part += letter;
    } else if (!part.empty() && part.back() != '_') {
      part += '_';
    }
  }
  if (part.ends_with('_')) part.pop_back();
  return part.empty() ? "test" : part;
}

std::string claim(std::set<std::string>& taken, const std::string& wanted) {
  std::string name = wanted;
  for (int repeat = 2; !taken.insert(name).second; ++repeat) name = format("{}_{}", wanted, repeat);
  return name;
}

class ProgramTests : public Suite {
 public:
  explicit ProgramTests(const fs::path& root)
      : files_(find_files(root)), base_(fs::is_directory(root) ? root : root.parent_path()) {}

  void list(std::vector<Case>& cases) const override {
    std::vector<std::optional<Document>> documents(files_.size());
    std::set<fs::path> named_as_source;
    for (std::size_t file = 0; file < files_.size(); ++file) {
      try {
        documents[file] = read_document(files_[file]);
        const std::string source = documents[file]->config.value_of("program_source_file");
        named_as_source.insert((files_[file].parent_path() / source).lexically_normal());
      } catch (const std::runtime_error&) {
        // The file's one case meets the same error when it runs, and reports it.
      }
    }
    std::set<std::string> taken;
    for (std::uint64_t file = 0; file < files_.size(); ++file) {
      const std::optional<Document>& document = documents[file];
      if (document && document->config.line == 0 && named_as_source.contains(files_[file].lexically_normal()))
        continue;
      const std::string family = claim(taken, family_for(files_[file]));
      if (!document || document->tests.empty()) {
        cases.push_back({.name = claim(taken, family + "/build"), .key = file << 32, .cost = build_cost});
        continue;
      }
      std::set<std::string> kernels;
      for (std::uint64_t test = 0; test < document->tests.size(); ++test) {
        const Section& section = document->tests[test];
        const std::string kernel = section.value_of("kernel_name");
        const std::string title = section.value_of("name");
        cases.push_back({.name = claim(taken, family + '/' + name_part(title.empty() ? kernel : title)),
                         .key = file << 32 | test,
                         .cost = kernels.insert(kernel).second ? kernel_cost : 1});
      }
    }
  }

  float batch_cost(const Settings& /*settings*/) const override { return 100 * kernel_cost; }

  void run(std::span<const Case> batch, const Environment& environment) override {
    std::vector<Selection> selections;
    for (const Case& each : batch) {
      const fs::path& file = files_.at(each.key >> 32);
      if (selections.empty() || selections.back().path != file) selections.push_back({.path = file});
      selections.back().cases.push_back(each);
      selections.back().tests.push_back(each.key & 0xffffffff);
    }
    run_batch(selections, environment);
  }

 private:
  static constexpr float kernel_cost = 30;
  static constexpr float build_cost = 120;

  std::string family_for(const fs::path& file) const {
    std::string family = "piglit";
    const fs::path relative = file.lexically_relative(base_).replace_extension();
    for (const fs::path& part : relative) family += '/' + name_part(part.string());
    return family;
  }

  std::vector<fs::path> files_;
  fs::path base_;
};

}  // namespace

std::unique_ptr<Suite> make_suite(const std::string& path) { return std::make_unique<ProgramTests>(path); }

}  // namespace cruller::piglit
