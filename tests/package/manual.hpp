// The examples of the manual. One in C++ that starts with an `#include` is a whole file, and the last `.cl`
// file that its page has named by then holds the kernel before it. Any other is an excerpt of our sources.
#pragma once

#include <string>

namespace cruller::testing {

/// Adds the whole examples and their kernels to a suite's `utests` and `kernels` folders.
void write_manual_examples(const std::string& project);

}  // namespace cruller::testing
