#include "repro/kernel_source.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <ranges>
#include <span>
#include <utility>

#include "base/text.hpp"

namespace cruller::repro {
namespace {

/// The lines that hold anything, each with those that continue it.
std::vector<std::string> logical_lines(std::string_view source) {
  std::vector<std::string> lines;
  bool continued = false;
  const std::string text = without_comments(source);
  for (std::string_view line : lines_of(text)) {
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (continued) {
      lines.back().append("\n").append(line);
    } else if (!line.empty()) {
      lines.emplace_back(line);
    }
    continued = line.ends_with('\\');
  }
  return lines;
}

/// Such as "define"; empty for a line of code.
std::string directive_of(const Tokens& tokens) {
  return tokens.size() > 1 && tokens[0] == "#" ? tokens[1] : "";
}

/// Each `-D` as what would follow `#define`.
std::vector<std::string> option_macros(std::string_view build_options) {
  std::vector<std::string> definitions;
  for (std::string word : split(replace_all(std::string(build_options), "-D ", "-D"))) {
    if (!word.starts_with("-D")) continue;
    if (const std::size_t equals = word.find('='); equals != std::string::npos) word[equals] = ' ';
    definitions.push_back(word.substr(2));
  }
  return definitions;
}

/// Removes the sections that the source and the options alone switch off, and the directives round them.
class SectionFilter {
 public:
  explicit SectionFilter(std::string_view build_options) {
    for (const std::string& definition : option_macros(build_options)) {
      if (const Tokens tokens = tokens_of(definition); !tokens.empty()) defined_[tokens[0]] = true;
    }
  }

  std::vector<std::string> filter(const std::vector<std::string>& lines) && {
    for (const std::string& line : lines) take(line);
    return std::move(kept_);
  }

 private:
  using Truth = std::optional<bool>;  ///< None where the driver decides.

  struct Section {
    bool is_on = false;
    bool is_settled = false;  ///< An earlier branch is taken, or the whole section is off.
    bool is_written = false;  ///< Its directives stay.
  };

  Truth is_defined(const std::string& name) const {
    if (const auto found = defined_.find(name); found != defined_.end()) return found->second;
    const auto starts = [&](const char* start) { return name.starts_with(start); };
    if (has_includes_ ||
        std::ranges::any_of(
            std::array{"_", "cl_", "cles_", "CL_", "CLK_", "FP_", "FLT_", "DBL_", "HALF_", "M_"}, starts))
      return {};
    return false;
  }

  /// Knows `defined`, `!`, and either `&&` or `||`.
  Truth evaluate(std::span<const std::string> condition) const {
    for (const auto& [symbol, decisive] : {std::pair{"|", true}, {"&", false}}) {
      const auto split = std::ranges::search_n(condition, 2, std::string(symbol));
      if (split.empty()) continue;
      if (std::ranges::count(condition.begin(), split.begin(), "(") !=
          std::ranges::count(condition.begin(), split.begin(), ")"))
        return {};
      const Truth left = evaluate({condition.begin(), split.begin()});
      const Truth right = evaluate({split.end(), condition.end()});
      return left == decisive || right == decisive ? decisive : left && right ? left : Truth();
    }
    if (condition.size() > 1 && condition[0] == "!")
      return evaluate(condition.subspan(1)).transform(std::logical_not());
    if (condition.size() == 1 && (condition[0] == "0" || condition[0] == "1")) return condition[0] == "1";
    if ((condition.size() == 2 || condition.size() == 4) && condition[0] == "defined")
      return is_defined(condition[condition.size() / 2]);
    return {};
  }

  void take_branch(const std::string& line, const std::string& directive, const Tokens& tokens) {
    Section& section = open_.back();
    const Truth truth =
        section.is_settled    ? false
        : directive == "else" ? true
        : !directive.ends_with("def")
            ? evaluate(std::span(tokens).subspan(2))
            : is_defined(tokens.back()).transform([&](bool is) { return is != directive.ends_with("ndef"); });
    section.is_on = truth.value_or(true);
    section.is_settled = section.is_settled || truth == true;
    if (!truth)
      kept_.push_back(std::exchange(section.is_written, true) ? line : replace_all(line, "elif", "if"));
    if (truth == true && section.is_written) kept_.emplace_back("#else");
  }

  void take(const std::string& line) {
    const Tokens tokens = tokens_of(line);
    const std::string directive = directive_of(tokens);
    const bool is_on = std::ranges::all_of(open_, &Section::is_on);
    if (directive.starts_with("if")) open_.push_back({.is_settled = !is_on});
    if (!open_.empty() && (directive.starts_with("if") || directive.starts_with("el"))) {
      take_branch(line, directive, tokens);
    } else if (!open_.empty() && directive == "endif") {
      if (open_.back().is_written) kept_.push_back(line);
      open_.pop_back();
    } else if (is_on && directive != "line") {
      kept_.push_back(line);
      has_includes_ = has_includes_ || directive == "include";
      if ((directive == "define" || directive == "undef") && tokens.size() > 2)
        defined_[tokens[2]] =
            std::ranges::any_of(open_, &Section::is_written) ? Truth() : directive == "define";
    }
  }

