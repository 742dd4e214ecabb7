// How `--spirv` makes a module, as data, so that a reproducer can have one made from less source.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cruller {

struct SpirvRecipe {
  std::vector<std::string> compiler;
  std::vector<std::string> translator;
  std::string options;
  std::string source;

  /// Runs the tools. Throws a Skip if they give no valid module.
  std::string make_module() const;

  static void fields(auto& self, auto&& field) {
    field("compiler", self.compiler);
    field("translator", self.translator);
    field("options", self.options);
    field("source", self.source);
  }
};

/// Nothing unless the module is the last that this thread has had translated.
std::optional<SpirvRecipe> recipe_of(std::string_view module);

}  // namespace cruller
