#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "cruller/device.hpp"
#include "opencl/handles.hpp"
#include "opencl/kernel_path.hpp"
#include "opencl/program_builder.hpp"

namespace cruller {

/// The sizes of a launch. With no `local` the driver chooses, and with no `offset` the ids start at 0.
struct LaunchRange {
  std::span<const std::size_t> global;
  std::span<const std::size_t> local{};
  std::span<const std::size_t> offset{};
};

/// A worker's device, with its OpenCL context, its in-order queue and the programs built for it.
class Context {
 public:
  /// `build_options` are added to every build.
  Context(Device device, KernelPath kernels, std::string_view build_options = {});

  const Device& device() const { return device_; }
  const KernelPath& kernels() const { return kernels_; }
  cl_context handle() const { return context_.get(); }
  cl_command_queue queue() const { return queue_.get(); }

  /// Makes another queue the one that all work goes to, and gives back the old one.
  Queue replace_queue(Queue other) { return std::exchange(queue_, std::move(other)); }

  ProgramBuilder& programs() { return programs_; }
  const ProgramBuilder& programs() const { return programs_; }
  /// `ProgramBuilder::cached` for a file in the kernel folders.
  cl_program cached_program(const std::string& file, const std::string& options = {});

  Kernel create_kernel(cl_program program, const std::string& name) const;
  /// The most work-items that a group of this kernel may have.
  std::size_t largest_group(cl_kernel kernel) const;
  Memory create_buffer(cl_mem_flags flags, std::size_t bytes, const void* host = nullptr) const;
  Queue create_queue(cl_command_queue_properties properties) const;

  /// These two enqueue a kernel without waiting, and explain a refusal.
  void launch_on(cl_command_queue commands, cl_kernel kernel, const LaunchRange& range,
                 cl_event* event = nullptr) const;
  void launch(cl_kernel kernel, std::span<const std::size_t> global, std::span<const std::size_t> local = {},
              cl_event* event = nullptr) const {
    launch_on(queue(), kernel, {global, local}, event);
  }
  /// These two wait.
  void read(cl_mem buffer, std::size_t offset, std::size_t bytes, void* host) const;
  void write(cl_mem buffer, std::size_t offset, std::size_t bytes, const void* host) const;
  void finish() const;

 private:
  Device device_;
  KernelPath kernels_;
  Handle<cl_context> context_;
  Queue queue_;
  ProgramBuilder programs_;
};

}  // namespace cruller
