#include "opencl/spirv_translator.hpp"

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "opencl/call_table.hpp"
#include "opencl/spirv_recipe.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "platform/temporary_folder.hpp"

namespace cruller {
namespace {

/// The releases of LLVM whose tools are looked for under names such as clang-15.
constexpr int oldest_llvm = 14;
constexpr int newest_llvm = 40;
/// Every llvm-spirv of those releases can write SPIR-V 1.4.
constexpr int newest_minor_version = 4;
/// Below the default `--timeout`, so that a tool which hangs is not taken for the driver.
constexpr double seconds_for_a_tool = 30;

thread_local SpirvRecipe last_recipe;
thread_local std::string last_module;

/// The newest SPIR-V 1.x that both the device and the tools know, or -1.
int minor_version_for(const Device& device) {
  if (device.version < 210 && !device.has("cl_khr_il_program")) return -1;
  const std::vector<std::string> languages =
      split(query_text(clGetDeviceInfo, device.id, cl_device_info{CL_DEVICE_IL_VERSION}));
  int minor = newest_minor_version;
  while (minor >= 0 && !std::ranges::contains(languages, format("SPIR-V_1.{}", minor))) --minor;
  return minor;
}

/// The two tools must be of one release, since bitcode passes between them.
std::string suffix_of_tools() {
  for (int release = newest_llvm; release >= oldest_llvm; --release) {
    const std::string suffix = format("-{}", release);
    if (is_on_path("clang" + suffix) && is_on_path("llvm-spirv" + suffix)) return suffix;
  }
  if (is_on_path("clang") && is_on_path("llvm-spirv")) return "";
  throw SetupError(
      "--spirv needs clang and llvm-spirv of one release, such as the packages clang-15 and llvm-spirv-15");
}

void run_tool(const std::vector<std::string>& command, const TemporaryFolder& folder) {
  Process tool(command.front(), command);
  const Ending ending = tool.end(seconds_for_a_tool);
  if (ending.clean()) return;
  const std::string output = replace_all(tool.take_output().text, folder.path(""), "");
  const std::vector<std::string_view> lines = lines_of(trim(output));
  const auto error =
      std::ranges::find_if(lines, [](std::string_view line) { return line.contains("error"); });
  throw Skip(format("cannot be translated to SPIR-V: {} {}: {}", command.front(), ending.describe(),
                    lines.empty()          ? ""
                    : error != lines.end() ? *error
                                           : lines.front()));
}

}  // namespace

SpirvTranslator::SpirvTranslator(const Device& device) : create_with_il_(clCreateProgramWithIL) {
  const int minor_version = minor_version_for(device);
  if (device.version < 210 && minor_version >= 0) {
    create_with_il_ = reinterpret_cast<decltype(create_with_il_)>(
        clGetExtensionFunctionAddressForPlatform(device.platform, "clCreateProgramWithILKHR"));
  }
  if (minor_version < 0 || create_with_il_ == nullptr)
    throw SetupError(format("--spirv: {} takes no SPIR-V", device.name));
  const std::string suffix = suffix_of_tools();
  if (!is_on_path("spirv-val")) throw SetupError("--spirv needs spirv-val, from the package spirv-tools");

  const bool wide = query<cl_uint>(clGetDeviceInfo, device.id, cl_device_info{CL_DEVICE_ADDRESS_BITS}) == 64;
  // The optimising is left to the driver, which `optnone` would keep from it.
  compiler_ =
      split(format("clang{} -c -x cl -target {} -emit-llvm -O0 -Xclang -disable-O0-optnone -Xclang "
                   "-finclude-default-header -Xclang -cl-ext=-all,+{} -D__OPENCL_VERSION__={}",
                   suffix, wide ? "spir64" : "spir", join(device.extensions, ",+"), device.version));
  translator_ = {"llvm-spirv" + suffix, format("--spirv-max-version=1.{}", minor_version)};
}

std::string SpirvTranslator::translate(std::string_view source, const BuildOptions& options) const {
  last_recipe = {compiler_, translator_, options.text(), std::string(source)};
  last_module.clear();
  return last_module = last_recipe.make_module();
}

std::optional<SpirvRecipe> recipe_of(std::string_view module) {
  return !module.empty() && module == last_module ? std::optional(last_recipe) : std::nullopt;
}

std::string SpirvRecipe::make_module() const {
  const TemporaryFolder folder;
  const auto run = [&](std::vector<std::string> command, const std::vector<std::string>& more) {
    command.append_range(more);
    run_tool(command, folder);
  };
  folder.write("kernel.cl", source);
  // clang knows no OpenCL C 3.1. It reads the options from a file, with their quotes.
  folder.write("options", replace_all(options, "-cl-std=CL3.1", "-cl-std=CL3.0"));
  run(compiler, {'@' + folder.path("options"), folder.path("kernel.cl"), "-o", folder.path("kernel.bc")});
  run(translator, {folder.path("kernel.bc"), "-o", folder.path("kernel.spv")});
  // llvm-spirv writes some invalid modules, for which the driver would be blamed.
  run({"spirv-val"}, {folder.path("kernel.spv")});
  return read_bytes(folder.path("kernel.spv"));
}

Program SpirvTranslator::create_program(cl_context context, std::string_view source,
                                        const BuildOptions& options) const {
  const std::string module = translate(source, options);
  cl_int status = CL_SUCCESS;
  Program program(create_with_il_(context, module.data(), module.size(), &status));
  check(status, "clCreateProgramWithIL");
  return program;
}

void refuse_programs_from_source() {
  call_table().clCreateProgramWithSource = [](cl_context, cl_uint, const char**, const size_t*,
                                              cl_int*) -> cl_program {
    throw Skip("it calls clCreateProgramWithSource itself, so it cannot go through SPIR-V");
  };
}

}  // namespace cruller
