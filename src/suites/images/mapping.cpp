// `clEnqueueMapImage`.
#include <limits>
#include <memory>

#include "base/text.hpp"
#include "repro/recorder.hpp"
#include "suites/images/region_run.hpp"

namespace cruller::images {
namespace {

/// What a driver that reports no pitch leaves there.
constexpr std::size_t unset_pitch = 1;

/// Whether the pointer and the pitches of a mapping are sound, so that it can be used.
bool check_mapping(RegionRun& on, const unsigned char* mapped, const Pitches& pitches) {
  const auto refuse = [&](std::string_view pointer) {
    on.run.findings.facts.add("inputs", on.inputs()).add("results", "pointer");
    on.run.findings.fail(format("{} gave {}", on.action, pointer));
    return false;
  };
  const auto demand = [&](const std::size_t& pitch, const std::string& name, std::size_t least,
                          std::size_t most = std::numeric_limits<std::size_t>::max()) {
    return on.check_value(std::as_bytes(std::span(&pitch, 1)), 0,
                          {.label = "the " + name,
                           .accepted = Accepted{scalar_of<std::size_t>()}.add(least, most),
                           .unwritten = pitch == unset_pitch},
                          name);
  };
  const Shape& shape = on.shape;
  const std::size_t row = on.content.format->pixel_size * on.region.size[0];
  if (mapped == nullptr) return refuse("a null pointer");
  if (shape.dimensions > 1 && !demand(pitches.row, "row pitch", row)) return false;
  if (shape.layered || shape.dimensions == 3) {
    if (!demand(pitches.slice, "slice pitch", shape.dimensions == 1 ? row : pitches.row * on.region.size[1]))
      return false;
  } else if (on.test.variant == Variant::slice_pitch) {
    demand(pitches.slice, "slice pitch", 0, 0);
  }
  // An image over a buffer was given no host pointer of its own.
  if (!on.host_memory || shape.id == CL_MEM_OBJECT_IMAGE1D_BUFFER) return true;
  const unsigned char* place = on.host_memory->start() + offset_of(on.region.origin, on.host_memory->strides);
  if (mapped == place) return true;
  repro::expect_pointer(mapped, place);
  return refuse("a pointer that is not the region's place in host_ptr");
}

void map_with(RegionRun& on, cl_map_flags flags) {
  Pitches pitches{unset_pitch, unset_pitch};
  auto* mapped = static_cast<unsigned char*>(
      CRULLER_CL_CREATE(clEnqueueMapImage, on.queue, on.image.get(), CL_TRUE, flags, on.region.origin.data(),
                        on.region.size.data(), &pitches.row, &pitches.slice, 0, nullptr, nullptr));
  const auto unmap = [&](unsigned char* pointer) {
    clEnqueueUnmapMemObject(on.queue, on.image.get(), pointer, 0, nullptr, nullptr);
  };
  std::unique_ptr<unsigned char, decltype(unmap)> unmapped_on_failure(mapped, unmap);
  if (!check_mapping(on, mapped, pitches)) return;
  HostImage part(*on.content.format, on.shape, on.region.size);
  const Extent strides = strides_of(part, pitches);
  if (flags != CL_MAP_WRITE_INVALIDATE_REGION) {
    gather(part, mapped, strides);
    const std::span memory(mapped, offset_of(part.position_of(part.pixels() - 1), strides) + strides[0]);
    if (check_image(on.run, {cut(on.content, on.region)}, part, {on.action, on.inputs(), memory, 0, strides}))
      return;
  }
  if (flags != CL_MAP_READ) {
    part.randomize(on.run.random);
    scatter(part, mapped, strides);
    paste(on.content, on.region.origin, part);
  }
  CRULLER_CL(clEnqueueUnmapMemObject, on.queue, on.image.get(), unmapped_on_failure.release(), 0, nullptr,
             nullptr);
  on.check_content(on.image.get(), {on.content});
}

}  // namespace

void test_mapping(RegionRun& on) {
  const std::string action = on.action;
  for (const auto& [flags, name] : {std::pair<cl_map_flags, const char*>{CL_MAP_READ, "CL_MAP_READ"},
                                    {CL_MAP_READ | CL_MAP_WRITE, "CL_MAP_READ | CL_MAP_WRITE"},
                                    {CL_MAP_WRITE, "CL_MAP_WRITE"},
                                    {CL_MAP_WRITE_INVALIDATE_REGION, "CL_MAP_WRITE_INVALIDATE_REGION"}}) {
    on.action = format("{} with {}", action, name);
    if (on.run.findings.failures == 0) map_with(on, flags);
  }
}

}  // namespace cruller::images
