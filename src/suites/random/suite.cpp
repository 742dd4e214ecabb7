// The generated kernels as the runner sees them. tree.hpp says how one is made.
#include <algorithm>
#include <functional>
#include <map>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "launch/isolate.hpp"
#include "launch/launch.hpp"
#include "numeric/mismatch.hpp"
#include "opencl/driver_profile.hpp"
#include "repro/recorder.hpp"
#include "suites/random/features.hpp"
#include "suites/random/generator.hpp"
#include "suites/random/kernel_sample.hpp"
#include "suites/random/printer.hpp"

namespace cruller::generated {
namespace {

/// As `Case::cost`.
constexpr float kernel_cost = 120;
/// A crash makes the rest of its batch build again, so more would not pay.
constexpr float kernels_in_a_batch = 20;
/// What a kernel counts for in a driver's `pack_cost`.
constexpr float cost_in_a_pack = 30;

/// Throws a Skip if the device or the run's options leave the kernel's outcome open, or if it is too risky.
void require_support(const KernelSample& sample, const Context& context) {
  const Device& device = context.device();
  const BuildOptions& options = context.programs().run_options();
  const std::vector<std::string> features = sample.features();
  const auto uses = [&](std::string_view feature) { return std::ranges::contains(features, feature); };
  if ((device.type & CL_DEVICE_TYPE_CPU) == 0 && (uses(endless_loop_feature) || uses(null_pointer_feature)))
    throw Skip("if it were miscompiled, it could take down a device that is no CPU");

  const bool has_new_language =
      options.language() != 0 ? options.language() >= 200 : !device.newest_language().empty();
  if (uses(sub_group_feature) &&
      !(has_new_language && (device.has("__opencl_c_subgroups") || device.has("cl_khr_subgroups"))))
    throw Skip("needs sub-groups");
  if (uses(generic_feature) && !(has_new_language && device.has("__opencl_c_generic_address_space")))
    throw Skip("needs the generic address space");
  if (uses("long") && !device.lacks(Scalar::i64).empty()) throw Skip(std::string(device.lacks(Scalar::i64)));
  if (!uses(float_feature)) return;
  if (options.signless_zeros() || options.has("-cl-mad-enable") ||
      options.has("-cl-single-precision-constant") || (device.float_config & CL_FP_ROUND_TO_NEAREST) == 0)
    throw Skip("needs exactly rounded floats");
  if (!device.lacks(Scalar::f64).empty() && print(sample.program(), "").contains("cl_khr_fp64"))
    throw Skip(std::string(device.lacks(Scalar::f64)));
}

std::string options_for(const Program& program, const Device& device) {
  return std::string(trim(format("{} {}", program.unoptimised ? "-cl-opt-disable" : "",
                                 program.newest_language ? device.newest_language() : "")));
}

Launch launch_of(const KernelSample& sample) {
  const Shape& shape = sample.program().shape;
  Launch launch;
  for (std::size_t axis = 0; axis < shape.dimensions; ++axis) {
    launch.global.push_back(shape.global(axis));
    launch.local.push_back(shape.local[axis]);
    if (shape.offset != Shape().offset) launch.offset.push_back(shape.offset[axis]);
  }
  for (const KernelArgument& argument : sample.arguments()) {
    if (argument.storage == Storage::argument) {
      launch.arguments.emplace_back(ValueArgument{argument.before});
    } else if (argument.storage == Storage::buffer) {
      launch.arguments.emplace_back(BufferArgument{argument.before, Direction::out, Guards::around});
    } else {
      launch.arguments.emplace_back(BufferArgument{argument.before});
    }
  }
  return launch;
}

/// The cause has no facts, since a simpler kernel with the same bug may go wrong in another way.
Result judged(const KernelSample& sample, const std::vector<Bytes>& outputs) {
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const KernelArgument& argument = sample.arguments()[index];
    const Scalar unit = argument.unit;
    for (std::size_t i = 0; i < argument.after.size() / size_of(unit); ++i) {
      const std::uint64_t got = load_bits(unit, outputs[index].data(), i);
      const std::uint64_t expected = load_bits(unit, argument.after.data(), i);
      if (got == expected || std::ranges::binary_search(argument.padding, i)) continue;
      const Mismatch mismatch{.label = format("{}[{}]", sample.argument_name(argument), i),
                              .got = got,
                              .accepted = Accepted{unit}.add(expected),
                              .unwritten = got == load_bits(unit, argument.before.data(), i)};
      repro::expect(std::as_bytes(std::span(outputs[index])), i, mismatch);
      return {
          .status = Status::fail, .message = describe(mismatch), .cause = Cause(FailureKind::wrong_value)};
    }
  }
  return {};
}

/// Kernels with the same build options, which may share a program.
class KernelPack {
 public:
  KernelPack(const Environment& environment, std::string options)
      : environment_(environment), options_(std::move(options)) {}

