#include "report/terminal.hpp"

#include <cstdio>
#include <cstdlib>

#include "base/text.hpp"
#include "platform/system.hpp"

namespace cruller {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

void emit(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), console());
  std::fflush(console());
}

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

bool on_terminal() {
  static const bool terminal = terminal_columns() && variable("TERM") != "dumb";
  return terminal;
}

std::string painted(Colour colour, std::string_view text) {
  static const bool wanted = on_terminal() && variable("NO_COLOR").empty();
  return wanted ? format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text) : std::string(text);
}

std::string label_of(const Result& result) {
  const auto label = [](Colour colour, std::string_view word) {
    return painted(colour, format("{:<7}", word));
  };
  switch (verdict_of(result)) {
    case Verdict::pass: return label(Colour::green, result.note.empty() ? "pass" : "note");
    case Verdict::skip: return label(Colour::faint, "skip");
    case Verdict::known: return label(Colour::yellow, "known");
    case Verdict::unexpected_pass: return label(Colour::yellow, "fixed");
    case Verdict::flaky: return label(Colour::red, "FLAKY");
    case Verdict::failure: break;
  }
  if (result.measurement) return label(Colour::red, "SLOWER");
  return label(Colour::red, result.status == Status::fail    ? "FAIL"
                            : result.status == Status::crash ? "CRASH"
                                                             : "TIMEOUT");
}

void print(std::string_view text) { emit(on_terminal() ? format("{}{}", erase_line, text) : text); }

void show_progress(std::string_view text) {
  if (on_terminal()) print(text.substr(0, terminal_columns().value_or(1) - 1));
}

std::string describe_duration(double seconds) {
  if (seconds < 60) return format("{:.{}f} s", seconds, seconds < 10 ? 2 : 0);
  const auto whole = static_cast<long>(seconds);
  return whole < 3600 ? format("{} min {} s", whole / 60, whole % 60)
                      : format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace cruller
