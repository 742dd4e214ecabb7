#include "suites/random/printer.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "suites/random/operations.hpp"
#include "suites/random/spelling.hpp"

namespace cruller::generated {
namespace {

constexpr std::array<std::string_view, 6> space_names{"", "private ", "local ", "global ", "constant ", ""};
/// Each gives back its uint, however the device forms its sub-groups.
constexpr std::array<std::string_view, sub_group_identities> identity_texts{
    "sub_group_scan_inclusive_add($) - sub_group_scan_exclusive_add($)",
    "$ + sub_group_reduce_add(1u) - get_sub_group_size()",
    "$ + sub_group_reduce_add($) - sub_group_broadcast(sub_group_scan_inclusive_add($), get_sub_group_size() "
    "- 1)",
    "$ + sub_group_scan_inclusive_max($) - max($, sub_group_scan_exclusive_max($))",
    "$ + (sub_group_any($ & 1) != 0) - sub_group_reduce_max($ & 1) + (sub_group_all($ & 1) != 0) - "
    "sub_group_reduce_min($ & 1)"};

std::string number_name(const Type& type) {
  return format("{}{}", name_of(type.scalar), type.lanes > 1 ? std::to_string(type.lanes) : "");
}

Text cast_text(const std::string& type, const Text& value) {
  return {format("({}){}", type, value.at(Text::unary)), Text::unary};
}

class Printer {
 public:
  Printer(const Program& program, std::string suffix) : program_(program), suffix_(std::move(suffix)) {}

  std::string source(const std::string& name) {
    std::vector<std::string> parameters{format("global {}* out", name_of(program_.output))};
    std::string locals;
    for (const std::size_t index : program_.outer_variables()) {
      const Variable& each = program_.variables[index];
      const std::string own = names_[index] =
          outer_name(program_, index) + (each.storage == Storage::table ? suffix_ : "");
      std::size_t position = 0;
      if (each.storage == Storage::table) {
        const std::string declared = declaration(each.type, own);
        preamble_ += format("constant {} = {};\n", declared, table_text(each, each.type, position));
      } else if (each.storage == Storage::local) {
        locals += format("  local {};\n", declaration(each.type, own));
      } else if (each.storage == Storage::argument) {
        parameters.push_back(declaration(each.type, own));
      } else {
        const char* space = each.storage == Storage::input    ? "global const"
                            : each.storage == Storage::buffer ? "global"
                                                              : "constant";
        parameters.push_back(format("{} {}* {}", space, type_name(each.type.element()), own));
      }
    }
    const std::string body = statements(program_.functions.front().body, "  ");
    if (body.contains("sub_group") || preamble_.contains("sub_group"))
      preamble_.insert(
          0, "#ifdef cl_khr_subgroups\n#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n#endif\n");
    return format("{}{}{}kernel void {}({}) {{\n{}{}}}\n",
                  uses_double_ ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
                  uses_float_ ? "#pragma OPENCL FP_CONTRACT OFF\n" : "", preamble_, name,
                  join(parameters, ", "), locals, body);
  }

 private:
  /// Defines a record on its first use.
  std::string type_name(const Type& type) {
    if (type.is_pointer()) {
      const bool is_const = type.read_only && type.points_to != Space::constant;
      return format("{}{}{}*", space_names[std::to_underlying(type.points_to)], is_const ? "const " : "",
                    type_name(type.element()));
    }
    if (type.is_number()) return note_floats(type), number_name(type);
    if (!records_.contains(type.record)) {
      const Record& record = program_.record_of(type);
      std::string members;
      for (std::size_t i = 0; i < record.members.size(); ++i)
        members += format(" {};", declaration(record.members[i], format("m{}", i)));
      const std::string name =
          format("{}{}{}", record.is_union ? "Union" : "Struct", records_.size(), suffix_);
      const std::string aligned =
          record.alignment > 1 ? format(" __attribute__((aligned({})))", record.alignment) : "";
      preamble_ +=
          format("typedef {}{} {{{} }} {};\n", record.is_union ? "union" : "struct", aligned, members, name);
      records_[type.record] = name;
    }
    return records_[type.record];
  }

  void note_floats(const Type& type) {
    uses_float_ |= is_float(type.scalar);
    uses_double_ |= type.scalar == Scalar::f64;
  }

