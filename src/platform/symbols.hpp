#pragma once

#include <expected>
#include <string>

namespace cruller {

/// The first definition of a function among the shared libraries of this process; null if there is none.
void* find_shared_symbol(const char* name);

/// Loads a shared library for the rest of this process, or gives the reason why it does not load.
std::expected<void, std::string> load_library(const std::string& name);

}  // namespace cruller
