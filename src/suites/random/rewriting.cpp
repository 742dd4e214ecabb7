#include "suites/random/rewriting.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>

#include "suites/random/interpreter.hpp"
#include "suites/random/operations.hpp"

namespace cruller::generated {
namespace {

/// First decides what is to go, then runs the program to learn the values, and only then changes it.
class Cut {
 public:
  Cut(Program& program, const NodeTest& is_chosen, StandIn stand_in)
      : program_(program), is_chosen_(is_chosen), stand_in_(stand_in) {}

  void run() {
    for (const Function& function : program_.functions) {
      for (const std::size_t parameter : function.parameters) {
        if (is_chosen_({Op::variable, program_.variables[parameter].type, parameter}))
          lost_.insert(parameter);
      }
    }
    for (const Function& function : program_.functions) needs_chosen(function.body, /*is_place=*/false);
    // If an earlier step has made the program undefined, some values are missing and count as 0.
    if (!replaced_.empty()) std::ignore = interpret(program_, &replaced_);
    for (Function& function : program_.functions) {
      in_kernel_ = &function == program_.functions.data();
      rewrite(function.body);
    }
    for (Function& function : program_.functions)
      std::erase_if(function.parameters, [&](std::size_t parameter) { return lost_.contains(parameter); });
  }

 private:
  bool is_lost_argument(const Node& node, std::size_t part) const {
    return node.op == Op::call && lost_.contains(program_.functions[node.value].parameters[part]);
  }

  /// Whether what is around this node must go too.
  bool needs_chosen(const Node& node, bool is_place) {
    const bool is_chosen = is_chosen_(node);
    bool needs = is_chosen || (node.op == Op::variable && lost_.contains(node.value));
    for (std::size_t i = 0; i < node.parts.size(); ++i) {
      if (!is_lost_argument(node, i)) needs |= needs_chosen(node.parts[i], is_place_part(node, i, is_place));
    }
    if (!needs) return false;
    if (node.is_statement()) {
      dropped_.insert(&node);
      if (node.op == Op::declare) lost_.insert(node.value);
      if (node.op == Op::assign && !is_chosen && node.parts[1].type.is_number())
        kept_as_output_.insert(&node);
      return false;
    }
    if (is_place || !node.type.is_number()) return true;
    replaced_[&node];
    return false;
  }

  Node stand_in_for(const Type& type, const Observed& observed) {
    auto by_item = observed.first;
    if (stand_in_ == StandIn::last_input && !by_item.empty()) by_item = {{0, observed.last}};
    std::vector<std::uint64_t> first(type.lanes);
    if (!by_item.empty()) first = by_item.begin()->second;
    if (stand_in_ == StandIn::constant || !in_kernel_) {
      if (std::ranges::count(first, first[0]) == type.lanes)
        return cast({Op::literal, {type.scalar}, first[0]}, type);
      Node vector{Op::compose, type};
      for (const std::uint64_t bits : first) vector.parts.push_back({Op::literal, {type.scalar}, bits});
      return vector;
    }
    Variable input{type, Storage::argument, first};
    if (std::ranges::any_of(by_item, [&](const auto& each) { return each.second != first; })) {
      input = {type, Storage::input};
      input.type.length = Type::all_items;
      for (std::size_t item = 0; item < program_.shape.all_items(); ++item)
        input.values.append_range(by_item.contains(item) ? by_item.at(item) : first);
    }
    const Node variable{Op::variable, input.type, program_.variables.size()};
    program_.variables.push_back(std::move(input));
    return variable.type.is_array() ? make(Op::index, type, 0, {variable, id(Id::flat_global)}) : variable;
  }

