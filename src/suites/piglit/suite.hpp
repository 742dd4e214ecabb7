#pragma once

#include <memory>
#include <string>

#include "model/suite.hpp"

namespace cruller::piglit {

/// The piglit program tests in a file or, at any depth, in a folder: a case for each `[test]`, and one for
/// a file that has none. Throws a SetupError if there is no such file. Only listing reads them all.
std::unique_ptr<Suite> make_suite(const std::string& path);

}  // namespace cruller::piglit
