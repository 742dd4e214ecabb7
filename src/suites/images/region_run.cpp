#include "suites/images/region_run.hpp"

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "repro/recorder.hpp"

namespace cruller::images {
namespace {

Pitches padded_pitches(RegionRun& on, const Extent& size) {
  Random& random = on.run.random;
  const bool tests_slices = on.test.variant == Variant::slice_pitch;
  const std::size_t pixel = on.content.format->pixel_size;
  const std::size_t row = pixel * (size[0] + 1 + random.below(7));
  if (on.shape.axes() < 3 && !on.shape.layered) return {row, 0};
  // A 1D array's slices are one row each, so most callers pass one pitch for both.
  if (!tests_slices && on.shape.axes() == 2) return {row, row};
  // Only `clCreateImage` wants whole rows in a slice.
  const bool is_ragged = tests_slices && on.test.function != Function::create;
  return {row, row * (size[1] + 1 + random.below(2)) + (is_ragged ? pixel : 0)};
}

/// What the host memory of a buffer behind an image must be aligned to, in bytes.
std::size_t buffer_alignment(const Device& device, const Format& layout) {
  const cl_uint pixels =
      device.version >= 200 || device.has("cl_khr_image2d_from_buffer")
          ? query<cl_uint>(clGetDeviceInfo, device.id, cl_device_info{CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT})
          : 0;
  return std::bit_ceil(std::max(pixels, 1U) * layout.pixel_size);
}

}  // namespace

RegionRun::RegionRun(CaseRun& run, const Extent& extent, const Extent& target_extent)
    : run(run), content(run.random_image(shape, extent)), target_extent(target_extent) {}

void RegionRun::create() {
  if (test.variant == Variant::host_ptr) return create_in_host_memory(padded_pitches(*this, content.extent));
  image = upload(run.context, run.access(content), content);
}

void RegionRun::create_in_host_memory(const Pitches& pitches) {
  image = {};
  run.context.finish();
  const bool over_buffer = shape.id == CL_MEM_OBJECT_IMAGE1D_BUFFER;
  const Pitches used = over_buffer ? Pitches{} : pitches;
  PitchedMemory& memory = host_memory.emplace(content, used, run.random);
  if (over_buffer) memory.align(buffer_alignment(run.context.device(), *content.format));
  scatter(content, memory.start(), memory.strides);
  cl_image_desc descriptor = descriptor_of(shape, content.extent);
  descriptor.image_row_pitch = used.row;
  descriptor.image_slice_pitch = used.slice;
  const bool copies = test.variant != Variant::host_ptr;
  image =
      create_image(run.context, run.access(content) | (copies ? CL_MEM_COPY_HOST_PTR : CL_MEM_USE_HOST_PTR),
                   *content.format, descriptor, memory.start());
  // A copy must be complete when the call returns.
  if (copies) std::ranges::fill(memory.bytes, 0);
}

void RegionRun::choose_region() {
  region = {{}, content.extent};
  for (std::size_t axis = 0; round != 3 && axis < shape.axes(); ++axis) {
    const std::size_t size = content.extent[axis];
    region.origin[axis] = 1 + run.random.below((size - 3) / 2);
    const std::size_t room = size - region.origin[axis];
    region.size[axis] = round == 2 ? 1 : round == 1 ? room : 2 + run.random.below(room - 2);
  }
  action = format("{} of {} at {}", test.function_name(), describe_extent(shape, region.size),
                  describe_position(shape, region.origin));
}

Pitches RegionRun::next_pitches() {
  Pitches pitches = padded_pitches(*this, region.size);
  if (round % 4 == 1) pitches.slice = 0;
  if (round % 4 == 3) pitches = {};
  action += format(" with the pitches {} and {}", pitches.row, pitches.slice);
  return pitches;
}

std::string_view RegionRun::inputs() const {
  if (round == 3) return ordinary_inputs;
  if (test.function == Function::create) return round == 1 ? "padded rows" : "padded rows and slices";
  return round == 1 ? "region at the far corner" : round == 2 ? "one pixel" : "inner region";
}

void RegionRun::check_content(cl_mem checked, const ExpectedImage& expected) {
  HostImage got = run.random_image(expected.content.shape, expected.content.extent);
  image::download(run.context, checked, got.extent, got.bytes.data());
  check_image(run, expected, got, {action, inputs()});
}

bool RegionRun::check_value(std::span<const std::byte> output, std::size_t index, Mismatch mismatch,
                            std::string_view what) {
  mismatch.got = load_bits(mismatch.accepted.type, output.data(), index);
  if (mismatch.accepted.contains(mismatch.got)) return true;
  mismatch.label += " after " + action;
  run.findings.facts.add("inputs", inputs()).add("results", what);
  if (run.findings.failures == 0) repro::expect(output, index, mismatch);
  run.findings.fail(describe(mismatch));
  return false;
}

}  // namespace cruller::images
