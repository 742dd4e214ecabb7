#include "repro/macros.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>

namespace cruller::repro {
namespace {

/// Ends the expansion of macros that never come to an end, or grow without bounds.
constexpr long most_tokens_expanded = 1 << 20;

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// The length of the string or character literal with which the text starts.
std::size_t literal_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2U : 1U;
  return std::min(end + 1, text.size());
}

}  // namespace

bool is_identifier(std::string_view token) {
  return !token.empty() && is_word_letter(token[0]) &&
         std::isdigit(static_cast<unsigned char>(token[0])) == 0;
}

Tokens tokens_of(std::string_view text) {
  Tokens tokens;
  while (!text.empty()) {
    std::size_t length = text.starts_with("##") ? 2 : 1;
    if (text[0] == '"' || text[0] == '\'') length = literal_length(text);
    if (is_word_letter(text[0]))
      length = static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_letter) - text.begin());
    if (std::isspace(static_cast<unsigned char>(text[0])) == 0 && text[0] != '\\')
      tokens.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return tokens;
}

std::string without_comments(std::string_view source) {
  std::string text;
  while (!source.empty()) {
    std::size_t length = source[0] == '"' || source[0] == '\'' ? literal_length(source) : 1;
    if (source.starts_with("//")) {
      length = std::min(source.find('\n'), source.size());
    } else if (source.starts_with("/*")) {
      length = std::min(source.find("*/", 2), source.size() - 2) + 2;
      text += ' ';
    } else {
      text += source.substr(0, length);
    }
    source.remove_prefix(length);
  }
  return text;
}

Tokens Macros::define(std::string_view definition) {
  const Tokens tokens = tokens_of(definition);
  if (tokens.empty()) return {};
  Macro macro{.takes_arguments =
                  definition.substr(definition.find(tokens[0]) + tokens[0].size()).starts_with('(')};
  auto next = tokens.begin() + 1;
  if (macro.takes_arguments) {
    for (; next != tokens.end() && *next != ")"; ++next) {
      if (is_identifier(*next)) macro.parameters.push_back(*next);
    }
    if (next[-1] == ".") macro.parameters.emplace_back("__VA_ARGS__");
    if (next != tokens.end()) ++next;
  }
  macro.body.assign(next, tokens.end());
  Tokens others = macro.body;
  std::erase_if(others,
                [&](const std::string& token) { return std::ranges::contains(macro.parameters, token); });
  macros_[tokens[0]] = std::move(macro);
  return others;
}

class Macros::Expansion {
 public:
  Expansion(const Macros& macros, Names& used) : macros_(macros.macros_), used_(used) {}

  Tokens expand(const Tokens& tokens) {
    Tokens pending(tokens.rbegin(), tokens.rend());
    Tokens expanded;
    while (skip_ends(pending) && --budget_ > 0) {
      const std::string token = take(pending);
      const auto found = macros_.find(token);
      if (found == macros_.end() || std::ranges::contains(open_, token) ||
          (found->second.takes_arguments && (!skip_ends(pending) || pending.back() != "("))) {
        expanded.push_back(token);
        continue;
      }
      used_.insert(token);
      const Macro& macro = found->second;
      const Tokens body =
          substitute(macro, macro.takes_arguments ? take_arguments(macro, pending) : std::vector<Tokens>());
      open_.push_back(token);
      pending.emplace_back();
      pending.append_range(body | std::views::reverse);
    }
    return expanded;
  }

 private:
  static std::string take(Tokens& pending) {
    std::string token = std::move(pending.back());
    pending.pop_back();
    return token;
  }

  /// An empty token marks the end of a macro's body. Returns whether any other is left.
  bool skip_ends(Tokens& pending) {
    for (; !pending.empty() && pending.back().empty(); pending.pop_back()) open_.pop_back();
    return !pending.empty();
  }

  std::vector<Tokens> take_arguments(const Macro& macro, Tokens& pending) {
    std::vector<Tokens> arguments(1);
    pending.pop_back();
    for (int depth = 0; skip_ends(pending);) {
      std::string token = take(pending);
      depth += token == "(" ? 1 : token == ")" ? -1 : 0;
      if (depth < 0) break;
      if (token == "," && depth == 0 && arguments.size() < macro.parameters.size()) {
        arguments.emplace_back();
      } else {
        arguments.back().push_back(std::move(token));
      }
    }
    arguments.resize(macro.parameters.size());
    return arguments;
  }

  Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments) {
    const Tokens& body = macro.body;
    Tokens result;
    bool has_left = false;  // Whether `##` has something to paste to.
    for (std::size_t i = 0; i < body.size(); ++i) {
      if (body[i] == "##" || body[i] == "#") continue;
      const bool pasted = i > 0 && body[i - 1] == "##";
      Tokens piece{body[i]};
      if (const auto parameter = std::ranges::find(macro.parameters, body[i]);
          parameter != macro.parameters.end()) {
        piece = arguments[static_cast<std::size_t>(parameter - macro.parameters.begin())];
        if (i > 0 && body[i - 1] == "#") {
          piece = {"\"\""};
        } else if (!pasted && (i + 1 == body.size() || body[i + 1] != "##")) {
          piece = expand(piece);
        }
      }
      const bool joins = pasted && has_left && !piece.empty() && result.back() != ",";
      if (joins) result.back() += piece.front();
      result.append_range(piece | std::views::drop(joins ? 1 : 0));
      has_left = !piece.empty() || (pasted && has_left);
    }
    return result;
  }

  const std::map<std::string, Macro>& macros_;
  Names& used_;
  Tokens open_;  ///< The macros whose bodies are being read, which do not expand again.
  long budget_ = most_tokens_expanded;
};

Tokens Macros::expand(const Tokens& tokens, Names& used) const {
  return Expansion(*this, used).expand(tokens);
}

}  // namespace cruller::repro
