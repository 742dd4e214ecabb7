#include "suites/piglit/program.hpp"

#include <regex.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>

#include "base/text.hpp"
#include "repro/recorder.hpp"

namespace cruller::piglit {
namespace {

void require_match(const std::optional<Entry>& pattern, const std::string& name) {
  if (!pattern) return;
  regex_t compiled;
  if (regcomp(&compiled, pattern->value.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    throw Malformed(pattern->line, quote(pattern->value) + " is no POSIX regular expression");
  }
  const bool matches = regexec(&compiled, name.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  if (!matches) throw Skip(format("needs {} {}", pattern->key, pattern->value));
}

void require_capabilities(const Config& config, const Device& device) {
  require_match(config.platform_regex, device.platform_name);
  require_match(config.device_regex, device.name);
  const auto offered =
      split(query_text(clGetPlatformInfo, device.platform, cl_platform_info{CL_PLATFORM_EXTENSIONS}));
  for (const std::string& extension : config.platform_extensions) {
    if (std::find(offered.begin(), offered.end(), extension) == offered.end())
      throw Skip("needs " + extension);
  }
  for (const std::string& extension : config.device_extensions) {
    if (const std::string lack = device.lacks(extension); !lack.empty()) throw Skip(lack);
  }
  if (config.needs_images && !device.images) throw Skip("needs image support");
}

/// A 3.x device names here the newest language whose features it has in full, which is what the files mean.
int language_of(const Device& device) {
  int major = 1;
  int minor = 0;
  std::sscanf(query_text(clGetDeviceInfo, device.id, cl_device_info{CL_DEVICE_OPENCL_C_VERSION}).c_str(),
              "OpenCL C %d.%d", &major, &minor);
  return 100 * major + 10 * minor;
}

std::string options_for(const Config& config, const Device& device) {
  const int language = std::min(language_of(device), config.newest_language);
  if (language < config.oldest_language) {
    throw Skip(
        format("needs OpenCL C {}.{}", config.oldest_language / 100, config.oldest_language / 10 % 10));
  }
  // No option names 1.0.
  return BuildOptions(config.build_options).or_language(std::max(language, 110)).text();
}

std::string read_program(const std::filesystem::path& file, bool binary) {
  return binary ? read_bytes(file) : KernelPath({file.parent_path()}).source(file);
}

}  // namespace

ProgramText program_text(const std::string& path, const Document& document, const Config& config,
                         const Device& device) {
  const std::filesystem::path file = std::filesystem::absolute(path);
  ProgramText text{.binary = config.binary};
  if (document.program) {
    const std::string line = config.binary ? "" : format("#line {}\n", document.program->line + 1);
    text.content = line + document.program->text;
  } else if (config.program_file) {
    const std::filesystem::path named = file.parent_path() / config.program_file->value;
    std::error_code ignored;
    if (!is_regular_file(named, ignored))
      throw Malformed(config.program_file->line, "there is no file " + named.string());
    text.content = read_program(named, config.binary);
  } else {
    text.content = read_program(file, false);
  }
  require_capabilities(config, device);
  text.options = options_for(config, device);
  return text;
}

Program build(const Context& context, const ProgramText& text) {
  return text.binary ? context.programs().build_binary(text.content, text.options)
                     : context.programs().build(text.content, text.options);
}

void check_build(const Context& context, const ProgramText& text, const Config& config) {
  // Running out of memory, say, is not the refusal that a file may ask for.
  constexpr std::array<cl_int, 3> refusals{CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS,
                                           CL_INVALID_BINARY};
  Program program;
  try {
    program = build(context, text);
  } catch (const BuildError& error) {
    if (!config.expect_build_failure || !std::ranges::contains(refusals, error.status)) throw;
    // A refusal says nothing of the file if the run's options or a broken compiler refuse every program.
    context.programs().build("kernel void empty(void) {}");
    return;
  }
  if (config.expect_build_failure) {
    repro::expect_status(refusals);
    throw Failure("the program built, but expect_build_fail is set",
                  Cause(FailureKind::assertion).add("expected", "a build error"));
  }
  if (!config.defaults.kernel.empty()) context.create_kernel(program.get(), config.defaults.kernel);
}

}  // namespace cruller::piglit
