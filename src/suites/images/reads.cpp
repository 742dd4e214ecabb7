// `read_image*`.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <optional>

#include "base/text.hpp"
#include "repro/recorder.hpp"
#include "suites/images/inputs.hpp"
#include "suites/images/kernel_call.hpp"

namespace cruller::images {
namespace {

/// From here on a float cannot hold the half texel that a linear filter subtracts, so our own bound ends.
constexpr double farthest_filtered = 0x1p23;

/// With no addressing to test, the reads go to pixels that hold the conversion's hardest inputs.
bool tests_conversion(const ImageCase& test) {
  return test.sampling() == Sampling{} && test.variant != Variant::layer_ties;
}

/// The colours in one buffer after a launch, held against reads of an image.
class ReadCheck {
 public:
  ReadCheck(CaseRun& run, const KernelCall& after, std::size_t buffer, const HostImage& image)
      : run_(run), after_(after), colors_(after.buffers[buffer]), image_(image) {}

  std::optional<std::size_t> judge() const {
    Findings& findings = run_.findings;
    std::vector<std::size_t> wrong;
    for (std::size_t item = 0; item < colors_.count(); ++item) {
      if (accepts(accepted(item), colors_.get(item), colors_.width)) continue;
      if (is_bounded(item) || colors_.is_unwritten(item)) {
        wrong.push_back(item);
      } else if (findings.note.empty()) {
        findings.note = describe_read(item, "where") +
                        " is usual; the specification leaves the precision of a linear filter open";
      }
    }
    findings.accuracy.checked += colors_.count();
    findings.accuracy.wrong += wrong.size();
    if (wrong.empty()) return std::nullopt;
    add_to_cause(wrong);
    fail(wrong);
    return wrong.front();
  }

 private:
  std::vector<AcceptedColor> accepted(std::size_t item) const {
    return sample(image_, sampling_, after_.point(item), precision_);
  }

  bool is_bounded(std::size_t item) const {
    const Point point = after_.point(item);
    return !sampling_.is_linear() ||
           std::ranges::all_of(std::span(point).first(image_.shape.dimensions),
                               [](double u) { return std::fabs(u) < farthest_filtered; });
  }

  /// The accepted colour that agrees with the result in the most components.
  AcceptedColor closest(std::size_t item) const {
    const Color got = colors_.get(item);
    return std::ranges::max(accepted(item), {}, [&](const AcceptedColor& color) {
      std::size_t agreeing = 0;
      for (std::size_t c = 0; c < colors_.width; ++c) agreeing += color[c].contains(got[c]) ? 1 : 0;
      return agreeing;
    });
  }

  std::optional<Mismatch> mismatch_at(std::size_t item, std::size_t component) const {
    Mismatch mismatch{.got = load_bits(colors_.type, colors_.bytes.data(), item * colors_.width + component),
                      .accepted = {colors_.type},
                      .unwritten = colors_.is_unwritten(item)};
    const double got = colors_.get(item)[component];
    if (closest(item)[component].contains(got)) return std::nullopt;
    // A colour may be wrong as a mixture of two accepted ones.
    for (const AcceptedColor& color : accepted(item)) {
      if (!color[component].contains(got)) color[component].add_to(mismatch.accepted);
    }
    return mismatch;
  }

  std::string_view kind_of_texel(std::size_t item, std::size_t component) const {
    const Format& layout = *image_.format;
    const Field& field = layout.fields[static_cast<std::size_t>(std::max(layout.sources[component], 0))];
    const double stored = image_.stored(after_.pixel(item), field);
    if (layout.encoding != Encoding::floating && stored != 0) {
      if (stored == layout.highest(field)) return "highest code";
      // The two lowest SNORM codes both mean -1.
      if (stored < 0 && stored <= layout.lowest(field) + 1) return "lowest code";
    }
    return kind_of_value(layout.storage, stored);
  }

