#include "suites/images/expected_image.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "repro/recorder.hpp"
#include "suites/images/pitched_memory.hpp"

namespace cruller::images {
namespace {

using Write = ExpectedImage::Write;

/// The pixels of an image, held against what is expected of them.
class PixelCheck {
 public:
  PixelCheck(CaseRun& run, const ExpectedImage& expected, const HostImage& got, const Occasion& occasion)
      : run_(run), expected_(expected), got_(got), occasion_(occasion), writes_(got.pixels()) {
    for (const Write& write : expected.writes) writes_[write.pixel] = &write;
  }

  std::optional<std::size_t> judge() {
    const std::vector<std::size_t> unusual = wrong_pixels();
    if (unusual.empty()) return std::nullopt;
    excuse_unusual_conversions();
    const std::vector<std::size_t> wrong = wrong_pixels();
    if (wrong.empty()) {
      note(unusual.front());
      return std::nullopt;
    }
    fail(wrong);
    return wrong.front();
  }

 private:
  bool is_fill() const { return run_.test.function == Function::fill; }

  void note(std::size_t pixel) {
    excused_.clear();
    if (!run_.findings.note.empty()) return;
    run_.findings.note =
        format("{}, where {} is usual; the specification {}", describe_pixel(pixel), describe_accepted(pixel),
               is_fill() ? "does not say how a fill colour is converted" : "only prefers that NaN becomes 0");
  }

  Interval accepted(std::size_t pixel, const Field& field) const {
    if (writes_[pixel] == nullptr) {
      const double kept = expected_.content.stored(pixel, field);
      return {kept, kept};
    }
    const double value = writes_[pixel]->color[field.component];
    if (excused_.contains(pixel)) {
      if (is_fill()) return permitted_fill(layout_, field, value);
      if (std::isnan(value) && layout_.is_normalized())
        return Interval::between(layout_.lowest(field), layout_.highest(field));
    }
    return accepted_write(layout_, field, value);
  }

  bool is_right(std::size_t pixel, const Field& field) const {
    return accepted(pixel, field).contains(got_.stored(pixel, field));
  }

  /// Those that were written come first.
  std::vector<std::size_t> wrong_pixels() const {
    std::vector<std::size_t> wrong;
    for (std::size_t pixel = 0; pixel < got_.pixels(); ++pixel) {
      if (!std::ranges::all_of(layout_.fields, [&](const Field& field) { return is_right(pixel, field); }))
        wrong.push_back(pixel);
    }
    std::ranges::stable_partition(wrong, [&](std::size_t pixel) { return writes_[pixel] != nullptr; });
    return wrong;
  }

  std::string_view bytes_of(const HostImage& image, std::size_t pixel) const {
    return {reinterpret_cast<const char*>(&image.bytes[pixel * layout_.pixel_size]), layout_.pixel_size};
  }

  bool is_unchanged(std::size_t pixel) const {
    return bytes_of(got_, pixel) == bytes_of(expected_.content, pixel);
  }

  /// Where any value will do, so would the old one. A pixel that has kept it counts as written only if
  /// another has changed to that value, or if there is no other.
  void excuse_unusual_conversions() {
    std::set<std::string_view> changed_to;
    for (const Write& write : expected_.writes) {
      if (!is_unchanged(write.pixel)) changed_to.insert(bytes_of(got_, write.pixel));
    }
    for (const Write& write : expected_.writes) {
      if (expected_.writes.size() == 1 || changed_to.contains(bytes_of(got_, write.pixel)))
        excused_.insert(write.pixel);
    }
  }

  std::string_view kind_of_input(std::size_t pixel, const Field& field) const {
    if (!occasion_.inputs.empty()) return occasion_.inputs;
    const double value = writes_[pixel]->color[field.component];
    if (std::isfinite(value) && is_out_of_range(layout_, field, value)) return "out of range";
    return kind_of_value(layout_.storage, value);
  }

  /// For the element that holds a field. In a packed pixel that is the whole word.
  Mismatch mismatch_at(std::size_t pixel, const Field& field) const {
    const Scalar type = layout_.storage;
    Mismatch mismatch{.got = load_bits(type, bytes_of(got_, pixel).data(), field.element),
                      .accepted = {type}};
    if (!layout_.packed) {
      accepted(pixel, field).add_to(mismatch.accepted);
      return mismatch;
    }
    std::set<std::uint64_t> words{mismatch.got};
    for (const Field& each : layout_.fields) {
      const std::uint64_t mask = ((std::uint64_t{1} << each.bits) - 1) << each.shift;
      for (const std::uint64_t word : std::exchange(words, {})) {
        for (const double code : {accepted(pixel, each).low, accepted(pixel, each).high})
          words.insert((word & ~mask) | static_cast<std::uint64_t>(code) << each.shift);
      }
    }
    for (const std::uint64_t word : words) mismatch.accepted.add(word);
    return mismatch;
  }

