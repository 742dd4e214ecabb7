#include "platform/symbols.hpp"

#include <dlfcn.h>

namespace cruller {

void* find_shared_symbol(const char* name) { return dlsym(RTLD_DEFAULT, name); }

}  // namespace cruller
