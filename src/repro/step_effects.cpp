// The part of `StepWriter` that notes what a call has made and changed.
#include <array>
#include <ranges>

#include "base/text.hpp"
#include "cruller/scalar.hpp"
#include "opencl/build_options.hpp"
#include "repro/step_writer.hpp"

namespace cruller::repro {
namespace {

std::string_view result_name(const CallSpec& spec) { return spec.result.substr(spec.result.find(' ') + 1); }

}  // namespace

void StepWriter::after(const ApiCall& call, StepIndex index) {
  const CallSpec& spec = *spec_of(call.function);
  const auto argument = [&](char letter) {
    return spec.parameters.contains(letter) ? argument_of(spec, call.arguments, letter) : 0;
  };
  const std::shared_ptr<Object> first = find(call.arguments[0]);
  if (const std::shared_ptr<Object> changed = find(argument('m'))) *changed->last_change = index;
  if (argument('E') != 0)
    objects_[*pointer_to<std::uintptr_t>(argument('E'))] =
        std::make_shared<Object>(format("event@{}", index), index);
  for (std::size_t part = 0; argument('W') != 0 && part < argument('n'); ++part) {
    // The array may have more room than there are parts.
    if (const std::uintptr_t handle = pointer_to<std::uintptr_t>(argument('W'))[part]; handle != 0)
      objects_[handle] = std::make_shared<Object>(format("parts@{}[{}]", index, part), index);
  }
  if (spec.role == Role::command && first) first->unfinished.push_back(index);
  if (call.function == "clFinish" && first) first->unfinished.clear();

  if (call.function == "clBuildProgram" && first)
    first->may_have_variables =
        argument('s') != 0 && BuildOptions(pointer_to<char>(argument('s'))).language() >= 200;

  if (spec.parameters.contains('J')) callbacks[argument('J')] = index;
  if (argument('z') != 0)
    outputs.push_back({index, format("size@{}", index),
                       HostView::of_bytes(pointer_to<char>(argument('z')), sizeof(std::size_t))});
  if ((argument('F') & CL_MEM_USE_HOST_PTR) != 0 && argument('#') != 0 && !is_svm(argument('<')))
    regions_[argument('<')] = {argument('#'), format("data@{}", index), false};

  if (call.function == "clSVMAlloc") {
    regions_[call.result] = {argument('#'), format("svm@{}", index), true};
  } else if (call.function == "clSVMFree") {
    regions_.erase(argument('g'));
  } else if (spec.parameters.contains('M')) {
    note_map(call, spec, index);
  } else if (!spec.result.empty()) {
    note_creation(call, spec, index);
  } else if (argument('>') != 0 && !is_svm(argument('>'))) {
    const std::shared_ptr<Object> memory = spec.role == Role::command ? find(call.arguments[1]) : nullptr;
    const std::size_t bytes = host_bytes(spec, call.arguments, memory ? memory->image : ImageLayout{});
    outputs.push_back(
        {index, format("host@{}", index), HostView::of_bytes(pointer_to<char>(argument('>')), bytes)});
  } else if (spec.parameters.contains('a') && first) {
    const bool may_be_handle = argument('a') != 0 && argument('#') == sizeof(cl_mem);
    first->arguments[argument('n')] = {
        index, may_be_handle ? find(load_bits(Scalar::u64, pointer_to<char>(argument('a')), 0)) : nullptr};
  } else if (const std::shared_ptr<Object> kernel =
                 is_launch(call.function) ? find(call.arguments[1]) : nullptr;
             kernel && kernel->program) {
    if (kernel->program->may_have_variables) kernel->program->last_launch = index;
    for (const auto& [step, memory] : kernel->arguments | std::views::values) {
      if (memory && (memory->flags & CL_MEM_READ_ONLY) == 0) *memory->last_change = index;
    }
  }
}

std::vector<std::string> StepWriter::results_of(const ApiCall& call, StepIndex index) {
  std::vector<std::string> names;
  const CallSpec* spec = spec_of(call.function);
  if (spec == nullptr) return names;
  if (!spec->result.empty()) names.push_back(format("{}@{}", result_name(*spec), index));
  if (spec->parameters.contains('E') && argument_of(*spec, call.arguments, 'E') != 0)
    names.push_back(format("event@{}", index));
  return names;
}

void StepWriter::start_run() {
  for (const std::shared_ptr<Object>& object : objects_ | std::views::values) object->last_launch.reset();
}

std::pair<const StepWriter::NamedRegion*, std::size_t> StepWriter::region_at(std::uint64_t address) const {
  const auto found = regions_.lower_bound(address);
  if (found == regions_.end() || address - found->first >= found->second.size) return {};
  return {&found->second, address - found->first};
}

bool StepWriter::is_svm(std::uint64_t address) const {
  const NamedRegion* const region = region_at(address).first;
  return region != nullptr && region->is_svm;
}

std::optional<std::string> StepWriter::name_of(std::uint64_t address) const {
  if (const std::shared_ptr<Object> object = find(address)) return object->name;
  const auto [region, offset] = region_at(address);
  if (region == nullptr) return std::nullopt;
  return format("(cl_uchar*){} + {}", region->name, offset);
}

std::shared_ptr<Object> StepWriter::find(std::uint64_t handle) const {
  const auto found = objects_.find(handle);
  return found != objects_.end() ? found->second : nullptr;
}

void StepWriter::note_creation(const ApiCall& call, const CallSpec& spec, StepIndex index) {
  const auto object = std::make_shared<Object>(format("{}@{}", result_name(spec), index), index);
  const std::shared_ptr<Object> first = find(call.arguments[0]);
  std::shared_ptr<Object> parent = spec.parameters.contains('R') ? first : nullptr;
  if (first) object->context = first->name;
  if (spec.parameters.contains('F')) object->flags = argument_of(spec, call.arguments, 'F');
  if ((object->flags & CL_MEM_USE_HOST_PTR) != 0 && spec.parameters.contains('<'))
    object->host_ptr = HostPointer{index, pointer_to<char>(argument_of(spec, call.arguments, '<'))};
  if (spec.memory == HostMemory::new_image) object->image = new_image_layout(spec, call.arguments);
  if (spec.parameters.contains('D'))
    parent = find(reinterpret_cast<std::uintptr_t>(
        pointer_to<cl_image_desc>(argument_of(spec, call.arguments, 'D'))->buffer));
  if (parent) object->last_change = parent->last_change;
  if (call.function == "clCreateKernel") object->program = first;
  objects_[call.result] = object;
}

void StepWriter::note_map(const ApiCall& call, const CallSpec& spec, StepIndex index) {
  const auto argument = [&](char letter, std::size_t later = 0) {
    return argument_of(spec, call.arguments, letter, later);
  };
  const std::shared_ptr<Object> memory = find(call.arguments[1]);
  if (!memory || call.result == 0) return;
  HostView view;
  if (spec.parameters.contains('p')) {
    std::array<std::size_t, 2> pitches{};
    for (std::size_t i = 0; i < pitches.size(); ++i) {
      const auto* pitch = pointer_to<std::size_t>(argument('p', i));
      if (pitch == nullptr) continue;
      pitches[i] = *pitch;
      const HostView place = HostView::of_bytes(pitch, sizeof *pitch);
      outputs.push_back({index, format("&pitch@{}[{}]", index, i), place, place.read()});
    }
    // A driver that gives no sound pitch must not send us outside the mapping.
    for (std::size_t& pitch : pitches) pitch = pitch > largest_array ? 0 : pitch;
    view =
        HostView::of_image(memory->image, pointer_to<std::size_t>(argument('3', 1)), pitches[0], pitches[1]);
    view.start = pointer_to<char>(call.result);
  } else {
    view = HostView::of_bytes(pointer_to<char>(call.result), argument('#'));
  }
  mapped_.push_back({call.arguments[1], call.result, argument('M'), outputs.size()});
  outputs.push_back({index, format("host@{}", index), view, std::nullopt, memory->host_ptr});
}

}  // namespace cruller::repro