  std::string declaration(const Type& type, const std::string& name) {
    if (!type.is_array()) return format("{} {}", type_name(type), name);
    return format("{} {}[{}]", type_name(type.element()), name, program_.length_of(type));
  }

  std::string declare(std::size_t variable, char letter) {
    const Variable& each = program_.variables[variable];
    names_[variable] = format("{}{}", letter, letters_[letter]++);
    return (each.is_volatile ? "volatile " : "") + declaration(each.type, names_[variable]);
  }

  std::string table_text(const Variable& table, const Type& type, std::size_t& position) {
    std::vector<std::string> pieces;
    if (type.is_number()) {
      for (std::size_t lane = 0; lane < type.lanes; ++lane)
        pieces.push_back(constant_text(type.scalar, initial_bits(table, type.scalar, position++)));
      return type.lanes == 1 ? pieces[0] : format("({})({})", number_name(type), join(pieces, ", "));
    }
    const Record* record = type.is_record() ? &program_.record_of(type) : nullptr;
    const std::size_t count = record == nullptr ? type.length : record->is_union ? 1 : record->members.size();
    for (std::size_t i = 0; i < count; ++i)
      pieces.push_back(table_text(table, record == nullptr ? type.element() : record->members[i], position));
    return format("{{{}}}", join(pieces, ", "));
  }

  /// Defines a function on its first use.
  std::string function_name(std::size_t index) {
    if (functions_.contains(index)) return functions_[index];
    const Function& function = program_.functions[index];
    std::vector<std::string> parameters;
    for (const std::size_t parameter : function.parameters) parameters.push_back(declare(parameter, 'p'));
    const std::string result = function.result ? type_name(*function.result) : "void";
    const std::string body = statements(function.body, "  ");
    const std::string name = format("f{}{}", functions_.size(), suffix_);
    constexpr std::array attributes{"", "__attribute__((noinline)) ",
                                    "static __attribute__((always_inline)) "};
    preamble_ += format("{}{} {}({}) {{\n{}}}\n", attributes[std::to_underlying(function.inlining)], result,
                        name, parameters.empty() ? "void" : join(parameters, ", "), body);
    return functions_[index] = name;
  }

  /// For where the value is converted to the node's type anyway, or where its type does not matter.
  Text loosely(const Node& node) {
    if (node.op == Op::id && node.spelling == 0) return id_text(node, program_.shape);
    if (node.op != Op::literal || !node.type.is_scalar() || is_float(node.type.scalar))
      return expression(node);
    const Wide value = widen(node.type.scalar, node.value);
    if (value < -0xffff || value > 0xffff) return expression(node);
    return {std::to_string(static_cast<int>(value)), value < 0 ? Text::unary : Text::postfix};
  }

  bool may_be_implicit(const Node& node) const {
    return node.op == Op::convert && node.spelling == 0 && node.type.lanes == 1 && node.value == 0 &&
           !node.guarded;
  }

  /// For the value of an assignment, an initialiser, an argument or a return.
  std::string assigned(const Node& node) {
    return (may_be_implicit(node) ? expression(node.parts[0]) : loosely(node)).text;
  }

  std::string list_of(const Node& node, std::string (Printer::*spell)(const Node&)) {
    std::vector<std::string> pieces;
    for (const Node& part : node.parts) pieces.push_back((this->*spell)(part));
    return join(pieces, ", ");
  }
  std::string exactly(const Node& node) { return expression(node).text; }

  Text index_text(const Node& node, std::size_t extent) {
    if (!node.guarded) return loosely(node.parts[1]);
    return {format("{} % {}", expression(node.parts[1]).at(Text::unary),
                   program_.bound_of(node.parts[0].type, extent)),
            Text::binary};
  }

  Text element(const Node& node, std::size_t extent = 1) {
    const Text base = expression(node.parts[0]);
    const Text index = index_text(node, extent);
    if (node.spelling == 0) return {format("{}[{}]", base.at(Text::postfix), index.text)};
    if (index.text == "0") return {'*' + base.at(Text::unary), Text::unary};
    return {format("*({} + {})", base.at(Text::unary), index.at(Text::unary)), Text::unary};
  }

