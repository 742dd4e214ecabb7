// The image suite. An `ImageCase` names a function, an image type, a format, a sampler and a variant.
// `DeviceFormats` says whether the device must or may run it, and `Kernels` builds the kernels of a whole
// batch in a few programs. A `CaseRun` then makes random images, launches a `KernelCall` on them or makes
// host calls, and holds what comes back against the model in src/image. What is wrong adds up in its
// `Findings`.
#pragma once

#include "cruller/random.hpp"
#include "model/suite.hpp"
#include "suites/images/device_formats.hpp"
#include "suites/images/findings.hpp"
#include "suites/images/kernels.hpp"

namespace cruller::images {

struct CaseRun {
  /// The case's format as the device stores it.
  const Format& format();
  cl_mem_flags access(const HostImage& image);
  HostImage random_image(const Shape& shape, const Extent& extent);
  image::Precision precision() const;
  /// Whether the build options leave NaN, infinity and the sign of zero intact.
  bool keeps_special_floats() const;
  /// Starts another run of the recorder, for a smaller reproducer. Its findings and random numbers are its
  /// own.
  CaseRun for_reproducer() const;

  ImageCase test;
  const Context& context;
  const Settings& settings;
  DeviceFormats& formats;
  Kernels& kernels;
  Random random;
  Findings findings;
};

// Each adds to the findings, and throws for an error or a skip.
void test_reads(CaseRun& run);
void test_writes(CaseRun& run);
void test_query(CaseRun& run);
void test_image_info(CaseRun& run);
void test_supported_formats(CaseRun& run);
void test_host_call(CaseRun& run);

}  // namespace cruller::images
