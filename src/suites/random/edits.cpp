#include "suites/random/edits.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "suites/random/operations.hpp"
#include "suites/random/rewriting.hpp"

namespace cruller::generated {
namespace {

/// A larger constant is tried as 1, which reads better.
constexpr std::uint64_t largest_plain_constant = 64;

void cut_statements(Program& program, std::span<const Node> statements) {
  cut(program, [&](const Node& node) {
    return std::ranges::any_of(statements, [&](const Node& each) { return &each == &node; });
  });
}

/// Drops the variables and parameters that nothing reads, with what is assigned to them.
void drop_unread(Program& program) {
  std::set<std::size_t> read;
  const auto note_reads = [&](this const auto& self, const Node& node, bool is_written) -> void {
    if (node.op == Op::variable && !is_written) read.insert(node.value);
    for (const Node& part : node.parts) {
      const bool is_first = &part == node.parts.data();
      self(part, is_first && (node.op == Op::assign || (is_written && !part.type.is_pointer())));
    }
  };
  for (const Function& function : program.functions) note_reads(function.body, false);
  cut(program, [&](const Node& node) {
    const Node* named = &node;
    if (node.op == Op::assign) {
      while (!named->parts.empty()) named = named->parts.data();
    }
    return (named->op == Op::variable || named->op == Op::declare) && !read.contains(named->value) &&
           program.variables[named->value].storage != Storage::buffer;
  });
}

/// Writes a variable's initialiser wherever the variable is read.
void propagate(Program& program, const Node& declaration) {
  const auto substitute = [&](this const auto& self, Node& node, bool is_place) -> void {
    for (std::size_t i = 0; i < node.parts.size(); ++i) self(node.parts[i], is_place_part(node, i, is_place));
    if (node.op == Op::variable && node.value == declaration.value && !is_place) node = declaration.parts[0];
  };
  for (Function& function : program.functions) substitute(function.body, false);
  cut_statements(program, {&declaration, 1});
}

bool is_cast(const Node& node) {
  return node.op == Op::convert || node.op == Op::swizzle ||
         (node.op == Op::compose && node.parts.size() == 1);
}

Node zero_of(const Program& program, const Type& type) {
  if (type.is_number()) return literal(type, 0);
  if (type.is_pointer()) return {Op::literal, type};
  return make(Op::list, type, 0,
              {zero_of(program, type.is_array() ? type.element() : program.record_of(type).members.front())});
}

/// Makes the launch smaller, and gives its work-items the inputs of the last ones.
void keep_last_items(Program& program, const Shape& smaller) {
  const std::size_t dropped = program.shape.all_items() - smaller.all_items();
  for (Variable& each : program.variables) {
    if (each.storage != Storage::input || each.type.length != Type::all_items) continue;
    std::ranges::rotate(
        each.values,
        each.values.begin() + static_cast<std::ptrdiff_t>(dropped * each.type.lanes % each.values.size()));
  }
  program.shape = smaller;
}

/// Drops the members that nothing names. If that is all of a struct's, it keeps one uint.
void drop_unnamed_members(Program& program, std::size_t record) {
  const auto is_own = [record](const Node& node) {
    return node.type.is_record() && std::cmp_equal(node.type.record, record);
  };
  std::vector<Type>& members = program.records[record].members;
  // A union's initialiser is that of its first member.
  for (std::size_t member = members.size(); member-- > (program.records[record].is_union ? 1 : 0);) {
    bool is_named = false;
    walk_all(program, [&](const Node& node) {
      is_named |= node.op == Op::member && is_own(node.parts[0]) && node.value == member;
    });
    if (is_named) continue;
    members.erase(members.begin() + static_cast<std::ptrdiff_t>(member));
    if (members.empty()) members.emplace_back();
    walk_all(program, [&](Node& node) {
      if (node.op == Op::member && is_own(node.parts[0]) && node.value > member) --node.value;
      if (node.op != Op::list || !is_own(node) || member >= node.parts.size()) return;
      node.parts.erase(node.parts.begin() + static_cast<std::ptrdiff_t>(member));
      if (node.parts.empty()) node.parts.push_back(zero_of(program, members.front()));
    });
  }
  if (members.size() == 1) program.records[record].is_union = false;
}

/// Makes each array in a struct one of its elements.
void unwrap_member_arrays(Program& program, std::size_t record) {
  const auto is_own = [record](const Node& node) {
    return node.type.is_record() && std::cmp_equal(node.type.record, record);
  };
  // The members of a union must fill it, and a pointer may count on the elements ahead of it.
  bool needs_lengths = program.records[record].is_union;
  walk_all(program,
           [&](const Node& node) { needs_lengths |= node.op == Op::address && node.type.extent > 1; });
  if (needs_lengths) return;
  for (Type& member : program.records[record].members) member.length = 0;
  walk_all(program, [&](Node& node) {
    if (node.op == Op::index && node.parts[0].type.is_array() && node.parts[0].op == Op::member &&
        is_own(node.parts[0].parts[0]))
      node = make(Op::member, node.type, node.parts[0].value, {node.parts[0].parts[0]});
    if (node.op != Op::list || !is_own(node)) return;
    for (Node& part : node.parts) {
      if (part.type.is_array()) part = Node(part.parts[0]);
    }
  });
}

/// What the printer writes for a divisor that may be 0.
Node guarded_divisor(Node division) {
  const Node& divisor = division.parts[1];
  return make(Op::conditional, divisor.type, 0,
              {operate("==", {divisor, literal(divisor.type, 0)}), literal(divisor.type, 1), divisor});
}

class FineEdits {
 public:
  explicit FineEdits(Program& program) : program_(program) {}

