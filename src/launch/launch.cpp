#include "launch/launch.hpp"

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "image/device_image.hpp"
#include "launch/guards.hpp"

namespace cruller {
namespace {

/// One argument on the device.
class BoundArgument {
 public:
  BoundArgument(const Context& context, cl_kernel kernel, cl_uint index, const LaunchArgument& argument)
      : context_(context), kernel_(kernel), index_(index), argument_(argument) {
    std::visit([this](const auto& each) { bind(each); }, argument);
  }

  Bytes read_back() const {
    // They start as poison, so that a read which the driver loses does not look like zeros.
    Bytes bytes;
    if (const auto* buffer = std::get_if<BufferArgument>(&argument_);
        buffer != nullptr && buffer->direction == Direction::out) {
      bytes = poison(buffer->content.size());
      context_.read(buffer_.get(), 0, bytes.size(), bytes.data());
    } else if (const auto* image = std::get_if<ImageArgument>(&argument_);
               image != nullptr && image->direction == Direction::out) {
      bytes = poison(image->content.bytes.size());
      image::download(context_, image_.get(), image->content.extent, bytes.data());
    }
    return bytes;
  }

  void check_guards() const {
    if (guarded_) cruller::check_guards(*guarded_, context_, format(", which is argument {}", index_));
  }

 private:
  void set(std::size_t bytes, const void* value) const {
    const cl_int status = clSetKernelArg(kernel_, index_, bytes, value);
    if (status != CL_SUCCESS)
      throw ClError("clSetKernelArg", status, format("for argument {} of {} bytes", index_, bytes));
  }

  void set_handle(const void* handle) const { set(sizeof handle, &handle); }

  void require_room(const Bytes& content) const {
    if (content.size() > context_.device().max_allocation)
      throw Skip("needs a larger allocation than the device allows");
  }

  void bind(std::monostate /*unset*/) const {}

  void bind(const ValueArgument& value) const { set(value.content.size(), value.content.data()); }

  void bind(const NullArgument& null) const {
    if (null.bytes <= sizeof(cl_mem) || clSetKernelArg(kernel_, index_, null.bytes, nullptr) != CL_SUCCESS)
      set(sizeof(cl_mem), nullptr);
  }

  void bind(const BufferArgument& buffer) {
    const Bytes& content = buffer.content;
    require_room(content);
    constexpr cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    if (buffer.guards == Guards::around &&
        GuardedBuffer::suits(context_.device(), flags, content.size(), content.data())) {
      buffer_.reset(guarded_.emplace(context_, flags, content.size(), content.data(), index_).release());
    } else {
      buffer_ = context_.create_buffer(flags, content.size(), content.data());
    }
    set_handle(buffer_.get());
  }

  void bind(const ImageArgument& image) {
    require_room(image.content.bytes);
    image_ = image::upload(context_, image.access, image.content);
    set_handle(image_.get());
  }

  void bind(const image::Sampling& sampling) {
    sampler_ = image::create_sampler(context_, sampling);
    set_handle(sampler_.get());
  }

  const Context& context_;
  cl_kernel kernel_;
  cl_uint index_;
  const LaunchArgument& argument_;
  std::optional<GuardedBuffer> guarded_;
  Memory buffer_;
  image::DeviceImage image_;
  Sampler sampler_;
};

}  // namespace

std::vector<std::size_t> local_size(const Launch& launch, const Device& device, std::size_t largest_group) {
  std::vector<std::size_t> local = launch.local;
  for (std::size_t axis = 0; axis < local.size(); ++axis) {
    std::size_t& size = local[axis];
    const std::size_t most = std::min(largest_group, device.max_work_item_sizes.at(axis));
    if (launch.group_size == GroupSize::at_most) {
      size = std::min(size, most);
      while (size > 1 && launch.global.at(axis) % size != 0) --size;
    } else if (size > most) {
      throw Skip("needs a larger work-group than the device allows");
    }
    largest_group /= std::max<std::size_t>(size, 1);
  }
  return local;
}

std::vector<Bytes> run(const Context& context, cl_kernel kernel, const Launch& launch) {
  const std::vector<std::size_t> local = local_size(launch, context.device(), context.largest_group(kernel));
  std::vector<BoundArgument> bound;
  bound.reserve(launch.arguments.size());
  for (const LaunchArgument& argument : launch.arguments)
    bound.emplace_back(context, kernel, static_cast<cl_uint>(bound.size()), argument);
  context.launch_on(context.queue(), kernel, {launch.global, local, launch.offset});

  std::vector<Bytes> outputs;
  outputs.reserve(bound.size());
  for (const BoundArgument& argument : bound) outputs.push_back(argument.read_back());
  // A read waits for the kernel; without one, its crash would be blamed on the next case.
  if (std::ranges::all_of(outputs, &Bytes::empty)) context.finish();
  for (const BoundArgument& argument : bound) argument.check_guards();
  return outputs;
}

}  // namespace cruller