  std::size_t size() const { return cases_.size(); }

  void add(const Case& each, KernelSample sample) {
    cases_.push_back(each);
    samples_.push_back(std::move(sample));
  }

  /// Leaves the pack empty.
  void run() {
    isolate(
        cases_, std::bind_front(&KernelPack::attempt, this),
        [&](std::size_t member, Result result) {
          environment_.recorder.finish(cases_[member], std::move(result));
        },
        environment_.settings.unpacked ? Packing::apart : Packing::together);
    cases_.clear();
    samples_.clear();
  }

 private:
  void attempt(std::span<const std::size_t> members, Packing packing, const TakeResult& take) {
    if (packing == Packing::together) return run_together(members, take);
    for (const std::size_t member : members) {
      try {
        run_together({&member, 1}, take);
      } catch (const Failure&) {
        take(member, result_of(std::current_exception()));
      }
    }
  }

  void run_together(std::span<const std::size_t> members, const TakeResult& take) {
    const auto suffix = [&](std::size_t position) {
      return members.size() > 1 ? format("_{}", position) : "";
    };
    std::vector<Case> cases;
    std::string source;
    for (std::size_t i = 0; i < members.size(); ++i) {
      cases.push_back(cases_[members[i]]);
      source += print(samples_[members[i]].program(), "generated" + suffix(i), suffix(i));
    }
    Context& context = environment_.context;
    environment_.recorder.begin(cases);
    repro::start_run();
    const Stopwatch building;
    const auto program = context.programs().build(source, options_);
    const double share_of_build = building.seconds() / static_cast<double>(members.size());

    for (std::size_t i = 0; i < members.size(); ++i) {
      environment_.recorder.begin({&cases[i], 1});
      const Stopwatch running;
      Result result;
      try {
        const Kernel kernel = context.create_kernel(program.get(), "generated" + suffix(i));
        result = judged(samples_[members[i]],
                        cruller::run(context, kernel.get(), launch_of(samples_[members[i]])));
      } catch (const std::runtime_error&) {
        result = result_of(std::current_exception());
      }
      result.seconds = share_of_build + running.seconds();
      take(members[i], std::move(result));
    }
  }

  const Environment& environment_;
  std::string options_;
  std::vector<Case> cases_;
  std::vector<KernelSample> samples_;
};

std::vector<search::Theme> listed_themes() {
  std::vector<search::Theme> themes;
  for (const KernelTheme& theme : kernel_themes())
    themes.push_back({format("random/{}/", theme.name), theme.listed, kernel_cost});
  return themes;
}

class RandomSuite : public search::GeneratedSuite {
 public:
  RandomSuite() : GeneratedSuite(listed_themes()) {}

  float batch_cost(const Settings& /*settings*/) const override { return kernels_in_a_batch * kernel_cost; }

  void run(std::span<const Case> batch, const Environment& environment) override {
    const Device& device = environment.context.device();
    const float most_in_a_pack = profile_of(device.platform_name).pack_cost / cost_in_a_pack;
    std::map<std::string, KernelPack> packs;
    for (const Case& each : batch) {
      auto sample = std::move(static_cast<KernelSample&>(*sample_of(each)));
      try {
        require_support(sample, environment.context);
      } catch (const Skip&) {
        environment.recorder.finish(each, result_of(std::current_exception()));
        continue;
      }
      const std::string options = options_for(sample.program(), device);
      KernelPack& pack = packs.try_emplace(options, environment, options).first->second;
      // Unoptimised kernels have crashed only in company, and such a failure cannot be reduced.
      const bool runs_alone = sample.program().unoptimised;
      pack.add(each, std::move(sample));
      if (runs_alone || static_cast<float>(pack.size()) >= most_in_a_pack) pack.run();
    }
    for (auto& [options, pack] : packs) pack.run();
  }

 protected:
  std::unique_ptr<search::Sample> generate(std::size_t theme, Random& random) const override {
    const Weights weights = weights_for(kernel_themes()[theme], random);
    for (;;) {
      auto sample = std::make_unique<KernelSample>(Generator(weights, random).generate());
      if (sample->is_valid()) return sample;
    }
  }
};

[[maybe_unused]] const Suite& registered = suite_of<RandomSuite>();

}  // namespace
}  // namespace cruller::generated
