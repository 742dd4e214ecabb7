// `read_image*` and `write_image*`.
#include <algorithm>
#include <cstring>
#include <optional>

#include "base/text.hpp"
#include "suites/images/dispatch.hpp"
#include "suites/images/inputs.hpp"
#include "suites/images/reproducer.hpp"
#include "suites/images/trial.hpp"

namespace cruller::image {
namespace {

// Every kernel here starts with these two buffers.
constexpr std::size_t coords_buffer = 0;
constexpr std::size_t colors_buffer = 1;

Dispatch empty_dispatch(const Recipe& recipe, HostImage image, std::size_t items) {
  const Vectors colors(recipe.plan.color_type(), image.format->components(), items);
  Dispatch dispatch{recipe, std::move(image), {Vectors(recipe.coordinate, recipe.coordinate_width(), items)}};
  dispatch.buffers.insert(dispatch.buffers.end(), recipe.plan.call == Call::fence ? 3 : 1, colors);
  if (recipe.plan.variant == Variant::constant) {
    Vectors& chosen = dispatch.buffers.emplace_back(Scalar::u32, 1, items);
    const double bit = addressing_bit(recipe.plan.sampling().addressing);
    for (std::size_t item = 0; item < items; ++item) chosen.set(item, {bit});
  }
  return dispatch;
}

void set_point(Dispatch& dispatch, std::size_t item, const Point& point) {
  // The fourth component is to be ignored.
  dispatch.buffers[coords_buffer].set(item, {point[0], point[1], point[2], 3});
}

Point point_of(const Dispatch& dispatch, std::size_t item) {
  const Color coord = dispatch.buffers[coords_buffer].get(item);
  return {coord[0], coord[1], coord[2]};
}

/// The pixel that an unnormalised coordinate lies in, or the nearest one.
std::size_t pixel_at(const HostImage& image, const Point& point) {
  Extent position{};
  for (std::size_t axis = 0; axis < image.shape.axes(); ++axis) {
    position[axis] =
        static_cast<std::size_t>(std::clamp(point[axis], 0.0, static_cast<double>(image.extent[axis] - 1)));
  }
  return image.index_of(position);
}

/// The colours in one buffer after a launch, held against reads of an image.
class Readings {
 public:
  Readings(Trial& trial, const Dispatch& launched, const HostImage& image, const Dispatch& after,
           std::size_t buffer)
      : trial_(trial), launched_(launched), image_(image), colors_(after.buffers[buffer]), buffer_(buffer) {
    for (std::size_t item = 0; item < colors_.count(); ++item) {
      if (!accepts(accepted(item), colors_.get(item), colors_.width)) wrong_.push_back(item);
    }
  }

  const std::vector<std::size_t>& wrong() const { return wrong_; }

  /// Offers the launch, then its first wrong work-item alone.
  void offer_reproducers() const {
    const std::size_t item = wrong_.front();
    if (trial_.plan.variant == Variant::constant) {
      Dispatch packed = launched_;
      packed.recipe.packed = true;
      offer(trial_, packed, checks(item, item));
    }
    offer(trial_, launched_, checks(item, item));
    offer(trial_, launched_.only(item), checks(item, 0));
  }

  /// Counts the readings, and fails the case if one is wrong.
  void judge() const {
    trial_.accuracy.checked += colors_.count();
    trial_.accuracy.wrong += wrong_.size();
    if (wrong_.empty()) return;
    const std::size_t item = wrong_.front();
    const Color got = colors_.get(item);
    std::vector<std::string> required;
    for (const AcceptedColor& color : accepted(item)) {
      required.push_back(describe_values(std::span(color).first(colors_.width)));
    }
    required.erase(std::unique(required.begin(), required.end()), required.end());
    trial_.fail(format("{} gave {}, required {}\n{} of {} reads of a {} image are wrong", call(item),
                       describe_values(std::span(got).first(colors_.width)), join(required, " or "),
                       wrong_.size(), colors_.count(), describe_extent(image_.shape, image_.extent)),
                picture());
  }

 private:
  std::vector<AcceptedColor> accepted(std::size_t item) const {
    return sample(image_, trial_.plan.sampling(), point_of(launched_, item), precision_);
  }

