#pragma once

namespace cruller {

/// The first definition of a function among the shared libraries of this process; null if there is none.
void* find_shared_symbol(const char* name);

}  // namespace cruller
