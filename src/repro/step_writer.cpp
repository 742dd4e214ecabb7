#include "repro/step_writer.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "opencl/error.hpp"
#include "opencl/guarded_buffer.hpp"
#include "repro/c_text.hpp"

namespace cruller::repro {
namespace {

/// Up to this size, data stands in the call itself.
constexpr std::size_t largest_inline_data = 32;

/// That of `long16`.
constexpr std::size_t largest_alignment = 128;

using FlagNames = std::initializer_list<std::pair<cl_bitfield, const char*>>;
#define CRULLER_FLAG(name) {name, #name}
constexpr FlagNames memory_flags{CRULLER_FLAG(CL_MEM_READ_WRITE),     CRULLER_FLAG(CL_MEM_WRITE_ONLY),
                                 CRULLER_FLAG(CL_MEM_READ_ONLY),      CRULLER_FLAG(CL_MEM_USE_HOST_PTR),
                                 CRULLER_FLAG(CL_MEM_ALLOC_HOST_PTR), CRULLER_FLAG(CL_MEM_COPY_HOST_PTR)};
constexpr FlagNames map_flags{CRULLER_FLAG(CL_MAP_READ), CRULLER_FLAG(CL_MAP_WRITE),
                              CRULLER_FLAG(CL_MAP_WRITE_INVALIDATE_REGION)};
#undef CRULLER_FLAG

std::string flag_text(cl_bitfield flags, FlagNames names) {
  std::vector<std::string> parts;
  for (const auto& [flag, name] : names) {
    if ((flags & flag) != 0) parts.emplace_back(name);
    flags &= ~flag;
  }
  if (flags != 0 || parts.empty()) parts.push_back(flags == 0 ? "0" : format("{:#x}", flags));
  return join(parts, " | ");
}

template <class T>
std::string list_text(std::string_view type, std::uint64_t address, std::size_t count, auto text_of) {
  if (address == 0 || count == 0) return "NULL";
  const auto texts = std::span(pointer_to<T>(address), count) | std::views::transform(text_of);
  return format("({}[]){{{}}}", type, join({std::from_range, texts}, ", "));
}

std::string number_text(std::uint64_t value) { return format("{}{}", value, value >> 63 != 0 ? "u" : ""); }

/// The call of the prelude's `copy_rows` between a mapped image and a packed array.
std::string copy_rows_text(std::string_view direction, std::string_view array, StepIndex map,
                           const HostView& view, ImageLayout image) {
  return format("copy_rows({0}, {1}, mapped@{2}, {3}, {4}, {5}, pitch@{2}[{6}], pitch@{2}[1]);\n", direction,
                array, map, view.size[0], view.size[1], view.size[2],
                image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 0);
}

}  // namespace

/// Writes one call.
class StepWriter::Translation {
 public:
  Translation(StepWriter& writer, const ApiCall& call, const CallSpec& spec, StepIndex index, bool is_invalid)
      : writer_(writer), call_(call), spec_(spec), index_(index), is_invalid_(is_invalid) {}

  Step write() && {
    std::vector<std::string> arguments(spec_.parameters.size());
    for (std::size_t i = 0; i < arguments.size(); ++i) arguments[i] = argument_text(i);
    if (call_.function == "clCreateProgramWithIL") step_.recipe = recipe_of(step_.data);
    if (step_.recipe) {
      step_.source = step_.recipe->source;
      arguments[2] = format("sizeof data@{}", index_);
    }
    std::string call = format("{}({})", call_.function, join(arguments, ", "));
    if (call_.function == "clBuildProgram" || call_.function == "clCompileProgram")
      call = format("with_log({}, {})", arguments[0], call);
    if (call_.function.starts_with("clSVM")) {
      step_.code +=
          spec_.result == "void" ? call + ";\n" : format("{}@{} = {};\n", spec_.result, index_, call);
      return std::move(step_);
    }
    step_.code += spec_.result.empty() ? format("@check({}, \"{}\");\n", call, call_.function)
                                       : format("{}@{} = {};\n@check(status, \"{}\");\n", spec_.result,
                                                index_, call, call_.function);
    if (is_launch(call_.function)) need_arguments();
    if (spec_.parameters.contains('M') && !is_invalid_) copy_mapped();
    if (spec_.parameters.contains('R')) describe_sub_buffer();
    if (spec_.role == Role::wait) follow();
    return std::move(step_);
  }

