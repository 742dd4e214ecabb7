#include "platform/output_log.hpp"

#include <utility>

namespace cruller {
namespace {

constexpr std::size_t kept_at_each_end = 8192;
constexpr std::string_view omission = "\n[...]\n";

std::string first_line_with(const std::vector<std::string>& starts, std::string_view text) {
  for (const std::string& start : starts) {
    const std::size_t at = text.find(start);
    const std::size_t end = at == std::string_view::npos ? at : text.find('\n', at + 1);
    if (end != std::string_view::npos) return std::string(text.substr(at + 1, end - at - 1));
  }
  return {};
}

}  // namespace

void OutputLog::add_to_open(std::string_view text) {
  open_.text += text;
  if (open_.watched_line.empty() && !text.empty()) open_.watched_line = first_line_with(watched_, open_.text);
  if (open_.text.size() > 2 * kept_at_each_end + omission.size()) {
    open_.text.replace(kept_at_each_end, open_.text.size() - 2 * kept_at_each_end, omission);
  }
}

void OutputLog::append(std::string_view bytes) {
  unscanned_ += bytes;
  std::string_view rest = unscanned_;
  for (std::size_t at = 0; (at = rest.find(output_mark)) != std::string_view::npos;) {
    add_to_open(rest.substr(0, at));
    marked_.push_back(std::exchange(open_, {}));
    rest.remove_prefix(at + output_mark.size());
  }
  const std::size_t held = std::min(rest.size(), output_mark.size() - 1);
  add_to_open(rest.substr(0, rest.size() - held));
  unscanned_.erase(0, unscanned_.size() - held);
}

Printed OutputLog::take() {
  if (marked_.empty()) {
    add_to_open(std::exchange(unscanned_, {}));
    return std::exchange(open_, {});
  }
  Printed output = std::move(marked_.front());
  marked_.pop_front();
  return output;
}

}  // namespace cruller
