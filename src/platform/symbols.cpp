#include "platform/symbols.hpp"

#include <dlfcn.h>

namespace cruller {

void* find_shared_symbol(const char* name) { return dlsym(RTLD_DEFAULT, name); }

std::expected<void, std::string> load_library(const std::string& name) {
  if (dlopen(name.c_str(), RTLD_LAZY) == nullptr) return std::unexpected(dlerror());
  return {};
}

}  // namespace cruller