  Text address(const Node& place, std::size_t extent) {
    if (place.op != Op::index) return {'&' + expression(place).at(Text::unary), Text::unary};
    if (place.spelling == 0) return {'&' + element(place, extent).text, Text::unary};
    const std::string base = expression(place.parts[0]).at(Text::unary);
    return {format("{} + {}", base, index_text(place, extent).at(Text::unary)), Text::binary};
  }

  Text pointer_cast(const Node& node) {
    Text pointer = expression(node.parts[0]);
    const std::string type = type_name(node.type);
    const std::string element = type_name(node.type.element());
    const std::string qualifiers = type.substr(0, type.size() - element.size() - 1);
    // It may go by way of another type.
    if (node.spelling == 1) pointer = cast_text(qualifiers + "void*", pointer);
    if (node.spelling == 2)
      pointer = cast_text(format("{}struct {{ {} head, rest[2]; }}*", qualifiers, element), pointer);
    if (node.spelling == 3 && node.type.points_to != Space::generic)
      pointer = cast_text("uintptr_t", pointer);
    return cast_text(type, pointer);
  }

  /// The operands of an operator, without the conversions that C makes by itself.
  std::array<Text, 2> operands(const Node& node) {
    const Node& left = node.parts.front();
    const Node& right = node.parts.back();
    const Scalar type = left.type.scalar;
    const bool shifts = operation_of(node).group == Operation::Group::shift;
    const auto is_implied = [&](const Node& operand) {
      if (!may_be_implicit(operand) || size_of(type) < 4 || is_float(operand.parts[0].type.scalar))
        return false;
      return operand.parts[0].type.scalar < type;
    };
    if (node.parts.size() == 1) return {expression(left)};
    const bool compares = operation_of(node).group == Operation::Group::comparison;
    if (compares && left.op == Op::id) return {loosely(left), expression(right)};
    if (is_implied(right)) return {expression(left), expression(right.parts[0])};
    if (is_implied(left) && !shifts) return {expression(left.parts[0]), expression(right)};
    const bool widens = right.op == Op::compose && right.parts.size() == 1 && right.spelling != 0;
    return {expression(left), expression(widens ? right.parts[0] : right)};
  }

  Text operation(const Node& node) {
    const Operation& operation = operation_of(node);
    const Type& type = node.parts[0].type;
    const auto applied = [&](const Text& a, const Text& b) -> Text {
      if (operation.arity == 1) return {format("{}{}", operation.name, a.at(Text::postfix)), Text::unary};
      return {format("{} {} {}", a.at(Text::unary), operation.name, b.at(Text::unary)), Text::binary};
    };
    Type given = operation.result_for(type);
    if (operation.is_operator() && type.lanes == 1 && size_of(type.scalar) < 4) given = {Scalar::i32};
    Text text;
    if (!operation.is_operator()) {
      text = {format("{}({})", operation.name, list_of(node, &Printer::exactly))};
    } else if (!node.guarded) {
      const auto [a, b] = operands(node);
      text = applied(a, b);
    } else if (operation.may_overflow()) {
      given = given.with_sign(false);
      const Text a = reinterpreted(expression(node.parts.front()), given);
      text = applied(a, operation.arity == 1 ? a : reinterpreted(expression(node.parts.back()), given));
    } else {
      const Text a = expression(node.parts[0]);
      const std::string b = expression(node.parts[1]).at(Text::unary);
      text = applied(
          a, {format("{} == {} ? {} : {}", b, exactly(literal(type, 0)), exactly(literal(type, 1)), b),
              Text::binary});
    }
    return given == node.type ? text : reinterpreted(text, node.type);
  }

  /// The same integers modulo the size of another type.
  static Text reinterpreted(const Text& value, const Type& type) {
    return type.lanes == 1 ? cast_text(number_name(type), value)
                           : Text{format("as_{}({})", number_name(type), value.text)};
  }

