#include "supervisor/journal.hpp"

#include <utility>

namespace cruller {

Journal::Journal(std::string path, const Run& so_far, const UnderWay& under_way)
    : file_(std::move(path), json_body(so_far), json_tail(under_way)),
      empty_(so_far.results.empty()),
      under_way_(under_way) {}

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
  file_.append(entries_, json_tail(under_way_, incidents_));
  entries_.clear();
  changed_ = false;
}

}  // namespace cruller
