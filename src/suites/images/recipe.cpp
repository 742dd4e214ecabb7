#include "suites/images/recipe.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace cruller::image {
namespace {

// In the order of the host's constants, from `CL_R` and from `CL_SNORM_INT8` on.
constexpr const char* order_constants =
    "CLK_R, CLK_A, CLK_RG, CLK_RA, CLK_RGB, CLK_RGBA, CLK_BGRA, CLK_ARGB, CLK_INTENSITY, CLK_LUMINANCE, "
    "CLK_Rx, "
    "CLK_RGx, CLK_RGBx";
constexpr const char* type_constants =
    "CLK_SNORM_INT8, CLK_SNORM_INT16, CLK_UNORM_INT8, CLK_UNORM_INT16, CLK_UNORM_SHORT_565, "
    "CLK_UNORM_SHORT_555, "
    "CLK_UNORM_INT_101010, CLK_SIGNED_INT8, CLK_SIGNED_INT16, CLK_SIGNED_INT32, CLK_UNSIGNED_INT8, "
    "CLK_UNSIGNED_INT16, CLK_UNSIGNED_INT32, CLK_HALF_FLOAT, CLK_FLOAT";

std::string vector_type(Scalar element, std::size_t width) {
  return std::string(name_of(element)) + (width == 1 ? "" : std::to_string(width));
}

std::string image_type(const Plan& plan) {
  return std::string(plan.shape().name) + (plan.format().is_depth() ? "_depth" : "");
}

std::string_view qualifier_of(const Plan& plan) {
  if (plan.is_read_write()) return "read_write";
  return plan.is_write_only() ? "write_only" : "read_only";
}

std::string template_of(const Plan& plan) {
  if (plan.variant == Variant::constant) return "sample_constant";
  if (plan.variant == Variant::constant_in_kernel) return "sample_in_kernel";
  if (plan.variant == Variant::both_samplers) return "sample_both";
  switch (plan.call) {
    case Call::read: return "read";
    case Call::sample: return "sample";
    case Call::write: return "write";
    case Call::fence: return "fence";
    case Call::channel_order:
    case Call::channel_data_type: return "query_channel";
    default: return "query";
  }
}

std::string in_capitals(std::string_view text) {
  std::string capitals(text);
  for (char& c : capitals) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return capitals;
}

/// A template with each line that names an addressing mode written once for each of the recipe's modes.
std::string with_modes(std::string_view text, const Recipe& recipe) {
  const Sampling sampling = recipe.plan.sampling();
  const cl_addressing_mode first = recipe.packed ? CL_ADDRESS_NONE : sampling.addressing;
  const cl_addressing_mode last = recipe.packed ? last_addressing(sampling.normalized) : first;
  std::string expanded;
  for (const std::string_view line : lines_of(text)) {
    const bool repeats = line.find("$MODE") != std::string_view::npos;
    for (cl_addressing_mode mode = first; mode <= (repeats ? last : first); ++mode) {
      const std::string named =
          replace_all(std::string(line), "$MODE", in_capitals(name_of_addressing(mode)));
      expanded += replace_all(named, "$BIT", std::to_string(addressing_bit(mode))) + '\n';
    }
  }
  return expanded;
}

}  // namespace

std::string Recipe::name() const {
  const std::string on = format("{}_{}{}", qualifier_of(plan), image_type(plan),
                                plan.names_language() ? suffix_of(plan.variant) : "");
  if (plan.on_every_format()) return format("{}_of_{}", plan.function(), on);
  std::string text = format("{}_{}_of_{}_at_{}", template_of(plan), plan.suffix(), on, name_of(coordinate));
  if (plan.variant != Variant::constant) return text;
  return text + (plan.sampling().is_linear() ? "_linear" : "") +
         (plan.sampling().normalized ? "_normalized" : "");
}

