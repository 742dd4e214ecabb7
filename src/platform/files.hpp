// Each function throws a SetupError that names the file and the cause.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace cruller {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// A file's content as it is. A file of more than `limit` bytes is refused.
std::string read_bytes(const std::string& path, std::size_t limit = 64 * mebibyte);
/// The same for text, which loses its byte order mark and must not be UTF-16.
std::string read_text(const std::string& path, std::size_t limit = 64 * mebibyte);

/// Replaces a file in one step, so that no reader ever sees half of it.
void write_whole(const std::string& path, std::string_view bytes);

/// Whether a path is a pipe or a device, which `write_whole` cannot replace and appends to.
bool is_stream(const std::string& path);

/// Removes the file that `write_whole` would replace, if there is one.
void remove_file(const std::string& path);

/// Whether two paths name one file, now or once it is written. An empty path or a stream names none.
bool is_same_file(const std::string& one, const std::string& other);

/// Refuses now what `write_whole` would refuse after the run.
void check_writable(const std::string& path);

/// Creates a folder and those above it, unless they exist.
void make_folder(const std::string& path);

/// Writes all the bytes to a descriptor, or returns false with `errno` set.
bool write_all(int descriptor, std::string_view bytes);

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int value = -1) : value_(value) {}
  Descriptor(Descriptor&& other) noexcept : value_(other.value_) { other.value_ = -1; }
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return value_; }
  explicit operator bool() const { return value_ >= 0; }

 private:
  int value_;
};

/// A file whose body grows before a tail that changes. A write that fails leaves it as it was.
class GrowingFile {
 public:
  GrowingFile(std::string path, const std::string& body, std::string tail);

  void append(const std::string& more, std::string tail);
  /// Makes what is written survive a reboot. May be called beside `append`.
  void sync() const;

 private:
  std::string path_;
  Descriptor file_;
  std::size_t body_size_;
  std::string tail_;
};

}  // namespace cruller
