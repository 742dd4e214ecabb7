#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "repro/macros.hpp"

namespace cruller::repro {

/// An OpenCL C source as its declarations and directives, so that some kernels can be cut out of it with what
/// they need. It does not know the driver's macros or all of C, so try the result before you trust it.
class KernelSource {
 public:
  KernelSource(std::string_view source, std::string_view build_options);

  /// In the order of the source.
  const std::vector<std::string>& kernels() const { return kernels_; }
  /// Without comments, other kernels, unused functions, types and macros, and sections that are switched off.
  std::string only(const Names& kernels) const;

 private:
  enum class Kind { declaration, opens_section, continues_section, closes_section };

  /// The name of a function has a `(` after it, so that a variable of that name does not count as a use.
  struct Piece {
    std::string text;
    Kind kind = Kind::declaration;
    Names declares;  ///< A declaration with none is always kept.
    Names uses;
  };

  void add_directive(const std::string& line, Macros& macros);
  void add_declaration(std::string text, const Tokens& expanded, Names uses);

  std::vector<Piece> pieces_;
  std::vector<std::string> kernels_;
};

}  // namespace cruller::repro
