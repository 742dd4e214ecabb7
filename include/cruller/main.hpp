#pragma once

#include <initializer_list>

namespace cruller {

/// Which of the registered cases a runner runs.
enum class Kind { test, benchmark };

/// The whole of a runner; returns its exit code. A relative kernel folder counts from the executable's.
int run_main(int argc, char** argv, Kind kind, std::initializer_list<const char*> kernel_folders);

}  // namespace cruller