  std::string call(std::size_t item) const {
    const Point point = point_of(launched_, item);
    return format("read_image{} at {} {}", trial_.plan.suffix(), name_of(launched_.recipe.coordinate),
                  describe_values(std::span(point).first(image_.shape.axes())));
  }

  /// For an item that is number `place` in the offered launch.
  std::vector<repro::Check> checks(std::size_t item, std::size_t place) const {
    std::vector<repro::Check> all;
    for (std::size_t c = 0; c < colors_.width; ++c) {
      std::vector<Interval> intervals;
      for (const AcceptedColor& color : accepted(item)) intervals.push_back(color[c]);
      all.push_back(make_check(launched_.argument_of(buffer_), place * colors_.width + c, colors_.type,
                               intervals, format("{} of {}", "xyzw"[c], call(item))));
    }
    return all;
  }

  /// One pixel for each work-item.
  Picture picture() const {
    Picture shown{.width = 16};
    for (std::size_t item = 0; item < colors_.count(); ++item) {
      const Color got = colors_.get(item);
      const std::vector<AcceptedColor> colors = accepted(item);
      const auto match = std::ranges::find_if(
          colors, [&](const auto& color) { return accepts({color}, got, colors_.width); });
      AcceptedColor& color =
          shown.pixels.emplace_back(Picture::Pixel{match == colors.end() ? colors.front() : *match, got})
              .accepted;
      std::fill(color.begin() + colors_.width, color.end(), Interval{});
    }
    return shown;
  }

