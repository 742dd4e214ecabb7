#include "suites/piglit/document.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace cruller::piglit {
namespace {

constexpr std::size_t most_tests = 10000;

std::string_view without_comment(std::string_view line) { return line.substr(0, line.find('#')); }

std::optional<std::string_view> section_in(std::string_view line) {
  line = trim(without_comment(line));
  if (!line.starts_with('[') || !line.ends_with(']')) return std::nullopt;
  return trim(line.substr(1, line.size() - 2));
}

bool opens_known_section(std::string_view line) {
  const auto name = section_in(line);
  return name == "config" || name == "test" || name == "program source" || name == "program binary";
}

std::optional<std::string_view> key_in(std::string_view line) {
  line = without_comment(line);
  const std::string_view key = trim(line.substr(0, line.find(':')));
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (line.find(':') == std::string_view::npos || key.empty() ||
      !std::all_of(key.begin(), key.end(), is_letter)) {
    return std::nullopt;
  }
  return key;
}

std::size_t line_at(std::string_view text, std::size_t offset) {
  return 1 + static_cast<std::size_t>(std::count(text.begin(), text.begin() + offset, '\n'));
}

class SectionReader {
 public:
  SectionReader(std::string_view text, std::size_t first_line)
      : lines_(lines_of(text)), first_line_(first_line) {}

  Document read() {
    for (; at_ < lines_.size(); ++at_) {
      const std::string_view line = trim(without_comment(lines_[at_]));
      if (const auto name = section_in(line)) {
        open(*name);
      } else if (const auto key = key_in(line)) {
        if (current_ == nullptr) throw Malformed(number(), quote(*key) + " is outside [config] and [test]");
        current_->entries.push_back(read_entry(*key));
      } else if (!line.empty()) {
        throw Malformed(number(), "expected [section] or key: value, but found " + quote(line));
      }
    }
    if (document_.config.line == 0) throw Malformed(first_line_, "there is no [config] section");
    return std::move(document_);
  }

 private:
  std::size_t number() const { return first_line_ + at_; }

  void open(std::string_view name) {
    if (name == "config") {
      if (document_.config.line != 0) throw Malformed(number(), "a second [config] section");
      current_ = &document_.config;
      current_->line = number();
    } else if (name == "test") {
      if (document_.config.line == 0) throw Malformed(number(), "[config] must come before [test]");
      if (document_.tests.size() == most_tests) {
        throw Malformed(number(), format("past the limit of {} tests in a file", most_tests));
      }
      current_ = &document_.tests.emplace_back(Section{.line = number()});
    } else if (name == "program source" || name == "program binary") {
      if (document_.program) throw Malformed(number(), "a second program");
      InlineProgram program{.line = number(), .binary = name == "program binary"};
      while (at_ + 1 < lines_.size() && !opens_known_section(lines_[at_ + 1])) {
        program.text.append(lines_[++at_]) += '\n';
      }
      document_.program = std::move(program);
      current_ = nullptr;
    } else {
      throw Malformed(number(), "unknown section " + quote(name));
    }
  }

  Entry read_entry(std::string_view key) {
    Entry entry{.line = number(), .key = std::string(key)};
    std::string value(trim(without_comment(lines_[at_].substr(lines_[at_].find(':') + 1))));
    while (value.ends_with('\\')) {
      value.pop_back();
      while (at_ + 1 < lines_.size() && trim(without_comment(lines_[at_ + 1])).empty()) ++at_;
      // Some files leave a backslash after the last line of a value.
      if (at_ + 1 == lines_.size() || key_in(lines_[at_ + 1]) || section_in(lines_[at_ + 1])) break;
      const std::string_view next = without_comment(lines_[++at_]);
      value += next.substr(0, next.find_last_not_of(" \t\r") + 1);
    }
    entry.value = trim(value);
    if (entry.value.empty()) throw Malformed(entry.line, quote(key) + " has no value");
    return entry;
  }

  std::vector<std::string_view> lines_;
  std::size_t first_line_;
  std::size_t at_ = 0;
  Document document_;
  Section* current_ = nullptr;
};

/// A section outside the comment would never run, and the file would pass for merely building.
void refuse_stray_sections(std::string_view text, std::size_t first_line) {
  for (const std::string_view line : lines_of(text)) {
    if (section_in(line) == "config" || section_in(line) == "test") {
      throw Malformed(first_line, "this section is not between the file's first /*! and !*/");
    }
    ++first_line;
  }
}

}  // namespace

std::string Section::value_of(std::string_view key) const {
  const auto found =
      std::find_if(entries.rbegin(), entries.rend(), [&](const Entry& entry) { return entry.key == key; });
  return found == entries.rend() ? std::string() : found->value;
}

Document parse_document(std::string_view text, FileKind kind) {
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    throw Malformed(line_at(text, zero), "a zero byte; save the file as UTF-8");
  }
  if (trim(text).empty()) throw Malformed(1, "the file is empty");
  if (text.find('\n') == std::string_view::npos && trim(text).find('\r') != std::string_view::npos) {
    throw Malformed(1, "the lines end in a lone carriage return; save the file with LF or CRLF");
  }
  if (kind == FileKind::program_test) return SectionReader(text, 1).read();

  const std::size_t close = text.find("!*/");
  const std::size_t open = close == std::string_view::npos ? close : text.substr(0, close).rfind("/*!");
  refuse_stray_sections(text.substr(0, open), 1);
  if (open == std::string_view::npos) return {};
  refuse_stray_sections(text.substr(close), line_at(text, close));
  return SectionReader(text.substr(open + 3, close - open - 3), line_at(text, open)).read();
}

std::string quote(std::string_view word) {
  constexpr std::size_t longest = 40;
  return format("\"{}{}\"", printable(word.substr(0, longest)), word.size() > longest ? "..." : "");
}

}  // namespace cruller::piglit
