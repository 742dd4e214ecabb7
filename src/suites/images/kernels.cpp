#include "suites/images/kernels.hpp"

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "launch/kernel_template.hpp"

namespace cruller::images {
namespace {

/// The channel orders and types that OpenCL C 1.2 has a `CLK_` name for, in the order of the host's
/// constants.
std::string named_constants(cl_uint first, cl_uint last) {
  std::vector<std::string> names;
  for (cl_uint value = first; value <= last; ++value) names.push_back("CLK" + constant_name(value).substr(2));
  return join(names, ", ");
}

std::string vector_type(Scalar element, std::size_t width) {
  return std::string(name_of(element)) + (width == 1 ? "" : std::to_string(width));
}

std::string image_type(const ImageCase& test) {
  return std::string(test.shape().name) + (test.format().is_depth() ? "_depth" : "");
}

std::string_view qualifier_of(const ImageCase& test) {
  if (test.is_read_write()) return "read_write";
  return test.is_write_only() ? "write_only" : "read_only";
}

std::string template_of(const ImageCase& test) {
  if (test.variant == Variant::constant) return "sample_constant";
  if (test.variant == Variant::constant_in_kernel) return "sample_in_kernel";
  if (test.variant == Variant::both_samplers) return "sample_both";
  switch (test.function) {
    case Function::read: return "read";
    case Function::sample: return "sample";
    case Function::write: return "write";
    case Function::fence: return "fence";
    case Function::channel_order:
    case Function::channel_data_type: return "query_channel";
    default: return "query";
  }
}

}  // namespace

std::string KernelSpec::name() const {
  const std::string on = format("{}_{}{}", qualifier_of(test), image_type(test),
                                test.names_language() ? suffix_of(test.variant) : "");
  if (test.on_every_format()) return format("{}_of_{}", test.function_name(), on);
  std::string text = format("{}_{}_of_{}_at_{}", template_of(test), test.suffix(), on, name_of(coordinate));
  if (test.variant != Variant::constant) return text;
  return text + (test.sampling().is_linear() ? "_linear" : "") +
         (test.sampling().normalized ? "_normalized" : "");
}

std::vector<KernelSpec> kernels_of(const ImageCase& test) {
  if (!test.has_kernel()) return {};
  if (test.function != Function::sample) return {{test}};
  const Sampling sampling = test.sampling();
  if (sampling.normalized || sampling.is_linear() || test.variant == Variant::layer_ties) {
    return {{test, Scalar::f32}};
  }
  return {{test, Scalar::i32}, {test, Scalar::f32}};
}

const std::string& Kernels::text_of(const std::string& file) {
  if (!templates_.contains(file)) {
    std::string text;
    const std::string whole = context_.kernels().source(format("image/{}.cl", file));
    // Comments and line marks speak of the template, and would mislead in a build log or a reproducer.
    for (const std::string_view line : lines_of(whole)) {
      if (!line.starts_with("//") && !line.starts_with("#line")) text.append(line) += '\n';
    }
    templates_.emplace(file, std::move(text));
  }
  return templates_.at(file);
}

std::string Kernels::pragmas(const KernelSpec& spec) {
  const ImageCase& test = spec.test;
  std::string text;
  const auto enable = [&](bool needed, std::string_view extension) {
    if (needed && context_.device().has(extension))
      text += fill_template(text_of("enable"), {{"EXTENSION", std::string(extension)}}, "image/enable.cl");
  };
  enable(test.half, "cl_khr_fp16");
  enable(test.format().is_depth(), "cl_khr_depth_images");
  enable(test.shape().dimensions == 3 && (test.is_write_only() || test.is_read_write()),
         "cl_khr_3d_image_writes");
  return text;
}

std::string Kernels::source(const KernelSpec& spec) {
  const ImageCase& test = spec.test;
  const Sampling sampling = test.sampling();
  const auto [first, last] = test.named_channel_constants();
  TemplateWords words{
      {"NAME", spec.name()},
      {"ACCESS", std::string(qualifier_of(test))},
      {"IMAGE", image_type(test) + "_t"},
      {"COORD", vector_type(spec.coordinate, spec.coordinate_width())},
      {"COLOR", vector_type(test.color_type(), test.format().components())},
      {"READ", format("read_image{}", test.suffix())},
      {"WRITE", format("write_image{}", test.suffix())},
      {"QUERY", std::string(test.function_name())},
      {"ANSWER", vector_type(Scalar::i32, spec.answer_width())},
      {"NORMALIZED", sampling.normalized ? "CLK_NORMALIZED_COORDS_TRUE" : "CLK_NORMALIZED_COORDS_FALSE"},
      {"CONSTANTS", test.asks_for_channels() ? named_constants(first, last) : ""},
      {"FIRST", format("{:#x}", first)},
      {"FILTER", sampling.is_linear() ? "CLK_FILTER_LINEAR" : "CLK_FILTER_NEAREST"}};
  const std::string file = template_of(test);
  std::string text = pragmas(spec);
  for (const std::string_view line : lines_of(text_of(file))) {
    if (!line.contains("$MODE")) text += fill_template(line, words, file) + '\n';
    for (cl_addressing_mode mode = CL_ADDRESS_NONE;
         line.contains("$MODE") && mode <= CL_ADDRESS_MIRRORED_REPEAT; ++mode) {
      if ((spec.modes & addressing_bit(mode)) == 0) continue;
      TemplateWords with_mode = words;
      with_mode.emplace_back("MODE", replace_all(constant_name(mode), "CL_ADDRESS_", ""));
      with_mode.emplace_back("BIT", std::to_string(addressing_bit(mode)));
      text += fill_template(line, with_mode, file) + '\n';
    }
  }
  return text;
}

std::string Kernels::options(const KernelSpec& spec) const {
  const ImageCase& test = spec.test;
  const Device& device = context_.device();
  // No option where none is needed, so that a reproducer also builds on other drivers.
  int language = 0;
  if (test.is_read_write() || (test.format().is_depth() && !device.has("cl_khr_depth_images")))
    language = device.version >= 300 ? 300 : 200;
  if (test.names_language()) language = test.variant == Variant::cl1_2 ? 120 : 300;
  return BuildOptions().or_language(language).text();
}

bool Kernels::builds_alone(const KernelSpec& spec) try {
  return get(spec) != nullptr;
} catch (const Failure&) {
  return false;
}

void Kernels::share(std::span<const KernelSpec> specs) {
  // Some compilers crash on a program with samplers both as arguments and as constants. That has its own
  // case.
  std::map<std::pair<std::string, bool>, std::vector<KernelSpec>> programs;
  for (const KernelSpec& spec : specs) {
    const Variant variant = spec.test.variant;
    if (variant != Variant::both_samplers && variant != Variant::constant_in_kernel)
      programs[{options(spec), variant == Variant::constant}].push_back(spec);
  }
  for (const auto& [kind, members] : programs) {
    std::map<std::string, KernelSpec> by_name;
    for (const KernelSpec& spec : members)
      by_name.emplace(spec.name(), spec).first->second.modes |= spec.modes;
    std::string text;
    for (const auto& [name, spec] : by_name) text += source(spec);
    try {
      const Program program = context_.programs().build(text, kind.first);
      std::map<std::string, Kernel> kernels;
      for (const auto& [name, spec] : by_name)
        kernels.emplace(name, context_.create_kernel(program.get(), name));
      shared_.merge(kernels);
    } catch (const Failure&) {
      if (std::ranges::all_of(members, std::bind_front(&Kernels::builds_alone, this))) throw;
    }
  }
}

cl_kernel Kernels::get(const KernelSpec& spec) {
  const std::string name = spec.name();
  if (const auto found = shared_.find(name); found != shared_.end()) return found->second.get();
  auto& [text, kernel] = *lone_.try_emplace(source(spec)).first;
  if (!kernel) kernel = context_.create_kernel(context_.programs().cached(text, options(spec)), name);
  return kernel.get();
}

}  // namespace cruller::images
