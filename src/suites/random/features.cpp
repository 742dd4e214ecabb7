#include "suites/random/features.hpp"

#include <algorithm>

#include "suites/random/operations.hpp"
#include "suites/random/rewriting.hpp"

namespace cruller::generated {
namespace {

using Test = std::function<bool(const Program&, const Node&)>;

struct Feature {
  std::string_view name;
  Test shown_by;
  std::function<void(Program&)> remove;  ///< Without one, the nodes that show it are cut.
};

Test is(Op op) {
  return [op](const Program&, const Node& node) { return node.op == op; };
}

/// Of a test that looks at the program alone.
Test whole(bool (*holds)(const Program&)) {
  return [holds](const Program& program, const Node& node) {
    return &node == &program.functions[0].body && holds(program);
  };
}

bool is_stored(const Program& program, const Node& node, Storage storage) {
  return node.op == Op::variable && program.variables[node.value].storage == storage;
}

/// Looks at the members of a record too.
bool mentions(const Program& program, const Type& type, const auto& holds) {
  const auto in_member = [&](const Type& member) { return mentions(program, member, holds); };
  return holds(type) || (type.record >= 0 && std::ranges::any_of(program.record_of(type).members, in_member));
}

bool is_union(const Program& program, const Type& type) {
  return type.record >= 0 && program.record_of(type).is_union;
}

/// The types that `simpler` changes.
Feature type_feature(std::string_view name, Type (*simpler)(Type)) {
  const auto changes = [simpler](const Type& type) { return simpler(type) != type; };
  const Test shown_by = [changes](const Program& program, const Node& node) {
    return mentions(program, node.type, changes);
  };
  return {name, shown_by, [=](Program& program) {
            // A union and a pointer to bytes depend on the sizes.
            cut(program, [&](const Node& node) {
              if (node.op == Op::pointer_cast && node.type.element() != node.parts[0].type.element())
                return shown_by(program, node) || shown_by(program, node.parts[0]);
              return mentions(program, node.type, [&](const Type& type) {
                return is_union(program, type) && mentions(program, type, changes);
              });
            });
            retype(program, simpler);
          }};
}

Type with_lanes(Type type, std::uint8_t lanes) {
  type.lanes = lanes;
  return type;
}

Type as_int32_if(Type type, bool changes) {
  if (changes) type.scalar = integer_type(4, is_signed(type.scalar));
  return type;
}

Feature statement_feature(std::string_view name, Op op, Node (*without)(Node)) {
  return {name, is(op), [=](Program& program) {
            replace_statements(program, [op](const Node& node) { return node.op == op; }, without);
          }};
}

/// Outside conditions and indexes, whose values matter more, a sum keeps the operands in use.
void replace_by_sums(Node& node, const NodeTest& is_chosen) {
  for (std::size_t i = 0; i < node.parts.size(); ++i) {
    const bool steers =
        node.op == Op::index ||
        (i == 0 && (node.op == Op::branch || node.op == Op::loop || node.op == Op::selection));
    if (!steers) replace_by_sums(node.parts[i], is_chosen);
  }
  if (!is_chosen(node) || !node.type.is_number()) return;
  Node sum = cast(node.parts[0], node.type);
  for (const Node& part : std::span(node.parts).subspan(1))
    sum = operate("+", {std::move(sum), cast(part, node.type)});
  node = std::move(sum);
}

Feature operator_feature(std::string_view name, const NodeTest& is_use) {
  return {name, [is_use](const Program&, const Node& node) { return is_use(node); },
          [is_use](Program& program) {
            for (Function& function : program.functions) replace_by_sums(function.body, is_use);
            cut(program, is_use);
          }};
}

Feature operator_feature(std::string_view name, Operation::Group first, Operation::Group last) {
  return operator_feature(name, [=](const Node& node) {
    return node.op == Op::operation && operation_of(node).group >= first && operation_of(node).group <= last;
  });
}

bool is_of_sub_group(const Node& node) {
  return node.op == Op::sub_group || (node.op == Op::barrier && node.value == 0) ||
         (node.op == Op::atomic && node.spelling == 1);
}

Feature inlining_feature(std::string_view name, Inlining inlining) {
  return {name,
          [=](const Program& program, const Node& node) {
            return node.op == Op::call && program.functions[node.value].inlining == inlining;
          },
          [=](Program& program) {
            for (Function& function : program.functions) {
              if (function.inlining == inlining) function.inlining = Inlining::unstated;
            }
          }};
}

void inline_calls(Program& program) {
  // A call that cannot be inlined stays where it is, so this needs a limit.
  constexpr int most_calls = 16;
  for (int count = 0; count < most_calls; ++count) {
    const Node* call = nullptr;
    walk(program.functions.front().body,
         [&](const Node& node) { call = node.op == Op::call ? &node : call; });
    if (call == nullptr) return;
    inline_call(program, *call);
  }
}

void add_launch_features(std::vector<Feature>& table) {
  table.append_range(std::initializer_list<Feature>{
      {"-cl-opt-disable", whole([](const Program& program) { return program.unoptimised; }),
       [](Program& program) { program.unoptimised = false; }},
      {"offset", whole([](const Program& program) { return program.shape.offset != Shape().offset; }),
       [](Program& program) { program.shape.offset = {}; }},
      {"2D or 3D", whole([](const Program& program) { return program.shape.dimensions > 1; }),
       [](Program& program) {
         const Shape old = program.shape;
         program.shape = {1, {old.group_items(), 1, 1}, {old.group_count(), 1, 1}, {old.offset[0], 0, 0}};
         walk_all(program, [](Node& node) {
           if (node.op == Op::id) node.value %= id_dimension;
         });
       }},
      {"several work-items", whole([](const Program& program) { return program.shape.all_items() > 1; }),
       [](Program& program) { program.shape.local = program.shape.groups = Shape().local; }}});
}

void add_control_features(std::vector<Feature>& table) {
  table.append_range(std::initializer_list<Feature>{
      inlining_feature("noinline", Inlining::never),
      inlining_feature("always_inline", Inlining::always),
      {"call", is(Op::call), inline_calls},
      {sub_group_feature, [](const Program&, const Node& node) { return is_of_sub_group(node); }},
      {"atomic", is(Op::atomic)},
      {"barrier", [](const Program&, const Node& node) { return node.op == Op::barrier && node.value != 0; },
       [](Program& program) {
         // What was exchanged across the barriers would race.
         cut(program, [&](const Node& node) {
           return (node.op == Op::barrier && node.value != 0) ||
                  (node.op == Op::index && node.parts[0].type.length >= Type::group_items &&
                   !is_stored(program, node.parts[0], Storage::input) && node.parts[1].op != Op::id);
         });
       }},
      {endless_loop_feature, is(Op::endless_loop)},
      {"return",
       [](const Program& program, const Node& node) {
         return node.op == Op::leave &&
                std::ranges::none_of(program.functions, [&](const Function& function) {
                  return !function.body.parts.empty() && &function.body.parts.back() == &node;
                });
       }},
      statement_feature("switch", Op::selection, without_switch),
      statement_feature("loop", Op::loop, without_loop),
      statement_feature("if", Op::branch, without_branch)});
}

void add_memory_features(std::vector<Feature>& table) {
  const auto of_type = [](bool (*holds)(const Program&, const Type&)) -> Test {
    return [holds](const Program& program, const Node& node) { return holds(program, node.type); };
  };
  table.append_range(std::initializer_list<Feature>{
      {null_pointer_feature,
       [](const Program&, const Node& node) { return node.op == Op::literal && node.type.is_pointer(); }},
      {generic_feature,
       of_type([](const Program&, const Type& type) { return type.points_to == Space::generic; })},
      {"OpenCL C 2 or 3", whole([](const Program& program) { return program.newest_language; }),
       [](Program& program) {
         cut(program,
             [](const Node& node) { return is_of_sub_group(node) || node.type.points_to == Space::generic; });
         program.newest_language = false;
       }},
      {"pointer cast",
       [](const Program&, const Node& node) {
         return node.op == Op::pointer_cast && node.type.points_to != Space::generic;
       }},
      {"pointer", of_type([](const Program&, const Type& type) { return type.points_to != Space::none; })},
      {"alignment", is(Op::misalignment)},
      {"struct argument",
       [](const Program& program, const Node& node) {
         return is_stored(program, node, Storage::argument) && node.type.is_record();
       }},
      {"union", of_type(is_union)},
      {"struct", of_type([](const Program& program, const Type& type) {
         return type.record >= 0 && !is_union(program, type);
       })},
      {"array",
       [](const Program& program, const Node& node) {
         return node.type.is_array() &&
                (node.op != Op::variable || is_stored(program, node, Storage::automatic));
       }},
      {"constant memory",
       [](const Program& program, const Node& node) {
         return is_stored(program, node, Storage::table) || is_stored(program, node, Storage::constant_input);
       }},
      {"local memory",
       [](const Program& program, const Node& node) { return is_stored(program, node, Storage::local); }},
      {"volatile",
       [](const Program& program, const Node& node) {
         return node.op == Op::declare && program.variables[node.value].is_volatile;
       },
       [](Program& program) {
         for (Variable& variable : program.variables) variable.is_volatile = false;
       }}});
}

void add_value_features(std::vector<Feature>& table) {
  using enum Operation::Group;
  table.append_range(std::initializer_list<Feature>{
      type_feature("3-vector", [](Type type) { return with_lanes(type, type.lanes == 3 ? 4 : type.lanes); }),
      type_feature("vector", [](Type type) { return with_lanes(type, 1); }),
      type_feature(float_feature, [](Type type) { return as_int32_if(type, is_float(type.scalar)); }),
      type_feature("long",
                   [](Type type) {
                     return as_int32_if(type, type.scalar == Scalar::i64 || type.scalar == Scalar::u64);
                   }),
      type_feature("char or short", [](Type type) { return as_int32_if(type, size_of(type.scalar) < 4); }),
      operator_feature("saturation",
                       [](const Node& node) { return node.op == Op::convert && node.value != 0; }),
      operator_feature("choice", [](const Node& node) { return node.op == Op::conditional; }),
      operator_feature("product", multiplication, multiplication),
      operator_feature("division", division, division), operator_feature("bitwise", bitwise, bitwise),
      operator_feature("shift", shift, shift), operator_feature("comparison", comparison, logic)});
  for (std::size_t index = 0; index < operations().size(); ++index) {
    if (operations()[index].is_operator()) continue;
    // In a cause, "all" would take the place of every other feature.
    const std::string_view name = operations()[index].name == "all" ? "all lanes" : operations()[index].name;
    table.push_back(operator_feature(
        name, [index](const Node& node) { return node.op == Op::operation && node.value == index; }));
  }
}

const std::vector<Feature>& feature_table() {
  static const std::vector<Feature> table = [] {
    std::vector<Feature> all;
    add_control_features(all);
    add_memory_features(all);
    add_value_features(all);
    add_launch_features(all);
    return all;
  }();
  return table;
}

}  // namespace

std::vector<std::string> features_of(const Program& program) {
  std::vector<const Node*> nodes;
  walk_all(program, [&](const Node& node) { nodes.push_back(&node); });
  std::vector<std::string> names;
  for (const Feature& feature : feature_table()) {
    if (std::ranges::any_of(nodes, [&](const Node* node) { return feature.shown_by(program, *node); }))
      names.emplace_back(feature.name);
  }
  return names;
}

void remove_feature(Program& program, std::string_view name) {
  const Feature& feature = *std::ranges::find(feature_table(), name, &Feature::name);
  if (feature.remove) return feature.remove(program);
  cut(program, [&](const Node& node) { return feature.shown_by(program, node); });
}

}  // namespace cruller::generated
