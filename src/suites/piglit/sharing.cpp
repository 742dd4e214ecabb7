#include "suites/piglit/sharing.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace cruller::piglit {
namespace {

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool is_name(std::string_view token) {
  return !token.empty() && std::isdigit(static_cast<unsigned char>(token[0])) == 0 &&
         std::all_of(token.begin(), token.end(), is_name_letter);
}

using Tokens = std::vector<std::string_view>;

/// The tokens of each logical line, as far as names and brackets need them told apart.
/// Nothing if a comment or a literal does not end.
std::optional<std::vector<Tokens>> tokenize(std::string_view text) {
  std::vector<Tokens> lines(1);
  while (!text.empty()) {
    std::size_t length = 1;
    if (text.starts_with("//")) {
      length = std::min(text.find('\n'), text.size());
    } else if (text.starts_with("/*")) {
      length = text.find("*/", 2);
      if (length == std::string_view::npos) return std::nullopt;
      length += 2;
    } else if (text[0] == '\n') {
      lines.emplace_back();
    } else if (text[0] == '"' || text[0] == '\'') {
      while (length < text.size() && text[length] != text[0]) length += text[length] == '\\' ? 2U : 1U;
      if (++length > text.size()) return std::nullopt;
      lines.back().push_back(text.substr(0, length));
    } else if (std::isspace(static_cast<unsigned char>(text[0])) == 0) {
      while (is_name_letter(text[0]) && length < text.size() && is_name_letter(text[length])) ++length;
      lines.back().push_back(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  return lines;
}

/// Collects the names of a source, and tells whether it leaves the compiler as it found it.
class Survey {
 public:
  explicit Survey(Shareable& part) : part_(part) {}

  bool is_self_contained(const std::vector<Tokens>& lines) {
    for (const Tokens& line : lines) {
      for (const std::string_view token : line) {
        if (is_name(token)) part_.mentioned.emplace(token);
      }
      if (!line.empty() && line[0] == "#") {
        if (!note_directive(line)) return false;
      } else {
        for (const std::string_view token : line) note_code(token);
      }
      if (brackets_ < 0 || conditions_ < 0) return false;
    }
    const bool complete = previous_ == "}" || previous_ == ";" || previous_ == ")";
    return complete && brackets_ == 0 && conditions_ == 0 && !part_.mentioned.contains("_Pragma") &&
           !part_.mentioned.contains("__COUNTER__") && !part_.mentioned.contains("__func__");
  }

 private:
  bool note_directive(const Tokens& line) {
    const auto word = [&line](std::size_t i) { return i < line.size() ? line[i] : std::string_view(); };
    if (word(1) == "define" || word(1) == "undef") {
      part_.macros.emplace(word(2));
    } else if (word(1) == "if" || word(1) == "ifdef" || word(1) == "ifndef") {
      ++conditions_;
    } else if (word(1) == "endif") {
      --conditions_;
    } else if (word(1) == "pragma" && word(3) == "EXTENSION") {
      part_.setting += format("\n{} {}", word(4), word(6));
    } else {
      return word(1) == "else" || word(1) == "elif" || word(1) == "line" ||
             (word(1) == "pragma" && word(2) == "unroll");
    }
    return true;
  }

  void note_code(std::string_view token) {
    const auto is_one_of = [token](std::string_view marks) {
      return token.size() == 1 && marks.find(token) != std::string_view::npos;
    };
    if (brackets_ == 0 && is_name(previous_) && !previous_.starts_with("__") && is_one_of("([{=;,") &&
        previous_ != "struct" && previous_ != "union" && previous_ != "enum") {
      part_.declared.emplace(previous_);
    }
    brackets_ += is_one_of("([{") ? 1 : is_one_of(")]}") ? -1 : 0;
    previous_ = token;
  }

  Shareable& part_;
  std::string_view previous_;
  int brackets_ = 0;
  int conditions_ = 0;
};

/// Turns `-D` options into definitions. False if there is an option that needs a build of its own.
bool absorb_options(std::string_view options, Shareable& part) {
  if (options.find_first_of("\"'\\") != std::string_view::npos) return false;
  const std::vector<std::string> words = split(options);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].starts_with("-cl-")) {
      part.options += words[i] + ' ';
    } else if (words[i].starts_with("-D")) {
      const std::string definition =
          words[i] == "-D" && i + 1 < words.size() ? words[++i] : words[i].substr(2);
      const std::size_t equals = definition.find('=');
      if (!is_name(definition.substr(0, equals))) return false;
      part.text += format("#define {} {}\n", definition.substr(0, equals),
                          equals == std::string::npos ? "1" : definition.substr(equals + 1));
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace

std::optional<Shareable> make_shareable(std::string_view source, std::string_view options,
                                        const Names& kernels) {
  Shareable part{.declared = kernels, .mentioned = kernels};
  if (!absorb_options(options, part) || !std::all_of(kernels.begin(), kernels.end(), is_name))
    return std::nullopt;
  part.setting = part.options;
  part.text.append(source) += "\n\n";
  const std::string joined = replace_all(part.text, "\\\n", "");
  const auto lines = tokenize(joined);
  if (!lines || !Survey(part).is_self_contained(*lines)) return std::nullopt;
  for (const std::string& macro : part.macros) {
    if (!is_name(macro) || kernels.contains(macro)) return std::nullopt;
    part.declared.erase(macro);
  }
  return part;
}

SharedSource share(std::span<const Shareable* const> parts) {
  SharedSource shared;
  Names taken;
  for (const Shareable* part : parts) {
    // The first user of a name keeps it, so the compiler still refuses one that a built-in has. A later
    // mention is renamed even if it declares nothing, so that no file can lean on its neighbour.
    auto& renamed = shared.renamed.emplace_back();
    Names macros = part->macros;
    for (const std::string& name : part->mentioned) {
      if (!taken.contains(name) || !macros.insert(name).second) continue;
      renamed[name] = format("{}_shared{}", name, shared.renamed.size());
    }
    // Removing a macro of the driver's would change the parts that follow.
    for (const std::string& macro : macros) shared.text += format("#ifdef {0}\n#error {0}\n#endif\n", macro);
    for (const auto& [name, other] : renamed) shared.text += format("#define {} {}\n", name, other);
    shared.text += part->text;
    for (const std::string& macro : macros) shared.text += format("#undef {}\n", macro);
    taken.insert(part->declared.begin(), part->declared.end());
  }
  return shared;
}

}  // namespace cruller::piglit
