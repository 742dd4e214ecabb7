#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "cruller/main.hpp"

namespace cruller {

/// All that a worker is told of a run.
struct Settings {
  std::string program;  ///< How the runner was called.
  Kind kind = Kind::test;
  std::string device;  ///< What `--device` was given.
  std::string piglit;  ///< The files to run in place of the runner's own cases, if any.
  double timeout = 60;

  std::uint64_t seed = 1;
  bool exhaustive = false;
  bool unpacked = false;      ///< Every case gets a kernel of its own.
  bool spirv = false;         ///< Kernels reach the driver as SPIR-V.
  std::string build_options;  ///< `Context` adds them to every build; a verdict may depend on them.
  std::string image_folder;   ///< Where failing images are saved, if anywhere.
  std::size_t workers = 1;    ///< How many workers share the machine's cores.
  std::string trace_file;     ///< Where a worker records its OpenCL calls, if anywhere.

  std::size_t image_width = 0;  ///< With `image_height`, the benchmarks' image size; 0 for their own.
  std::size_t image_height = 0;
  double sample_seconds = 0;  ///< A benchmark's time budget; 0 for the default.

  bool list_devices = false;  ///< The worker only names the devices.

  static void fields(auto& self, auto&& field) {
    field("program", self.program);
    field("kind", self.kind);
    field("device", self.device);
    field("piglit", self.piglit);
    field("timeout", self.timeout);
    field("seed", self.seed);
    field("exhaustive", self.exhaustive);
    field("unpacked", self.unpacked);
    field("spirv", self.spirv);
    field("build_options", self.build_options);
    field("image_folder", self.image_folder);
    field("workers", self.workers);
    field("trace_file", self.trace_file);
    field("image_width", self.image_width);
    field("image_height", self.image_height);
    field("sample_seconds", self.sample_seconds);
    field("list_devices", self.list_devices);
  }
};

}  // namespace cruller
