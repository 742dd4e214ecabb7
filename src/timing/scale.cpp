#include "timing/scale.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "platform/cores.hpp"
#include "platform/files.hpp"
#include "timing/meter.hpp"
#include "timing/sampling.hpp"

namespace cruller::timing {
namespace {

// Simulators stay far below this, and real devices far above.
constexpr double slow_bytes_a_second = 100e6;

class BufferCopy {
 public:
  BufferCopy(Context& context, std::size_t bytes)
      : context_(context),
        bytes_(bytes),
        from_(context.create_buffer(CL_MEM_READ_ONLY, bytes)),
        to_(context.create_buffer(CL_MEM_WRITE_ONLY, bytes)),
        counter_(context) {
    MemoryView(context_, from_.get()).upload(content_);
  }

  void select(std::size_t lanes) {
    constexpr std::size_t group = 256;
    const std::string options = format("-DLANES={} -DITEM_X=1 -DITEM_Y=1", lanes);
    kernel_ = context_.create_kernel(context_.cached_program("benchmark/buffer.cl", options), "copy_buffer");
    set_arguments(kernel_.get(), from_.get(), to_.get(), counter_.buffer());
    const std::size_t limit = context_.largest_group(kernel_.get());
    global_ = bytes_ / (lanes * sizeof(cl_uint));
    local_ = std::bit_floor(std::min({group, global_, limit, context_.device().max_work_item_sizes.at(0)}));
  }

  void run() const { context_.launch(kernel_.get(), {&global_, 1}, {&local_, 1}); }

  double best_rate(double budget) {
    std::vector<Variant> variants;
    for (const std::size_t lanes : std::array<std::size_t, 2>{4, 16}) {
      variants.emplace_back([this, lanes] {
        select(lanes);
        return std::to_string(lanes);
      });
    }
    const Meter meter{.context = context_, .budget = budget, .counter = [&] { return &counter_; }};
    return meter
        .measure({.work = bytes_moved(2 * bytes_, {}),
                  .output = to_.get(),
                  .variants = variants,
                  .run = [&] { run(); },
                  .verify = [&] { MemoryView(context_, to_.get()).assert_content(content_); }})
        .value;
  }

 private:
  Context& context_;
  std::size_t bytes_;
  Content content_ = noise_from(1);
  Memory from_;
  Memory to_;
  LaunchCounter counter_;
  Kernel kernel_;
  std::size_t global_ = 0;
  std::size_t local_ = 0;
};

}  // namespace

bool is_slow(Context& context) {
  constexpr std::size_t bytes = mebibyte / 4;
  BufferCopy copy(context, bytes);
  copy.select(4);
  const Fence fence(context);
  // One quick launch settles it. A slow one may be the first, or have met a busy machine.
  const Stopwatch total;
  for (int tries = 0; tries < 4 || (tries < 20 && total.seconds() < 1); ++tries) {
    const Stopwatch watch;
    copy.run();
    fence.wait();
    if (2 * bytes / watch.seconds() >= slow_bytes_a_second) return false;
  }
  return true;
}

std::size_t bytes_beyond_caches(const Device& device, bool slow) {
  // The cache size that a driver reports can be a fiftieth of the truth. Caches grow with the compute units.
  std::uint64_t wanted = std::max<std::uint64_t>(128, 16 * device.compute_units) * mebibyte;
  if ((device.type & CL_DEVICE_TYPE_CPU) != 0)
    wanted = std::max<std::uint64_t>(wanted, 4 * host_cache_bytes());
  wanted = std::min<std::uint64_t>(std::bit_ceil(wanted), 1024 * mebibyte);
  if (slow) wanted = 128 * mebibyte / slow_factor;
  // Half the largest allocation leaves room for guards and offsets.
  return std::bit_floor(
      std::min<std::uint64_t>({wanted, device.max_allocation / 2, device.global_memory / 5}));
}

double copy_rate(Context& context, std::size_t bytes, double budget) {
  return BufferCopy(context, bytes).best_rate(budget);
}

}  // namespace cruller::timing
