#pragma once

#include <string>

#include "model/json.hpp"
#include "platform/files.hpp"

namespace cruller {

/// The `--json` file while its run goes on. After every write it is a whole file of a run cut short.
/// A write that fails throws a SetupError, and leaves the file as it was.
class Journal {
 public:
  Journal(std::string path, const Run& so_far, const UnderWay& under_way);

  /// These reach the file with the next `write`.
  void add(const Result& result);
  void add(const Incident& incident);
  void set(UnderWay under_way);

  void write();
  /// Makes what is written survive a reboot. May be called beside the other functions.
  void sync() const { file_.sync(); }

 private:
  GrowingFile file_;
  bool empty_;
  bool changed_ = false;
  std::string entries_;
  std::vector<Incident> incidents_;
  UnderWay under_way_;
};

}  // namespace cruller
