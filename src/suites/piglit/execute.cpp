#include "suites/piglit/execute.hpp"

#include "base/text.hpp"
#include "image/requirement.hpp"
#include "suites/piglit/compare.hpp"

namespace cruller::piglit {
namespace {

Launch range_of(const LaunchSettings& settings) {
  const auto axes = [&](const std::optional<Sizes>& sizes) {
    return sizes ? std::vector(sizes->begin(), sizes->begin() + settings.dimensions)
                 : std::vector<std::size_t>();
  };
  return {.global = axes(settings.global), .local = axes(settings.local), .offset = axes(settings.offset)};
}

LaunchArgument memory_of(const Context& context, const Argument& argument, Bytes content,
                         Direction direction) {
  if (argument.kind == Argument::Kind::buffer)
    return BufferArgument{std::move(content), direction, Guards::around};
  const cl_mem_flags access = direction == Direction::in ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
  image::require_image(context, access, CL_MEM_OBJECT_IMAGE2D, argument.format->id);
  image::HostImage pixels(*argument.format, image::image2d, argument.extent);
  pixels.bytes = std::move(content);
  return ImageArgument{std::move(pixels), access, direction};
}

Launch launch_of(const Context& context, const Test& test, Random& random) {
  Launch launch = range_of(test.launch);
  const auto slot = [&](const Argument& argument) -> LaunchArgument& {
    if (argument.index >= launch.arguments.size()) launch.arguments.resize(argument.index + 1);
    return launch.arguments[argument.index];
  };
  for (const Argument& input : test.inputs) {
    const bool is_output = find_argument(test.outputs, input.index) != nullptr;
    if (input.kind == Argument::Kind::sampler) {
      slot(input) = input.sampling;
    } else if (input.content == Argument::Content::null) {
      slot(input) = NullArgument{input.bytes()};
    } else if (input.kind == Argument::Kind::value) {
      slot(input) = ValueArgument{content_of(input, random)};
    } else {
      slot(input) =
          memory_of(context, input, content_of(input, random), is_output ? Direction::out : Direction::in);
    }
  }
  for (const Argument& output : test.outputs) {
    if (find_argument(test.inputs, output.index) == nullptr)
      slot(output) = memory_of(context, output, poison_for(output), Direction::out);
  }
  return launch;
}

}  // namespace

void check_range(const Device& device, const LaunchSettings& settings) {
  const Launch launch = range_of(settings);
  local_size(launch, device, device.max_work_group_size);
  std::uint64_t work_items = 1;
  for (const std::size_t size : launch.global) {
    if (size > most_work_items / work_items) {
      throw Failure(format("the global size is past the limit of {} work-items", most_work_items),
                    Cause().add("file", "past a limit"));
    }
    work_items *= size;
  }
}

void execute(const Context& context, cl_program program, const std::string& kernel_name, const Test& test,
             Random random) {
  const Kernel kernel = context.create_kernel(program, kernel_name);
  const std::vector<Bytes> got = run(context, kernel.get(), launch_of(context, test, random));

  std::vector<std::string> faults;
  Cause cause(FailureKind::wrong_value);
  for (const Argument& output : test.outputs) {
    const std::optional<Failure> wrong = compare(test, output, got[output.index]);
    if (test.launch.expect_failure && !wrong) {
      faults.push_back(format("argument {} is as listed, but expect_test_fail is set", output.index));
      cause.add("results", "as listed");
    } else if (!test.launch.expect_failure && wrong) {
      faults.emplace_back(wrong->what());
      cause.add(wrong->cause);
    }
  }
  if (!faults.empty()) throw Failure(join(faults, "\n"), cause);
}

}  // namespace cruller::piglit
