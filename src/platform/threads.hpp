#pragma once

namespace cruller {

/// Whether another thread of this process is running, or waits only for a core or a disk.
bool other_thread_is_busy();

}  // namespace cruller