 private:
  std::uint64_t argument(char letter, std::size_t later = 0) const {
    return argument_of(spec_, call_.arguments, letter, later);
  }

  std::string argument_text(std::size_t position) {
    const std::uint64_t value = call_.arguments[position];
    const auto count = [&] { return static_cast<std::size_t>(call_.arguments[position - 1]); };
    switch (spec_.parameters[position]) {
      case 'h':
      case 'm': return need(value);
      case 'L':
        if (value != 0 && count() == 0) return "any_memory()";
        return list_text<std::uintptr_t>(list_type(position), value, count(),
                                         [&](auto handle) { return need(handle); });
      case 'N': return list_text<const char*>("const char*", value, call_.arguments[position - 2], c_string);
      case 'v': return value != 0 ? device_text(value) : "NULL";
      case 'V':
        return list_text<std::uintptr_t>(
            "cl_device_id", value, std::max<std::size_t>(device_count(), 1),
            [&](auto handle) { return handle != 0 ? device_text(handle) : "NULL"; });
      case 'W':
        return value != 0
                   ? declare("cl_device_id", "parts", static_cast<int>(std::max<std::uint64_t>(count(), 1)))
                   : "NULL";
      case 'c': return std::to_string(device_count());
      case 'l': return "platform()";
      case 'X': return properties_text(value, "cl_context_properties");
      case 'C': return value != 0 ? "any_callback()" : "NULL";
      case 'K': return value != 0 ? "event_callback()" : "NULL";
      case 'U': return value != 0 ? "any_memory()" : "NULL";
      case 'Y': return value != 0 ? "(const void*[]){any_memory()}" : "NULL";
      case 'J': return declare("static cl_int", "calls", 2);
      case 'z': return value != 0 ? declare("size_t", "size", 1) : "NULL";
      case 'g': return svm_text(value);
      case 'G':
        return list_text<std::uintptr_t>("void*", value, 1, [&](auto pointer) { return svm_text(pointer); })
            .insert(0, "(void*)");
      case 's': return value != 0 ? c_string(step_.text = pointer_to<char>(value)) : "NULL";
      case 'P':
        return properties_text(
            value, call_.function == "clCreateSubDevices" || call_.function == "clCreatePipe" ? "intptr_t"
                                                                                              : "cl_ulong");
      case 'n':
      case '#': return number_text(value);
      case 'i': return std::to_string(static_cast<cl_int>(value));
      case 'b': step_.blocks = value != 0; return step_.blocks ? "CL_TRUE" : "CL_FALSE";
      case 'k': return constant_name(static_cast<cl_uint>(value));
      case 'F': return flag_text(value, memory_flags);
      case 'M': return flag_text(value, map_flags);
      case 'x': return flag_text(value, {});
      case '<': return writer_.is_svm(value) ? svm_text(value) : input_text(value);
      case '>': return writer_.is_svm(value) ? svm_text(value) : output_text(value);
      case 'a': return kernel_argument_text(value);
      case '3': return list_text<std::size_t>("size_t", value, 3, number_text);
      case 'd':
        return list_text<std::size_t>("size_t", value, std::min<std::uint64_t>(argument('n'), 3),
                                      number_text);
      case 'f':
        return list_text<cl_image_format>("cl_image_format", value, 1, [](const cl_image_format& id) {
          return format("{{{}, {}}}", constant_name(id.image_channel_order),
                        constant_name(id.image_channel_data_type));
        });
      case 'D':
        return list_text<cl_image_desc>("cl_image_desc", value, 1,
                                        [&](const auto& desc) { return descriptor_text(desc); });
      case 'R':
        return list_text<cl_buffer_region>("cl_buffer_region", value, 1, [](const cl_buffer_region& region) {
          return format("{{{}, {}}}", region.origin, region.size);
        });
      case 'E': return value != 0 ? event_text() : "NULL";
      case 'e': return "&status";
      case 'p': return pitch_text(position);
      case 'u': return unmap_text(value);
      case '1': return value != 0 ? "1" : "0";
      case 'S': return source_text(position);
      case 'Z': return list_text<std::size_t>("size_t", value, 1, number_text);
      case 'B':
        return list_text<const char*>("const unsigned char*", value, 1, [&](const char* binary) {
          if (binary == nullptr || argument('Z') == 0 || *pointer_to<std::size_t>(argument('Z')) == 0)
            return std::string(binary == nullptr ? "NULL" : "any_memory()");
          step_.data.assign(binary, *pointer_to<std::size_t>(argument('Z')));
          return format("(void*)data@{}", index_);
        });
      default: return "NULL";
    }
  }

