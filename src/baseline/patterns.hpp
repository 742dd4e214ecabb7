// The globs that a written baseline may use in place of a case's name.
#pragma once

#include <string>
#include <vector>

namespace cruller {

/// Globs that match a name and stay within its built-in, in levels from the widest to the narrowest. Level N
/// keeps N of the words of the name's last part, and may leave its widths open:
/// `math/sin/*`, then `math/sin/float*`; `image/read_imagef/*_ties`, then `image/read_imagef/*_R_*_clamp`.
std::vector<std::vector<std::string>> wider_patterns(const std::string& name);

}  // namespace cruller
