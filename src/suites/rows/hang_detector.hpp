// Gives up on a kernel that loops for ever long before --timeout would.
#pragma once

#include <functional>

#include "suites/rows/pack.hpp"

namespace cruller::rows {

/// As `Pack::run`, but it first times the kernel on harmless inputs. If the real ones take out of all
/// proportion, it calls `on_hang` with a message, which must end the process.
Bytes run_watched(const Context& context, cl_kernel kernel, const Pack& pack,
                  const std::function<void(const std::string&)>& on_hang);

}  // namespace cruller::rows
