#include "suites/rows/source.hpp"

#include <array>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"

namespace cruller::rows {
namespace {

using Words = SourceWriter::Words;
using Lines = std::vector<std::string>;

constexpr std::array<const char*, max_arguments> argument_names{"a", "b", "c", "d"};

const Region& accessed_region(const Layout& layout) {
  const bool loads = layout.subject->overload.row->access.kind == Access::Kind::load;
  return loads ? layout.arguments.front() : layout.results.front();
}

/// Writes one case: its declarations at kernel scope, and its statements.
class CaseWriter {
 public:
  CaseWriter(const SourceWriter& writer, const Part& part, std::size_t number, Lines& declarations)
      : writer_(writer),
        part_(part),
        layout_(*part.layout),
        overload_(layout_.subject->overload),
        number_(std::to_string(number)),
        declarations_(declarations) {}

  std::string text() {
    if (!overload_.literal) return block("i");
    Lines calls;
    for (std::size_t item = 0; item < layout_.items; ++item)
      calls.push_back(block(std::to_string(item), item));
    return join(calls, "\n");
  }

 private:
  void add(std::string_view piece, const Words& words) { lines_.push_back(writer_.fill(piece, words)); }

  std::string block(const std::string& index, std::size_t item = 0) {
    lines_.clear();
    const Access::Kind access = overload_.row->access.kind;
    Words words{{"function", overload_.spelling(layout_.width)}, {"case", overload_.name(layout_.width)}};
    Lines arguments;
    for (std::size_t n = 0; n < layout_.arguments.size() && access != Access::Kind::load; ++n) {
      const Region& region = layout_.arguments[n];
      const std::size_t lanes = layout_.subject->arguments[n].broadcast ? 1 : region.count;
      if (!overload_.literal) transfer("read", region, lanes, argument_names[n], index);
      arguments.push_back(overload_.literal ? literal(region, lanes, item) : argument_names[n]);
      words.emplace_back(argument_names[n], arguments.back());
    }
    words.emplace_back("arguments", join(arguments, ", "));

    const Words cell = access == Access::Kind::none ? Words{} : open_cell();
    if (access == Access::Kind::store) {
      add("store", words);
      if (is_copied()) add("cell_copy_back", cell);
    } else {
      compute(words, index);
    }
    return writer_.fill("case", {{"body", join(lines_, "\n")}});
  }

  void compute(Words words, const std::string& index) {
    const Region& result = layout_.results.front();
    const Region& stored = layout_.results.back();
    const bool stores = layout_.results.size() > 1;
    const Words slot{{"T", type_name(stored.type, stored.count)}};
    if (stores) {
      point_at(slot.front().second);
      add("preset", slot);
    }
    const std::string& form = overload_.row->form;
    words.emplace_back("call", writer_.fill(stores && form == "call" ? "call_with_pointer" : form, words));
    words.emplace_back("R", type_name(result.type, result.count));
    add("compute", words);
    if (stores) {
      add("fetch", slot);
      transfer("write", stored, stored.count, "s", index);
    }
    transfer("write", result, result.count, "r", index);
  }

  void transfer(const std::string& direction, const Region& region, std::size_t lanes, const char* value,
                const std::string& index) {
    add(lanes == 3 ? direction + "3" : direction, {{"T", type_name(region.type, lanes)},
                                                   {"S", type_name(region.type, 1)},
                                                   {"value", value},
                                                   {"at", std::to_string(region.at)},
                                                   {"index", index},
                                                   {"spacing", std::to_string(region.count / lanes)}});
  }

  bool is_copied() const { return overload_.space == Space::local || overload_.space == Space::private_; }
  std::string qualifier() const {
    return overload_.space == Space::generic ? "" : std::string(name_of(overload_.space));
  }

  /// Makes `p` point at a variable of this work-item's own, in the overload's address space.
  void point_at(const std::string& type) {
    const Words words{{"T", type},
                      {"number", number_},
                      {"group", std::to_string(local_group)},
                      {"qualifier", qualifier()},
                      {"at", std::to_string(layout_.scratch)}};
    if (overload_.space == Space::local) declarations_.push_back(writer_.fill("declare_local", words));
    add(is_copied() ? "point_" + qualifier() : "point_global", words);
  }

