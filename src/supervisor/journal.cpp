#include "supervisor/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace cruller {
namespace {

[[noreturn]] void journal_failed(const std::string& path, int error) {
  throw SetupError(format("cannot write {}: {}", path, std::strerror(error)));
}

bool write_at(const Descriptor& file, std::size_t offset, std::string_view bytes) {
  return lseek(file.get(), static_cast<off_t>(offset), SEEK_SET) >= 0 && write_all(file.get(), bytes);
}

}  // namespace

Journal::Journal(std::string path, const Run& so_far, const UnderWay& under_way)
    : path_(std::move(path)),
      empty_(so_far.results.empty()),
      under_way_(under_way),
      tail_(json_tail(under_way)) {
  std::string text = json_report(so_far);
  tail_offset_ = text.size() - json_tail().size();
  write_whole(path_, text.replace(tail_offset_, std::string::npos, tail_));
  file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  if (!file_) journal_failed(path_, errno);
}

void Journal::add(const Result& result) {
  entries_ += json_entry(result, std::exchange(empty_, false));
  changed_ = true;
}

void Journal::add(const Incident& incident) {
  incidents_.push_back(incident);
  changed_ = true;
}

void Journal::set(UnderWay under_way) {
  under_way_ = std::move(under_way);
  changed_ = true;
}

void Journal::write() {
  if (!changed_) return;
  std::string tail = json_tail(under_way_, incidents_);
  // Blanks cover the rest of a longer old tail, so that one write takes the file from whole to whole.
  if (entries_.size() + tail.size() < tail_.size()) tail.resize(tail_.size() - entries_.size(), ' ');
  if (!write_at(file_, tail_offset_, entries_ + tail)) {
    const int error = errno;
    // The old tail's space is still ours, even on a full disk.
    if (ftruncate(file_.get(), static_cast<off_t>(tail_offset_ + tail_.size())) == 0)
      write_at(file_, tail_offset_, tail_);
    journal_failed(path_, error);
  }
  tail_offset_ += entries_.size();
  tail_ = std::move(tail);
  entries_.clear();
  changed_ = false;
}

void Journal::sync() const {
  if (fdatasync(file_.get()) != 0) journal_failed(path_, errno);
}

}  // namespace cruller