  const char* list_type(std::size_t position) const {
    if (call_.function.ends_with("Program")) return "cl_program";
    const bool is_last = position == spec_.parameters.rfind('L');
    return is_last ? "cl_event" : "cl_mem";
  }

  /// Gives a handle's name, and makes the step depend on its creation and its content.
  std::string need(std::uint64_t handle) {
    if (handle == 0) return "NULL";
    const std::shared_ptr<Object> object = writer_.find(handle);
    if (!object) {
      step_.role = Role::unsupported;
      return "NULL";
    }
    step_.needs.push_back(object->creation);
    if (*object->last_change) step_.needs.push_back(**object->last_change);
    if (object->image.type != 0) image_ = object->image;
    return object->name;
  }

  /// Only the first device's binary is written.
  std::size_t device_count() const {
    return spec_.parameters.contains('B') ? std::min<std::uint64_t>(argument('c'), 1) : argument('c');
  }

  /// Only a sub-device has a name of its own.
  std::string device_text(std::uint64_t handle) { return writer_.find(handle) ? need(handle) : "device"; }

  static std::string properties_text(std::uint64_t address, std::string_view type) {
    const auto* const words = pointer_to<cl_ulong>(address);
    std::size_t count = 0;
    while (address != 0 && words[count] != 0) count += 2;
    return list_text<cl_ulong>(type, address, count + 1, [&](const cl_ulong& value) {
      const bool is_platform = &value != words && (&value)[-1] == CL_CONTEXT_PLATFORM && value != 0;
      return is_platform ? "(intptr_t)platform()" : flag_text(value, {});
    });
  }

  std::string declare(std::string_view type, std::string_view name, int count) {
    step_.code += format("{} {}@{}[{}] = {{0}};\n", type, name, index_, count);
    return format("{}@{}", name, index_);
  }

  std::string svm_text(std::uint64_t address) const {
    return address == 0              ? "NULL"
           : writer_.is_svm(address) ? writer_.name_of(address).value()
                                     : "any_memory()";
  }

  std::string descriptor_text(const cl_image_desc& desc) {
    std::string text = "{.image_type = " + constant_name(desc.image_type);
    for (const auto& [name, value] : {std::pair{"width", desc.image_width},
                                      {"height", desc.image_height},
                                      {"depth", desc.image_depth},
                                      {"array_size", desc.image_array_size},
                                      {"row_pitch", desc.image_row_pitch},
                                      {"slice_pitch", desc.image_slice_pitch}}) {
      if (value != 0) text += format(", .image_{} = {}", name, value);
    }
    if (desc.num_mip_levels != 0) text += format(", .num_mip_levels = {}", desc.num_mip_levels);
    if (desc.buffer != nullptr) text += ", .buffer = " + need(reinterpret_cast<std::uintptr_t>(desc.buffer));
    return text + '}';
  }

  /// Empty, and the step unsupported, if its size is unknown or too large.
  std::string_view host_memory(std::uint64_t address) {
    const std::size_t bytes = host_bytes(spec_, call_.arguments, image_);
    if (bytes > 0 && bytes <= largest_array) return {pointer_to<char>(address), bytes};
    step_.role = Role::unsupported;
    return {};
  }

