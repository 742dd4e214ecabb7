#include "suites/rows/source.hpp"

#include <array>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"
#include "suites/rows/inputs.hpp"
#include "suites/rows/speed/timed_call.hpp"

namespace cruller::rows {
namespace {

using Words = TemplateWords;
using Lines = std::vector<std::string>;

constexpr std::array<const char*, max_arguments> argument_names{"a", "b", "c", "d"};

const Slice& accessed_slice(const Layout& layout) {
  const bool loads = layout.function->overload.row->access.kind == Access::Kind::load;
  return loads ? layout.arguments.front() : layout.results.front();
}

/// Writes one case: its declarations at kernel scope, and its statements.
class CaseWriter {
 public:
  CaseWriter(const SourceWriter& writer, const KernelSection& section, std::size_t number,
             Lines& declarations)
      : writer_(writer),
        section_(section),
        layout_(*section.layout),
        overload_(layout_.function->overload),
        number_(std::to_string(number)),
        declarations_(declarations) {}

  std::string text() {
    Lines calls;
    for (std::size_t item = 0; item < layout_.items; item += section_.work_items()) {
      calls.push_back(block(overload_.style == CallStyle::all_literal ? std::to_string(item)
                            : item == 0                               ? "i"
                                                                      : format("(i + {})", item),
                            item));
    }
    return join(calls, "\n");
  }

 private:
  void add(std::string_view piece, const Words& words) { lines_.push_back(writer_.fill(piece, words)); }

  void add_call(const std::string& statements) {
    lines_.push_back(section_.timed ? timed_call(writer_, layout_, statements) : statements);
  }

  std::string block(const std::string& index, std::size_t item) {
    lines_.clear();
    const Access::Kind access = overload_.row->access.kind;
    Words words{{"function", overload_.spelling(layout_.width)}, {"case", overload_.name(layout_.width)}};
    Lines arguments;
    for (std::size_t n = 0; n < layout_.arguments.size() && access != Access::Kind::load; ++n) {
      const Slice& slice = layout_.arguments[n];
      const std::size_t lanes = layout_.function->arguments[n].broadcast ? 1 : slice.count;
      if (overload_.is_literal(n)) {
        arguments.push_back(literal(slice, lanes, item));
      } else if (overload_.style == CallStyle::repeated && n == overload_.operand) {
        arguments.emplace_back(argument_names[overload_.repeats]);
      } else {
        transfer("read", slice, lanes, argument_names[n], index);
        arguments.emplace_back(argument_names[n]);
      }
      words.emplace_back(argument_names[n], arguments.back());
    }
    words.emplace_back("arguments", join(arguments, ", "));
    if (overload_.style == CallStyle::one_literal) {
      const Slice& slice = layout_.arguments[overload_.operand];
      words.emplace_back(
          "operand",
          format("{}", value_of(slice.type, load_bits(slice.type, section_.in, slice.first(item)))));
    }

    const Words cell = access == Access::Kind::none ? Words{} : open_cell();
    if (access == Access::Kind::store) {
      add_call(writer_.fill("store", words));
      if (is_copied()) add("cell_copy_back", cell);
    } else {
      compute(words, index);
    }
    return writer_.fill("case", {{"body", join(lines_, "\n")}});
  }

  void compute(Words words, const std::string& index) {
    const Slice& result = layout_.results.front();
    const Slice& stored = layout_.results.back();
    const bool stores = layout_.results.size() > 1;
    const Words slot{{"T", type_name(stored.type, stored.count)}};
    if (stores) {
      point_at(slot.front().second);
      add("preset", slot);
    }
    const std::string& form = overload_.row->form;
    words.emplace_back("call", writer_.fill(stores && form == "call" ? "call_with_pointer" : form, words));
    words.emplace_back("R", type_name(result.type, result.count));
    add_call(
        writer_.fill(overload_.style == CallStyle::one_literal ? "compute_with_operand" : "compute", words) +
        (stores ? '\n' + writer_.fill("fetch", slot) : ""));
    if (stores) transfer("write", stored, stored.count, "s", index);
    transfer("write", result, result.count, "r", index);
  }

  void transfer(const std::string& direction, const Slice& slice, std::size_t lanes, const char* value,
                const std::string& index) {
    add(lanes == 3 ? direction + "3" : direction, {{"T", type_name(slice.type, lanes)},
                                                   {"S", type_name(slice.type, 1)},
                                                   {"value", value},
                                                   {"at", std::to_string(slice.at)},
                                                   {"index", index},
                                                   {"spacing", std::to_string(slice.count / lanes)}});
  }

