// The result file. Bad input throws a SetupError.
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

std::string to_json(const std::string& text);

/// A result file is its body, then any further entries, then its tail, so that it can grow as a run goes on.
std::string json_body(const Run& run);
std::string json_entry(const Result& result, bool first);
std::string json_tail(const UnderWay& under_way = {}, const std::vector<Incident>& late_incidents = {});
inline std::string json_report(const Run& run) { return json_body(run) + json_tail(); }

/// Also reads a file whose end was lost with the machine's power, as a run that was cut short.
Run load_run(const std::string& path, UnderWay* under_way = nullptr);

}  // namespace cruller