  std::string input_text(std::uint64_t address) {
    if (address == 0) return "NULL";
    // What a kernel argument or a module holds may be the very thing that is wrong.
    if (is_invalid_ && (spec_.role == Role::command || spec_.parameters.contains('F') || argument('#') == 0))
      return "any_memory()";
    const std::string_view bytes = host_memory(address);
    if (bytes.size() <= largest_inline_data && !spec_.parameters.contains('F'))
      return format("({}[]){{{}}}", c_element_type(bytes.size()), c_elements(bytes));
    step_.data = bytes;
    // The program's arrays start on a page, and a driver may care where a buffer's own memory starts.
    const bool is_used = call_.function == "clCreateBuffer" && (argument('F') & CL_MEM_USE_HOST_PTR) != 0;
    if (is_used && address % largest_alignment != 0)
      return format("shifted(data@{0}, sizeof data@{0}, {1})", index_, address % largest_alignment);
    return format("data@{}", index_);
  }

  std::string output_text(std::uint64_t address) {
    // Binaries go where the pointers in the memory point.
    if (address == 0 || (spec_.role == Role::query && argument('k') == CL_PROGRAM_BINARIES)) return "NULL";
    if (is_invalid_ || (spec_.role == Role::query && argument('#') == 0)) return "any_memory()";
    const std::string_view bytes = host_memory(address);
    // What was there matters only between the rows of a region.
    step_.host =
        spec_.memory == HostMemory::sized ? std::string(bytes.size(), static_cast<char>(poison_byte)) : bytes;
    return format("host@{}", index_);
  }

  std::string kernel_argument_text(std::uint64_t address) {
    if (address == 0 || argument('#') != sizeof(cl_mem)) return input_text(address);
    const std::uint64_t handle = load_bits(Scalar::u64, pointer_to<char>(address), 0);
    return writer_.find(handle) ? '&' + need(handle) : input_text(address);
  }

  std::string event_text() {
    step_.code += format("cl_event event@{} = NULL;\n", index_);
    return format("&event@{}", index_);
  }

  std::string pitch_text(std::size_t position) {
    const std::size_t which = position - spec_.parameters.find('p');
    const auto before = [&](std::size_t later) {
      return number_text(argument('p', later) != 0 ? *pointer_to<std::size_t>(argument('p', later)) : 0);
    };
    if (which == 0) step_.code += format("size_t pitch@{}[2] = {{{}, {}}};\n", index_, before(0), before(1));
    return call_.arguments[position] != 0 ? format("&pitch@{}[{}]", index_, which) : "NULL";
  }

  std::string source_text(std::size_t position) {
    const auto* const* parts = pointer_to<const char*>(call_.arguments[position]);
    const auto* lengths = pointer_to<std::size_t>(call_.arguments[position + 1]);
    for (std::size_t i = 0; parts != nullptr && i < call_.arguments[position - 1]; ++i) {
      if (parts[i] != nullptr)
        step_.source.append(parts[i],
                            lengths != nullptr && lengths[i] > 0 ? lengths[i] : std::strlen(parts[i]));
    }
    if (parts == nullptr) return "NULL";
    if (std::ranges::contains(parts, parts + call_.arguments[position - 1], nullptr)) return "any_memory()";
    return step_.source.empty() ? R"((const char*[]){""})" : format("&source@{}", index_);
  }

  /// First repeats what the host wrote to the mapped memory.
  std::string unmap_text(std::uint64_t pointer) {
    const auto region = std::ranges::find_if(writer_.mapped_, [&](const MappedRegion& each) {
      return each.memory == argument('m') && each.pointer == pointer;
    });
    if (region == writer_.mapped_.end()) {
      if (is_invalid_) return pointer != 0 ? "any_memory()" : "NULL";
      step_.role = Role::unsupported;
      return "NULL";
    }
    const Output& map = writer_.outputs[region->output];
    step_.needs.push_back(map.step);
    if (const auto copy = writer_.late_copies_.extract(map.step)) step_.code += copy.mapped();
    const std::string now = map.view.read();
    const std::string then = region->flags == CL_MAP_WRITE_INVALIDATE_REGION ? "" : map.content.value_or("");
    if (region->flags != CL_MAP_READ && now != then) {
      if (image_.type != 0) {
        step_.data = now;
        step_.code += copy_rows_text("TO_IMAGE", format("data@{}", index_), map.step, map.view, image_);
      } else {
        // The rest may be a kernel's output, which another driver must be free to get right.
        const auto first =
            static_cast<std::size_t>(std::ranges::mismatch(now, then).in1 - now.begin()) / 4 * 4;
        const auto same_at_end =
            static_cast<std::size_t>(
                std::mismatch(now.rbegin(), now.rend(), then.rbegin(), then.rend()).first - now.rbegin()) /
            4 * 4;
        step_.data = now.substr(first, now.size() - same_at_end - first);
        step_.code +=
            format("memcpy(mapped@{0} + {1}, data@{2}, sizeof data@{2});\n", map.step, first, index_);
      }
    }
    writer_.mapped_.erase(region);
    return format("mapped@{}", map.step);
  }

