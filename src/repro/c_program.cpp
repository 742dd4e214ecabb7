#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "repro/launch.hpp"

namespace cruller::repro {
namespace {

constexpr const char* prelude =
#include "embedded/prelude.c.inc"
    ;

std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '\n') {
      literal += "\\n";
    } else if (letter == '"' || letter == '\\' || (letter == '?' && literal.back() == '?')) {
      literal += {'\\', letter};
    } else {
      literal += code < 0x20 || code >= 0x7f ? format("\\{:03o}", code) : std::string(1, letter);
    }
  }
  return literal + '"';
}

std::string in_comment(std::string_view text) {
  return replace_all(replace_all(printable(text), "*/", "* /"), "/*", "/ *");
}

/// The unsigned C type that holds an element's bits.
std::string bits_type(Scalar type) {
  const std::size_t size = size_of(type);
  return size == 1 ? "cl_uchar" : size == 2 ? "cl_ushort" : size == 4 ? "cl_uint" : "cl_ulong";
}

std::string sizes_list(const std::vector<std::size_t>& sizes) {
  std::vector<std::string> numbers;
  numbers.reserve(sizes.size());
  for (const std::size_t size : sizes) numbers.push_back(std::to_string(size));
  return '{' + join(numbers, ", ") + '}';
}

/// The fewest elements that make up the content when repeated.
std::size_t period_of(const Argument& argument) {
  const auto& bytes = argument.content;
  const std::size_t size = size_of(argument.type);
  for (std::size_t period = size; period < bytes.size() && period <= 64 * size; period += size) {
    if (std::equal(bytes.begin() + static_cast<long>(period), bytes.end(), bytes.begin()))
      return period / size;
  }
  return bytes.size() / size;
}

std::string declare_data(const Argument& argument, std::size_t index) {
  const std::size_t count = argument.content.size() / size_of(argument.type);
  const std::size_t period = period_of(argument);
  std::string text = format("  static {} data{}[{}] = {{ /* {} */", bits_type(argument.type), index,
                            std::max<std::size_t>(count, 1), name_of(argument.type));
  for (std::size_t i = 0; i < period; ++i) {
    if (period > 4 && i % (size_of(argument.type) == 8 ? 4 : 8) == 0) text += "\n     ";
    text += format(" 0x{:0{}x},", load_bits(argument.type, argument.content.data(), i),
                   2 * size_of(argument.type));
  }
  text += "};\n";
  if (period < count)
    text +=
        format("  for (size_t i = {1}; i < {2}; ++i) data{0}[i] = data{0}[i - {1}];\n", index, period, count);
  return text;
}

std::string create_image(const Argument& argument, std::size_t index) {
  const cl_image_desc& image = argument.image;
  std::string text = format(
      "  const cl_image_format format{0} = {{0x{1:x}, 0x{2:x}}};\n"
      "  cl_image_desc desc{0} = {{.image_type = 0x{3:x}, .image_width = {4}, .image_height = {5}, "
      ".image_depth = {6}, .image_array_size = {7}}};\n",
      index, argument.format.image_channel_order, argument.format.image_channel_data_type, image.image_type,
      image.image_width, image.image_height, image.image_depth, image.image_array_size);
  const bool over_buffer = image.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
  if (over_buffer)
    text += format(
        "  desc{0}.buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data{0}, data{0}, "
        "&status);\n",
        index);
  return text + format(
                    "  cl_mem arg{0} = clCreateImage(context, 0x{1:x}{2}, &format{0}, &desc{0}, {3}, "
                    "&status);\n  must(status, \"clCreateImage\");\n",
                    index, argument.flags & ~cl_mem_flags{CL_MEM_COPY_HOST_PTR},
                    over_buffer ? "" : " | CL_MEM_COPY_HOST_PTR",
                    over_buffer ? "NULL" : format("data{}", index));
}

std::string create_argument(const Argument& argument, std::size_t index) {
  using enum Argument::Kind;
  std::string text = argument.kind == sampler ? "" : declare_data(argument, index);
  if (argument.kind == image) {
    text += create_image(argument, index);
  } else if (argument.kind == buffer) {
    text += format(
        "  cl_mem arg{0} = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data{0}, data{0}, "
        "&status);\n  must(status, \"clCreateBuffer\");\n",
        index);
  } else if (argument.kind == sampler) {
    text += format(
        "  cl_sampler arg{} = clCreateSampler(context, {}, 0x{:x}, 0x{:x}, &status);\n  must(status, "
        "\"clCreateSampler\");\n",
        index, argument.normalized ? "CL_TRUE" : "CL_FALSE", argument.addressing, argument.filter);
  }
  return text + '\n';
}

