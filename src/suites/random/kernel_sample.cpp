#include "suites/random/kernel_sample.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "suites/random/edits.hpp"
#include "suites/random/features.hpp"
#include "suites/random/printer.hpp"
#include "suites/random/spelling.hpp"

namespace cruller::generated {
namespace {

constexpr std::size_t line_width = 100;

/// Lines that each start with `margin`, but for the first.
std::string wrapped(const std::vector<std::string>& pieces, std::string_view margin) {
  std::string text;
  std::size_t line_start = 0;
  for (const std::string& piece : pieces) {
    if (!text.empty() && text.size() - line_start + piece.size() > line_width) {
      line_start = text.size();
      text += format(",\n{}", margin);
    } else if (!text.empty()) {
      text += ", ";
    }
    text += piece;
  }
  return text;
}

/// The values, or the shortest run that they repeat.
std::string values_text(Scalar unit, const std::vector<unsigned char>& bytes) {
  std::vector<std::string> values;
  for (std::size_t i = 0; i < bytes.size() / size_of(unit); ++i) {
    const std::string text = constant_text(unit, load_bits(unit, bytes.data(), i));
    values.push_back(size_of(unit) < 4 ? text.substr(text.find(')') + 1) : text);
  }
  for (std::size_t period = 1; 2 * period <= values.size(); ++period) {
    if (!std::equal(values.begin() + static_cast<std::ptrdiff_t>(period), values.end(), values.begin()))
      continue;
    const std::size_t count = values.size();
    values.resize(period);
    return format("{}, ... ({} in all)", wrapped(values, "//     "), count);
  }
  return wrapped(values, "//     ");
}

std::string sizes_text(const Shape& shape, std::string_view separator, const auto& size_along) {
  std::vector<std::string> sizes;
  for (std::size_t axis = 0; axis < shape.dimensions; ++axis)
    sizes.push_back(std::to_string(size_along(axis)));
  return join(sizes, separator);
}

Edits edits_of(Program& program, search::Edit::Kind kind) {
  return kind == search::Edit::Kind::coarse ? coarse_edits(program) : fine_edits(program);
}

}  // namespace

KernelSample::KernelSample(Program program) : program_(std::move(program)), arguments_(interpret(program_)) {}

std::string KernelSample::argument_name(const KernelArgument& argument) const {
  return argument.variable ? outer_name(program_, *argument.variable) : "out";
}

std::vector<std::string> KernelSample::features() const { return features_of(program_); }

std::size_t KernelSample::edit_count(search::Edit::Kind kind) const {
  Program copy = program_;
  return edits_of(copy, kind).size();
}

void KernelSample::apply(search::Edit edit) {
  if (edit.kind == search::Edit::Kind::feature) {
    remove_feature(program_, features().at(edit.index));
  } else {
    edits_of(program_, edit.kind).at(edit.index)();
  }
  arguments_ = interpret(program_);
}

std::string KernelSample::source(const std::string& name) const {
  const Shape& shape = program_.shape;
  std::string text = format("// Global size {}, local size {}",
                            sizes_text(shape, " x ", [&](std::size_t axis) { return shape.global(axis); }),
                            sizes_text(shape, " x ", [&](std::size_t axis) { return shape.local[axis]; }));
  if (shape.offset != Shape().offset)
    text +=
        format(", offset {}", sizes_text(shape, " x ", [&](std::size_t axis) { return shape.offset[axis]; }));
  if (program_.unoptimised) text += "; -cl-opt-disable";
  if (program_.newest_language) text += "; the newest -cl-std";
  text += '\n';
  for (const KernelArgument& argument : arguments()) {
    const std::string own = argument_name(argument);
    if (argument.variable) text += format("// {} = {}\n", own, values_text(argument.unit, argument.before));
    if (!argument.after.empty()) {
      text += format("// {} must {} {}\n", own, argument.variable ? "become" : "go from zeros to",
                     values_text(argument.unit, argument.after));
    }
  }
  return text + print(program_, name);
}

std::string KernelSample::host_code(const std::string& name) const {
  const std::vector<std::string> used = features();
  std::string setup;
  if (print(program_, name).contains("cl_khr_fp64")) setup += "  OCL_REQUIRE(cruller::Scalar::f64);\n";
  if (std::ranges::contains(used, generic_feature))
    setup += "  OCL_REQUIRE(\"__opencl_c_generic_address_space\");\n";
  if (std::ranges::contains(used, sub_group_feature))
    setup +=
        "  if (!cruller::test_device().has(\"cl_khr_subgroups\")) OCL_REQUIRE(\"__opencl_c_subgroups\");\n";
  if (std::ranges::contains(used, endless_loop_feature) || std::ranges::contains(used, null_pointer_feature))
    setup +=
        "  if ((cruller::test_device().type & CL_DEVICE_TYPE_CPU) == 0) OCL_SKIP(\"a miscompile could take "
        "the device down\");\n";
  setup += format(
      "  const std::string options = {0}\"{1}\";\n  OCL_CREATE_KERNEL_WITH_OPTIONS(\"{2}\", \"{2}\", "
      "options.c_str());\n",
      program_.newest_language ? "cruller::test_device().newest_language() + " : "",
      program_.unoptimised ? " -cl-opt-disable" : "", name);

  std::string checks;
  std::size_t buffers = 0;
  for (std::size_t index = 0; index < arguments().size(); ++index) {
    const KernelArgument& argument = arguments()[index];
    const std::string own = argument_name(argument);
    const std::string type = format("cl_{}", name_of(integer_type(size_of(argument.unit), false)));
    const auto vector_of = [&](const std::string& called, const std::vector<unsigned char>& bytes) {
      std::vector<std::string> values;
      for (std::size_t i = 0; i < bytes.size() / size_of(argument.unit); ++i)
        values.push_back(format("{:#x}", load_bits(argument.unit, bytes.data(), i)));
      return format("  const std::vector<{}> {}{{{}}};\n", type, called, wrapped(values, "      "));
    };
    setup += vector_of(own, argument.before);
    if (argument.storage == Storage::argument) {
      setup += format("  OCL_SET_ARG({}, {}, {}.data());\n", index, argument.before.size(), own);
      continue;
    }
    const std::string buffer = format("buf[{}]", buffers++);
    setup += format("  OCL_CREATE_BUFFER_FROM({0}, {1});\n  OCL_SET_ARG({2}, sizeof(cl_mem), &{0});\n",
                    buffer, own, index);
    if (argument.after.empty()) continue;
    checks += format("{}  auto {}_got = cruller::read_buffer<{}>({});\n",
                     vector_of(own + "_expected", argument.after), own, type, buffer);
    if (!argument.padding.empty()) {
      std::vector<std::string> offsets;
      for (const std::size_t offset : argument.padding) offsets.push_back(std::to_string(offset));
      checks += format("  for (const size_t padding : {{{}}}) {}_got[padding] = 0;\n",
                       wrapped(offsets, "      "), own);
    }
    checks += format("  OCL_ASSERT_EQUAL({0}_got, {0}_expected);\n", own);
  }

  const Shape& shape = program_.shape;
  const std::string launch = format(
      "  const size_t offset[] = {{{}}}, global[] = {{{}}}, local[] = {{{}}};\n"
      "  OCL_CALL(clEnqueueNDRangeKernel, queue, kernel, {}, offset, global, local, 0, nullptr, nullptr);\n",
      sizes_text(shape, ", ", [&](std::size_t axis) { return shape.offset[axis]; }),
      sizes_text(shape, ", ", [&](std::size_t axis) { return shape.global(axis); }),
      sizes_text(shape, ", ", [&](std::size_t axis) { return shape.local[axis]; }), shape.dimensions);
  return format(
      "#include \"utest_helper.hpp\"\n\nstatic void {0}() "
      "{{\n{1}\n{2}\n{3}}}\n\nMAKE_UTEST_FROM_FUNCTION({0});\n",
      name, setup, launch, checks);
}

std::vector<search::SampleFile> KernelSample::files(const std::string& name) const {
  return {{name + ".cl", source(name)}, {name + ".cpp", host_code(name)}};
}

}  // namespace cruller::generated