  /// Declares the `base` and the `offset` of a load or a store.
  Words open_cell() {
    const Access& access = overload_.row->access;
    const Region& region = accessed_region(layout_);
    const bool loads = access.kind == Access::Kind::load;
    Words words{{"S", (loads ? "const " : "") + type_name(region.type, 1)},
                {"storage", type_name(access.as_half ? Scalar::u16 : region.type, 1)},
                {"alignment", std::to_string(size_of(region.type) * (access.aligned ? region.stride : 1))},
                {"qualifier", qualifier()},
                {"space", overload_.space == Space::constant ? "constant" : "global"},
                {"buffer", loads ? "in" : "out"},
                {"number", number_},
                {"at", std::to_string(region.at)},
                {"stride", std::to_string(region.stride)},
                {"strides", std::to_string(region.strides)},
                {"offsets", std::to_string(region.offsets)},
                {"shifts", std::to_string(region.shifts)},
                {"step", std::to_string(region.step)}};
    if (is_copied()) {
      declarations_.push_back(writer_.fill("declare_cell", words));
      point_at("cell" + number_);
      add("cell_copy", words);
    }
    add(is_copied() ? "cell_in_copy" : "cell_in_place", words);
    return words;
  }

  std::string literal(const Region& region, std::size_t lanes, std::size_t item) const {
    Lines elements;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      elements.push_back(
          scalar_literal(region.type, load_bits(region.type, part_.in, region.first(item) + lane)));
    }
    if (lanes == 1) return elements.front();
    return writer_.fill("literal", {{"T", type_name(region.type, lanes)}, {"digits", join(elements, ", ")}});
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
    return spell("literal", format("{:a}{}", static_cast<double>(value), type == Scalar::f64 ? "" : "f"));
  }

  const SourceWriter& writer_;
  const Part& part_;
  const Layout& layout_;
  const Overload& overload_;
  std::string number_;
  Lines& declarations_;
  Lines lines_;
};

}  // namespace

SourceWriter::SourceWriter(const KernelPath& path) : path_(path) {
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
  std::string_view rest = found->second;
  std::string text;
  for (std::size_t mark = rest.find('$'); mark != std::string_view::npos; mark = rest.find('$')) {
    text += rest.substr(0, mark);
    rest.remove_prefix(mark + 1);
    const std::string_view word(
        rest.begin(), std::ranges::find_if(rest, [](unsigned char c) { return std::isalpha(c) == 0; }));
    const auto value = std::ranges::find(words, word, &Words::value_type::first);
    if (value == words.end()) throw Failure(format("builtins/templates.cl: \"{}\" has no ${}", piece, word));
    text += value->second;
    rest.remove_prefix(word.size());
  }
  return text.append(rest);
}

std::string SourceWriter::kernel(std::size_t index, std::vector<Part> parts) const {
  std::ranges::stable_sort(parts, std::greater(), &Part::work_items);
  Lines body;  // Declarations first, since local memory must be declared at kernel scope.
  std::map<std::size_t, Lines, std::greater<>> by_items;
  for (std::size_t number = 0; number < parts.size(); ++number) {
    by_items[parts[number].work_items()].push_back(CaseWriter(*this, parts[number], number, body).text());
  }
  for (const auto& [items, cases] : by_items) {
    const std::string text = join(cases, "\n");
    const bool all = items == parts.front().work_items();
    body.push_back(all ? text : fill("guard", {{"items", std::to_string(items)}, {"body", text}}));
  }
  const bool constant = parts.front().layout->subject->overload.space == Space::constant;
  return fill("kernel", {{"name", kernel_name(index)},
                         {"space", constant ? "constant" : "global"},
                         {"body", join(body, "\n")}});
}

std::string SourceWriter::program(std::span<const std::vector<Part>> kernels) const {
  std::set<std::string> extensions;
  std::set<std::string> files;
  for (const std::vector<Part>& parts : kernels) {
    for (const Part& part : parts) {
      const Subject& subject = *part.layout->subject;
      const RowFacts& row = *subject.overload.row;
      if (!row.file.empty()) files.insert(row.file);
      for (const std::vector<Port>* ports : {&subject.arguments, &subject.results}) {
        for (const Port& port : *ports) {
          if (port.type == Scalar::f64) extensions.insert("cl_khr_fp64");
          if (port.type == Scalar::f16 && !row.access.as_half) extensions.insert("cl_khr_fp16");
        }
      }
    }
  }
  Lines lines;
  for (const std::string& extension : extensions) lines.push_back(fill("extension", {{"name", extension}}));
  for (const std::string& file : files) lines.push_back(path_.source(file));
  for (std::size_t index = 0; index < kernels.size(); ++index) lines.push_back(kernel(index, kernels[index]));
  return join(lines, "\n") + "\n";
}

std::size_t local_bytes(const Layout& layout) {
  const Overload& overload = layout.subject->overload;
  if (overload.space != Space::local) return 0;
  const Region& region =
      overload.row->access.kind == Access::Kind::none ? layout.results.back() : accessed_region(layout);
  return local_group * region.strides * std::bit_ceil(region.stride) * size_of(region.type);
}

}  // namespace cruller::rows
