#include "platform/threads.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "platform/files.hpp"

namespace cruller {

bool other_thread_is_busy() {
  const std::unique_ptr<DIR, int (*)(DIR*)> threads(opendir("/proc/self/task"), closedir);
  const std::string own = std::to_string(gettid());
  while (const dirent* entry = threads ? readdir(threads.get()) : nullptr) {
    const std::string thread = entry->d_name;
    if (thread == own || thread.starts_with('.')) continue;
    const Descriptor file(openat(dirfd(threads.get()), (thread + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 64> start{};
    if (!file || read(file.get(), start.data(), start.size() - 1) <= 0) continue;
    // The state follows the thread's name, which stands in parentheses.
    const std::string_view line = start.data();
    if (line.contains(") R ") || line.contains(") D ")) return true;
  }
  return false;
}

}  // namespace cruller
