#include "suites/images/kernel_call.hpp"

#include <algorithm>

#include "numeric/format.hpp"

namespace cruller::images {
namespace {

/// One size for every launch, since some drivers compile a kernel again for each.
constexpr std::size_t group_size = 32;

}  // namespace

Vectors::Vectors(Scalar type, std::size_t width, std::size_t count)
    : type(type), width(width), bytes(poison(count * width * size_of(type))) {}

Color Vectors::get(std::size_t item) const {
  Color value{};
  for (std::size_t c = 0; c < width; ++c)
    value[c] = image::from_bits(type, load_bits(type, bytes.data(), item * width + c));
  return value;
}

void Vectors::set(std::size_t item, const Color& value) {
  direction = Direction::in;
  for (std::size_t c = 0; c < width; ++c)
    store_bits(type, bytes.data(), item * width + c, image::to_bits(type, value[c]));
}

bool Vectors::is_unwritten(std::size_t item) const {
  const std::size_t size = width * size_of(type);
  return std::ranges::all_of(std::span(bytes).subspan(item * size, size),
                             [](unsigned char byte) { return byte == poison_byte; });
}

KernelCall KernelCall::with_items(const KernelSpec& spec, HostImage image, std::size_t items) {
  const Vectors colors(spec.test.color_type(), image.format->components(), items);
  KernelCall call{spec, std::move(image), {Vectors(spec.coordinate, spec.coordinate_width(), items)}};
  call.buffers.insert(call.buffers.end(), spec.test.function == Function::fence ? 3 : 1, colors);
  if (spec.test.variant == Variant::constant) {
    Vectors& chosen = call.buffers.emplace_back(Scalar::u32, 1, items);
    const double bit = addressing_bit(spec.test.sampling().addressing);
    for (std::size_t item = 0; item < items; ++item) chosen.set(item, {bit});
  }
  return call;
}

void KernelCall::set_point(std::size_t item, const Point& point) {
  // The fourth component is to be ignored.
  buffers[coords_buffer].set(item, {point[0], point[1], point[2], 3});
}

Point KernelCall::point(std::size_t item) const {
  const Color coord = buffers[coords_buffer].get(item);
  return {coord[0], coord[1], coord[2]};
}

std::size_t KernelCall::pixel(std::size_t item) const {
  const Point at = point(item);
  Extent position{};
  for (std::size_t axis = 0; axis < image.shape.axes(); ++axis)
    position[axis] =
        static_cast<std::size_t>(std::clamp(at[axis], 0.0, static_cast<double>(image.extent[axis] - 1)));
  return image.index_of(position);
}

KernelCall KernelCall::only(std::size_t item) const {
  KernelCall single{spec, image};
  for (const Vectors& buffer : buffers) {
    Vectors& one = single.buffers.emplace_back(buffer.type, buffer.width, 1);
    if (buffer.direction == Direction::in) one.set(0, buffer.get(item));
  }
  return single;
}

KernelCall launch(CaseRun& run, const KernelCall& call) {
  const bool writes = run.test.function == Function::write || run.test.function == Function::fence;
  Launch described{
      .global = {call.buffers.front().count()}, .local = {group_size}, .group_size = GroupSize::at_most};
  std::vector<LaunchArgument>& arguments = described.arguments;
  arguments.emplace_back(
      ImageArgument{call.image, run.access(call.image), writes ? Direction::out : Direction::in});
  if (run.test.takes_sampler()) arguments.emplace_back(run.test.sampling());
  const std::size_t first_buffer = arguments.size();
  for (const Vectors& buffer : call.buffers)
    arguments.emplace_back(BufferArgument{buffer.bytes, buffer.direction});

  std::vector<Bytes> outputs = cruller::run(run.context, run.kernels.get(call.spec), described);
  KernelCall after = call;
  if (writes) after.image.bytes = std::move(outputs.front());
  for (std::size_t i = 0; i < after.buffers.size(); ++i) {
    if (after.buffers[i].direction == Direction::out)
      after.buffers[i].bytes = std::move(outputs[first_buffer + i]);
  }
  return after;
}

}  // namespace cruller::images
