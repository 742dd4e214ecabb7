#include "platform/channel.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/errors.hpp"
#include "platform/output_log.hpp"

namespace cruller {
namespace {

constexpr std::uint64_t longest_message = 1024 * mebibyte;

}  // namespace

std::string framed(std::string_view message) {
  const std::uint64_t length = message.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length).append(message);
}

void MessageReader::append(std::string_view bytes) {
  bytes_.erase(0, std::exchange(consumed_, 0));
  bytes_ += bytes;
}

std::optional<std::string> MessageReader::take() {
  std::uint64_t length = 0;
  const std::size_t start = consumed_ + sizeof length;
  if (bytes_.size() < start) return std::nullopt;
  std::memcpy(&length, &bytes_[consumed_], sizeof length);
  if (length > longest_message) return "";
  if (bytes_.size() - start < length) return std::nullopt;
  consumed_ = start + length;
  return bytes_.substr(start, length);
}

ParentChannel::ParentChannel(const std::string& name) {
  // A parent that dies before this takes hold is noticed at the next message.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (fcntl(channel_descriptor, F_SETFD, FD_CLOEXEC) != 0)
    throw SetupError("--worker is for the runner's own use");
  prctl(PR_SET_NAME, name.c_str());
  output_ = Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
}

void ParentChannel::send(std::string_view message) {
  const std::scoped_lock lock(sending_);
  if (!write_all(channel_descriptor, framed(message))) std::_Exit(1);
}

std::optional<std::string> ParentChannel::receive() {
  std::array<char, 65536> block;
  for (;;) {
    if (auto message = reader_.take()) return message;
    const ssize_t count = read(channel_descriptor, block.data(), block.size());
    if (count > 0) {
      reader_.append({block.data(), static_cast<std::size_t>(count)});
    } else if (count == 0 || errno != EINTR) {
      return std::nullopt;
    }
  }
}

void ParentChannel::mark_output() const {
  std::fflush(nullptr);
  write_all(output_.get(), output_mark);
}

}  // namespace cruller