  std::string_view kind_of_coordinate(std::size_t item) const {
    const Point point = after_.point(item);
    std::string_view kind = ordinary_inputs;
    for (std::size_t axis = 0; axis < image_.shape.axes(); ++axis) {
      const auto size = static_cast<double>(image_.extent[axis]);
      const bool is_layer = axis == image_.shape.dimensions;
      const double u = is_layer ? std::rint(point[axis]) : point[axis] * (sampling_.normalized ? size : 1);
      // A sampler may reach past the edge from within its first or last texel.
      if (u < 0 || u >= size) return is_layer && kind == ordinary_inputs ? "layer outside" : "outside";
      if (!is_layer && (u < 1 || u >= size - 1)) kind = "edge";
    }
    return kind;
  }

  /// Whether the stored channels are those of the same place in some layer.
  bool is_from_a_layer(std::size_t item) const {
    if (!image_.shape.layered) return false;
    const Color got = colors_.get(item);
    Point point = after_.point(item);
    for (std::size_t layer = 0; layer < image_.extent[image_.shape.dimensions]; ++layer) {
      point[image_.shape.dimensions] = static_cast<double>(layer);
      for (const AcceptedColor& color : sample(image_, sampling_, point, precision_)) {
        if (std::ranges::all_of(image_.format->fields, [&](const Field& field) {
              return color[field.component].contains(got[field.component]);
            }))
          return true;
      }
    }
    return false;
  }

  void add_to_cause(std::span<const std::size_t> wrong) const {
    Findings& findings = run_.findings;
    const bool converts = tests_conversion(run_.test);
    for (std::size_t c = 0; c < colors_.width; ++c)
      findings.stored_channels[c] = image_.format->sources[c] >= 0;
    // Some wrong values equal another layer's by chance, so that is a fact only if most do.
    const bool mistakes_layers =
        !converts && 2 * std::ranges::count_if(wrong, std::bind_front(&ReadCheck::is_from_a_layer, this)) >
                         std::ssize(wrong);
    for (const std::size_t item : wrong) {
      const bool other_layer = mistakes_layers && is_from_a_layer(item);
      for (std::size_t c = 0; c < colors_.width; ++c) {
        const std::optional<Mismatch> mismatch = mismatch_at(item, c);
        if (!mismatch) continue;
        findings.add_wrong(c, converts ? kind_of_texel(item, c) : kind_of_coordinate(item),
                           other_layer && findings.stored_channels[c]
                               ? Cause().add("results", "another layer")
                               : cause_of(*mismatch));
      }
    }
    const std::size_t size = colors_.bytes.size() / colors_.count();
    const bool constant = std::ranges::equal(std::span(colors_.bytes).subspan(size),
                                             std::span(colors_.bytes).first(colors_.bytes.size() - size));
    if (constant && image_.pixels() > launch_items && !colors_.is_unwritten(0))
      findings.facts.add("results", "constant");
  }

  void fail(std::span<const std::size_t> wrong) const {
    Findings& findings = run_.findings;
    if (findings.failures > 0) return findings.fail({});
    const std::size_t item = wrong.front();
    std::size_t component = 0;
    while (!mismatch_at(item, component)) ++component;
    Mismatch mismatch = *mismatch_at(item, component);
    mismatch.label = format("{}; in {}", describe_read(item, "required"), "xyzw"[component]);
    if (!findings.remark.empty()) mismatch.rule = "by " + findings.remark;
    repro::expect(std::as_bytes(std::span(colors_.bytes)), item * colors_.width + component, mismatch);
    findings.fail(format("{}\n{} of {} reads of a {} image are wrong", describe(mismatch), wrong.size(),
                         colors_.count(), describe_extent(image_.shape, image_.extent)),
                  picture());
  }

  /// The call, its result, the `link` and the accepted colour.
  std::string describe_read(std::size_t item, std::string_view link) const {
    const Point point = after_.point(item);
    const Color got = colors_.get(item);
    const AcceptedColor color = closest(item);
    return format("read_image{} at {} {} gave {}, {} {}", run_.test.suffix(), name_of(after_.spec.coordinate),
                  describe_values(std::span(point).first(image_.shape.axes())),
                  describe_values(std::span(got).first(colors_.width)), link,
                  describe_values(std::span(color).first(colors_.width)));
  }