  /// Has exactly the node's type.
  Text expression(const Node& node) {
    const Type& type = node.type;
    if (type.is_number()) note_floats(type);
    switch (node.op) {
      case Op::literal:
        if (type.is_pointer()) return cast_text(type_name(type), {"0"});
        if (const std::string text = constant_text(type.scalar, node.value); text[0] == '-' || text[0] == '(')
          return {text, Text::unary};
        return {constant_text(type.scalar, node.value)};
      case Op::id: return cast_text("uint", id_text(node, program_.shape));
      case Op::variable: return {names_.at(node.value)};
      case Op::index: return element(node);
      case Op::member: {
        const Text record = expression(node.parts[0]);
        if (record.text.starts_with('*') && node.parts[0].parts[1].op == Op::literal &&
            record.text.find_first_of("(&") == std::string::npos)
          return {format("{}->m{}", record.text.substr(1), node.value)};
        return {format("{}.m{}", record.at(Text::postfix), node.value)};
      }
      case Op::swizzle:
        return {format("{}.{}", expression(node.parts[0]).at(Text::postfix), lanes_text(node))};
      case Op::address: return address(node.parts[0], type.extent);
      case Op::pointer_cast: return pointer_cast(node);
      case Op::misalignment:
        if (!std::exchange(has_remainder_, true)) {
          preamble_ += format(
              "uint address_modulo{}(uintptr_t address, uint alignment) {{\n  volatile uintptr_t "
              "unknown = address;\n  return unknown % alignment;\n}}\n",
              suffix_);
        }
        return {format("address_modulo{}((uintptr_t)&{}, {})", suffix_, exactly(node.parts[0]),
                       program_.alignment_of(node.parts[0].type))};
      case Op::operation: return operation(node);
      case Op::conditional: {
        const std::array parts{expression(node.parts[0]), expression(node.parts[1]),
                               expression(node.parts[2])};
        const Text text{format("{} ? {} : {}", parts[0].at(Text::unary), parts[1].at(Text::unary),
                               parts[2].at(Text::unary)),
                        Text::binary};
        return type.is_scalar() && size_of(type.scalar) < 4 ? cast_text(number_name(type), text) : text;
      }
      case Op::convert: {
        const bool saturates = node.value != 0 || node.guarded;
        if (type.lanes == 1 && !saturates && node.spelling < 2)
          return cast_text(number_name(type), expression(node.parts[0]));
        return {
            format("convert_{}{}({})", number_name(type), saturates ? "_sat" : "", exactly(node.parts[0]))};
      }
      case Op::reinterpret: return {format("as_{}({})", number_name(type), exactly(node.parts[0]))};
      case Op::compose:
        return {format("({})({})", number_name(type), list_of(node, &Printer::exactly)), Text::unary};
      case Op::list: return {format("{{{}}}", list_of(node, &Printer::assigned))};
      case Op::call: {
        const std::string name = function_name(node.value);
        return {format("{}({})", name, list_of(node, &Printer::assigned))};
      }
      default:
        return {replace_all(std::string(identity_texts.at(node.value)), "$",
                            expression(node.parts[0]).at(Text::unary)),
                Text::binary};
    }
  }

  std::string assignment(const Node& node) {
    const Node& place = node.parts[0];
    const Node& value = node.parts[1];
    const std::string target = exactly(place);
    const bool updates = node.spelling != 0 && value.op == Op::operation && !value.guarded &&
                         value.parts.size() == 2 &&
                         operation_of(value).group < Operation::Group::comparison && value.parts[0] == place;
    if (!updates) return format("{} = {};", target, assigned(value));
    const std::string_view name = operation_of(value).name;
    if ((name == "+" || name == "-") && place.type.lanes == 1 && !is_float(place.type.scalar) &&
        value.parts[1] == literal(place.type, 1))
      return format("{0}{0}{1};", name, target);
    return format("{} {}= {};", target, name, exactly(value.parts[1]));
  }

  std::string atomic(const Node& node) {
    static const std::map<std::string_view, std::string_view> names{
        {"+", "add"}, {"-", "sub"}, {"&", "and"}, {"|", "or"}, {"^", "xor"}, {"min", "min"}, {"max", "max"}};
    const std::string_view name = names.at(operation_of(node).name);
    const std::string target = address(node.parts[0], 1).text;
    std::string value = exactly(node.parts[1]);
    if (node.spelling == 1)
      value = format("sub_group_reduce_{}({}){}", name, value,
                     name == "add" ? " * (get_sub_group_local_id() == 0)" : "");
    if (node.spelling == 2 && (name == "add" || name == "sub") &&
        node.parts[1] == literal(node.parts[1].type, 1))
      return format("atomic_{}({});", name == "add" ? "inc" : "dec", target);
    return format("atomic_{}({}, {});", name, target, value);
  }