std::string declare_source(const Launch& launch) {
  std::string text = "static const char* source =";
  bool continued = false;  // Then even an empty line counts: it ends a macro.
  for (const std::string_view line : lines_of(launch.source)) {
    if (continued || (!trim(line).empty() && !line.starts_with("#line ")))
      text += "\n    " + c_string(std::string(line) + '\n');
    continued = line.ends_with('\\');
  }
  return text + ";\n\n";
}

std::string run_kernel(const Launch& launch) {
  std::string text = format("  cl_kernel kernel = build(source, {}, {});\n", c_string(launch.options),
                            c_string(launch.kernel));
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    text += format("  must(clSetKernelArg(kernel, {0}, sizeof {1}{0}, &{1}{0}), \"clSetKernelArg\");\n", i,
                   launch.arguments[i].kind == Argument::Kind::value ? "data" : "arg");
  }
  return text +
         format(
             "  must(clEnqueueNDRangeKernel(queue, kernel, {}, NULL, (size_t[]){}, {}, 0, NULL, NULL), "
             "\"clEnqueueNDRangeKernel\");\n",
             launch.global.size(), sizes_list(launch.global),
             launch.local.empty() ? "NULL" : "(size_t[])" + sizes_list(launch.local));
}

std::string read_back(const Argument& argument, std::size_t index) {
  if (argument.kind == Argument::Kind::value) return "";
  if (argument.kind == Argument::Kind::buffer) {
    return format(
        "  must(clEnqueueReadBuffer(queue, arg{0}, CL_TRUE, 0, sizeof data{0}, data{0}, 0, NULL, NULL), "
        "\"clEnqueueReadBuffer\");\n",
        index);
  }
  const cl_image_desc& image = argument.image;
  std::vector<std::size_t> region{image.image_width, 1, 1};
  if (image.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY) region[1] = image.image_array_size;
  if (image.image_type == CL_MEM_OBJECT_IMAGE2D) region[1] = image.image_height;
  if (image.image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
    region = {image.image_width, image.image_height, image.image_array_size};
  if (image.image_type == CL_MEM_OBJECT_IMAGE3D)
    region = {image.image_width, image.image_height, image.image_depth};
  return format(
      "  must(clEnqueueReadImage(queue, arg{0}, CL_TRUE, (size_t[]){{0, 0, 0}}, (size_t[]){1}, 0, 0, "
      "data{0}, 0, NULL, NULL), \"clEnqueueReadImage\");\n",
      index, sizes_list(region));
}

std::string check_element(const Check& check, Scalar type) {
  std::vector<std::string> spoken;
  std::vector<std::string> ranges;
  for (const Range& range : check.accepted) {
    spoken.push_back(std::isnan(value_of(type, range.low)) ? "any NaN"
                     : range.low == range.high
                         ? describe(type, range.low)
                         : describe(type, range.low) + " to " + describe(type, range.high));
    ranges.push_back(format("{{0x{:x}, 0x{:x}}}", range.low, range.high));
  }
  return format(
      "  faults += wrong({}, data{}[{}], '{}', {},\n                  {},\n                  {}, (const "
      "cl_ulong[][2]){{{}}});\n",
      c_string(check.label), check.argument, check.index,
      is_float(type)    ? 'f'
      : is_signed(type) ? 'i'
                        : 'u',
      size_of(type), c_string(join(spoken, ", or ")), ranges.size(), join(ranges, ", "));
}

}  // namespace

std::string c_program(const Launch& launch, const std::string& case_name, const std::string& device_name) {
  std::string text = format(
      "/* {} fails on {}.\n *\n *   cc repro.c -lOpenCL && ./a.out [part of a device's name]\n *\n * Exits "
      "with 1 while the bug is there. */\n\n",
      in_comment(case_name), in_comment(device_name));
  const bool has_kernel = launch.statements.empty();
  if (has_kernel) text += declare_source(launch);
  text +=
      format("{}\nint main(int argc, char** argv) {{\n  open_device(argc > 1 ? argv[1] : {}, argc > 1);\n\n",
             prelude, c_string(device_name));
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) text += create_argument(launch.arguments[i], i);
  text += has_kernel ? run_kernel(launch) : launch.statements;
  text += "  must(clFinish(queue), \"clFinish\");\n";
  std::set<std::size_t> fetched;
  for (const Check& check : launch.checks) {
    if (fetched.insert(check.argument).second)
      text += read_back(launch.arguments.at(check.argument), check.argument);
  }
  text += "\n  int faults = 0;\n";
  for (const Check& check : launch.checks)
    text += check_element(check, launch.arguments[check.argument].type);
  return text + "  puts(faults > 0 ? \"FAIL: wrong result\" : \"PASS\");\n  return faults > 0;\n}\n";
}

}  // namespace cruller::repro
