// Enough of the C preprocessor to learn which names a piece of a kernel's source declares and uses.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace cruller::repro {

using Tokens = std::vector<std::string>;
using Names = std::set<std::string>;

/// Of text without comments. Every punctuator but `##` is split into its characters.
Tokens tokens_of(std::string_view text);
bool is_identifier(std::string_view token);
std::string without_comments(std::string_view source);

class Macros {
 public:
  /// Takes what follows `#define`, and gives the tokens of the body that are no parameters.
  Tokens define(std::string_view definition);
  void undefine(const std::string& name) { macros_.erase(name); }

  /// Adds each macro that it expands to `used`.
  Tokens expand(const Tokens& tokens, Names& used) const;

 private:
  struct Macro {
    bool takes_arguments = false;
    Tokens parameters;  ///< The last is `__VA_ARGS__` if it takes any number.
    Tokens body;
  };
  class Expansion;

  std::map<std::string, Macro> macros_;
};

}  // namespace cruller::repro
