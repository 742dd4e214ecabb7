#include "opencl/kernel_path.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"

namespace cruller {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t source_limit = 16 * mebibyte;

std::optional<fs::path> find_in(const std::vector<std::string>& folders, const fs::path& file) {
  std::error_code ignored;
  for (const std::string& folder : folders) {
    if (fs::is_regular_file(folder / file, ignored)) return fs::canonical(folder / file);
  }
  return std::nullopt;
}

/// What follows a preprocessor directive, if the line holds that directive.
std::optional<std::string_view> directive(std::string_view line, std::string_view name) {
  line = trim(line);
  if (!line.starts_with('#')) return std::nullopt;
  line = trim(line.substr(1));
  if (!line.starts_with(name)) return std::nullopt;
  return trim(line.substr(name.size()));
}

bool is_pragma_once(std::string_view line) {
  const auto words = directive(line, "pragma");
  return words && words->substr(0, words->find_first_of(" \t/")) == "once";
}

/// Whether a line ends inside a block comment.
bool ends_in_comment(std::string_view line, bool in_comment) {
  bool in_string = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const std::string_view pair = line.substr(i, 2);
    if (in_comment ? pair == "*/" : !in_string && pair == "/*") {
      in_comment = !in_comment;
      ++i;
    } else if (!in_comment) {
      if (!in_string && pair == "//") break;
      if (line[i] == '"') in_string = !in_string;
      if (line[i] == '\\') ++i;
    }
  }
  return in_comment;
}

/// With every line ending in LF, since compilers take a lone CR for a line's end too.
std::string read_source(const fs::path& file) {
  std::string text = replace_all(replace_all(read_text(file, source_limit), "\r\n", "\n"), "\r", "\n");
  // The driver would take it for the end of the source.
  if (const auto zero = std::find(text.begin(), text.end(), '\0'); zero != text.end()) {
    throw Failure(format("{}:{}: a zero byte; save the file as UTF-8", file.string(),
                         1 + std::count(text.begin(), zero, '\n')));
  }
  return text;
}

class IncludeExpander {
 public:
  explicit IncludeExpander(const std::vector<std::string>& folders) : folders_(folders) {}

  void append(const fs::path& file) {
    // A file that includes itself directly may be its own template. Any deeper circle has a guard.
    if (const auto depth = std::ranges::count(open_, file); depth > 0 && (depth > 1 || open_.back() != file))
      return;
    open_.push_back(file);
    const std::string content = read_source(file);
    // `#pragma once` means nothing in expanded text, so it becomes a guard.
    bool guarded = false;
    bool in_comment = false;
    std::size_t number = 1;
    mark_line(file, number);
    for (const std::string_view line : lines_of(content)) {
      ++number;
      if (const auto header = in_comment ? std::nullopt : header_in(line, file)) {
        append(*header);
        mark_line(file, number - 1);
        text_.append(line.substr(line.find('"', line.find('"') + 1) + 1)) += '\n';
      } else if (!in_comment && !guarded && is_pragma_once(line)) {
        guarded = true;
        const auto index = std::find(guards_.begin(), guards_.end(), file) - guards_.begin();
        guards_.push_back(file);
        text_ += format("#ifndef CRULLER_ONCE_{0}\n#define CRULLER_ONCE_{0}\n", index);
        mark_line(file, number);
      } else {
        text_.append(line) += '\n';
      }
      in_comment = ends_in_comment(line, in_comment);
    }
    if (guarded) text_ += "#endif\n";
    if (text_.size() > source_limit) {
      throw Failure(
          format("{} with its includes is past the limit of {} MiB", file.string(), source_limit / mebibyte));
    }
    open_.pop_back();
  }

  std::string take() { return std::move(text_); }

 private:
  /// The file that a line includes. One that we cannot find is left to the compiler and its `-I` options.
  std::optional<fs::path> header_in(std::string_view line, const fs::path& includer) const {
    const auto quoted = directive(line, "include");
    if (!quoted || !quoted->starts_with('"') || quoted->find('"', 1) == std::string::npos)
      return std::nullopt;
    const fs::path name = quoted->substr(1, quoted->find('"', 1) - 1);
    const auto beside = find_in({includer.parent_path()}, name);
    return beside ? beside : find_in(folders_, name);
  }

  void mark_line(const fs::path& file, std::size_t number) {
    const std::string name = replace_all(replace_all(file.filename(), "\\", "\\\\"), "\"", "\\\"");
    text_ += format("#line {} \"{}\"\n", number, name);
  }

  const std::vector<std::string>& folders_;
  std::vector<fs::path> open_;
  std::vector<fs::path> guards_;
  std::string text_;
};

}  // namespace

KernelPath::KernelPath(const std::vector<std::string>& built_in) {
  const char* extra = std::getenv("OCL_KERNEL_PATH");
  for (const std::string& folder : split(extra != nullptr ? extra : "", ":")) {
    folders_.push_back(fs::absolute(folder));
  }
  const fs::path home = fs::read_symlink("/proc/self/exe").parent_path();
  for (const std::string& folder : built_in) {
    std::error_code ignored;
    const fs::path path = (home / folder).lexically_normal();
    if (fs::is_directory(path, ignored) || &folder == &built_in.back()) folders_.push_back(path);
  }
}

const KernelPath& KernelPath::published() const {
  setenv("OCL_KERNEL_PATH", folders_.front().c_str(), 1);
  return *this;
}

std::string KernelPath::find(const std::string& file) const {
  if (const auto path = find_in(folders_, file)) return *path;
  throw Failure(format("cannot find {} in {} (OCL_KERNEL_PATH adds folders)", file, join(folders_, ", ")));
}

std::string KernelPath::source(const std::string& file) const {
  IncludeExpander expander(folders_);
  expander.append(find(file));
  return expander.take();
}

}  // namespace cruller
