#include "repro/trace.hpp"

#include <stdexcept>

#include "model/binary.hpp"

namespace cruller::repro {

std::string to_bytes(const TraceEntry& entry) {
  std::string bytes;
  write_value(entry, bytes);
  return bytes;
}

Trace parse_trace(std::string_view bytes) {
  Trace trace;
  while (!bytes.empty()) {
    TraceEntry entry;
    try {
      entry = read_value<TraceEntry>(bytes);
    } catch (const std::invalid_argument&) {
      break;
    }
    if (entry.step) trace.steps.push_back(std::move(*entry.step));
    if (entry.check) trace.checks.push_back(std::move(*entry.check));
    if (entry.returned) trace.steps.at(*entry.returned).status = entry.status;
    if (entry.judged) trace.steps.at(*entry.judged).allowed = entry.allowed;
  }
  return trace;
}

}  // namespace cruller::repro
