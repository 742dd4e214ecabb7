#include "suites/images/dispatch.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "image/device_image.hpp"
#include "opencl/guarded_buffer.hpp"
#include "suites/images/reproducer.hpp"

namespace cruller::image {
namespace {

// One size for every launch, since some drivers compile a kernel again for each.
constexpr std::size_t group_size = 32;

std::size_t local_size(const Trial& trial, std::size_t items) {
  return std::gcd(items, std::min(group_size, trial.context.device().max_work_item_sizes.front()));
}

}  // namespace

Vectors::Vectors(Scalar type, std::size_t width, std::size_t count)
    : type(type), width(width), bytes(count * width * size_of(type), poison_byte) {}

Color Vectors::get(std::size_t item) const {
  Color value{};
  for (std::size_t c = 0; c < width; ++c)
    value[c] = from_bits(type, load_bits(type, bytes.data(), item * width + c));
  return value;
}

void Vectors::set(std::size_t item, const Color& value) {
  is_output = false;
  for (std::size_t c = 0; c < width; ++c) {
    const std::uint64_t bits = to_bits(type, value[c]);
    std::memcpy(&bytes[(item * width + c) * size_of(type)], &bits, size_of(type));
  }
}

std::size_t Dispatch::argument_of(std::size_t buffer) const {
  return buffer + (recipe.plan.takes_sampler() ? 2 : 1);
}

Dispatch Dispatch::only(std::size_t item) const {
  Dispatch single{recipe, image};
  for (const Vectors& buffer : buffers) {
    Vectors& one = single.buffers.emplace_back(buffer.type, buffer.width, 1);
    if (!buffer.is_output) one.set(0, buffer.get(item));
  }
  return single;
}

Dispatch run(Trial& trial, const Dispatch& dispatch) {
  const Context& context = trial.context;
  const std::size_t items = dispatch.buffers.front().count();
  if (trial.alone && trial.settings.reproducers && !trial.plan.on_every_format()) {
    // There is no later chance if the driver crashes. A query offers its own, with checks.
    offer(trial, dispatch, {});
    if (items > 1) offer(trial, dispatch.only(0), {});
  }
  cl_kernel kernel = trial.kernels.get(dispatch.recipe);
  const cl_mem_flags access = trial.access(dispatch.image);
  const DeviceImage image = upload(context, access, dispatch.image);
  Sampler sampler;
  if (trial.plan.takes_sampler()) {
    sampler = create_sampler(context, trial.plan.sampling());
    set_arguments(kernel, image.get(), sampler.get());
  } else {
    set_arguments(kernel, image.get());
  }
  std::vector<Memory> buffers;
  for (const Vectors& content : dispatch.buffers) {
    const auto argument = static_cast<cl_uint>(dispatch.argument_of(buffers.size()));
    buffers.push_back(context.create_buffer(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, content.bytes.size(),
                                            content.bytes.data()));
    cl_mem buffer = buffers.back().get();
    CRULLER_CL(clSetKernelArg, kernel, argument, sizeof buffer, &buffer);
  }
  const std::size_t local = context.largest_group(kernel) < group_size ? 1 : local_size(trial, items);
  context.launch(kernel, {&items, 1}, {&local, 1});

  Dispatch after = dispatch;
  const Call call = trial.plan.call;
  if (call == Call::write || call == Call::fence)
    download(context, image.get(), after.image.extent, after.image.bytes.data());
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    Vectors& content = after.buffers[i];
    if (content.is_output) context.read(buffers[i].get(), 0, content.bytes.size(), content.bytes.data());
  }
  return after;
}

void offer(Trial& trial, const Dispatch& dispatch, std::vector<repro::Check> checks) {
  using Kind = repro::Argument::Kind;

  const std::size_t items = dispatch.buffers.front().count();
  repro::Launch launch{
      .source = trial.kernels.source(dispatch.recipe),
      .options = trial.context.programs().options(trial.kernels.options(dispatch.recipe)).text(),
      .kernel = dispatch.recipe.name(),
      .global = {items},
      .local = {local_size(trial, items)},
      .checks = std::move(checks)};
  launch.arguments.push_back(image_argument(trial, dispatch.image));
  if (trial.plan.takes_sampler()) {
    const Sampling sampling = trial.plan.sampling();
    launch.arguments.push_back({.kind = Kind::sampler,
                                .normalized = sampling.normalized,
                                .addressing = sampling.addressing,
                                .filter = sampling.filter});
  }
  for (const Vectors& buffer : dispatch.buffers) {
    launch.arguments.push_back({.type = buffer.type, .content = buffer.bytes});
  }
  offer(trial, launch);
}

}  // namespace cruller::image