  std::map<std::string, Truth> defined_;
  bool has_includes_ = false;
  std::vector<Section> open_;
  std::vector<std::string> kept_;
};

int nesting_of(const std::string& token) {
  return token.size() != 1                         ? 0
         : std::string_view("({[").contains(token) ? 1
         : std::string_view(")}]").contains(token) ? -1
                                                   : 0;
}

void add_uses(const Tokens& tokens, Names& uses) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!is_identifier(tokens[i])) continue;
    uses.insert(tokens[i]);
    if (i + 1 < tokens.size() && tokens[i + 1] == "(") uses.insert(tokens[i] + '(');
    // The pragmas that enable these types count as their declarations.
    if (tokens[i].contains("double")) uses.insert("cl_khr_fp64 type");
    if (tokens[i].contains("half")) uses.insert("cl_khr_fp16 type");
  }
}

}  // namespace

KernelSource::KernelSource(std::string_view source, std::string_view build_options) {
  Macros macros;
  for (const std::string& definition : option_macros(build_options)) macros.define(definition);
  std::string text;
  Tokens tokens;
  Names uses;
  int depth = 0;
  for (const std::string& line : SectionFilter(build_options).filter(logical_lines(source))) {
    const Tokens more = tokens_of(line);
    const bool is_directive = trim(line).starts_with('#');
    if (is_directive && text.empty()) {
      add_directive(line, macros);
      continue;
    }
    text += line + '\n';
    if (is_directive) {
      add_uses(more, uses);
      continue;
    }
    tokens.append_range(more);
    for (const std::string& token : more) depth += nesting_of(token);
    if (depth > 0) continue;
    const Tokens expanded = macros.expand(tokens, uses);
    const int open = std::ranges::fold_left(expanded | std::views::transform(nesting_of), 0, std::plus());
    if (open > 0 || (!expanded.empty() && expanded.back() != ";" && expanded.back() != "}")) continue;
    add_declaration(std::exchange(text, {}), expanded, std::exchange(uses, {}));
    tokens.clear();
  }
  add_uses(tokens, uses);
  if (!text.empty()) pieces_.push_back({.text = text, .uses = uses});
}

void KernelSource::add_directive(const std::string& line, Macros& macros) {
  const Tokens tokens = tokens_of(line);
  const std::string directive = directive_of(tokens);
  Piece& piece = pieces_.emplace_back(line + '\n');
  if (directive == "define" && tokens.size() > 2) {
    piece.declares = {tokens[2]};
    add_uses(macros.define(std::string_view(line).substr(line.find(directive) + directive.size())),
             piece.uses);
  } else if (directive == "undef" && tokens.size() > 2) {
    piece.declares = {tokens[2]};
    macros.undefine(tokens[2]);
  } else if (directive == "pragma") {
    for (const std::string extension : {"cl_khr_fp64", "cl_khr_fp16"}) {
      if (line.contains(extension)) piece.declares = {extension + " type"};
    }
  } else {
    piece.kind = directive.starts_with("if")   ? Kind::opens_section
                 : directive.starts_with("el") ? Kind::continues_section
                 : directive == "endif"        ? Kind::closes_section
                                               : Kind::declaration;
    add_uses(tokens, piece.uses);
  }
}

void KernelSource::add_declaration(std::string text, const Tokens& expanded, Names uses) {
  Piece& piece = pieces_.emplace_back(std::move(text), Kind::declaration, Names(), std::move(uses));
  add_uses(expanded, piece.uses);
  const auto has = [&](const char* word) { return std::ranges::contains(expanded, word); };
  int depth = 0;
  bool is_kernel = false;
  bool in_initialiser = false;
  bool in_enum = false;
  for (const auto& [token, next] : expanded | std::views::pairwise) {
    depth += nesting_of(token);
    if (depth == 1 && in_enum && is_identifier(token)) piece.declares.insert(token);
    if (depth > 0) continue;
    is_kernel = is_kernel || token == "kernel" || token == "__kernel";
    in_initialiser = token == "=" || (in_initialiser && token != ";" && token != ",");
    in_enum = token == "enum" || (in_enum && token != ";");
    if (!is_identifier(token) || in_initialiser ||
        std::ranges::contains(std::array{"__attribute__", "struct", "union", "enum"}, token))
      continue;
    if (next == "(") {
      piece.declares.insert(token + '(');
      if (std::exchange(is_kernel, false) && !std::ranges::contains(kernels_, token))
        kernels_.push_back(token);
    } else if (std::string_view("[=;,{").contains(next) || (next == "__attribute__" && has("typedef"))) {
      piece.declares.insert(token);
    }
  }
}

std::string KernelSource::only(const Names& kernels) const {
  Names needed;
  for (const std::string& kernel : kernels) needed.insert(kernel + '(');
  std::vector<bool> kept(pieces_.size());
  for (bool grown = true; std::exchange(grown, false);) {
    const auto keep = [&](std::size_t index) {
      if (kept[index]) return;
      kept[index] = grown = true;
      needed.insert_range(pieces_[index].uses);
    };
    // The directives of the open sections, and whether anything within each is kept.
    std::vector<std::pair<std::vector<std::size_t>, bool>> sections(1);
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      const Piece& piece = pieces_[i];
      if (piece.kind == Kind::opens_section) sections.emplace_back();
      if (piece.kind != Kind::declaration) {
        sections.back().first.push_back(i);
      } else if (piece.declares.empty() || std::ranges::any_of(piece.declares, [&](const auto& name) {
                   return needed.contains(name);
                 })) {
        keep(i);
        for (auto& section : sections) section.second = true;
      }
      if (piece.kind != Kind::closes_section || sections.size() == 1) continue;
      if (sections.back().second) std::ranges::for_each(sections.back().first, keep);
      sections.pop_back();
    }
  }
  std::string text;
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    if (kept[i]) text += pieces_[i].text;
  }
  return text;
}

}  // namespace cruller::repro
