// `write_image*`, and the fence between a write and a read.
#include "base/text.hpp"
#include "repro/recorder.hpp"
#include "suites/images/expected_image.hpp"
#include "suites/images/inputs.hpp"
#include "suites/images/kernel_call.hpp"
#include "suites/images/pitched_memory.hpp"

namespace cruller::images {
namespace {

KernelCall writes_to(CaseRun& run, const Extent& extent, std::size_t round) {
  const ImageCase& test = run.test;
  KernelCall call = KernelCall::with_items({test}, run.random_image(test.shape(), extent), launch_items);
  const Format& layout = *call.image.format;
  const std::vector<std::size_t> pixels = pick_pixels(call.image, run.random);
  for (std::size_t item = 0; item < launch_items; ++item) {
    call.set_point(item, point_within(run, call.image, pixels[item], Scalar::i32));
    // The components that are not stored get values too, to show if they leak in.
    Color color;
    for (double& each : color)
      each = value_for(layout, layout.fields[0], tame_value(layout, layout.fields[0], run.random));
    for (const Field& field : layout.fields) {
      if (test.function == Function::write) color[field.component] = value_to_write(run, field, round, item);
    }
    share_channels(layout, color);
    call.buffers[colors_buffer].set(item, color);
  }
  return call;
}

/// Gives a work-item whose write or read was wrong, if there is one.
std::optional<std::size_t> try_writes(CaseRun& run, const KernelCall& call) {
  const KernelCall after = launch(run, call);
  const Vectors& colors = call.buffers[colors_buffer];
  ExpectedImage expected{call.image};
  for (std::size_t item = 0; item < colors.count(); ++item)
    expected.writes.push_back({call.pixel(item), colors.get(item)});
  const std::optional<std::size_t> pixel =
      check_image(run, expected, after.image,
                  {.action = format("{} calls of write_image{}", colors.count(), run.test.suffix())});
  std::optional<std::size_t> wrong;
  for (std::size_t item = 0; pixel && item < colors.count(); ++item) {
    if (call.pixel(item) == *pixel) wrong = item;
  }
  if (run.test.function != Function::fence) return wrong;
  const std::optional<std::size_t> wrong_before = check_reads(run, after, colors_buffer + 1, call.image);
  const std::optional<std::size_t> wrong_after = check_reads(run, after, colors_buffer + 2, after.image);
  return wrong ? wrong : wrong_before ? wrong_before : wrong_after;
}

/// One work-item of a call, on an image of the one pixel that it writes to.
KernelCall on_one_pixel(const KernelCall& call, std::size_t item) {
  KernelCall single = call.only(item);
  single.image = cut(call.image, {.origin = call.image.position_of(call.pixel(item))});
  single.set_point(0, {});
  return single;
}

}  // namespace

void test_writes(CaseRun& run) {
  const Variant variant = run.test.variant;
  if ((variant == Variant::nan || variant == Variant::infinity) && !run.keeps_special_floats())
    throw Skip("the build options rule out NaN and infinity");
  const std::vector<Extent> extents = extents_for(run);
  for (std::size_t round = 0; round < extents.size(); ++round) {
    const KernelCall call = writes_to(run, extents[round], round);
    if (round == 0 && repro::recording()) {
      // A crash leaves no later chance for a small program.
      launch(run, on_one_pixel(call, 0));
      repro::start_run();
    }
    const bool was_sound = run.findings.failures == 0;
    const std::optional<std::size_t> wrong = try_writes(run, call);
    if (!wrong || !was_sound || !repro::recording()) continue;
    for (const KernelCall& smaller : {call.only(*wrong), on_one_pixel(call, *wrong)}) {
      CaseRun again = run.for_reproducer();
      try_writes(again, smaller);
    }
    repro::start_run();
  }
}

}  // namespace cruller::images
