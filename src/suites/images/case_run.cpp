#include "suites/images/case_run.hpp"

#include "repro/recorder.hpp"

namespace cruller::images {

const Format& CaseRun::format() {
  return formats.as_stored(test.shape(), formats.access(test, test.shape(), test.format()), test.format());
}

cl_mem_flags CaseRun::access(const HostImage& image) {
  return formats.access(test, image.shape, *image.format);
}

HostImage CaseRun::random_image(const Shape& shape, const Extent& extent) {
  HostImage image(format(), shape, extent);
  image.randomize(random);
  return image;
}

image::Precision CaseRun::precision() const {
  const Device& device = context.device();
  // -cl-denorms-are-zero applies neither to half nor to images.
  const bool keeps_denormals = (device.half_config & CL_FP_DENORM) != 0 && keeps_special_floats();
  return {.embedded = device.embedded, .half = test.half, .flushes_half = test.half && !keeps_denormals};
}

bool CaseRun::keeps_special_floats() const {
  const BuildOptions& options = context.programs().run_options();
  return !options.finite_only() && !options.signless_zeros();
}

CaseRun CaseRun::for_reproducer() const {
  repro::start_run();
  return {test, context, settings, formats, kernels, random};
}

}  // namespace cruller::images
