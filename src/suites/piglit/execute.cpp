#include "suites/piglit/execute.hpp"

#include <map>

#include "base/text.hpp"
#include "image/requirement.hpp"
#include "opencl/guarded_buffer.hpp"
#include "suites/piglit/compare.hpp"

namespace cruller::piglit {
namespace {

void require_room(const Device& device, std::size_t largest_group, const Launch& launch) {
  if (!launch.local) return;
  std::size_t work_items = 1;
  for (std::size_t axis = 0; axis < launch.dimensions; ++axis) {
    work_items *= (*launch.local)[axis];
    if ((*launch.local)[axis] > device.max_work_item_sizes.at(axis) || work_items > largest_group) {
      throw Skip("needs a larger work-group than the device allows");
    }
  }
}

/// The OpenCL objects behind a kernel's arguments.
class Bindings {
 public:
  Bindings(const Context& context, cl_kernel kernel) : context_(context), kernel_(kernel) {}

  void bind_input(const Argument& input, Random& random) {
    if (input.kind == Argument::Kind::sampler) {
      const cl_sampler sampler =
          samplers_
              .emplace_back(CRULLER_CL_CREATE(clCreateSampler, context_.handle(), input.normalized,
                                              input.addressing, input.filter))
              .get();
      set(input, sizeof sampler, &sampler);
    } else if (input.content == Argument::Content::null) {
      bind_null(input);
    } else if (input.kind == Argument::Kind::value) {
      set(input, input.bytes(), content_of(input, random).data());
    } else {
      bind_memory(input, CL_MEM_READ_ONLY, content_of(input, random));
    }
  }

  void bind_output(const Argument& output) {
    if (!memory_.contains(output.index)) bind_memory(output, CL_MEM_WRITE_ONLY, poison_for(output));
  }

  Bytes read(const Argument& output) const {
    Bytes bytes = poison_for(output);  // A read that the driver loses must not look like zeros.
    const cl_mem memory = memory_.at(output.index).get();
    if (output.kind == Argument::Kind::buffer) {
      context_.read(memory, 0, bytes.size(), bytes.data());
    } else {
      const Sizes origin{};
      const Sizes region{output.width, output.height, 1};
      CRULLER_CL(clEnqueueReadImage, context_.queue(), memory, CL_TRUE, origin.data(), region.data(), 0, 0,
                 bytes.data(), 0, nullptr, nullptr);
    }
    return bytes;
  }

  void check_guards() const {
    for (const auto& [index, guarded] : guards_) {
      if (const auto damage = guarded.damage(context_))
        throw Failure(format("argument {}: {}", index, *damage));
    }
  }

 private:
  void set(const Argument& argument, std::size_t bytes, const void* value) const {
    const cl_int status = clSetKernelArg(kernel_, argument.index, bytes, value);
    if (status != CL_SUCCESS) throw ClError(format("clSetKernelArg for line {}", argument.line), status);
  }

  /// NULL stands for local memory of the declared size, or else for a null pointer.
  void bind_null(const Argument& input) const {
    if (input.kind == Argument::Kind::value) return set(input, input.bytes(), nullptr);
    if (input.bytes() <= sizeof(cl_mem) ||
        clSetKernelArg(kernel_, input.index, input.bytes(), nullptr) != CL_SUCCESS) {
      set(input, sizeof(cl_mem), nullptr);
    }
  }

  void bind_memory(const Argument& argument, cl_mem_flags image_access, Bytes content) {
    if (content.size() > context_.device().max_allocation)
      throw Skip("needs a larger allocation than the device allows");
    Memory& memory = memory_[argument.index];
    constexpr cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    if (argument.kind == Argument::Kind::buffer) {
      if (GuardedBuffer::suits(context_.device(), flags, content.size(), content.data())) {
        GuardedBuffer guarded(context_, flags, content.size(), content.data(), argument.index);
        memory.reset(guarded.release());
        guards_.emplace(argument.index, std::move(guarded));
      } else {
        memory = context_.create_buffer(flags, content.size(), content.data());
      }
    } else {
      image::require_image(context_, image_access, CL_MEM_OBJECT_IMAGE2D, argument.format);
      const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D,
                                .image_width = argument.width,
                                .image_height = argument.height};
      memory.reset(CRULLER_CL_CREATE(clCreateImage, context_.handle(), image_access | CL_MEM_COPY_HOST_PTR,
                                     &argument.format, &shape, content.data()));
    }
    const cl_mem handle = memory.get();
    set(argument, sizeof handle, &handle);
  }

  const Context& context_;
  cl_kernel kernel_;
  std::map<cl_uint, GuardedBuffer> guards_;
  std::map<cl_uint, Memory> memory_;
  std::vector<Sampler> samplers_;
};

}  // namespace

void check_range(const Device& device, const Launch& launch) {
  require_room(device, device.max_work_group_size, launch);
  std::uint64_t work_items = 1;
  for (const std::size_t size : std::span(launch.global).first(launch.dimensions)) {
    if (size > most_work_items / work_items) {
      throw Failure(format("the global size is past the limit of {} work-items", most_work_items));
    }
    work_items *= size;
  }
}

void execute(const Context& context, cl_program program, const std::string& kernel_name, const Test& test,
             Random random) {
  const Launch& launch = test.launch;
  const Kernel kernel = context.create_kernel(program, kernel_name);
  require_room(context.device(), context.largest_group(kernel.get()), launch);
  Bindings bindings(context, kernel.get());
  for (const Argument& input : test.inputs) bindings.bind_input(input, random);
  for (const Argument& output : test.outputs) bindings.bind_output(output);

  const auto axes = [&](const Sizes& sizes) { return std::span(sizes).first(launch.dimensions); };
  LaunchRange range{axes(launch.global)};
  if (launch.local) range.local = axes(*launch.local);
  if (launch.offset) range.offset = axes(*launch.offset);
  context.launch_on(context.queue(), kernel.get(), range);
  context.finish();
  bindings.check_guards();

  std::vector<std::string> faults;
  for (const Argument& output : test.outputs) {
    const std::string mismatches = describe_mismatches(test, output, bindings.read(output));
    if (launch.expect_failure && mismatches.empty()) {
      faults.push_back(format("argument {} is as listed, but expect_test_fail is set", output.index));
    } else if (!launch.expect_failure && !mismatches.empty()) {
      faults.push_back(mismatches);
    }
  }
  if (!faults.empty()) throw Failure(join(faults, "\n"));
}

}  // namespace cruller::piglit