  Edits list() {
    for (Function& function : program_.functions) {
      in_kernel_ = &function == program_.functions.data();
      visit(function.body, /*is_place=*/false);
    }
    for (std::size_t index = 0; index < program_.records.size(); ++index) {
      add([index](Program& program) { drop_unnamed_members(program, index); });
      add([index](Program& program) { unwrap_member_arrays(program, index); });
      add([index](Program& program) { program.records[index].alignment = 1; });
      add([index](Program& program) { program.records[index].is_union = false; });
    }
    add_for_shape();
    return std::move(edits_);
  }

 private:
  void add(std::function<void(Program&)> edit) {
    edits_.emplace_back([&program = program_, edit = std::move(edit)] {
      edit(program);
      tidy(program);
    });
  }

  void replace(Node& node, std::function<Node(Node)> replacement) {
    add([&node, replacement = std::move(replacement)](Program&) { node = replacement(std::move(node)); });
  }

  void visit(Node& node, bool is_place) {
    if (node.is_statement()) {
      add_for_statement(node);
    } else if (!is_place) {
      add_for_expression(node);
    }
    if (node.op == Op::index && node.parts[0].op == Op::address)
      replace(node, [](Node old) { return std::move(old.parts[0].parts[0]); });
    // An input for the id would be indexed by the id in turn.
    if (node.op == Op::index && node.parts[0].type.length >= Type::group_items && node.parts[1].op == Op::id)
      return;
    for (std::size_t i = 0; i < node.parts.size(); ++i)
      visit(node.parts[i], is_place_part(node, i, is_place));
  }

  void add_for_statement(Node& node) {
    // A bug in the build needs no arm to be taken.
    for (std::size_t i = 1; i < node.parts.size() && (node.op == Op::branch || node.op == Op::selection);
         ++i) {
      if (node.parts[i].parts.empty()) continue;
      replace(node, [i](Node old) {
        return std::move(old.op == Op::branch ? old.parts[i] : old.parts[i].parts[0]);
      });
    }
    // A statement may be needed only to show that its path was taken, or to keep that path from being empty.
    constexpr std::array replaceable{Op::branch, Op::loop, Op::selection, Op::evaluate, Op::atomic};
    if (in_kernel_ && std::ranges::contains(replaceable, node.op))
      add([&node](Program& program) { node = output(literal({program.output}, 1), program.output, 0); });
    if (node.op == Op::loop) replace(node, without_loop);
    if (node.op == Op::selection) replace(node, without_switch);
    if (node.op == Op::evaluate) add([&node](Program& program) { inline_call(program, node.parts[0]); });
    if (node.op == Op::assign && node.parts[1].type.is_number())
      add([&node](Program& program) {
        cut(program, [&](const Node& each) { return &each == node.parts.data(); });
      });
    const bool is_movable = node.op == Op::declare && !node.parts.empty() &&
                            node.parts[0].op != Op::sub_group &&
                            (node.type.is_number() || node.type.is_pointer());
    if (is_movable) add([&node](Program& program) { propagate(program, node); });
  }