  void rewrite(Node& node) {
    if (const auto found = replaced_.find(&node); found != replaced_.end()) {
      node = stand_in_for(node.type, found->second);
      return;
    }
    if (dropped_.contains(&node)) {
      const bool shows_value = in_kernel_ && kept_as_output_.contains(&node);
      if (shows_value) rewrite(node.parts[1]);
      node =
          shows_value ? output(cast(node.parts[1], {node.parts[1].type.scalar}), program_.output, 0) : Node();
      return;
    }
    for (Node& part : node.parts) rewrite(part);
    for (std::size_t i = node.parts.size(); i-- > 0;) {
      if (is_lost_argument(node, i)) node.parts.erase(node.parts.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }

  Program& program_;
  const NodeTest& is_chosen_;
  StandIn stand_in_;
  std::set<std::size_t> lost_;  ///< Variables.
  std::set<const Node*> dropped_;
  std::set<const Node*>
      kept_as_output_;  ///< Assignments that lose their place, and still have a value to show.
  Observations replaced_;
  bool in_kernel_ = false;
};

std::uint64_t converted_bits(Scalar from, Scalar to, std::uint64_t bits) {
  if (is_float(to)) return bits_of(to, static_cast<float>(value_of(from, bits)));
  const Wide value =
      is_float(from) ? static_cast<Wide>(std::clamp(value_of(from, bits), -1e9L, 1e9L)) : widen(from, bits);
  // A number whose bits all lie in the upper half must not become 0, which would hide its effect.
  const std::uint64_t low = static_cast<std::uint64_t>(value) & all_ones(to);
  return low != 0 ? low : static_cast<std::uint64_t>(value >> 32) & all_ones(to);
}

/// A node whose type and parts have changed, put right.
Node mended(Node node) {
  const Type type = node.type;
  if (node.parts.empty() || node.is_statement() || !type.is_number()) return node;
  const Type first = node.parts[0].type;
  switch (node.op) {
    case Op::operation:
      if (!operation_of(node).takes(first) ||
          (first.lanes == 1 && operation_of(node).group == Operation::Group::across_lanes))
        break;
      return cast(operate(node.value, std::move(node.parts)), type);
    case Op::conditional:
      if (first.lanes > 1) node.parts[0] = cast(std::move(node.parts[0]), type.truth());
      return node;
    case Op::convert:
    case Op::reinterpret:
      if (first == type || (node.op == Op::reinterpret && size_of(first.scalar) != size_of(type.scalar)))
        break;
      return node;
    case Op::swizzle:
      if (first.lanes == 1) break;
      node.spelling = 0;
      return node;
    case Op::compose: {
      const auto lanes = std::ranges::fold_left(
          node.parts, 0, [](int sum, const Node& part) { return sum + part.type.lanes; });
      if (type.lanes == 1 || (lanes != 1 && lanes != type.lanes)) break;
      return node;
    }
    default: return node;
  }
  return cast(std::move(node.parts[0]), type);
}

void retype_node(Node& node, const std::function<Type(Type)>& new_type) {
  // More lanes could name one of them twice.
  if (node.op == Op::assign && node.parts[0].op == Op::swizzle &&
      new_type(node.parts[0].type).lanes > node.parts[0].type.lanes) {
    node.parts[0] = Node(node.parts[0].parts[0]);
    node.parts[1] = cast(std::move(node.parts[1]), node.parts[0].type);
  }
  for (Node& part : node.parts) retype_node(part, new_type);
  const Scalar before = std::exchange(node.type, new_type(node.type)).scalar;
  if (node.op == Op::literal && before != node.type.scalar)
    node.value = converted_bits(before, node.type.scalar, node.value);
  node = mended(std::move(node));
}

/// Drops the jumps that have no target. `enclosing` holds those that have one.
void drop_stray_jumps(Node& node, std::set<Op> enclosing) {
  if (node.op == Op::loop) enclosing.insert(Op::continue_loop);
  if (node.op == Op::loop || node.op == Op::selection) enclosing.insert(Op::break_out);
  if (node.is_jump() && !enclosing.contains(node.op)) node = {};
  for (Node& part : node.parts) {
    if (part.is_statement()) drop_stray_jumps(part, enclosing);
  }
}

void flatten(Node& node) {
  for (Node& part : node.parts) flatten(part);
  // A case that was dropped has left an empty block.
  if (node.op == Op::selection) std::erase(node.parts, Node());
  if (node.op != Op::block) return;
  for (Node& statement : std::exchange(node.parts, {})) {
    if (statement.op == Op::block) {
      node.parts.append_range(statement.parts | std::views::as_rvalue);
    } else {
      node.parts.push_back(std::move(statement));
    }
  }
  const auto jump = std::ranges::find_if(node.parts, &Node::is_jump);
  if (jump != node.parts.end()) node.parts.erase(jump + 1, node.parts.end());
}

/// Whether an expression is among those of the statement itself, and not of one within it.
bool holds(const Node& node, const Node& expression) {
  return &node == &expression || std::ranges::any_of(node.parts, [&](const Node& part) {
    return !part.is_statement() && holds(part, expression);
  });
}

}  // namespace

bool is_place_part(const Node& node, std::size_t part, bool is_place) {
  constexpr std::array taking_places{Op::assign, Op::atomic, Op::address, Op::misalignment, Op::evaluate};
  return part == 0 && (std::ranges::contains(taking_places, node.op) || (is_place && node.op == Op::swizzle));
}

void cut(Program& program, const NodeTest& is_chosen, StandIn stand_in) {
  Cut(program, is_chosen, stand_in).run();
  tidy(program);
}

void retype(Program& program, const std::function<Type(Type)>& new_type) {
  for (Record& record : program.records)
    std::ranges::transform(record.members, record.members.begin(), new_type);
  for (Variable& variable : program.variables) {
    const Scalar before = std::exchange(variable.type, new_type(variable.type)).scalar;
    if (before == variable.type.scalar) continue;
    for (std::uint64_t& bits : variable.values) bits = converted_bits(before, variable.type.scalar, bits);
  }
  for (Function& function : program.functions) {
    function.result = function.result.transform(new_type);
    retype_node(function.body, new_type);
  }
  program.output = new_type({program.output}).scalar;
}

void replace_statements(Program& program, const NodeTest& is_chosen,
                        const std::function<Node(Node)>& replacement) {
  const auto replace_in = [&](this const auto& self, Node& node) -> void {
    for (Node& part : node.parts) self(part);
    if (node.is_statement() && is_chosen(node)) node = replacement(std::move(node));
  };
  for (Function& function : program.functions) replace_in(function.body);
  tidy(program);
}

Node without_loop(Node loop) {
  drop_stray_jumps(loop.parts[1], {Op::leave});
  const Node counter = make(Op::declare, loop.type, loop.value, {literal(loop.type, 0)});
  Node once = make(Op::branch, {}, 0, {std::move(loop.parts[0]), std::move(loop.parts[1]), Node()});
  return make(Op::block, {}, 0, {counter, std::move(once)});
}

Node without_switch(Node selection) {
  Node branches;
  for (Node& label : std::span(selection.parts).subspan(1)) {
    drop_stray_jumps(label.parts[0], {Op::leave, Op::continue_loop});
    const bool is_default = label.value == default_label;
    Node test =
        is_default ? selection.parts[0] : operate("==", {selection.parts[0], {Op::literal, {}, label.value}});
    branches.parts.push_back(make(Op::branch, {}, 0, {std::move(test), std::move(label.parts[0]), Node()}));
  }
  return branches;
}

Node without_branch(Node branch) {
  Node arms;
  for (Node& arm : std::span(branch.parts).subspan(1)) {
    if (!arm.parts.empty() && arm.parts.back().is_jump()) arm.parts.pop_back();
    if (arm.reached) arms.parts.push_back(std::move(arm));
  }
  return arms;
}

void inline_call(Program& program, const Node& call) {
  const Function callee = program.functions[call.value];
  Node inlined;
  for (const auto& [parameter, argument] : std::views::zip(callee.parameters, call.parts))
    inlined.parts.push_back(make(Op::declare, argument.type, parameter, {argument}));
  inlined.parts.append_range(callee.body.parts);
  // The function may still be called from elsewhere, so the copy gets variables of its own.
  std::map<std::size_t, std::size_t> copies;
  const auto rename = [&](this const auto& self, Node& node, bool is_argument) -> void {
    for (Node& part : node.parts) {
      if (!is_argument) self(part, false);
    }
    if ((node.op == Op::declare || node.op == Op::loop || node.op == Op::variable) &&
        program.variables[node.value].storage == Storage::automatic) {
      const auto [copy, is_new] = copies.try_emplace(node.value, program.variables.size());
      if (is_new) program.variables.push_back(Variable(program.variables[node.value]));
      node.value = copy->second;
    }
  };
  for (std::size_t i = 0; i < inlined.parts.size(); ++i) rename(inlined.parts[i], i < call.parts.size());

  std::optional<Node> result;
  if (callee.result && !inlined.parts.empty() && inlined.parts.back().op == Op::leave)
    result = inlined.parts.back().parts[0];
  drop_stray_jumps(inlined, {});
  replace_statements(
      program, [&](const Node& statement) { return holds(statement, call); },
      [&](Node statement) {
        if (callee.result && !result) return statement;
        if (statement.op == Op::evaluate) return inlined;
        walk(statement, [&](Node& node) {
          if (&node == &call) node = *result;
        });
        inlined.parts.push_back(std::move(statement));
        return inlined;
      });
}

void tidy(Program& program) {
  for (Function& function : program.functions) {
    drop_stray_jumps(function.body, {Op::leave});
    flatten(function.body);
  }
  std::set<std::size_t> called{0};
  const auto note_calls = [&](this const auto& self, const Node& node) -> void {
    if (node.op == Op::call && called.insert(node.value).second) self(program.functions[node.value].body);
    for (const Node& part : node.parts) self(part);
  };
  note_calls(program.functions.front().body);
  for (std::size_t index = 0; index < program.functions.size(); ++index) {
    if (!called.contains(index)) program.functions[index] = {};
  }
  std::map<std::uint64_t, std::uint64_t> words;
  walk(program.functions.front().body, [&](Node& node) {
    if (node.op == Op::output) node.value = words.try_emplace(node.value, words.size()).first->second;
  });
}

}  // namespace cruller::generated
