#include "platform/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace cruller {
namespace {

[[noreturn]] void refuse(const char* action, const std::string& path, int error = errno) {
  throw SetupError(format("cannot {} {}: {}", action, path, std::strerror(error)));
}

/// The file that a path names, so that replacing it keeps a symbolic link to it.
std::filesystem::path target_of(const std::string& path) {
  std::error_code error;
  std::filesystem::path target = std::filesystem::weakly_canonical("." / std::filesystem::path(path), error);
  if (error) refuse("write", path, error.value());
  return target;
}

/// Gives the new file, which stays ours even if another process replaces the path in turn.
Descriptor replace_file(const std::string& path, std::string_view bytes) {
  const std::string target = target_of(path);
  // Two runs, also on two machines, may write the same report at once.
  const std::string draft = format("{}.{:x}.draft", target, std::random_device()());
  Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file) refuse("write", path);
  if (!write_all(file.get(), bytes) || fdatasync(file.get()) != 0 ||
      rename(draft.c_str(), target.c_str()) != 0) {
    const int error = errno;
    unlink(draft.c_str());
    refuse("write", path, error);
  }
  return file;
}

}  // namespace

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_other(path, ignored) || path == "/dev/stdout" || path == "/dev/stderr";
}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(value_, other.value_);
  return *this;
}

Descriptor::~Descriptor() {
  if (value_ >= 0) close(value_);
}

std::string read_bytes(const std::string& path, std::size_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) refuse("read", path);
  std::string text;
  std::array<char, 65536> block;
  for (ssize_t count = 0; (count = read(file.get(), block.data(), block.size())) != 0;) {
    if (count < 0) refuse("read", path);
    text.append(block.data(), static_cast<std::size_t>(count));
    if (text.size() > limit) {
      throw SetupError(format("cannot read {}: it is past the limit of {} MiB", path, limit / mebibyte));
    }
  }
  return text;
}

std::string read_text(const std::string& path, std::size_t limit) {
  std::string text = read_bytes(path, limit);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw SetupError(format("cannot read {}: it is UTF-16; save it as UTF-8", path));
  }
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  return text;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

void write_whole(const std::string& path, std::string_view bytes) {
  if (!is_stream(path)) {
    replace_file(path, bytes);
    return;
  }
  const Descriptor stream(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!stream || !write_all(stream.get(), bytes)) refuse("write", path);
}

void remove_file(const std::string& path) {
  std::error_code ignored;
  if (!is_stream(path) && std::filesystem::is_regular_file(path, ignored) &&
      unlink(target_of(path).c_str()) != 0 && errno != ENOENT) {
    refuse("replace", path);
  }
}

bool is_same_file(const std::string& one, const std::string& other) {
  if (one.empty() || other.empty() || is_stream(one) || is_stream(other)) return false;
  std::error_code one_is_missing;
  return std::filesystem::equivalent(one, other, one_is_missing) || target_of(one) == target_of(other);
}

GrowingFile::GrowingFile(std::string path, const std::string& body, std::string tail)
    : path_(std::move(path)),
      file_(replace_file(path_, body + tail)),
      body_size_(body.size()),
      tail_(std::move(tail)) {}

void GrowingFile::append(const std::string& more, std::string tail) {
  const auto write_after_body = [&](std::string_view bytes) {
    return lseek(file_.get(), static_cast<off_t>(body_size_), SEEK_SET) >= 0 && write_all(file_.get(), bytes);
  };
  // Blanks cover the rest of a longer old tail, so that one write takes the file from whole to whole.
  if (more.size() + tail.size() < tail_.size()) tail.resize(tail_.size() - more.size(), ' ');
  if (!write_after_body(more + tail)) {
    const int error = errno;
    // The old tail's space is still ours, even on a full disk.
    if (ftruncate(file_.get(), static_cast<off_t>(body_size_ + tail_.size())) == 0) write_after_body(tail_);
    refuse("write", path_, error);
  }
  body_size_ += more.size();
  tail_ = std::move(tail);
}

void GrowingFile::sync() const {
  if (fdatasync(file_.get()) != 0) refuse("write", path_);
}

void make_folder(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) refuse("create the folder", path, error.value());
}

void check_writable(const std::string& path) {
  if (is_stream(path)) {
    if (access(path.c_str(), W_OK) != 0) refuse("write", path);
    return;
  }
  const std::filesystem::path target = target_of(path);
  if (std::filesystem::is_directory(target)) refuse("write", path, EISDIR);
  if (access((target.parent_path() / ".").c_str(), W_OK) != 0) refuse("write", path);
  if (access(target.c_str(), W_OK) != 0 && errno != ENOENT) refuse("write", path);
}

}  // namespace cruller