  void add_for_expression(Node& node) {
    if (node.op == Op::call) add([&node](Program& program) { inline_call(program, node); });
    if (node.op == Op::list && node.parts.size() > 1) {
      add([&node](Program&) { node.parts.resize(1); });
      add([&node](Program&) { node.parts.pop_back(); });
    }
    if (node.op == Op::literal) {
      if (node.type.is_number() && node.value > largest_plain_constant)
        replace(node, [](const Node& old) { return literal(old.type, 1); });
      return;
    }
    for (const StandIn stand_in : {StandIn::constant, StandIn::input, StandIn::last_input}) {
      if (node.type.is_number())
        add([&node, stand_in](Program& program) {
          cut(program, [&](const Node& each) { return &each == &node; }, stand_in);
        });
    }
    if (node.op == Op::operation && node.guarded && operation_of(node).group == Operation::Group::division)
      replace(node, guarded_divisor);
    // An index would bring in an id, where an input says more plainly that the value does not matter.
    if (node.op == Op::index || node.op == Op::misalignment || node.op == Op::list) return;
    if (is_cast(node) && is_cast(node.parts[0])) {
      replace(node, [](Node old) {
        Node* inner = &old;
        while (is_cast(*inner)) inner = inner->parts.data();
        return cast(std::move(*inner), old.type);
      });
    }
    for (std::size_t i = 0; i < node.parts.size(); ++i) {
      const Type& type = node.parts[i].type;
      if (type.is_number() && node.type.is_number() && node.parts[i].op != Op::literal) {
        replace(node, [i](Node old) { return cast(std::move(old.parts[i]), old.type); });
      } else if (type == node.type && type.is_pointer()) {
        replace(node, [i](Node old) { return std::move(old.parts[i]); });
      }
    }
  }

  void add_for_shape() {
    const auto add_smaller = [&](const Shape& shape) {
      add([=](Program& program) { program.shape = shape; });
      add([=](Program& program) { keep_last_items(program, shape); });
    };
    Shape one_group = program_.shape;
    one_group.groups = Shape().groups;
    add_smaller(one_group);
    for (std::size_t axis = 0; axis < program_.shape.dimensions; ++axis) {
      const std::size_t size = program_.shape.local[axis];
      for (const std::size_t smaller : {1UZ, (size + 1) / 2}) {
        Shape shape = program_.shape;
        shape.local[axis] = smaller;
        if (smaller > 0 && smaller < size) add_smaller(shape);
      }
    }
  }

  Program& program_;
  Edits edits_;
  bool in_kernel_ = false;
};

}  // namespace

Edits coarse_edits(Program& program) {
  Edits edits;
  edits.emplace_back([&] {
    cut(program, [](const Node& node) {
      return node.is_statement() && node.op != Op::block && node.op != Op::label && !node.reached;
    });
  });
  // One word of the output is enough to show the bug.
  for (const std::size_t odd : {0UZ, 1UZ}) {
    if (program.output_words() == 1) break;
    edits.emplace_back([&program, odd] {
      cut(program, [&](const Node& node) { return node.op == Op::output && node.value % 2 == odd; });
      for (int round = 0; round < 4; ++round) drop_unread(program);
    });
  }
  edits.emplace_back([&] { drop_unread(program); });

  const std::span<const Node> top = program.functions.front().body.parts;
  for (std::size_t size = top.size() / 2; size > 2; size /= 2) {
    for (std::size_t first = 0; first + size <= top.size(); first += size)
      edits.emplace_back([=, &program] { cut_statements(program, top.subspan(first, size)); });
  }
  walk_all(program, [&](const Node& node) {
    if (node.is_statement() && node.op != Op::block)
      edits.emplace_back([&] { cut_statements(program, {&node, 1}); });
  });
  edits.emplace_back([&] { walk_all(program, [](Node& node) { node.spelling = 0; }); });
  return edits;
}

Edits fine_edits(Program& program) { return FineEdits(program).list(); }

}  // namespace cruller::generated
