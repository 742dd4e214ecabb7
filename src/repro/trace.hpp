// A reproducer is made in three stages. A worker runs the failing case again, and the recorder appends each
// OpenCL call to a file before it is made, as C text with the earlier calls that it depends on. So the
// trace survives a crash or a hang. The suite adds what the outputs should have been. The runner then reads
// the trace, and `reduce` picks the calls that lead to the failure; `c_program` writes them out with only the
// kernels that they need. Each such draft is compiled and run, and the smallest that still fails is kept.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cruller/opencl.hpp"
#include "opencl/spirv_recipe.hpp"

namespace cruller::repro {

/// Counts the steps of a trace.
using StepIndex = std::size_t;

enum class Role {
  setup,        ///< Creates or prepares an object.
  command,      ///< Gives the device work, which may go on after the call.
  wait,         ///< Orders other steps, and is kept with any of those that it `follows`.
  query,        ///< Changes nothing.
  unsupported,  ///< The recorder cannot write it as C.
};

/// One call. In its C text, `@N` stands for the number that step N gets in the program, and `@check` for
/// the function that looks at the status.
struct Step {
  std::string function;
  Role role = Role::setup;
  std::size_t run = 0;
  std::string code;
  std::string at_end;  ///< Runs once all queues have finished.
  std::vector<StepIndex> needs;
  std::vector<StepIndex> follows;
  bool blocks = false;  ///< The commands before it are over when it returns.

  std::string data;    ///< The content of its array `data@N`.
  std::string host;    ///< What its array `host@N` holds before the call fills it.
  std::string source;  ///< Of a program that it creates.
  std::string text;    ///< The options of a build, or the name of a kernel.
  /// If `data` is a module that was made from `source`.
  std::optional<SpirvRecipe> recipe;

  /// Of a sub-buffer, whose parent is the first that it `needs`.
  std::size_t origin = 0;
  std::size_t size = 0;
  std::string as_plain_buffer;  ///< Creates a buffer of the same content in its place.

  std::string allowed;           ///< The codes that it must give, if its status is what the case is about.
  std::optional<cl_int> status;  ///< None if the call never returned.

  bool failed() const { return status.value_or(CL_SUCCESS) != CL_SUCCESS; }

  static void fields(auto& self, auto&& field) {
    field("function", self.function);
    field("role", self.role);
    field("run", self.run);
    field("code", self.code);
    field("at_end", self.at_end);
    field("needs", self.needs);
    field("follows", self.follows);
    field("blocks", self.blocks);
    field("data", self.data);
    field("host", self.host);
    field("source", self.source);
    field("text", self.text);
    field("recipe", self.recipe);
    field("origin", self.origin);
    field("size", self.size);
    field("as_plain_buffer", self.as_plain_buffer);
    field("allowed", self.allowed);
  }
};

/// What the program checks after its last call.
struct Check {
  enum class Kind {
    expected,  ///< It says what is right.
    seen,      ///< It says what an output held. The bug is there while all such checks hold.
    premise,   ///< It says what an output held. Unless that holds, the expected values do not apply.
    rejection  ///< The run's outputs so far are wrong, and nobody said what is right.
  };

  Kind kind = Kind::expected;
  std::size_t run = 0;
  StepIndex step = 0;
  std::string code;                   ///< A C expression that is true while the bug is there, if any.
  std::optional<char> required_byte;  ///< If that is all that it asks for.

  static void fields(auto& self, auto&& field) {
    field("kind", self.kind);
    field("run", self.run);
    field("step", self.step);
    field("code", self.code);
    field("required_byte", self.required_byte);
  }
};

/// One entry of a trace file.
struct TraceEntry {
  std::optional<Step> step;
  std::optional<Check> check;
  std::optional<StepIndex> returned;  ///< With `status`.
  cl_int status = CL_SUCCESS;
  std::optional<StepIndex> judged;  ///< With `allowed`.
  std::string allowed;

  static void fields(auto& self, auto&& field) {
    field("step", self.step);
    field("check", self.check);
    field("returned", self.returned);
    field("status", self.status);
    field("judged", self.judged);
    field("allowed", self.allowed);
  }
};

struct Trace {
  std::vector<Step> steps;
  std::vector<Check> checks;
};

std::string to_bytes(const TraceEntry& entry);
/// An entry that the worker's death cut short is left out.
Trace parse_trace(std::string_view bytes);

}  // namespace cruller::repro