std::vector<Recipe> recipes_of(const Plan& plan) {
  if (!plan.has_kernel()) return {};
  if (plan.call != Call::sample) return {{plan}};
  const Sampling sampling = plan.sampling();
  if (sampling.normalized || sampling.is_linear() || plan.variant == Variant::layer_ties) {
    return {{plan, Scalar::f32}};
  }
  return {{plan, Scalar::i32}, {plan, Scalar::f32}};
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

std::string Kernels::pragmas(const Recipe& recipe) {
  const Plan& plan = recipe.plan;
  std::string text;
  const auto enable = [&](bool needed, std::string_view extension) {
    if (needed && context_.device().has(extension))
      text += replace_all(text_of("enable"), "$EXTENSION", extension);
  };
  enable(plan.half, "cl_khr_fp16");
  enable(plan.format().is_depth(), "cl_khr_depth_images");
  enable(plan.shape().dimensions == 3 && (plan.is_write_only() || plan.is_read_write()),
         "cl_khr_3d_image_writes");
  return text;
}

std::string Kernels::definition(const Recipe& recipe) {
  const Plan& plan = recipe.plan;
  const Sampling sampling = plan.sampling();
  const std::initializer_list<std::pair<std::string_view, std::string>> words{
      {"$NAME", recipe.name()},
      {"$ACCESS", std::string(qualifier_of(plan))},
      {"$IMAGE", image_type(plan) + "_t"},
      {"$COORD", vector_type(recipe.coordinate, recipe.coordinate_width())},
      {"$COLOR", vector_type(plan.color_type(), plan.format().components())},
      {"$READ", format("read_image{}", plan.suffix())},
      {"$WRITE", format("write_image{}", plan.suffix())},
      {"$QUERY", std::string(plan.function())},
      {"$ANSWER", vector_type(Scalar::i32, recipe.answer_width())},
      {"$NORMALIZED", sampling.normalized ? "CLK_NORMALIZED_COORDS_TRUE" : "CLK_NORMALIZED_COORDS_FALSE"},
      {"$CONSTANTS", plan.call == Call::channel_order ? order_constants : type_constants},
      {"$FIRST", format("{:#x}", plan.call == Call::channel_order ? CL_R : CL_SNORM_INT8)},
      {"$FILTER", sampling.is_linear() ? "CLK_FILTER_LINEAR" : "CLK_FILTER_NEAREST"}};
  std::string text = with_modes(text_of(template_of(plan)), recipe);
  for (const auto& [word, value] : words) text = replace_all(std::move(text), word, value);
  return text;
}

std::string Kernels::source(const Recipe& recipe) { return pragmas(recipe) + definition(recipe); }

std::string Kernels::options(const Recipe& recipe) const {
  const bool user_chose = settings_.build_options.find("-cl-std=") != std::string::npos;
  if (user_chose) return "";
  const Plan& plan = recipe.plan;
  const Device& device = context_.device();
  if (plan.names_language()) return plan.variant == Variant::cl1_2 ? "-cl-std=CL1.2" : "-cl-std=CL3.0";
  // No option where none is needed, so that a reproducer also builds on other drivers.
  const bool needs_2x =
      plan.is_read_write() || (plan.format().is_depth() && !device.has("cl_khr_depth_images"));
  if (!needs_2x) return "";
  return device.version >= 300 ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
}

void Kernels::prepare(std::span<const Recipe> recipes) {
  // Some compilers crash on a program with samplers both as arguments and as constants. That has its own
  // case.
  std::map<std::pair<std::string, bool>, std::map<std::string, Recipe>> programs;
  for (Recipe recipe : recipes) {
    const Variant variant = recipe.plan.variant;
    if (variant == Variant::both_samplers || variant == Variant::constant_in_kernel) continue;
    recipe.packed = variant == Variant::constant;
    programs[{options(recipe), recipe.packed}].emplace(recipe.name(), recipe);
  }
  for (const auto& [kind, members] : programs) {
    try {
      std::string text;
      for (const auto& [name, recipe] : members) text += source(recipe);
      const Program program = context_.programs().build(text, kind.first);
      for (const auto& [name, recipe] : members)
        prepared_.emplace(name, context_.create_kernel(program.get(), name));
    } catch (const Failure&) {
      continue;
    }
  }
}

cl_kernel Kernels::get(const Recipe& recipe) {
  const std::string name = recipe.name();
  if (const auto found = prepared_.find(name); found != prepared_.end()) return found->second.get();
  const auto [entry, is_new] = lone_.try_emplace(source(recipe));
  Built& built = entry->second;
  if (is_new) {
    try {
      built.kernel =
          context_.create_kernel(context_.programs().build(entry->first, options(recipe)).get(), name);
    } catch (...) {
      built.error = std::current_exception();
    }
  }
  if (built.error) std::rethrow_exception(built.error);
  return built.kernel.get();
}

}  // namespace cruller::image
