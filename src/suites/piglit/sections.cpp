#include "suites/piglit/sections.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "suites/piglit/words.hpp"

namespace cruller::piglit {
namespace {

Sizes parse_sizes(Words& words) {
  Sizes sizes{};
  for (std::size_t& size : sizes) size = words.number("three sizes, each", 0, most_work_items);
  return sizes;
}

std::optional<Sizes> parse_sizes_or_null(Words& words) {
  return words.accept("null") ? std::nullopt : std::optional(parse_sizes(words));
}

/// The keys that both kinds of section have.
void parse_launch_entry(const Entry& entry, std::string_view section, LaunchSettings& launch) {
  Words words(entry);
  if (entry.key == "name") return;
  if (entry.key == "kernel_name") {
    launch.kernel = words.accept("null") ? "" : words.take("a name");
  } else if (entry.key == "expect_test_fail") {
    launch.expect_failure = words.boolean();
  } else if (entry.key == "dimensions") {
    launch.dimensions = words.number("a number", 1, 3);
  } else if (entry.key == "global_size") {
    launch.global = parse_sizes(words);
  } else if (entry.key == "local_size") {
    launch.local = parse_sizes_or_null(words);
  } else if (entry.key == "global_offset") {
    launch.offset = parse_sizes_or_null(words);
  } else {
    throw Malformed(entry.line, format("{} has no key {}", section, quote(entry.key)));
  }
  words.expect_end();
}

int parse_version(const Entry& entry) {
  Words words(entry);
  const auto version = static_cast<int>(words.number("a version, such as 12 for 1.2,", 0, 99));
  words.expect_end();
  return 10 * version;
}

bool parse_flag(const Entry& entry) {
  Words words(entry);
  const bool flag = words.boolean();
  words.expect_end();
  return flag;
}

void check_sizes(const LaunchSettings& launch, std::size_t line) {
  for (std::size_t axis = 0; axis < launch.dimensions; ++axis) {
    if (launch.global[axis] == 0 || (launch.local && (*launch.local)[axis] == 0)) {
      throw Malformed(
          line, format("a global or local size is 0 in dimension {} of {}", axis + 1, launch.dimensions));
    }
  }
}

void add_argument(const Entry& entry, std::vector<Argument>& same_side,
                  const std::vector<Argument>& other_side) {
  Argument argument = parse_argument(entry);
  const Words words(entry);
  if (find_argument(same_side, argument.index) != nullptr) {
    words.refuse(format("argument {} is given twice", argument.index));
  }
  const Argument* other = find_argument(other_side, argument.index);
  const auto is_real_buffer = [](const Argument& each) {
    return each.kind == Argument::Kind::buffer && each.content != Argument::Content::null;
  };
  if (other != nullptr &&
      (!is_real_buffer(*other) || !is_real_buffer(argument) || other->bytes() != argument.bytes())) {
    words.refuse(format("argument {} is also on line {}, so both must be buffers of one size", argument.index,
                        other->line));
  }
  same_side.push_back(std::move(argument));
}

}  // namespace

Config parse_config(const Document& document, FileKind kind) {
  Config config;
  for (const Entry& entry : document.config.entries) {
    if (entry.key == "clc_version_min") {
      config.oldest_language = parse_version(entry);
    } else if (entry.key == "clc_version_max") {
      if (const int version = parse_version(entry); version != 0) config.newest_language = version;
    } else if (entry.key == "platform_regex") {
      config.platform_regex = entry;
    } else if (entry.key == "device_regex") {
      config.device_regex = entry;
    } else if (entry.key == "require_platform_extensions") {
      config.platform_extensions = split(entry.value);
    } else if (entry.key == "require_device_extensions") {
      config.device_extensions = split(entry.value);
    } else if (entry.key == "need_image_support") {
      config.needs_images = parse_flag(entry);
    } else if (entry.key == "build_options") {
      config.build_options = entry.value;
    } else if (entry.key == "expect_build_fail") {
      config.expect_build_failure = parse_flag(entry);
    } else if (entry.key == "program_source_file" || entry.key == "program_binary_file") {
      if (config.program_file || document.program || kind == FileKind::cl)
        throw Malformed(entry.line, "a second program");
      config.program_file = entry;
      config.binary = entry.key == "program_binary_file";
    } else {
      parse_launch_entry(entry, "[config]", config.defaults);
    }
  }
  if (document.program) {
    if (kind == FileKind::cl) throw Malformed(document.program->line, "a second program");
    config.binary = document.program->binary;
  } else if (kind == FileKind::program_test && !config.program_file) {
    throw Malformed(document.config.line, "no program: add [program source] or program_source_file");
  }
  if (config.expect_build_failure && !document.tests.empty()) {
    throw Malformed(document.tests.front().line, "no [test] can run, since expect_build_fail is set");
  }
  return config;
}

Test parse_test(const Section& section, const Config& config) {
  Test test{.launch = config.defaults};
  std::size_t bytes = 0;
  for (const Entry& entry : section.entries) {
    if (entry.key == "arg_in") {
      add_argument(entry, test.inputs, test.outputs);
      bytes += test.inputs.back().bytes();
    } else if (entry.key == "arg_out") {
      add_argument(entry, test.outputs, test.inputs);
      bytes += test.outputs.back().bytes();
    } else {
      parse_launch_entry(entry, "[test]", test.launch);
    }
    if (bytes > most_bytes) {
      throw Malformed(entry.line,
                      format("the arguments together are past the limit of {} MiB", most_bytes / mebibyte));
    }
  }
  if (test.launch.kernel.empty())
    throw Malformed(section.line, "neither this test nor [config] has a kernel_name");
  check_sizes(test.launch, section.line);
  return test;
}

const Argument* find_argument(const std::vector<Argument>& arguments, cl_uint index) {
  const auto found = std::find_if(arguments.begin(), arguments.end(),
                                  [&](const Argument& each) { return each.index == index; });
  return found == arguments.end() ? nullptr : &*found;
}

}  // namespace cruller::piglit
