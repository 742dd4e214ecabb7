#include "suites/rows/overload.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cruller/random.hpp"
#include "numeric/format.hpp"

namespace cruller::rows {
namespace {

constexpr std::array<int, 6> legal_widths{1, 2, 3, 4, 8, 16};
constexpr std::array<std::string_view, 17> width_suffixes{"", "", "2", "3", "4", "", "", "",  "8",
                                                          "", "", "",  "",  "",  "", "", "16"};

constexpr std::array<std::string_view, max_arguments> ordinals{"1st", "2nd", "3rd", "4th"};

Scalar resolve(const Operand& operand, Scalar generic, bool vector) {
  const std::size_t size = size_of(generic);
  switch (operand.kind) {
    case Operand::Kind::as_signed: return integer_type(size, true);
    case Operand::Kind::as_unsigned: return integer_type(size, false);
    case Operand::Kind::doubled: return integer_type(2 * size, is_signed(generic));
    case Operand::Kind::truth: return vector ? integer_type(size, true) : Scalar::i32;
    case Operand::Kind::promoted: return vector || is_float(generic) || size >= 4 ? generic : Scalar::i32;
    case Operand::Kind::fixed: return operand.type;
    default: return generic;
  }
}

Parameter parameter_of(const Overload& overload, const Operand& operand) {
  const int width = overload.widths.front();
  const Scalar type = resolve(operand, overload.type, width > 1);
  if (!overload.row->whole_vector) return {type, 1, operand.lanes == 1};
  return {type, static_cast<std::size_t>(operand.lanes == 0 ? width : operand.lanes)};
}

void append_with_width(std::string& text, std::string_view pattern, int width) {
  const std::size_t mark = pattern.find('#');
  text += pattern.substr(0, mark);
  if (mark != std::string_view::npos) {
    text.append(width_suffixes[static_cast<std::size_t>(width)]).append(pattern.substr(mark + 1));
  }
}

void validate(const RowFacts& row) {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw SetupError(format("the row {}/{} {}", row.group, row.name, what));
  };
  require(!row.types.empty(), "has no type");
  require(!row.widths.empty() &&
              std::includes(legal_widths.begin(), legal_widths.end(), row.widths.begin(), row.widths.end()),
          "needs widths from 1, 2, 3, 4, 8 and 16, in that order");
  require(row.outputs.size() <= 2, "stores more than one result");
  require(row.arguments.size() <= max_arguments, "takes more than four arguments");
  for (const Output& output : row.outputs) {
    require(output.reference.arity > 0, "has no reference");
    require(row.whole_vector || output.reference.arity == row.arguments.size(),
            "and its reference differ in their number of arguments");
    for (const Scalar type : row.types) {
      require(output.type.kind != Operand::Kind::doubled || (size_of(type) < 8 && !is_float(type)),
              "has a type that cannot be doubled");
      require(output.bounds.single == 0 ||
                  (output.reference.real != nullptr && is_float(resolve(output.type, type, true))),
              "has an error bound, which needs a `real` reference and a floating-point result");
    }
  }
  for (const Operand& operand : row.arguments) {
    require(operand.lanes == 0 || (row.whole_vector ? std::ranges::count(legal_widths, operand.lanes) == 1
                                                    : operand.lanes == 1),
            "has an argument with an impossible number of lanes");
  }
}

/// The runs of widths that have the same types and the same reference results.
std::vector<std::span<const int>> width_groups(const RowFacts& row, Scalar type) {
  std::span<const int> widths = row.widths;
  std::vector<std::span<const int>> groups;
  if (row.whole_vector) {
    for (const int& width : widths) groups.emplace_back(&width, 1);
    return groups;
  }
  const Operand result = row.outputs.front().type;
  const bool differs = row.scalar_differs || result.kind == Operand::Kind::truth ||
                       resolve(result, type, false) != resolve(result, type, true);
  const bool broadcasts = std::ranges::any_of(row.arguments, [](Operand each) { return each.lanes == 1; });
  const bool all_scalar = std::ranges::all_of(row.arguments, [](Operand each) { return each.lanes == 1; });
  // With scalars alone, a form that broadcasts is the plain form.
  if (widths.front() == 1 && (differs || (broadcasts && !all_scalar))) {
    if (!broadcasts) groups.push_back(widths.first(1));
    widths = widths.subspan(1);
  }
  if (!widths.empty()) groups.push_back(widths);
  return groups;
}

void add_operand_overloads(std::vector<Overload>& overloads, Overload overload) {
  const std::vector<Parameter> arguments = overload.arguments();
  // A compiler widens a scalar beside vectors at once, which gives the form that has none.
  if (arguments.size() < 2 || std::ranges::any_of(arguments, &Parameter::broadcast)) return;
  if (overload.row->outputs.size() > 1) overload.space = Space::private_;
  for (overload.operand = 0; overload.operand < arguments.size(); ++overload.operand) {
    overload.style = CallStyle::one_literal;
    overloads.push_back(overload);
    overload.style = CallStyle::repeated;
    for (overload.repeats = 0; overload.repeats < overload.operand; ++overload.repeats) {
      if (arguments[overload.repeats] == arguments[overload.operand]) overloads.push_back(overload);
    }
  }
}

/// A compiler rewrites a scalar call and a vector call on different paths; one vector width shows that.
void add_literal_overloads(std::vector<Overload>& overloads, const RowFacts& row) {
  for (const Scalar type : row.types) {
    for (const std::span<const int> group : width_groups(row, type)) {
      for (const int& width : group) {
        if (width != 1 && width != 4) continue;
        const Overload overload{&row, type, Space::none, CallStyle::all_literal, {&width, 1}};
        if (row.outputs.size() == 1) overloads.push_back(overload);
        add_operand_overloads(overloads, overload);
      }
    }
  }
}

/// One case for each name, in types that every device has. The name decides which, so that all widths occur
/// and a new row changes no other's case.
std::vector<Overload> unoptimised_overloads(std::span<const Overload> plain) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<Overload>> by_name;
  for (const Overload& overload : plain) {
    if (overload.row->variant.empty() && overload.row->file.empty())
      by_name[{overload.row->group, overload.row->name}].push_back(overload);
  }
  const auto is_optional = [](const Overload& each) {
    return size_of(each.type) == 8 || each.type == Scalar::f16 || each.space == Space::generic;
  };
  std::vector<Overload> chosen;
  for (auto& [name, choices] : by_name) {
    if (!std::ranges::all_of(choices, is_optional)) std::erase_if(choices, is_optional);
    Random random(0, name.second);
    Overload& overload = chosen.emplace_back(choices[random.below(choices.size())]);
    overload.style = CallStyle::unoptimised;
    overload.widths = overload.widths.subspan(random.below(overload.widths.size()), 1);
  }
  return chosen;
}