  bool is_copied() const { return overload_.space == Space::local || overload_.space == Space::private_; }
  std::string qualifier() const {
    return overload_.space == Space::generic ? "" : std::string(name_of(overload_.space));
  }

  /// Makes `p` point at a variable of this work-item's own, in the overload's address space.
  void point_at(const std::string& type) {
    const Words words{{"T", type},
                      {"number", number_},
                      {"group", std::to_string(section_.timed ? timed_group : local_group)},
                      {"qualifier", qualifier()},
                      {"at", std::to_string(layout_.scratch)}};
    if (overload_.space == Space::local) declarations_.push_back(writer_.fill("declare_local", words));
    add(is_copied() ? "point_" + qualifier() : "point_global", words);
  }

  /// Declares the `base` and the `offset` of a load or a store.
  Words open_cell() {
    const Access& access = overload_.row->access;
    const Slice& slice = accessed_slice(layout_);
    const bool loads = access.kind == Access::Kind::load;
    Words words{{"S", (loads ? "const " : "") + type_name(slice.type, 1)},
                {"storage", type_name(access.as_half ? Scalar::u16 : slice.type, 1)},
                {"alignment", std::to_string(size_of(slice.type) * (access.aligned ? slice.stride : 1))},
                {"qualifier", qualifier()},
                {"space", overload_.space == Space::constant ? "constant" : "global"},
                {"buffer", loads ? "in" : "out"},
                {"number", number_},
                {"at", std::to_string(slice.at)},
                {"stride", std::to_string(slice.stride)},
                {"strides", std::to_string(slice.strides)},
                {"offsets", std::to_string(slice.offsets)},
                {"shifts", std::to_string(slice.shifts)},
                {"step", std::to_string(slice.step)}};
    if (is_copied()) {
      declarations_.push_back(writer_.fill("declare_cell", words));
      point_at("cell" + number_);
      add("cell_copy", words);
    }
    add(is_copied() ? "cell_in_copy" : "cell_in_place", words);
    return words;
  }

  std::string literal(const Slice& slice, std::size_t lanes, std::size_t item) const {
    Lines elements;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      elements.push_back(
          scalar_literal(slice.type, load_bits(slice.type, section_.in, slice.first(item) + lane)));
    }
    if (lanes == 1) return elements.front();
    if (std::ranges::count(elements, elements.front()) == std::ssize(elements)) elements.resize(1);
    return writer_.fill("literal", {{"T", type_name(slice.type, lanes)}, {"digits", join(elements, ", ")}});
  }

  std::string scalar_literal(Scalar type, std::uint64_t bits) const {
    const Real value = value_of(type, bits);
    const char* size = size_of(type) == 8 ? "L" : "";
    const auto spell = [&](const char* piece, const std::string& digits) {
      return writer_.fill(piece, {{"T", type_name(type, 1)},
                                  {"U", type_name(integer_type(size_of(type), false), 1)},
                                  {"digits", digits}});
    };
    if (!is_signed(type)) return spell("literal", format("{}U{}", bits, size));
    if (!is_float(type)) {
      // The lowest value has no literal: its magnitude does not fit.
      return spell("literal", value == lowest(type) ? format("{:.0f}{} - 1", value + 1, size)
                                                    : format("{:.0f}{}", value, size));
    }
    // No literal gives a NaN's bits, and a compiler may flush a denormal one.
    if (std::isnan(value) || is_subnormal(format_of(type), value))
      return spell("literal_bits", format("{:#x}U{}", bits, size));
    if (std::isinf(value)) return spell("literal", (value < 0 ? "-" : "") + writer_.fill("infinity", {}));
    return spell("literal", format("{}0x{:a}{}", std::signbit(value) ? "-" : "",
                                   std::fabs(static_cast<double>(value)), type == Scalar::f64 ? "" : "f"));
  }

  const SourceWriter& writer_;
  const KernelSection& section_;
  const Layout& layout_;
  const Overload& overload_;
  std::string number_;
  Lines& declarations_;
  Lines lines_;
};

}  // namespace

std::size_t KernelSection::work_items() const {
  switch (layout->function->overload.style) {
    case CallStyle::all_literal: return 1;
    case CallStyle::one_literal: return std::min(layout->items, inputs_per_operand);
    default: return layout->items;
  }
}