  /// One pixel for each work-item.
  image::Picture picture() const {
    image::Picture shown{.width = 16};
    for (std::size_t item = 0; item < colors_.count(); ++item) {
      AcceptedColor color = closest(item);
      std::fill(color.begin() + colors_.width, color.end(), Interval{});
      shown.pixels.push_back({color, colors_.get(item)});
    }
    return shown;
  }

  CaseRun& run_;
  const KernelCall& after_;
  const Vectors& colors_;
  const HostImage& image_;
  Sampling sampling_ = run_.test.sampling();
  image::Precision precision_ = run_.precision();
};

/// Without addressing, a linear filter needs two texels on each axis.
std::size_t least_side(const Sampling& sampling) {
  return sampling.is_linear() && sampling.addressing == CL_ADDRESS_NONE ? 2 : 1;
}

KernelCall reads_of(CaseRun& run, const KernelSpec& spec, HostImage content,
                    std::optional<std::size_t> conversion_round) {
  KernelCall call = KernelCall::with_items(spec, std::move(content), launch_items);
  HostImage& image = call.image;
  const std::vector<std::size_t> pixels = pick_pixels(image, run.random);
  for (std::size_t item = 0; item < launch_items; ++item) {
    call.set_point(item, tests_conversion(run.test) ? point_within(run, image, pixels[item], spec.coordinate)
                                                    : point_to_sample(run, image, spec.coordinate));
    if (!conversion_round) continue;
    for (const Field& field : image.format->fields)
      image.store(pixels[item], field, stored_to_read(run, field, *conversion_round, item));
  }
  return call;
}

std::optional<std::size_t> try_reads(CaseRun& run, const KernelCall& call) {
  return check_reads(run, launch(run, call), colors_buffer, call.image);
}

/// Repeats a wrong read alone, and then on ever smaller images that start with the pixel that was read.
void record_smaller_reads(const CaseRun& run, const KernelCall& failed, std::size_t item) {
  const auto record = [&](const KernelCall& call) {
    CaseRun again = run.for_reproducer();
    again.findings.remark = run.findings.remark;
    return try_reads(again, call);
  };
  record(failed.only(item));
  const HostImage& image = failed.image;
  const std::size_t size = image.format->pixel_size;
  for (std::size_t side = 3; side >= least_side(run.test.sampling()); --side) {
    CaseRun inputs = run.for_reproducer();
    HostImage tiny = inputs.random_image(image.shape, cube_extent(image.shape, side));
    std::memcpy(tiny.bytes.data(), &image.bytes[size * failed.pixel(item)], size);
    const KernelCall call = reads_of(inputs, failed.spec, std::move(tiny), std::nullopt);
    if (const std::optional<std::size_t> wrong = record(call)) record(call.only(*wrong));
  }
  repro::start_run();
}

}  // namespace

std::optional<std::size_t> check_reads(CaseRun& run, const KernelCall& after, std::size_t buffer,
                                       const HostImage& image) {
  return ReadCheck(run, after, buffer, image).judge();
}

void test_reads(CaseRun& run) {
  const ImageCase& test = run.test;
  const Extent smallest = cube_extent(test.shape(), least_side(test.sampling()));
  if (repro::recording()) {
    // A crash leaves no later chance for a small program.
    CaseRun small = run.for_reproducer();
    for (const KernelSpec& spec : kernels_of(test))
      launch(small, reads_of(small, spec, small.random_image(test.shape(), smallest), std::nullopt).only(0));
    repro::start_run();
  }
  run.findings.remark = own_bound(test.format(), test.sampling());
  std::vector<Extent> extents = extents_for(run);
  if (test.variant == Variant::plain && is_always_required(test.format())) extents.push_back(smallest);
  for (std::size_t round = 0; round < extents.size(); ++round) {
    for (const KernelSpec& spec : kernels_of(test)) {
      const KernelCall call = reads_of(run, spec, run.random_image(test.shape(), extents[round]),
                                       tests_conversion(test) ? std::optional(round) : std::nullopt);
      const std::optional<std::size_t> wrong = try_reads(run, call);
      if (wrong && run.findings.failures == 1 && repro::recording()) record_smaller_reads(run, call, *wrong);
    }
  }
}

}  // namespace cruller::images