  std::string statements(const Node& block, const std::string& margin) {
    std::string text;
    for (const Node& each : block.parts) text += format("{}{}\n", margin, statement(each, margin));
    return text;
  }

  std::string braced(const Node& block, const std::string& margin) {
    return block.parts.empty() ? "{}" : format("{{\n{}{}}}", statements(block, margin + "  "), margin);
  }

  std::string loop(const Node& node, const std::string& margin) {
    const std::string bound = expression(node.parts[0]).at(Text::unary);
    const std::string counter = declare(node.value, 'i');
    const std::string name = names_[node.value];
    const std::string body = braced(node.parts[1], margin);
    switch (static_cast<LoopForm>(node.spelling)) {
      case LoopForm::upward: return format("for ({0} = 0; {1} < {2}; {1}++) {3}", counter, name, bound, body);
      case LoopForm::downward:
        return format("for ({0} = {2}; {1} > 0; {1}--) {3}", counter, name, bound, body);
      case LoopForm::while_loop:
        return format("{} = 0;\n{}while ({}++ < {}) {}", counter, margin, name, bound, body);
      case LoopForm::do_loop: break;
    }
    return format("{} = 0;\n{}do {} while (++{} < {});", counter, margin, body, name, bound);
  }

  std::string statement(const Node& node, const std::string& margin) {
    switch (node.op) {
      case Op::declare: {
        const std::string value = node.parts.empty() ? "" : " = " + assigned(node.parts[0]);
        return format("{}{};", declare(node.value, 'v'), value);
      }
      case Op::assign: return assignment(node);
      case Op::output: {
        const std::size_t first = node.value * program_.shape.all_items();
        const Node& value = node.parts[0];
        // The sum must not be one of floats, or of longs that may overflow.
        const bool may_stay = value.op != Op::convert || value.parts[0].type.scalar <= value.type.scalar;
        return format("out[{}{}] += {};", id_text(id(Id::flat_global), program_.shape).text,
                      first > 0 ? format(" + {}", first) : "", may_stay ? assigned(value) : exactly(value));
      }
      case Op::evaluate: return exactly(node.parts[0]) + ';';
      case Op::branch: {
        std::string text = format("if ({}) ", loosely(node.parts[0]).text);
        text += braced(node.parts[1], margin);
        return node.parts[2].parts.empty() ? text : format("{} else {}", text, braced(node.parts[2], margin));
      }
      case Op::loop: return loop(node, margin);
      case Op::selection: {
        std::string text = format("switch ({}) {{\n", exactly(node.parts[0]));
        for (const Node& label : std::span(node.parts).subspan(1)) {
          text += format("{}  {}: {}\n", margin,
                         label.value == default_label ? "default" : format("case {}", label.value),
                         braced(label.parts[0], margin + "  "));
        }
        return text + margin + '}';
      }
      case Op::break_out: return "break;";
      case Op::continue_loop: return "continue;";
      case Op::leave: return node.parts.empty() ? "return;" : format("return {};", assigned(node.parts[0]));
      case Op::endless_loop: return "for (;;) {}";
      case Op::barrier: {
        constexpr std::array calls{"sub_group_barrier(CLK_LOCAL_MEM_FENCE);", "barrier(CLK_LOCAL_MEM_FENCE);",
                                   "barrier(CLK_GLOBAL_MEM_FENCE);",
                                   "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"};
        return calls.at(node.value);
      }
      default: return atomic(node);
    }
  }

  const Program& program_;
  std::string suffix_;
  std::string preamble_;  ///< The definitions so far, each after those that it needs.
  std::map<std::size_t, std::string> names_;
  std::map<std::size_t, std::string> functions_;
  std::map<int, std::string> records_;
  std::map<char, int> letters_;  ///< How many names have begun with each.
  bool uses_float_ = false;
  bool uses_double_ = false;
  bool has_remainder_ = false;
};

}  // namespace

std::string print(const Program& program, const std::string& name, const std::string& suffix) {
  return Printer(program, suffix).source(name);
}

}  // namespace cruller::generated
