// The host calls that create images and move pixels.
#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "repro/recorder.hpp"
#include "suites/images/inputs.hpp"
#include "suites/images/kernel_call.hpp"
#include "suites/images/region_run.hpp"

namespace cruller::images {
namespace {

/// Checks that `memory` now holds the region, and is otherwise as it was.
void check_memory(RegionRun& on, PitchedMemory& memory, PitchedMemory before) {
  const HostImage expected = cut(on.content, on.region);
  HostImage got = expected;
  gather(got, memory.start(), memory.strides);
  check_image(on.run, {expected}, got, {on.action, on.inputs(), memory.bytes, memory.offset, memory.strides});
  // A packed format's unused bits may differ.
  scatter(got, before.start(), before.strides);
  const std::ptrdiff_t byte = std::ranges::mismatch(memory.bytes, before.bytes).in1 - memory.bytes.begin();
  if (byte == std::ssize(memory.bytes)) return;
  const auto index = static_cast<std::size_t>(byte);
  on.check_value(std::as_bytes(std::span(memory.bytes)), index,
                 {.label = format("byte {} of the destination, which is outside the region,",
                                  byte - static_cast<std::ptrdiff_t>(memory.offset)),
                  .accepted = Accepted{Scalar::u8}.add(before.bytes[index])},
                 "other bytes");
}

/// Gives the region new pixels in the model, and returns them in linear memory.
PitchedMemory new_pixels(RegionRun& on, const Pitches& pitches) {
  const HostImage part = on.run.random_image(on.shape, on.region.size);
  paste(on.content, on.region.origin, part);
  PitchedMemory memory(part, pitches, on.run.random);
  scatter(part, memory.start(), memory.strides);
  return memory;
}

void read_region(RegionRun& on) {
  const Pitches pitches = on.next_pitches();
  PitchedMemory memory(cut(on.content, on.region), pitches, on.run.random);
  const PitchedMemory before = memory;
  CRULLER_CL(clEnqueueReadImage, on.queue, on.image.get(), CL_TRUE, on.region.origin.data(),
             on.region.size.data(), pitches.row, pitches.slice, memory.start(), 0, nullptr, nullptr);
  check_memory(on, memory, before);
}

void write_region(RegionRun& on) {
  const Pitches pitches = on.next_pitches();
  PitchedMemory memory = new_pixels(on, pitches);
  CRULLER_CL(clEnqueueWriteImage, on.queue, on.image.get(), CL_TRUE, on.region.origin.data(),
             on.region.size.data(), pitches.row, pitches.slice, memory.start(), 0, nullptr, nullptr);
  on.check_content(on.image.get(), {on.content});
}

/// In the plain case, a value that truncating and wrapping both get right.
double fill_value(RegionRun& on, const Field& field) {
  const Format& layout = *on.content.format;
  Random& random = on.run.random;
  const double stored = tame_value(layout, field, random);
  if (on.test.variant == Variant::saturation) {
    const double beyond = layout.highest(field) * random.uniform(1.2, 1.9) + 2;
    const bool below = layout.encoding != Encoding::uint && on.round % 2 == 1;
    return value_for(layout, field, std::floor(below ? -beyond : beyond));
  }
  const bool rounds = on.test.variant == Variant::rounding;
  if (!layout.is_normalized()) return rounds ? stored * random.uniform(1, 2) : stored;
  // A whole sRGB code leaves the most room for a driver's approximation of the curve.
  const double fraction = rounds ? 0.75 : field.srgb ? 0 : 0.25;
  return value_for(layout, field,
                   std::copysign(std::min(std::fabs(stored) + fraction, layout.highest(field)), stored));
}

void fill_region(RegionRun& on) {
  const Format& layout = *on.content.format;
  Color color;
  for (double& each : color) each = fill_value(on, layout.fields.front());
  for (const Field& field : layout.fields) color[field.component] = fill_value(on, field);
  share_channels(layout, color);
  Vectors bits(layout.color_type(), color.size(), 1);
  bits.set(0, color);
  CRULLER_CL(clEnqueueFillImage, on.queue, on.image.get(), bits.bytes.data(), on.region.origin.data(),
             on.region.size.data(), 0, nullptr, nullptr);
  ExpectedImage expected{on.content};
  const HostImage part(layout, on.shape, on.region.size);
  for (std::size_t pixel = 0; pixel < part.pixels(); ++pixel)
    expected.writes.push_back(
        {on.content.index_of(on.region.origin) + on.content.index_of(part.position_of(pixel)), bits.get(0)});
  on.check_content(on.image.get(), expected);
}

void copy_to(RegionRun& on, cl_mem image, HostImage& target, const Extent& origin) {
  on.action =
      format("{} of {} from {} to {}", on.test.function_name(), describe_extent(on.shape, on.region.size),
             describe_position(on.shape, on.region.origin), describe_position(target.shape, origin));
  CRULLER_CL(clEnqueueCopyImage, on.queue, on.image.get(), image, on.region.origin.data(), origin.data(),
             on.region.size.data(), 0, nullptr, nullptr);
  paste(target, origin, cut(on.content, on.region));
  on.check_content(image, {target});
}

void copy_to_another(RegionRun& on) {
  const Shape& shape = on.test.target();
  HostImage target = on.run.random_image(shape, on.target_extent);
  const image::DeviceImage target_image = upload(on.run.context, on.run.access(target), target);
  Extent origin{};
  Extent& size = on.region.size;
  for (std::size_t axis = 0; axis < origin.size(); ++axis) {
    // The specification does not say that a 1D array's layers may become rows.
    const bool mixes_kinds = axis == 1 && (shape.dimensions == 1) != (on.shape.dimensions == 1);
    size[axis] = mixes_kinds ? 1 : std::min(size[axis], target.extent[axis]);
    origin[axis] = on.run.random.below(target.extent[axis] - size[axis] + 1);
  }
  copy_to(on, target_image.get(), target, origin);
  on.check_content(on.image.get(), {on.content});
}

/// From the left half of the image to the right half, which may not overlap.
void copy_within(RegionRun& on) {
  const std::size_t half = on.content.extent[0] / 2;
  on.region.origin[0] = std::min(on.region.origin[0], half - 1);
  on.region.size[0] = std::min(on.region.size[0], half - on.region.origin[0]);
  copy_to(on, on.image.get(), on.content, {half + 1, 0, 0});
}

Memory buffer_of(RegionRun& on, const PitchedMemory& memory) {
  on.action += format(" and the buffer offset {}", memory.offset);
  return on.run.context.create_buffer(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, memory.bytes.size(),
                                      memory.bytes.data());
}

void copy_to_buffer(RegionRun& on) {
  PitchedMemory memory(cut(on.content, on.region), {}, on.run.random);
  const PitchedMemory before = memory;
  const Memory buffer = buffer_of(on, memory);
  CRULLER_CL(clEnqueueCopyImageToBuffer, on.queue, on.image.get(), buffer.get(), on.region.origin.data(),
             on.region.size.data(), memory.offset, 0, nullptr, nullptr);
  on.run.context.read(buffer.get(), 0, memory.bytes.size(), memory.bytes.data());
  check_memory(on, memory, before);
}

void copy_from_buffer(RegionRun& on) {
  const PitchedMemory memory = new_pixels(on, {});
  const Memory buffer = buffer_of(on, memory);
  CRULLER_CL(clEnqueueCopyBufferToImage, on.queue, buffer.get(), on.image.get(), memory.offset,
             on.region.origin.data(), on.region.size.data(), 0, nullptr, nullptr);
  on.check_content(on.image.get(), {on.content});
}

void call_on_region(RegionRun& on) {
  switch (on.test.function) {
    case Function::read_region: return read_region(on);
    case Function::write_region: return write_region(on);
    case Function::map: return test_mapping(on);
    case Function::fill: return fill_region(on);
    case Function::copy: return on.test.variant == Variant::within ? copy_within(on) : copy_to_another(on);
    case Function::copy_to_buffer: return copy_to_buffer(on);
    default: return copy_from_buffer(on);
  }
}

void test_creation(RegionRun& on) {
  on.region.size = on.content.extent;
  for (on.round = 0; on.round < 4; ++on.round) {
    on.action = on.test.function_name();
    on.create_in_host_memory(on.shape.id == CL_MEM_OBJECT_IMAGE1D_BUFFER ? Pitches{} : on.next_pitches());
    on.check_content(on.image.get(), {on.content});
  }
}

void test_regions(RegionRun& on) {
  const std::size_t rounds = on.run.settings.exhaustive ? 64 : 4;
  // A driver that has misplaced one region may wreck the heap with the next, so a failure ends the case.
  for (on.round = 0; on.round < rounds && on.run.findings.failures == 0; ++on.round) {
    // After a fill, the model does not know exactly what the image holds.
    if (on.round == 0 || on.test.function == Function::fill) on.create();
    on.choose_region();
    call_on_region(on);
  }
}

void test_at_size(CaseRun& run, const Extent& extent, const Extent& target_extent) {
  RegionRun on(run, extent, target_extent);
  try {
    run.test.function == Function::create ? test_creation(on) : test_regions(on);
  } catch (const ClError& error) {
    throw Failure(format("{}\nduring {}", error.what(), on.action), error.cause);
  }
}

}  // namespace

void test_host_call(CaseRun& run) {
  const ImageCase& test = run.test;
  if (repro::recording()) {
    // The smallest images that have room for each kind of region. If they show a failure, that is enough.
    CaseRun small = run.for_reproducer();
    test_at_size(small, cube_extent(test.shape(), 5), cube_extent(test.target(), 5));
    if (small.findings.failures > 0) {
      run.findings = std::move(small.findings);
      return;
    }
    repro::start_run();
  }
  const Extent extent = odd_extent(test.shape(), run.random);
  test_at_size(run, extent, odd_extent(test.target(), run.random));
}

}  // namespace cruller::images
