#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace cruller {

/// The options that reach the cases.
struct Settings {
  std::uint64_t seed = 1;
  bool exhaustive = false;
  bool unpacked = false;      ///< Every case gets a kernel of its own.
  std::string build_options;  ///< `Context` adds them to every build; a verdict may depend on them.
  std::string image_folder;   ///< Where failing images are saved, if anywhere.
  std::size_t workers = 1;    ///< How many workers share the machine's cores.
  bool reproducers = false;   ///< Whether to call `Recorder::offer`.

  std::size_t image_width = 0;  ///< With `image_height`, the benchmarks' image size; 0 for their own.
  std::size_t image_height = 0;
  double sample_seconds = 0;  ///< A benchmark's time budget; 0 for the default.
};

}  // namespace cruller
