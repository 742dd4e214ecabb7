// Turns calls into steps. It follows the handles, so it knows which earlier steps each call depends on.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "opencl/call_table.hpp"
#include "repro/host_memory.hpp"

namespace cruller::repro {

/// The memory of an object with `CL_MEM_USE_HOST_PTR`, which is the data of the step that created it.
struct HostPointer {
  StepIndex creation = 0;
  const char* start = nullptr;
};

/// Host memory that a step fills.
struct Output {
  StepIndex step = 0;
  std::string name;  ///< In the step's C text.
  HostView view;
  std::optional<std::string> content;   ///< None until the command is over.
  std::optional<HostPointer> host_ptr;  ///< Of an object that is mapped.
};

/// What is known of a handle.
struct Object {
  std::string name;
  StepIndex creation = 0;
  /// The last step that changed it. Objects that share memory share this.
  std::shared_ptr<std::optional<StepIndex>> last_change = std::make_shared<std::optional<StepIndex>>();

  std::string context;  ///< The name of a buffer's.
  cl_mem_flags flags = 0;
  ImageLayout image;
  std::optional<HostPointer> host_ptr;

  std::vector<StepIndex> unfinished;  ///< The commands of a queue.

  struct KernelArgument {
    StepIndex step;
    std::shared_ptr<Object> memory;
  };
  std::map<std::uint64_t, KernelArgument> arguments;
  std::shared_ptr<Object> program;  ///< Of a kernel.
  /// Launches of a program depend on each other through its variables, which OpenCL C 1.x does not have.
  bool may_have_variables = true;
  std::optional<StepIndex> last_launch;  ///< Of such a program, in this run.
};

class StepWriter {
 public:
  /// Gives the step of a call that is about to be made. The sizes in an invalid one need not fit its memory.
  Step before(const ApiCall& call, StepIndex index, bool is_invalid);
  /// Notes what a successful call made and changed.
  void after(const ApiCall& call, StepIndex index);
  /// The call was not recorded, so a handle that it gave is no longer the object that had that address.
  void forget(const ApiCall& call) { objects_.erase(call.result); }
  void start_run();
  /// The variables for the object and the event that a call gives.
  static std::vector<std::string> results_of(const ApiCall& call, StepIndex index);
  /// The C text for a handle, or for a pointer into SVM or into the host memory of a buffer.
  std::optional<std::string> name_of(std::uint64_t address) const;

  /// In the order of their steps.
  std::vector<Output> outputs;
  /// The step that registered an event callback, by its data.
  std::map<std::uint64_t, StepIndex> callbacks;

 private:
  class Translation;

  struct MappedRegion {
    std::uint64_t memory;
    std::uint64_t pointer;
    cl_map_flags flags;
    std::size_t output;
  };

  struct NamedRegion {
    std::size_t size;
    std::string name;
    bool is_svm;
  };

  /// With the offset of the address in it.
  std::pair<const NamedRegion*, std::size_t> region_at(std::uint64_t address) const;
  bool is_svm(std::uint64_t address) const;
  std::shared_ptr<Object> find(std::uint64_t handle) const;
  void note_creation(const ApiCall& call, const CallSpec& spec, StepIndex index);
  void note_map(const ApiCall& call, const CallSpec& spec, StepIndex index);

  std::unordered_map<std::uint64_t, std::shared_ptr<Object>> objects_;
  std::vector<MappedRegion> mapped_;
  std::map<StepIndex, std::string> late_copies_;  ///< The `at_end` of each map that did not block.
  std::map<std::uint64_t, NamedRegion, std::greater<>> regions_;
};

}  // namespace cruller::repro
