#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cruller {

/// The options of a build, and what they mean for a verdict. Versions are as in `__OPENCL_C_VERSION__`.
class BuildOptions {
 public:
  explicit BuildOptions(std::string_view text = {});

  /// These and then `later`. If that names a language, it replaces ours.
  BuildOptions followed_by(const BuildOptions& later) const;
  /// These, in a language of the caller's choice unless they name one. Version 0 adds nothing.
  BuildOptions or_language(int version) const;

  /// What the driver is given.
  const std::string& text() const { return text_; }
  bool has(std::string_view option) const;
  /// The version that `-cl-std` names, or 0. Without one, a driver compiles its newest OpenCL C 1.x.
  int language() const;

  // Each of these three holds also where another option implies it.
  bool unsafe_math() const { return has("-cl-fast-relaxed-math") || has("-cl-unsafe-math-optimizations"); }
  bool signless_zeros() const { return unsafe_math() || has("-cl-no-signed-zeros"); }
  bool finite_only() const { return unsafe_math() || has("-cl-finite-math-only"); }

 private:
  std::string text_;
  std::vector<std::string> words_;
  std::string language_word_;  ///< The last `-cl-std`, which is the one that counts.
};

}  // namespace cruller
