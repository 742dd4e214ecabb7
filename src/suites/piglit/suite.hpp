// piglit's program tests. A file is read into a `Document` of entries, and those into a `Config` and `Test`s.
// The files of a batch share one program where they can, each test becomes one `Launch`, and its outputs are
// compared with the listed values. `isolate` runs a failing test again from its own file.
#pragma once

#include <memory>
#include <string>

#include "model/suite.hpp"

namespace cruller::piglit {

/// The piglit program tests in a file or, at any depth, in a folder: a case for each `[test]`, and one for
/// a file that has none. Throws a SetupError if there is no such file. Only listing reads them all.
std::unique_ptr<Suite> make_suite(const std::string& path);

}  // namespace cruller::piglit
