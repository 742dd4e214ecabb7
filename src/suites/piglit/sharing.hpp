// Builds the sources of several files as one program. A driver spends far longer on starting a build than
// on the few kernels of one file. Each kernel stays a kernel, with its own text.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cruller::piglit {

using Names = std::set<std::string>;

/// A source whose effect on the text after it can be undone.
struct Shareable {
  std::string text;     ///< With its `-D` options as definitions.
  std::string setting;  ///< Its other options and its extension pragmas. Only equal settings may share.
  std::string options;  ///< The options that remain.
  Names macros;         ///< That it defines or removes.
  Names declared;       ///< At file scope.
  Names mentioned;
};

/// Nothing if the source or its options could change the meaning of a neighbour.
/// `kernels` are those that the tests launch, whose names a macro may have pasted together.
std::optional<Shareable> make_shareable(std::string_view source, std::string_view options,
                                        const Names& kernels);

struct SharedSource {
  std::string text;
  /// For each part, the names that an earlier part had taken, and what they are now.
  std::vector<std::map<std::string, std::string>> renamed;
};

SharedSource share(std::span<const Shareable* const> parts);

}  // namespace cruller::piglit