SourceWriter::SourceWriter(const KernelPath& path, const DriverProfile& driver)
    : path_(path), vectors_in_functions_(driver.vectors_in_functions) {
  const std::string text = read_text(path.find("builtins/templates.cl"));
  std::string* piece = nullptr;
  for (const std::string_view line : lines_of(text)) {
    if (line.starts_with("//@")) {
      piece = &pieces_[std::string(trim(line.substr(3)))];
    } else if (piece != nullptr && !trim(line).empty() && !line.starts_with("//")) {
      piece->append(piece->empty() ? "" : "\n").append(line);
    }
  }
}

std::string SourceWriter::fill(std::string_view piece, const Words& words) const {
  const auto found = pieces_.find(piece);
  if (found == pieces_.end()) throw Failure(format("builtins/templates.cl has no piece \"{}\"", piece));
  return fill_template(found->second, words, "builtins/templates.cl");
}

std::string SourceWriter::kernel(std::size_t index, std::vector<KernelSection> sections) const {
  std::ranges::stable_sort(sections, std::greater(), &KernelSection::work_items);
  Lines body;  // Declarations first, since local memory must be declared at kernel scope.
  Lines functions;
  std::map<std::size_t, Lines, std::greater<>> by_items;
  for (std::size_t number = 0; number < sections.size(); ++number) {
    std::string text = CaseWriter(*this, sections[number], number, body).text();
    const Layout& layout = *sections[number].layout;
    const Overload& overload = layout.function->overload;
    const bool movable = overload.space == Space::none || overload.space == Space::global;
    if (overload.style == CallStyle::one_literal ||
        (vectors_in_functions_ && sections.size() > 1 && layout.width > 1 && movable)) {
      const Words words{{"name", format("case{}_{}", index, number)}, {"body", text}};
      functions.push_back(fill("function", words));
      text = fill("function_call", words);
    }
    by_items[sections[number].work_items()].push_back(std::move(text));
  }
  for (const auto& [items, cases] : by_items) {
    const std::string text = join(cases, "\n");
    const bool all = items == sections.front().work_items();
    body.push_back(all ? text : fill("guard", {{"items", std::to_string(items)}, {"body", text}}));
  }
  const bool constant = sections.front().layout->function->overload.space == Space::constant;
  functions.push_back(fill(sections.front().timed ? "timed_kernel" : "kernel",
                           {{"name", kernel_name(index)},
                            {"items", std::to_string(sections.front().work_items())},
                            {"space", constant ? "constant" : "global"},
                            {"body", join(body, "\n")}}));
  return join(functions, "\n");
}

std::string SourceWriter::program(std::span<const std::vector<KernelSection>> kernels) const {
  std::set<std::string> extensions;
  std::set<std::string> files;
  for (const std::vector<KernelSection>& sections : kernels) {
    for (const KernelSection& section : sections) {
      const TestedFunction& function = *section.layout->function;
      const RowFacts& row = *function.overload.row;
      if (!row.file.empty()) files.insert(row.file);
      for (const std::vector<Parameter>* parameters : {&function.arguments, &function.results}) {
        for (const Parameter& parameter : *parameters) {
          if (parameter.type == Scalar::f64) extensions.insert("cl_khr_fp64");
          if (parameter.type == Scalar::f16 && !row.access.as_half) extensions.insert("cl_khr_fp16");
        }
      }
    }
  }
  Lines lines;
  for (const std::string& extension : extensions) lines.push_back(fill("extension", {{"name", extension}}));
  for (const std::string& file : files) lines.push_back(path_.source(file));
  // Without this, an error in the kernels would be reported past the end of the last file.
  if (!files.empty()) lines.emplace_back("#line 1 \"the kernel that calls the row's function\"");
  for (std::size_t index = 0; index < kernels.size(); ++index) lines.push_back(kernel(index, kernels[index]));
  return join(lines, "\n") + "\n";
}

std::size_t local_bytes(const Layout& layout) {
  const Overload& overload = layout.function->overload;
  if (overload.space != Space::local) return 0;
  const Slice& slice =
      overload.row->access.kind == Access::Kind::none ? layout.results.back() : accessed_slice(layout);
  return local_group * slice.strides * std::bit_ceil(slice.stride) * size_of(slice.type);
}

}  // namespace cruller::rows