  /// The checks come at the program's end, when the memory may no longer be mapped.
  void copy_mapped() {
    const HostView view =
        image_.type != 0 ? HostView::of_image(image_, pointer_to<std::size_t>(argument('3', 1)), 0, 0)
                         : HostView::of_bytes(nullptr, spec_.parameters.contains('#') ? argument('#') : 0);
    if (view.extent() == 0 || view.extent() > largest_array) {
      step_.role = Role::unsupported;
      return;
    }
    step_.host.resize(view.extent());
    const std::string copy =
        image_.type != 0 ? copy_rows_text("FROM_IMAGE", format("host@{}", index_), index_, view, image_)
                         : format("memcpy(host@{0}, mapped@{0}, sizeof host@{0});\n", index_);
    if (step_.blocks) {
      step_.code += copy;
      return;
    }
    // This map may still wait for something, so it is copied at its unmap or else at the end.
    step_.code += format("int copies@{} = 0;\n", index_);
    step_.at_end = writer_.late_copies_[index_] =
        format("if (mapped@{0} && copies@{0}++ == 0) {1}", index_, copy);
  }

  void need_arguments() {
    const std::shared_ptr<Object> kernel = writer_.find(call_.arguments[1]);
    if (!kernel || !kernel->program) return;
    if (kernel->program->last_launch) step_.needs.push_back(*kernel->program->last_launch);
    for (const auto& [step, memory] : kernel->arguments | std::views::values) {
      step_.needs.push_back(step);
      if (memory && *memory->last_change) step_.needs.push_back(**memory->last_change);
    }
  }

  void describe_sub_buffer() {
    const auto* region = pointer_to<cl_buffer_region>(argument('R'));
    const std::shared_ptr<Object> parent = writer_.find(call_.arguments[0]);
    if (region == nullptr || !parent || (parent->flags & CL_MEM_COPY_HOST_PTR) == 0) return;
    step_.origin = region->origin;
    step_.size = region->size;
    step_.as_plain_buffer = format(
        "cl_mem buffer@{0} = clCreateBuffer({1}, {2}, {3}, data@{0}, &status);\n@check(status, "
        "\"clCreateBuffer\");\n",
        index_, parent->context,
        flag_text(argument('F') | (parent->flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)),
                  memory_flags),
        region->size);
  }

  void follow() {
    step_.blocks = call_.function == "clFinish" || call_.function == "clWaitForEvents";
    if (call_.function == "clWaitForEvents" || call_.function == "clSetUserEventStatus") {
      step_.follows = step_.needs;
    } else if (const std::shared_ptr<Object> commands = writer_.find(call_.arguments[0])) {
      step_.follows = commands->unfinished;
    }
  }

  StepWriter& writer_;
  const ApiCall& call_;
  const CallSpec& spec_;
  StepIndex index_;
  bool is_invalid_;
  Step step_{.function = std::string(call_.function), .role = spec_.role};
  ImageLayout image_;  ///< Of the last image among the arguments so far.
};

Step StepWriter::before(const ApiCall& call, StepIndex index, bool is_invalid) {
  const CallSpec* spec = spec_of(call.function);
  if (spec == nullptr) return {.function = std::string(call.function), .role = Role::unsupported};
  return Translation(*this, call, *spec, index, is_invalid).write();
}

}  // namespace cruller::repro
