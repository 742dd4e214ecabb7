// What the `[config]` and `[test]` sections mean. Both parsers throw Malformed.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "suites/piglit/argument.hpp"
#include "suites/piglit/document.hpp"

namespace cruller::piglit {

constexpr std::uint64_t most_work_items = std::uint64_t{1} << 32;

using Sizes = std::array<std::size_t, 3>;

/// What `[config]` may set for all tests, and each test for itself.
struct LaunchSettings {
  std::string kernel;
  bool expect_failure = false;
  std::size_t dimensions = 1;
  Sizes global{1, 1, 1};
  /// piglit documents NULL as the default, but launches groups of one work-item.
  std::optional<Sizes> local = Sizes{1, 1, 1};
  std::optional<Sizes> offset;
};

struct Config {
  LaunchSettings defaults;
  int oldest_language = 0;  ///< As in `__OPENCL_C_VERSION__`.
  int newest_language = 990;
  std::optional<Entry> platform_regex;
  std::optional<Entry> device_regex;
  std::vector<std::string> platform_extensions;
  std::vector<std::string> device_extensions;
  bool needs_images = false;
  std::optional<Entry> program_file;
  bool binary = false;
  std::string build_options;
  bool expect_build_failure = false;
};

struct Test {
  LaunchSettings launch;
  std::vector<Argument> inputs;
  std::vector<Argument> outputs;
};

Config parse_config(const Document& document, FileKind kind);
Test parse_test(const Section& section, const Config& config);

/// The argument with an index, if there is one.
const Argument* find_argument(const std::vector<Argument>& arguments, cl_uint index);

}  // namespace cruller::piglit