  Trial& trial_;
  const Dispatch& launched_;
  const HostImage& image_;
  const Vectors& colors_;
  std::size_t buffer_;
  Precision precision_ = trial_.precision();
  std::vector<std::size_t> wrong_;
};

/// With no addressing to test, the reads go to pixels that hold the conversion's hardest inputs.
bool tests_conversion(const Plan& plan) {
  return plan.sampling() == Sampling{} && plan.variant != Variant::layer_ties;
}

/// Without addressing, a linear filter needs two texels on each axis.
std::size_t least_side(const Sampling& sampling) {
  return sampling.is_linear() && sampling.addressing == CL_ADDRESS_NONE ? 2 : 1;
}

Dispatch reads_of(Trial& trial, const Recipe& recipe, HostImage content,
                  std::optional<std::size_t> conversion_round) {
  Dispatch dispatch = empty_dispatch(recipe, std::move(content), launch_items);
  HostImage& image = dispatch.image;
  const std::vector<std::size_t> pixels = pick_pixels(image, trial.random);
  for (std::size_t item = 0; item < launch_items; ++item) {
    set_point(dispatch, item,
              tests_conversion(trial.plan) ? point_within(trial, image, pixels[item], recipe.coordinate)
                                           : point_to_sample(trial, image, recipe.coordinate));
    if (!conversion_round) continue;
    for (const Field& field : image.format->fields) {
      image.store(pixels[item], field, stored_to_read(trial, field, *conversion_round, item));
    }
  }
  return dispatch;
}

/// Looks for the same fault in ever smaller images that start with the pixel that was read.
void offer_tiny_reads(Trial& trial, const Dispatch& failed, std::size_t item) {
  const HostImage& image = failed.image;
  const std::size_t size = image.format->pixel_size;
  for (std::size_t side = 3; side >= least_side(trial.plan.sampling()); --side) {
    HostImage tiny = trial.random_image(image.shape, cube_extent(image.shape, side));
    std::memcpy(tiny.bytes.data(), &image.bytes[size * pixel_at(image, point_of(failed, item))], size);
    const Dispatch dispatch = reads_of(trial, failed.recipe, std::move(tiny), std::nullopt);
    const Dispatch after = run(trial, dispatch);
    const Readings readings(trial, dispatch, dispatch.image, after, colors_buffer);
    if (!readings.wrong().empty()) readings.offer_reproducers();
  }
}

ExpectedImage after_writes(const Dispatch& dispatch) {
  ExpectedImage expected{dispatch.image};
  for (std::size_t item = 0; item < dispatch.buffers[colors_buffer].count(); ++item) {
    expected.writes.push_back(
        {pixel_at(dispatch.image, point_of(dispatch, item)), dispatch.buffers[colors_buffer].get(item)});
  }
  return expected;
}

/// Offers the launch, the one write, and that write to an image of one pixel.
void offer_writes(Trial& trial, const Dispatch& dispatch, const ExpectedImage& expected, std::size_t pixel) {
  offer(trial, dispatch, stored_checks(0, expected, pixel));
  const ExpectedImage::Write* write = expected.write_to(pixel);
  if (write == nullptr) return;
  Dispatch single = dispatch.only(static_cast<std::size_t>(write - expected.writes.data()));
  offer(trial, single, stored_checks(0, expected, pixel));
  single.image = trial.random_image(dispatch.image.shape, {1, 1, 1});
  set_point(single, 0, {});
  offer(trial, single, stored_checks(0, after_writes(single), 0));
}

Dispatch writes_to(Trial& trial, const Extent& extent, std::size_t round) {
  const Plan& plan = trial.plan;
  Dispatch dispatch = empty_dispatch({plan}, trial.random_image(plan.shape(), extent), launch_items);
  const Format& layout = *dispatch.image.format;
  const std::vector<std::size_t> pixels = pick_pixels(dispatch.image, trial.random);
  for (std::size_t item = 0; item < launch_items; ++item) {
    set_point(dispatch, item, point_within(trial, dispatch.image, pixels[item], Scalar::i32));
    // The components that are not stored get values too, to show if they leak in.
    Color color;
    for (double& each : color)
      each = value_for(layout, layout.fields[0], tame_value(layout, layout.fields[0], trial.random));
    for (const Field& field : layout.fields) {
      if (plan.call == Call::write) color[field.component] = value_to_write(trial, field, round, item);
    }
    share_channels(layout, color);
    dispatch.buffers[colors_buffer].set(item, color);
  }
  return dispatch;
}

}  // namespace

void test_reads(Trial& trial) {
  const Plan& plan = trial.plan;
  trial.remark = own_bound(plan.format(), plan.sampling());
  std::vector<Extent> extents = extents_for(trial);
  if (plan.variant == Variant::plain && is_always_required(plan.format())) {
    extents.push_back(cube_extent(plan.shape(), least_side(plan.sampling())));
  }
  for (std::size_t round = 0; round < extents.size(); ++round) {
    for (const Recipe& recipe : recipes_of(plan)) {
      const Dispatch dispatch = reads_of(trial, recipe, trial.random_image(plan.shape(), extents[round]),
                                         tests_conversion(plan) ? std::optional(round) : std::nullopt);
      const Dispatch after = run(trial, dispatch);
      const Readings readings(trial, dispatch, dispatch.image, after, colors_buffer);
      if (!readings.wrong().empty() && trial.settings.reproducers) {
        readings.offer_reproducers();
        offer_tiny_reads(trial, dispatch, readings.wrong().front());
      }
      readings.judge();
    }
  }
}

void test_writes(Trial& trial) {
  const Plan& plan = trial.plan;
  if ((plan.variant == Variant::nan || plan.variant == Variant::infinity) && !trial.keeps_special_floats()) {
    throw Skip("the build options rule out NaN and infinity");
  }
  const std::vector<Extent> extents = extents_for(trial);
  for (std::size_t round = 0; round < extents.size(); ++round) {
    const Dispatch dispatch = writes_to(trial, extents[round], round);
    const Dispatch after = run(trial, dispatch);
    const ExpectedImage expected = after_writes(dispatch);
    if (trial.settings.reproducers) {
      const std::vector<std::size_t> wrong = expected.wrong_pixels(after.image);
      if (!wrong.empty()) offer_writes(trial, dispatch, expected, wrong.front());
    }
    check_image(trial, expected, after.image,
                format("{} calls of write_image{}", launch_items, plan.suffix()));
    if (plan.call != Call::fence) continue;
    for (const Readings& readings : {Readings(trial, dispatch, dispatch.image, after, colors_buffer + 1),
                                     Readings(trial, dispatch, after.image, after, colors_buffer + 2)}) {
      if (!readings.wrong().empty() && trial.settings.reproducers) readings.offer_reproducers();
      readings.judge();
    }
  }
}

}  // namespace cruller::image
