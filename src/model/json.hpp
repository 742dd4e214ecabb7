// The result file, and the records that workers send. Bad input throws a SetupError.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/run.hpp"

namespace cruller {

/// What was running when a result file was last written, if its run never came to an end.
struct UnderWay {
  std::vector<std::string> names;
  bool suspected = false;  ///< They were running alone, because the run had been cut short on them before.

  static void fields(auto& self, auto&& field) {
    field("names", self.names);
    field("suspected", self.suspected);
  }
};

/// Each is one line.
std::string to_json(const Result& result);
std::string to_json(const DeviceIdentity& device);
std::string to_json(const std::string& text);
/// Throws std::invalid_argument.
Result result_from_json(std::string_view text);
DeviceIdentity device_from_json(std::string_view text);

/// A result file is its head, then its entries, then its tail, so that it can grow as a run goes on.
std::string json_entry(const Result& result, bool first);
std::string json_tail(const UnderWay& under_way = {}, const std::vector<Incident>& late_incidents = {});
std::string json_report(const Run& run);

/// Also reads a file whose end was lost with the machine's power, as a run that was cut short.
Run load_run(const std::string& path, UnderWay* under_way = nullptr);

}  // namespace cruller
