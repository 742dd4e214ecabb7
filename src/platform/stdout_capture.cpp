#include "platform/stdout_capture.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace cruller {

StdoutCapture::StdoutCapture()
    : file_(memfd_create("stdout", MFD_CLOEXEC)), saved_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
  std::fflush(stdout);
  // Without O_APPEND, threads that write at once may get the same offset, and overwrite each other.
  if (!file_ || !saved_ || fcntl(file_.get(), F_SETFL, O_APPEND) != 0 || dup2(file_.get(), STDOUT_FILENO) < 0)
    throw SetupError(format("cannot redirect standard output: {}", std::strerror(errno)));
}

StdoutCapture::~StdoutCapture() {
  std::fflush(stdout);
  dup2(saved_.get(), STDOUT_FILENO);
}

std::string StdoutCapture::text(std::size_t limit) const {
  std::fflush(stdout);
  std::string text(limit, '\0');
  const ssize_t size = pread(file_.get(), text.data(), text.size(), 0);
  if (size < 0) throw SetupError(format("cannot read the captured output: {}", std::strerror(errno)));
  text.resize(static_cast<std::size_t>(size));
  return text;
}

}  // namespace cruller
