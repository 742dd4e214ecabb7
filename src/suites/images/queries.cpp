// What kernels and the host can ask about images. One case goes through every format that the device lists.
#include <algorithm>

#include "base/text.hpp"
#include "image/device_image.hpp"
#include "suites/images/dispatch.hpp"
#include "suites/images/inputs.hpp"
#include "suites/images/reproducer.hpp"
#include "suites/images/trial.hpp"

namespace cruller::image {
namespace {

/// Calls `fault_of` on an image of each format. It returns what is wrong, or nothing.
void check_every_format(Trial& trial, const auto& fault_of) {
  const Plan& plan = trial.plan;
  std::string first;
  std::vector<std::string> faulty;
  for (const Format& each : all_formats()) {
    const cl_mem_flags access = trial.support.access(plan, plan.shape(), each);
    if (access == 0 || each.is_depth() != plan.format().is_depth()) continue;
    const Format& stored = trial.support.as_stored(plan.shape(), access, each);
    const std::string fault =
        fault_of(HostImage(stored, plan.shape(), odd_extent(plan.shape(), trial.random)));
    ++trial.accuracy.checked;
    if (fault.empty()) continue;
    ++trial.accuracy.wrong;
    if (faulty.empty()) first = format("{} for {}", fault, each.name);
    faulty.push_back(each.name);
  }
  if (trial.accuracy.checked == 0) throw Skip("the device lists no format for this image type");
  if (faulty.empty()) return;
  if (faulty.size() == trial.accuracy.checked) throw Failure(first + "\nwrong for every format");
  throw Failure(format("{}\nwrong for {}", first, join(faulty, ", ")));
}

Color answer_to(Call call, const HostImage& image) {
  const auto size = [&](std::size_t axis) { return static_cast<double>(image.extent[axis]); };
  switch (call) {
    case Call::width: return {size(0)};
    case Call::height: return {size(1)};
    case Call::depth: return {size(2)};
    case Call::dim: return {size(0), size(1), image.shape.dimensions == 3 ? size(2) : 0, 0};
    case Call::array_size: return {size(image.shape.dimensions)};
    case Call::channel_order: return {static_cast<double>(image.format->id.image_channel_order)};
    default: return {static_cast<double>(image.format->id.image_channel_data_type)};
  }
}

Dispatch query_of(const Plan& plan, HostImage image) {
  const Recipe recipe{plan};
  return {recipe, std::move(image), {Vectors(Scalar::i32, recipe.answer_width(), 1)}};
}

void offer_query(Trial& trial, const Dispatch& dispatch) {
  const Color required = answer_to(trial.plan.call, dispatch.image);
  std::vector<repro::Check> checks;
  for (std::size_t c = 0; c < dispatch.recipe.answer_width(); ++c) {
    const Interval exact{required[c], required[c]};
    checks.push_back(
        make_check(1, c, Scalar::i32, {&exact, 1}, format("{}(image).s{}", trial.plan.function(), c)));
  }
  offer(trial, dispatch, std::move(checks));
}

/// Offers the query on an image, then on a tiny one.
void offer_queries(Trial& trial, const HostImage& image) {
  offer_query(trial, query_of(trial.plan, image));
  Extent tiny = cube_extent(image.shape, 2);
  tiny[0] = 3;
  offer_query(trial, query_of(trial.plan, HostImage(*image.format, image.shape, tiny)));
}

}  // namespace

void test_query(Trial& trial) {
  check_every_format(trial, [&](const HostImage& image) -> std::string {
    const Dispatch dispatch = query_of(trial.plan, image);
    const bool offers = trial.settings.reproducers && trial.accuracy.wrong == 0;
    // A crash leaves no later chance.
    if (offers && trial.alone) offer_queries(trial, image);
    const Color got = run(trial, dispatch).buffers.front().get(0);
    const Color required = answer_to(trial.plan.call, image);
    if (got == required) return {};
    if (offers && !trial.alone) offer_queries(trial, image);
    const std::size_t width = dispatch.recipe.answer_width();
    return format("{} gave {}, required {},", trial.plan.function(),
                  describe_values(std::span(got).first(width)),
                  describe_values(std::span(required).first(width)));
  });
}

void test_image_info(Trial& trial) {
  check_every_format(trial, [&](const HostImage& image) -> std::string {
    const cl_image_desc asked = descriptor_of(image.shape, image.extent);
    const DeviceImage made = create_image(trial.context, trial.access(image), *image.format, asked);
    const auto id = query<cl_image_format>(clGetImageInfo, made.get(), cl_image_info{CL_IMAGE_FORMAT});
    if (!image.format->is(id.image_channel_order, id.image_channel_data_type)) {
      return format("CL_IMAGE_FORMAT is (0x{:x}, 0x{:x})", id.image_channel_order,
                    id.image_channel_data_type);
    }
    struct Fact {
      cl_image_info id;
      std::string_view name;
      std::size_t required;
    };
    for (const Fact& fact : {Fact{CL_IMAGE_ELEMENT_SIZE, "CL_IMAGE_ELEMENT_SIZE", image.format->pixel_size},
                             Fact{CL_IMAGE_WIDTH, "CL_IMAGE_WIDTH", asked.image_width},
                             Fact{CL_IMAGE_HEIGHT, "CL_IMAGE_HEIGHT", asked.image_height},
                             Fact{CL_IMAGE_DEPTH, "CL_IMAGE_DEPTH", asked.image_depth},
                             Fact{CL_IMAGE_ARRAY_SIZE, "CL_IMAGE_ARRAY_SIZE", asked.image_array_size}}) {
      const auto got = query<std::size_t>(clGetImageInfo, made.get(), fact.id);
      if (got != fact.required) return format("{} is {}, required {},", fact.name, got, fact.required);
    }
    return {};
  });
}

void test_supported_formats(Trial& trial) {
  const Plan& plan = trial.plan;
  const std::vector<cl_image_format>& listed = trial.support.listed(plan);
  std::vector<const Format*> known;
  std::vector<std::string> unknown;
  for (const auto& [order, type] : listed) {
    if (known.emplace_back(find_format(order, type)) == nullptr)
      unknown.push_back(format("(0x{:x}, 0x{:x})", order, type));
  }
  std::vector<std::string> missing;
  for (const Format& each : all_formats()) {
    if (!trial.support.is_required(plan, plan.shape(), each)) continue;
    ++trial.accuracy.checked;
    if (std::ranges::find(known, &each) == known.end()) missing.push_back(each.name);
  }
  trial.accuracy.wrong = missing.size();
  if (!missing.empty()) throw Failure("required but not listed: " + join(missing, ", "));
  if (!unknown.empty())
    trial.remark = "listed but outside the core specification, so not tested: " + join(unknown, ", ");
}

}  // namespace cruller::image