/// Equal for overloads that pack well together. The first three need kernels of their own kind, and a pack
/// with dense inputs is launched many times.
auto packing_order(const Overload& overload) {
  Overload in_any_space = overload;
  in_any_space.space = Space::none;
  return std::tuple(overload.may_hang(), overload.needs_newest_language(), overload.space == Space::constant,
                    overload.style, in_any_space.has_dense_inputs());
}

}  // namespace

std::vector<Parameter> Overload::arguments() const {
  std::vector<Parameter> parameters;
  parameters.reserve(row->arguments.size());
  for (const Operand& each : row->arguments) parameters.push_back(parameter_of(*this, each));
  return parameters;
}

std::vector<Parameter> Overload::results() const {
  std::vector<Parameter> parameters;
  parameters.reserve(row->outputs.size());
  for (const Output& output : row->outputs) parameters.push_back(parameter_of(*this, output.type));
  return parameters;
}

int Overload::input_bits() const {
  int bits = 0;
  for (const Parameter& parameter : arguments())
    bits += bits_in(parameter.type) * static_cast<int>(parameter.span);
  return bits;
}

std::size_t Overload::column_of(std::size_t argument) const {
  std::size_t column = 0;
  for (const Operand& earlier : std::span(row->arguments).first(argument))
    column += parameter_of(*this, earlier).span;
  return column;
}

