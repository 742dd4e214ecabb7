// How the smallest pieces of a kernel are written.
#pragma once

#include <string>

#include "suites/random/tree.hpp"

namespace cruller::generated {

/// An expression's text, and how tightly it binds.
struct Text {
  enum Level : std::uint8_t { postfix, unary, binary };

  /// In parentheses if it binds less tightly than `needed`.
  std::string at(Level needed) const { return level > needed ? '(' + text + ')' : text; }

  std::string text;
  Level level = postfix;
};

/// What the kernel calls a variable that is not automatic.
std::string outer_name(const Program& program, std::size_t variable);

/// A scalar as a constant of exactly its type.
std::string constant_text(Scalar type, std::uint64_t bits);

/// What follows the dot.
std::string lanes_text(const Node& swizzle);

/// A size_t.
Text id_text(const Node& node, const Shape& shape);

}  // namespace cruller::generated
