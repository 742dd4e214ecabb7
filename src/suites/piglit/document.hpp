// The layout of a piglit program test: its sections and their `key: value` entries, with no value parsed.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.hpp"

namespace cruller::piglit {

/// A fault in the file. Whoever knows the file's name puts it in front.
struct Malformed : Failure {
  Malformed(std::size_t line, const std::string& message)
      : Failure(message, Cause().add("file", "malformed")), line(line) {}
  std::size_t line;
};

struct Entry {
  std::size_t line = 0;
  std::string key;
  std::string value;  ///< Without comments, and with continued lines joined.
};

struct Section {
  std::size_t line = 0;
  std::vector<Entry> entries;

  /// The last value of a key, or nothing.
  std::string value_of(std::string_view key) const;
};

/// The content of `[program source]` or `[program binary]`.
struct InlineProgram {
  std::size_t line = 0;
  bool binary = false;
  std::string text;
};

struct Document {
  Section config;
  std::vector<Section> tests;
  std::optional<InlineProgram> program;
};

enum class FileKind { cl, program_test };

/// Throws Malformed. A .cl file with no configuration comment gives an empty document: a build test.
Document parse_document(std::string_view text, FileKind kind);

/// A word of the file for a message, in quotes and cut short if long.
std::string quote(std::string_view word);

}  // namespace cruller::piglit