std::string Overload::name(int width) const {
  std::string text;
  text.reserve(64);
  text.append(style == CallStyle::plain         ? row->group.c_str()
              : style == CallStyle::unoptimised ? "unoptimised"
                                                : "literal") += '/';
  append_with_width(text, row->name, width);
  char separator = '/';
  for (const Operand& each : row->arguments) {
    text += std::exchange(separator, '_');
    text += cruller::name_of(resolve(each, type, width > 1));
    text += width_suffixes[static_cast<std::size_t>(each.lanes == 0 ? width : each.lanes)];
  }
  if (space != Space::none) text.append("_").append(name_of(space));
  if (!row->variant.empty()) text.append("_").append(row->variant);
  if (style == CallStyle::one_literal || style == CallStyle::repeated)
    text.append("_").append(ordinals[operand]);
  if (style == CallStyle::repeated) text.append("_as_").append(ordinals[repeats]);
  return text;
}

std::string Overload::spelling(int width) const {
  std::string text;
  append_with_width(text, row->spelling, width);
  return text;
}

float Overload::cost() const {
  const float call = is_approximated() || row->outputs.size() > 1 ? 15 : 5;
  // Dozens of calls in a function of their own take about as long as a few in the kernel.
  return style == CallStyle::one_literal ? 3 * call : call;
}

bool Overload::is_approximated() const {
  const Output& output = row->outputs.front();
  return output.bounds.single != 0 && !output.absolute;
}

bool Overload::has_dense_inputs() const {
  // The forms with a scalar beside vectors, and those for other address spaces, call the same code.
  if (style != CallStyle::plain || (space != Space::none && space != Space::global) ||
      !row->variant.empty() || row->outputs.front().reference.real == nullptr || !is_float(type))
    return false;
  const std::vector<Parameter> parameters = arguments();
  // Of a lone half, the usual inputs hold every value.
  return is_float(parameters.front().type) && input_bits() > 16 &&
         std::ranges::none_of(parameters, &Parameter::broadcast);
}

bool Overload::needs_newest_language() const {
  return row->needs_c2 || space == Space::generic || row->extension.starts_with("__opencl_c_");
}

std::string Overload::missing_from(const Device& device) const {
  for (const std::vector<Parameter>& parameters : {arguments(), results()}) {
    for (const Parameter& parameter : parameters) {
      const std::string_view reason = device.lacks(parameter.type);
      if (!reason.empty() && (parameter.type != Scalar::f16 || !row->access.as_half))
        return std::string(reason);
    }
  }
  const std::string feature = space == Space::generic ? "__opencl_c_generic_address_space" : row->extension;
  if (!feature.empty() && !device.has(feature)) return device.lacks(feature);
  if (needs_newest_language() && device.newest_language().empty()) return "needs OpenCL C 2.0 or newer";
  return {};
}

std::vector<Overload> expand(const Rows& rows) {
  std::vector<Overload> overloads;
  for (const Row& each : rows.all()) {
    const RowFacts& row = each.facts();
    validate(row);
    for (const Scalar type : row.types) {
      const auto groups = width_groups(row, type);
      for (const Space space : row.spaces) {
        for (const auto group : groups) overloads.push_back({&row, type, space, CallStyle::plain, group});
      }
    }
  }
  overloads.append_range(unoptimised_overloads(overloads));
  for (const Row& each : rows.all()) {
    if (each.facts().literals) add_literal_overloads(overloads, each.facts());
  }
  std::map<decltype(packing_order(overloads.front())), std::vector<Overload>> sorted;
  for (const Overload& overload : std::exchange(overloads, {}))
    sorted[packing_order(overload)].push_back(overload);
  for (const auto& [order, alike] : sorted) overloads.append_range(alike);
  return overloads;
}

std::string type_name(Scalar type, std::size_t width) {
  return std::string(cruller::name_of(type)).append(width_suffixes[width]);
}

std::string_view name_of(Space space) {
  constexpr std::array<std::string_view, 6> names{"", "global", "local", "constant", "private", "generic"};
  return names[static_cast<std::size_t>(space)];
}

}  // namespace cruller::rows
