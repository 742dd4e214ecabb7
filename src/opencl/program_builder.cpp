#include "opencl/program_builder.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace cruller {
namespace {

constexpr std::size_t programs_kept = 32;
/// One failed build may be a glitch, which must not fail every later user of the program.
constexpr int failures_to_remember = 2;

}  // namespace

ProgramBuilder::ProgramBuilder(cl_context context, cl_device_id device, BuildOptions run_options)
    : context_(context), device_(device), run_options_(std::move(run_options)) {}

BuildOptions ProgramBuilder::options(std::string_view own) const {
  return BuildOptions(own).followed_by(run_options_);
}

void ProgramBuilder::require(cl_device_info tool, const char* reason) const {
  // The full profile requires both tools, but that is for the cases of clGetDeviceInfo to say, once.
  if (query<cl_bool>(clGetDeviceInfo, device_, tool) == CL_FALSE) throw Skip(format("needs {}", reason));
}

Program ProgramBuilder::from_source(std::string_view source, const BuildOptions& full) const {
  require(CL_DEVICE_COMPILER_AVAILABLE, "a compiler");
  if (spirv_) return spirv_->create_program(context_, source, full);
  const std::string terminated(source);
  const char* text = terminated.c_str();
  Program program(CRULLER_CL_CREATE(clCreateProgramWithSource, context_, 1, &text, nullptr));
  return program;
}

Program ProgramBuilder::built(Program program, const BuildOptions& full) const {
  const cl_int status = clBuildProgram(program.get(), 0, nullptr, full.text().c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS) throw BuildError("clBuildProgram", status, full.text(), log(program.get()));
  return program;
}

Program ProgramBuilder::build(std::string_view source, std::string_view own_options) const {
  const BuildOptions full = options(own_options);
  return built(from_source(source, full), full);
}

cl_program ProgramBuilder::cached(std::string_view source, std::string_view own_options) {
  const auto found = std::ranges::find_if(cache_, [&](const CacheEntry& each) {
    return each.own_options == own_options && each.source == source;
  });
  if (found != cache_.end()) {
    cache_.splice(cache_.begin(), cache_, found);
  } else {
    cache_.push_front({std::string(source), std::string(own_options)});
    if (cache_.size() > programs_kept) cache_.pop_back();
  }
  CacheEntry& entry = cache_.front();
  if (entry.failures >= failures_to_remember) std::rethrow_exception(entry.error);
  try {
    if (!entry.program) entry.program = build(source, own_options);
  } catch (const std::runtime_error&) {
    entry.error = std::current_exception();
    ++entry.failures;
    throw;
  }
  return entry.program.get();
}

Program ProgramBuilder::build_binary(std::string_view binary, std::string_view own_options) const {
  const std::size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  return built(
      Program(CRULLER_CL_CREATE(clCreateProgramWithBinary, context_, 1, &device_, &size, &bytes, nullptr)),
      options(own_options));
}

Program ProgramBuilder::compile(std::string_view source, std::string_view own_options) const {
  const BuildOptions full = options(own_options);
  Program program = from_source(source, full);
  const cl_int status = clCompileProgram(program.get(), 1, &device_, full.text().c_str(), 0, nullptr, nullptr,
                                         nullptr, nullptr);
  if (status != CL_SUCCESS) throw BuildError("clCompileProgram", status, full.text(), log(program.get()));
  return program;
}

Program ProgramBuilder::link(cl_program compiled, const std::string& link_options) const {
  require(CL_DEVICE_LINKER_AVAILABLE, "a linker");
  cl_int status = CL_SUCCESS;
  Program linked(clLinkProgram(context_, 1, &device_, link_options.empty() ? nullptr : link_options.c_str(),
                               1, &compiled, nullptr, nullptr, &status));
  if (status != CL_SUCCESS)
    throw BuildError("clLinkProgram", status, link_options, linked ? log(linked.get()) : "");
  return linked;
}

std::string ProgramBuilder::log(cl_program program) const {
  try {
    return std::string(trim(
        query_text(clGetProgramBuildInfo, program, device_, cl_program_build_info{CL_PROGRAM_BUILD_LOG})));
  } catch (const ClError& error) {
    return format("no build log: {}", error.what());
  }
}

}  // namespace cruller
