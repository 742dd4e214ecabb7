// What kernels and the host can ask about images. One case goes through every format that the device lists.
#include <algorithm>

#include "base/text.hpp"
#include "image/device_image.hpp"
#include "repro/recorder.hpp"
#include "suites/images/inputs.hpp"
#include "suites/images/kernel_call.hpp"

namespace cruller::images {
namespace {

/// Calls `check` on an image of each format, and says for which ones it added a failure.
void check_every_format(CaseRun& run, const auto& check) {
  const ImageCase& test = run.test;
  Findings& findings = run.findings;
  std::vector<std::string> faulty;
  for (const Format& each : image::all_formats()) {
    const cl_mem_flags access = run.formats.access(test, test.shape(), each);
    if (access == 0 || each.is_depth() != test.format().is_depth()) continue;
    const std::size_t failures = findings.failures;
    check(HostImage(run.formats.as_stored(test.shape(), access, each), test.shape(),
                    odd_extent(test.shape(), run.random)));
    ++findings.accuracy.checked;
    if (findings.failures == failures) continue;
    faulty.push_back(each.name);
    const std::size_t cut = each.name.find('_');
    findings.facts.add("orders", each.name.substr(0, cut)).add("types", each.name.substr(cut + 1));
  }
  if (findings.accuracy.checked == 0) throw Skip("the device lists no format for this image type");
  findings.accuracy.wrong = faulty.size();
  if (faulty.size() == findings.accuracy.checked) {
    findings.facts.add("orders", Cause::every_value).add("types", Cause::every_value);
    faulty = {"every format"};
  }
  if (!faulty.empty()) findings.message += "\nwrong for " + join(faulty, ", ");
}

/// Checks one element of what a query has filled in.
void check_answer(Findings& findings, std::span<const std::byte> answer, std::size_t index, Scalar type,
                  std::uint64_t required, std::string_view what, const Format& layout) {
  const std::uint64_t got = load_bits(type, answer.data(), index);
  if (got == required) return;
  const Mismatch mismatch{.label = format("{} for {}", what, layout.name),
                          .got = got,
                          .accepted = Accepted{type}.add(required),
                          .unwritten = std::ranges::all_of(
                              answer, [](std::byte each) { return each == std::byte{poison_byte}; })};
  findings.facts.add("answers", what).add(cause_of(mismatch));
  if (findings.failures == 0) repro::expect(answer, index, mismatch);
  findings.fail(describe(mismatch));
}

std::array<std::size_t, 4> answer_to(Function function, const HostImage& image) {
  const Extent& size = image.extent;
  switch (function) {
    case Function::width: return {size[0]};
    case Function::height: return {size[1]};
    case Function::depth: return {size[2]};
    case Function::dim: return {size[0], size[1], image.shape.dimensions == 3 ? size[2] : 0, 0};
    case Function::array_size: return {size[image.shape.dimensions]};
    case Function::channel_order: return {image.format->id.image_channel_order};
    default: return {image.format->id.image_channel_data_type};
  }
}

void check_query(CaseRun& run, const HostImage& image) {
  const ImageCase& test = run.test;
  const KernelSpec spec{test};
  const KernelCall after = launch(run, {spec, image, {Vectors(Scalar::i32, spec.answer_width(), 1)}});
  const Vectors& answer = after.buffers.front();
  const std::array<std::size_t, 4> required = answer_to(test.function, image);
  // A constant that OpenCL C 1.2 has no name for need only differ from those that it has.
  const auto [first, last] = test.named_channel_constants();
  const double got = answer.get(0)[0];
  if (test.asks_for_channels() && required[0] > last && (got < first || got > last) &&
      !answer.is_unwritten(0)) {
    if (got != static_cast<double>(required[0])) {
      run.findings.note = format(
          "{} does not give the value of {} for {}; that a CLK_ constant equals the host's is only usual",
          test.function_name(), constant_name(static_cast<cl_uint>(required[0])), image.format->name);
    }
    return;
  }
  for (std::size_t c = 0; c < answer.width; ++c) {
    check_answer(run.findings, std::as_bytes(std::span(answer.bytes)), c, Scalar::i32, required[c],
                 answer.width == 1 ? std::string(test.function_name())
                                   : format("{}.{}", test.function_name(), "xyzw"[c]),
                 *image.format);
  }
}

}  // namespace

void test_query(CaseRun& run) {
  check_every_format(run, [&](const HostImage& image) {
    const auto record_tiny = [&] {
      if (!repro::recording()) return;
      Extent tiny = cube_extent(image.shape, 2);
      tiny[0] = 3;
      CaseRun small = run.for_reproducer();
      check_query(small, HostImage(*image.format, image.shape, tiny));
      repro::start_run();
    };
    if (run.findings.failures > 0) return check_query(run, image);
    // Before, in case the driver crashes, and after a failure, to be tried first.
    record_tiny();
    check_query(run, image);
    if (run.findings.failures > 0) record_tiny();
  });
}

void test_image_info(CaseRun& run) {
  check_every_format(run, [&](const HostImage& image) {
    const Format& layout = *image.format;
    const cl_image_desc asked = descriptor_of(image.shape, image.extent);
    const image::DeviceImage made = create_image(run.context, run.access(image), layout, asked);
    const auto id = query<cl_image_format>(clGetImageInfo, made.get(), cl_image_info{CL_IMAGE_FORMAT});
    for (const std::size_t index : {0U, 1U}) {
      check_answer(run.findings, std::as_bytes(std::span(&id, 1)), index, Scalar::u32,
                   load_bits(Scalar::u32, &layout.id, index), "CL_IMAGE_FORMAT", layout);
    }
    for (const auto& [name, required] :
         {std::pair<cl_image_info, std::size_t>{CL_IMAGE_ELEMENT_SIZE, layout.pixel_size},
          {CL_IMAGE_WIDTH, asked.image_width},
          {CL_IMAGE_HEIGHT, asked.image_height},
          {CL_IMAGE_DEPTH, asked.image_depth},
          {CL_IMAGE_ARRAY_SIZE, asked.image_array_size}}) {
      const auto got = query<std::size_t>(clGetImageInfo, made.get(), name);
      check_answer(run.findings, std::as_bytes(std::span(&got, 1)), 0, scalar_of<std::size_t>(), required,
                   constant_name(name), layout);
    }
  });
}

void test_supported_formats(CaseRun& run) {
  const ImageCase& test = run.test;
  const std::vector<cl_image_format>& listed = run.formats.listed(test);
  std::vector<const Format*> known;
  std::vector<std::string> unknown;
  for (const auto& [order, type] : listed) {
    if (known.emplace_back(image::find_format(order, type)) == nullptr)
      unknown.push_back(format("(0x{:x}, 0x{:x})", order, type));
  }
  std::vector<std::string> missing;
  for (const Format& each : image::all_formats()) {
    if (!run.formats.is_required(test, test.shape(), each)) continue;
    ++run.findings.accuracy.checked;
    if (std::ranges::find(known, &each) == known.end()) missing.push_back(each.name);
  }
  run.findings.accuracy.wrong = missing.size();
  if (!missing.empty()) {
    Cause cause(FailureKind::assertion);
    for (const std::string& name : missing) cause.add("unlisted", name);
    throw Failure("required but not listed: " + join(missing, ", "), cause);
  }
  if (!unknown.empty())
    run.findings.remark = "listed but outside the core specification, so not tested: " + join(unknown, ", ");
}

}  // namespace cruller::images
