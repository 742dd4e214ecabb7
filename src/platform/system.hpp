// Facts about this process and its machine.
#pragma once

#include <cstddef>
#include <cstdio>
#include <optional>

namespace cruller {

/// How many cores this process may run on.
std::size_t usable_cores();
bool may_use_every_core();

/// The most memory that this process has held, in bytes.
std::size_t peak_memory();

/// Standard output as it was at the first call, since a test that runs in this process may redirect it.
std::FILE* console();
/// The width of the terminal that is standard output; nothing if it is none.
std::optional<std::size_t> terminal_columns();

}  // namespace cruller