  void add_to_cause(std::span<const std::size_t> wrong) const {
    Findings& findings = run_.findings;
    const auto is_target = [&](std::size_t pixel) {
      return expected_.writes.empty() || writes_[pixel] != nullptr;
    };
    const auto targets = std::span(wrong.begin(), std::ranges::partition_point(wrong, is_target));
    if (targets.size() < wrong.size())
      findings.facts.add("inputs", occasion_.inputs).add("results", "other pixels");
    const bool unwritten = !expected_.writes.empty() &&
                           std::ranges::all_of(targets, std::bind_front(&PixelCheck::is_unchanged, this));
    for (const Field& field : layout_.fields) {
      findings.stored_channels.set(field.component);
      for (const std::size_t pixel : targets) {
        if (is_right(pixel, field)) continue;
        Mismatch mismatch = mismatch_at(pixel, field);
        mismatch.unwritten = unwritten;
        // What bytes from the wrong place look like is a matter of chance.
        findings.add_wrong(
            field.component, kind_of_input(pixel, field),
            expected_.writes.empty() ? Cause().add("results", "other content") : cause_of(mismatch));
      }
    }
    const auto is_like_first = [&](const Write& write) {
      return bytes_of(got_, write.pixel) == bytes_of(got_, wrong.front());
    };
    if (!is_fill() && expected_.writes.size() > 1 && std::ranges::all_of(expected_.writes, is_like_first))
      findings.facts.add("results", "constant");
  }

  void fail(std::span<const std::size_t> wrong) const {
    Findings& findings = run_.findings;
    findings.accuracy.wrong += wrong.size();
    add_to_cause(wrong);
    if (findings.failures > 0) return findings.fail({});

    const std::size_t pixel = wrong.front();
    const Field& field =
        *std::ranges::find_if(layout_.fields, [&](const Field& each) { return !is_right(pixel, each); });
    Mismatch mismatch = mismatch_at(pixel, field);
    mismatch.label = format("{}, required {}; in channel {}", describe_pixel(pixel), describe_accepted(pixel),
                            "RGBA"[field.component]);
    mismatch.unwritten = writes_[pixel] != nullptr && is_unchanged(pixel);
    const bool is_direct = occasion_.memory.empty();
    const std::size_t byte = is_direct
                                 ? pixel * layout_.pixel_size
                                 : occasion_.offset + offset_of(got_.position_of(pixel), occasion_.strides);
    repro::expect(std::as_bytes(is_direct ? std::span(got_.bytes) : occasion_.memory),
                  byte / size_of(layout_.storage) + field.element, mismatch);
    findings.fail(format("{}\n{} of the {} pixels are wrong after {}", describe(mismatch), wrong.size(),
                         describe_extent(got_.shape, got_.extent), occasion_.action),
                  picture());
  }

  std::string describe_pixel(std::size_t pixel) const {
    std::vector<double> held;
    for (const Field& field : layout_.fields) held.push_back(got_.stored(pixel, field));
    std::string history = expected_.writes.empty() ? "" : ", which was to stay as it was,";
    if (const Write* write = writes_[pixel])
      history = format(", given the colour {},",
                       describe_values(std::span(write->color).first(layout_.components())));
    return format("pixel {}{} holds {}", describe_position(got_.shape, got_.position_of(pixel)), history,
                  describe_values(held));
  }

  std::string describe_accepted(std::size_t pixel) const {
    std::vector<Interval> intervals;
    for (const Field& field : layout_.fields) intervals.push_back(accepted(pixel, field));
    return describe_values(intervals);
  }

  /// Slices and layers come one below the other.
  image::Picture picture() const {
    image::Picture shown{.width = got_.extent[0]};
    shown.pixels.resize(got_.pixels());
    for (std::size_t pixel = 0; pixel < got_.pixels(); ++pixel) {
      for (const Field& field : layout_.fields) {
        shown.pixels[pixel].accepted[field.component] = accepted(pixel, field);
        shown.pixels[pixel].got[field.component] = got_.stored(pixel, field);
      }
    }
    return shown;
  }

  CaseRun& run_;
  const ExpectedImage& expected_;
  const HostImage& got_;
  const Occasion& occasion_;
  const Format& layout_ = *got_.format;
  std::vector<const Write*> writes_;  ///< For each pixel, the write that goes there.
  std::set<std::size_t> excused_;     ///< The pixels that are held only to what the specification requires.
};

}  // namespace

std::optional<std::size_t> check_image(CaseRun& run, const ExpectedImage& expected, const HostImage& got,
                                       const Occasion& occasion) {
  run.findings.accuracy.checked += got.pixels();
  if (expected.writes.empty() && got.bytes == expected.content.bytes) return std::nullopt;
  return PixelCheck(run, expected, got, occasion).judge();
}

}  // namespace cruller::images
