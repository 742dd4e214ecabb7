#pragma once

#include <string_view>

#include "opencl/guarded_buffer.hpp"

namespace cruller {

/// Waits for the queue, and throws a Failure if a guard was written to. `remark` ends its message.
void check_guards(const GuardedBuffer& buffer, const Context& context, std::string_view remark);

}  // namespace cruller
