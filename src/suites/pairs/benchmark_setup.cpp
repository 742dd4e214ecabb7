// What a benchmark sets its work up with: sizes, data and launch shapes.
#include <algorithm>

#include "base/text.hpp"
#include "cruller/benchmark.hpp"
#include "image/requirement.hpp"
#include "suites/pairs/state.hpp"
#include "timing/memory_view.hpp"
#include "timing/scale.hpp"

namespace cruller {
namespace {

std::size_t divide_up(std::size_t count, std::size_t step) { return (count + step - 1) / step; }

/// Builds the kernel and sets the launch up. Says how, or nothing if the tiling does not divide a 1-D range.
std::string use_tiling(const TiledKernel& tiled_kernel, Tiling tiling) {
  const Device& facts = pairs::context().device();
  pairs::create_kernel(pairs::kernel_file(tiled_kernel.file), tiled_kernel.name,
                       format("{} -DITEM_X={} -DITEM_Y={}{}", tiled_kernel.options, tiling.item_x,
                              tiling.item_y, tiling.spread ? " -DSPREAD" : ""));
  const std::size_t limit = pairs::context().largest_group(kernel);
  const bool flat = tiling.group_y == 0;
  std::size_t x = std::min(tiling.group_x, facts.max_work_item_sizes.at(0));
  std::size_t y = flat ? 1 : std::min(tiling.group_y, facts.max_work_item_sizes.at(1));
  while (x * y > std::max<std::size_t>(limit, 1)) (x > y ? x : y) /= 2;
  while (flat && x > 1 && tiled_kernel.width % (x * tiling.item_x) != 0) x /= 2;
  if (flat && tiled_kernel.width % tiling.item_x != 0) return {};

  locals[0] = x;
  locals[1] = y;
  globals[0] = divide_up(tiled_kernel.width, x * tiling.item_x) * x;
  globals[1] = divide_up(tiled_kernel.height, y * tiling.item_y) * y;
  if (tiled_kernel.set_arguments) tiled_kernel.set_arguments();
  return flat ? format("group {}, item {}{}", x, tiling.item_x, tiling.spread ? " spread" : "")
              : format("group {}x{}, item {}x{}", x, y, tiling.item_x, tiling.item_y);
}

/// A view reaches only the first layer of an image, and the others must not seem to be filled or checked.
timing::MemoryView whole_view_of(cl_mem memory) {
  const auto type = query<cl_mem_object_type>(clGetMemObjectInfo, memory, cl_mem_info{CL_MEM_TYPE});
  if (type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
      type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    throw Failure("upload and assert_content take a buffer or a 2-D image, not an image with layers");
  }
  // The view uses the harness's queue, so work on one that the test put there must end first.
  if (queue != pairs::context().queue()) CRULLER_CL(clFinish, queue);
  return {pairs::context(), memory};
}

}  // namespace

bool slow_device() {
  static std::optional<bool> slow;
  try {
    if (!slow) slow = timing::is_slow(pairs::context());
  } catch (const BuildError&) {
    slow = false;  // Transfers can be measured without a working compiler.
  }
  return *slow;
}

std::size_t large_bytes() { return timing::bytes_beyond_caches(pairs::context().device(), slow_device()); }

ImageSize image_size(ImageSize preferred, std::size_t pixel_bytes) {
  const Device& facts = pairs::context().device();
  if (!facts.images) throw Skip("needs image support");
  const Settings& settings = pairs::environment().settings;
  ImageSize size = preferred;
  if (settings.image_width != 0) {
    size = {settings.image_width, settings.image_height};
  } else if (slow_device()) {
    constexpr std::size_t each_way = 32;
    static_assert(each_way * each_way == timing::slow_factor);
    size = {divide_up(size.width, each_way), divide_up(size.height, each_way)};
  }
  const auto limit = [&](cl_device_info name) { return query<std::size_t>(clGetDeviceInfo, facts.id, name); };
  size.width = std::min(size.width, limit(CL_DEVICE_IMAGE2D_MAX_WIDTH));
  const std::uint64_t room = std::min(facts.max_allocation / 2, facts.global_memory / 5);
  size.height = std::min<std::uint64_t>({size.height, limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT),
                                         std::max<std::uint64_t>(1, room / (size.width * pixel_bytes))});
  return size;
}

void require_image(cl_mem_flags access, cl_mem_object_type type, const cl_image_format& layout) {
  image::require_image(pairs::context(), access, type, layout);
}

void upload(cl_mem memory, const Content& content) { whole_view_of(memory).upload(content); }

void assert_content(cl_mem memory, const Content& content) { whole_view_of(memory).assert_content(content); }

void assert_content(std::span<const std::uint32_t> words, const Content& content) {
  timing::assert_bytes(std::as_bytes(words), content);
}

std::vector<Variant> tiled(const TiledKernel& tiled_kernel, const std::vector<Tiling>& tilings) {
  std::vector<Variant> variants;
  for (const Tiling& tiling : tilings) {
    if (tiling.group_x == 0 || tiling.item_x == 0 || tiling.item_y == 0) {
      throw Failure("a tiling needs a group_x, an item_x and an item_y of at least 1");
    }
    variants.emplace_back([tiled_kernel, tiling] { return use_tiling(tiled_kernel, tiling); });
  }
  return variants;
}

}  // namespace cruller
