// The generator's statements, and the kernel as a whole.
#include <algorithm>
#include <numeric>
#include <utility>

#include "suites/random/generator.hpp"

namespace cruller::generated {
namespace {

constexpr std::size_t deepest_block = 3;
constexpr std::size_t largest_group_generated = 64;
/// So many parts of an aggregate or lanes of a vector go to the output.
constexpr std::size_t parts_observed = 3;

constexpr std::array<std::string_view, 7> commuting_operations{"+", "min", "max", "-", "&", "|", "^"};
/// The first so many of them have a sub-group reduction.
constexpr std::size_t reducing_operations = 3;

}  // namespace

Program Generator::generate() {
  choose_shape();
  program_.unoptimised = chance(Choice::unoptimised);
  program_.newest_language = chance(Choice::newest_language) || weights_[Choice::sub_group] > 0;
  for (std::size_t count = 1 + below(3); count > 0; --count) {
    palette_.push_back(new_number_type());
    if (size_of(palette_.back().scalar) == 8) program_.output = Scalar::u64;
  }
  atomic_operation_ = operation_named(commuting_operations[below(commuting_operations.size())]);
  // Most bugs need five statements or fewer, and a small kernel builds sooner and is reduced sooner.
  statements_left_ = 4 + below(10);
  program_.functions.emplace_back();
  Node body = function_body({}, statements_left_);
  program_.functions.front().body = std::move(body);
  return std::move(program_);
}

void Generator::choose_shape() {
  Shape& shape = program_.shape;
  if (chance(Choice::dimensions)) shape.dimensions = 2 + below(2);
  for (std::size_t axis = 0; axis < shape.dimensions; ++axis) {
    // A vectoriser works along the first axis, and a size of one takes other paths through a compiler.
    const std::size_t size = axis == 0 && chance(Choice::wide_group)
                                 ? one_of<std::size_t>({8, 16, 16, 17, 24, 32, 33, 64})
                             : shape.dimensions > 1 ? one_of<std::size_t>({1, 1, 2, 3, 4})
                                                    : 1 + below(7);
    shape.local[axis] = std::min(size, largest_group_generated / shape.group_items());
    if (chance(Choice::offset)) shape.offset[axis] = one_of<std::size_t>({1, 3, 16, 1000});
  }
  for (std::size_t axis = 0; axis < shape.dimensions; ++axis)
    shape.groups[axis] = shape.all_items() <= 17 ? one_of<std::size_t>({1, 1, 2, 3}) : 1;
}

Node Generator::function_body(const Position& position, std::size_t statements) {
  Node body;
  if (in_kernel()) body.parts.push_back(declared(leaf(number_type(), 1, Spread::any), position));
  for (; statements > 0 && (statements_left_ > 0 || body.parts.empty()); --statements)
    statement(body, position);
  if (frame_.result) body.parts.push_back(jump(Op::leave));
  if (in_kernel()) {
    if (phase_ == Phase::atomic && !frame_.some_have_left) exchange(body, position);
    // The host sees global memory for itself.
    for (const std::vector<Place>& places : {frame_.scope, frame_.lasting}) {
      for (const Place& place : places) {
        if (!place.read_only && place.space != Space::global) observe(body, place);
        const bool states_alignment = place.node.op == Op::variable && place.node.type.is_record() &&
                                      program_.record_of(place.node.type).alignment > 1;
        if (states_alignment && !holds_pointer(place.node.type))
          body.parts.push_back(
              output(make(Op::misalignment, {}, 0, {place.node}), program_.output, next_word_++));
      }
    }
  }
  body.parts.insert_range(body.parts.begin(), std::move(frame_.prologue));
  return body;
}

void Generator::observe(Node& into, const Place& place) {
  const Type& type = place.node.type;
  const std::size_t count = type.is_scalar() || type.is_pointer() ? 1 : parts_observed;
  if (type.is_number() && type.lanes > parts_observed) {
    const Node buffer = new_variable({.scalar = type.scalar, .lanes = type.lanes, .length = Type::all_items},
                                     Storage::buffer);
    into.parts.push_back(
        make(Op::assign, {}, 0, {make(Op::index, type, 0, {buffer, id(Id::flat_global)}), place.node}));
    return;
  }
  for (std::size_t i = 0; i < std::min<std::size_t>(count, type.is_number() ? type.lanes : count); ++i) {
    Place part = place;
    while (!part.node.type.is_number()) descend(part);
    Node value = indexed(std::move(part), 0);
    const Type lane{value.type.scalar};
    const std::size_t position = type.is_number() ? i : below(value.type.lanes);
    if (value.type.lanes > 1) value = make(Op::swizzle, lane, position, {std::move(value)});
    into.parts.push_back(output(std::move(value), program_.output, next_word_++));
  }
}

/// It leaves the phase as it found it, so that the phase does not depend on the path.
Node Generator::block(Position position, std::size_t statements) {
  const std::size_t visible = frame_.scope.size();
  const Phase phase = phase_;
  ++position.depth;
  Node block;
  for (; statements > 0 && (statements_left_ > 0 || block.parts.empty()); --statements)
    statement(block, position);
  enter_phase(block, phase);
  frame_.scope.resize(visible);
  return block;
}

void Generator::statement(Node& into, const Position& given) {
  Position position = given;
  position.converged &= !frame_.some_have_left;
  const bool may_nest = position.depth < deepest_block && statements_left_ > 0;
  statements_left_ -= statements_left_ > 0 ? 1 : 0;
  const auto add = [&](Node node) { into.parts.push_back(std::move(node)); };
  switch (const Choice choice = pick(Choice::declare, Choice::untaken)) {
    case Choice::declare: declare(into, position); return use_newest(into, position);
    case Choice::output:
      if (!in_kernel()) break;
      add(output(number({number_type().scalar}, 2), program_.output, 0));
      return;
    case Choice::branch:
      if (may_nest) return add(branch(position));
      break;
    case Choice::loop:
      if (may_nest) return add(loop(position));
      break;
    case Choice::selection:
      if (may_nest) return add(selection(position));
      break;
    case Choice::jump: return add(conditional_jump(position, one_of({Op::break_out, Op::continue_loop})));
    case Choice::leave: return add(conditional_jump(position, Op::leave));
    case Choice::untaken: return add(untaken(position));
    case Choice::call: {
      if (frame_.is_pure || !may_call()) break;
      if (one_in(3)) return add(make(Op::evaluate, {}, 0, {call(std::nullopt, position.converged)}));
      const Choice kind = pick(Choice::number, Choice::overlay);
      const Type result = kind >= Choice::structure ? record_type(kind, Pointers::excluded) : number_type();
      add(declared(call(result, position.converged), position));
      return use_newest(into, position);
    }
    case Choice::barrier:
      if (position.converged) return add(barrier(1 + below(3)));
      break;
    case Choice::exchange:
      if (in_kernel()) return exchange(into, position);
      break;
    case Choice::atomic:
      if (in_kernel()) return add(counter_update(choice));
      break;
    case Choice::overlapping_stores:
      if (in_kernel()) return overlapping_stores(into);
      break;
    case Choice::sub_group: {
      if (!position.converged) break;
      if (one_in(6)) return add({Op::barrier});
      if (in_kernel() && one_in(4)) return add(counter_update(choice));
      const std::size_t identity = below(sub_group_identities);
      const Node result = declared(make(Op::sub_group, {}, identity, {leaf({}, 0, Spread::any)}), position);
      add(result);
      return add(assign(Node{Op::variable, {}, result.value}));
    }
    default: break;
  }
  add(assign());
}

/// Only what lasts as long as the function has its address taken, so no pointer is left dangling.
Node Generator::declared(Node value, const Position& position) {
  const Type type = value.type;
  const Node variable = new_variable(type, Storage::automatic);
  const bool is_volatile = type.is_number() && chance(Choice::is_volatile);
  program_.variables.back().is_volatile = is_volatile;
  frame_.scope.push_back({.node = variable, .addressable = position.depth == 0 && !is_volatile});
  return make(Op::declare, type, variable.value, {std::move(value)});
}

void Generator::declare(Node& into, const Position& position) {
  const Choice kind = pick(Choice::number, Choice::pointer);
  if (kind == Choice::pointer) return into.parts.push_back(declared(some_pointer(), position));
  const Pointers pointers = in_kernel() ? Pointers::allowed : Pointers::excluded;
  Type type = kind >= Choice::structure ? record_type(kind, pointers)
              : kind == Choice::array   ? member_type(pointers)
                                        : number_type();
  if (kind == Choice::array)
    type.length = one_of<std::uint32_t>({2, 2, 3, 4, 5, type.is_scalar() ? 20U : 2U});
  const bool is_copy = type.is_record() && one_in(3);
  Node declaration = declared(is_copy ? value_of(type, 1) : initialiser(type, 2), position);
  if (!type.is_array() || !type.element().is_number() || declaration.parts[0].parts.size() < type.length ||
      one_in(2))
    return into.parts.push_back(std::move(declaration));

  // The same array, filled by assignments.
  std::vector<Node> elements = std::exchange(declaration.parts, {})[0].parts;
  const Node array{Op::variable, type, declaration.value};
  into.parts.push_back(std::move(declaration));
  for (std::int64_t i = 0; Node& element : elements)
    into.parts.push_back(
        make(Op::assign, {}, 0,
             {make(Op::index, type.element(), 0, {array, literal({}, i++)}), std::move(element)}));
}

/// Only the variables of the kernel's outermost block are observed at its end. Any other might go unused.
void Generator::use_newest(Node& into, const Position& position) {
  if (in_kernel() && position.depth == 0) return;
  Place newest = frame_.scope.back();
  while (!newest.node.type.is_number()) descend(newest);
  into.parts.push_back(assign(indexed(std::move(newest), 1)));
}

/// With an operand, it adds that to a number.
Node Generator::assign(std::optional<Node> operand) {
  const std::optional<Place> found = find_place([&](const Place& place) {
    const Type& type = place.node.type;
    if (place.read_only || type.is_array() || (frame_.is_pure && place.behind_pointer)) return false;
    // What is stored in a variable of an inner block seldom reaches the output.
    if (!place.addressable && (operand || !one_in(4))) return false;
    return type.is_number() || (!operand && (in_kernel() || !holds_pointer(type)) && one_in(3));
  });
  Node place = indexed(found ? *found : new_place(Choice::private_memory, number_type()), 1);
  if (place.type.is_number() && place.type.lanes > 1 && one_in(3)) {
    std::vector<std::uint64_t> lanes(place.type.lanes);
    std::ranges::iota(lanes, 0);
    const Type some{place.type.scalar, static_cast<std::uint8_t>(1 + below(std::min(lanes.size(), 4UZ)))};
    place = make(Op::swizzle, some, 0, {std::move(place)});
    for (std::size_t i = 0; i < some.lanes; ++i) {
      std::swap(lanes[i], lanes[i + below(lanes.size() - i)]);
      place.value |= lanes[i] << (4 * i);
    }
  }
  const Type type = place.type;
  // An update keeps what earlier statements did in sight.
  const bool updates = type.is_number() && (operand || !one_in(6));
  Node value = operand                ? adapted(*operand, type)
               : updates && one_in(6) ? literal(type, 1)
                                      : value_of(type, 1 + below(2));
  if (type.is_number() && value == place) value = number(type, 2);
  if (updates) {
    const std::string_view name =
        is_float(type.scalar) ? "+" : one_of<std::string_view>({"+", "+", "+", "-", "-", "^"});
    value = operate(name, {place, std::move(value)});
  }
  Node assignment = make(Op::assign, {}, 0, {std::move(place), std::move(value)});
  assignment.spelling = one_in(4) ? 0 : 1;
  return assignment;
}

/// Fills a small array, with stores in between of which a compiler cannot tell which element they replace.
/// The index of one is often what an earlier one may have stored.
void Generator::overlapping_stores(Node& into) {
  const Type element{integer_scalar()};
  const Node array =
      new_variable({.scalar = element.scalar, .length = one_of({2U, 2U, 3U, 4U})}, Storage::automatic);
  const auto at = [&](std::size_t index) {
    return make(Op::index, element, 0, {array, literal({}, static_cast<std::int64_t>(index))});
  };
  const auto store = [&](Node place) {
    into.parts.push_back(make(Op::assign, {}, 0, {std::move(place), number(element, below(2))}));
  };
  // Only in a short kernel does a compiler find it worth while to run work-items as the lanes of a vector.
  statements_left_ -= std::min<std::size_t>(statements_left_, 3 * array.type.length);
  into.parts.push_back({Op::declare, array.type, array.value});
  for (std::size_t last = 0; last < array.type.length; ++last) {
    store(at(last));
    Node index =
        last == 0 || one_in(3) ? small_number(Scalar::u32, 3, Spread::any) : cast(at(below(last)), {});
    store(make(Op::index, element, 0, {array, std::move(index)}));
  }
  for (std::size_t index = 0; index < array.type.length; ++index)
    into.parts.push_back(output(at(index), program_.output, next_word_++));
}

/// Chooses whether a new condition splits the group, and notes that in the position.
Generator::Spread Generator::spread_at(Position& position) {
  const Spread spread = chance(Choice::uniform) ? Spread::uniform : Spread::any;
  position.converged &= spread == Spread::uniform;
  return spread;
}

Node Generator::branch(Position position) {
  Node test = condition(spread_at(position));
  return make(
      Op::branch, {}, 0,
      {std::move(test), block(position, 1 + below(3)), one_in(3) ? block(position, 1 + below(2)) : Node()});
}

Node Generator::loop(Position position) {
  const Spread spread = spread_at(position);
  const Scalar type = one_in(4) ? integer_scalar() : one_of({Scalar::i32, Scalar::u32});
  Node bound = one_in(3)
                   ? literal({type}, one_of<std::int64_t>({1, 2, 3, 4, 5, position.depth == 0 ? 17 : 2}))
                   : small_number(type, position.depth == 0 && one_in(3) ? 7 : 3, spread);
  // Without barriers to keep in step, any work-item may jump.
  position.converged &=
      weights_[Choice::barrier] + weights_[Choice::exchange] + weights_[Choice::sub_group] > 0;
  position.may_break = position.may_continue = position.converged ? Takers::whole_group : Takers::anybody;
  if (position.converged) position.may_return = Takers::whole_group;

  const Node counter = new_variable({type}, Storage::automatic);
  const std::size_t visible = frame_.scope.size();
  frame_.scope.push_back({.node = counter, .read_only = true, .is_uniform = position.converged});
  std::optional<Node> outer = std::exchange(frame_.counter, counter);
  Node loop = make(Op::loop, {type}, counter.value, {std::move(bound), block(position, 1 + below(3))});
  loop.spelling = std::to_underlying(
      one_in(2) ? LoopForm::upward : one_of({LoopForm::downward, LoopForm::while_loop, LoopForm::do_loop}));
  frame_.counter = std::move(outer);
  frame_.scope.resize(visible);
  return loop;
}

Node Generator::selection(Position position) {
  const Spread spread = spread_at(position);
  position.may_break = position.converged ? Takers::whole_group : Takers::anybody;
  Node selection = make(Op::selection, {}, 0, {small_number(Scalar::u32, one_in(3) ? 7 : 3, spread)});
  const std::size_t labels = 2 + below(3);
  const std::size_t default_at = below(labels + 2);
  for (std::size_t i = 0, value = below(2); i < labels; ++i) {
    Node body = one_in(8) ? Node() : block(position, 1 + below(2));
    if (!body.parts.empty() && !one_in(4)) body.parts.push_back({Op::break_out});
    selection.parts.push_back(
        make(Op::label, {}, i == default_at ? default_label : value, {std::move(body)}));
    value += one_in(4) ? 2 : 1;
  }
  return selection;
}

Node Generator::jump(Op kind) {
  if (kind != Op::leave || !frame_.result) return {kind};
  Node result = value_of(*frame_.result, 1 + below(2));
  // Otherwise most of what the function did would be lost.
  const auto changed =
      find_place([](const Place& place) { return !place.read_only && place.node.type.is_number(); });
  if (changed && result.type.is_number()) {
    Node part = adapted(indexed(*changed, 0), result.type);
    result = operate("+", {std::move(result), std::move(part)});
  }
  return make(Op::leave, {}, 0, {std::move(result)});
}

Node Generator::conditional_jump(Position position, Op kind) {
  const Takers takers = kind == Op::leave       ? position.may_return
                        : kind == Op::break_out ? position.may_break
                                                : position.may_continue;
  if (takers == Takers::nobody || (takers == Takers::whole_group && !position.converged)) return assign();
  Node test = condition(takers == Takers::whole_group ? Spread::uniform : spread_at(position));
  Node body = one_in(3) ? block(position, 1) : Node();
  // One that leaves the kernel would otherwise show nothing of its work.
  if (kind == Op::leave && in_kernel() && one_in(2))
    body.parts.push_back(output(leaf({number_type().scalar}, 0, Spread::any), program_.output, 0));
  body.parts.push_back(jump(kind));
  frame_.some_have_left |= kind == Op::leave && !position.converged;
  return make(Op::branch, {}, 0, {std::move(test), std::move(body), Node()});
}

/// Nobody gets there, so no rule applies within.
Node Generator::untaken(Position position) {
  Node test = false_condition();
  const bool some_have_left = frame_.some_have_left;
  position.converged = !frame_.is_pure;
  const Choice choice = pick(Choice::untaken_statement, Choice::null_pointer);
  Node body = choice == Choice::untaken_statement || one_in(4) ? block(position, 1) : Node();
  if (choice == Choice::untaken_barrier && !frame_.is_pure) {
    body.parts.push_back(barrier(1 + below(3)));
  } else if (choice == Choice::untaken_jump && position.may_break != Takers::nobody) {
    body.parts.push_back(
        {position.may_continue != Takers::nobody && one_in(2) ? Op::continue_loop : Op::break_out});
  } else if (choice == Choice::endless_loop) {
    body.parts.push_back({Op::endless_loop});
  } else if (choice == Choice::null_pointer) {
    const Node null{Op::literal, {.points_to = one_of({Space::global, Space::local, Space::private_memory})}};
    const Node place = make(Op::index, {}, 0, {null, literal({}, 0)});
    body.parts.push_back(one_in(2) ? assign(place) : make(Op::assign, {}, 0, {place, literal({}, 1)}));
  } else if (choice != Choice::untaken_statement) {
    body.parts.push_back(jump(Op::leave));
  }
  frame_.some_have_left = some_have_left;
  return make(Op::branch, {}, 0, {std::move(test), std::move(body), Node()});
}

Node Generator::barrier(std::uint64_t fences) {
  Node barrier{Op::barrier, {}, fences};
  if (weights_[Choice::call] == 0 || !may_call() || !one_in(4)) return barrier;
  converged_functions_.insert(program_.functions.size());
  program_.functions.push_back(
      {.body = make(Op::block, {}, 0, {barrier}), .inlining = one_of({Inlining::unstated, Inlining::never})});
  return make(Op::evaluate, {}, 0, {Node{Op::call, {}, program_.functions.size() - 1}});
}

void Generator::enter_phase(Node& into, Phase phase) {
  if (std::exchange(phase_, phase) == phase) return;
  const Fence fence = exchanged_->parts[0].type.length == Type::group_items ? local_fence : global_fence;
  into.parts.push_back(barrier(one_in(4) ? local_fence | global_fence : fence));
}

/// Writes the work-item's element of the exchanged array. Often only some do, as in a reduction.
Node Generator::publish(Position position) {
  Node write = make(Op::assign, {}, 0, {*exchanged_, number(exchanged_->type, 1)});
  if (one_in(2)) return write;
  position.converged = false;
  ++position.depth;
  Node body;
  if (weights_[Choice::untaken] > 0) body.parts.push_back(untaken(position));
  if (one_in(2))
    write =
        make(Op::branch, {}, 0, {condition(Spread::any), make(Op::block, {}, 0, {std::move(write)}), Node()});
  body.parts.push_back(std::move(write));
  return make(Op::branch, {}, 0, {condition(Spread::any), std::move(body), Node()});
}

/// Uses the exchanged array, in its next phase if a barrier may stand here.
void Generator::exchange(Node& into, const Position& position) {
  if (!exchanged_) {
    const Type element = weights_[Choice::atomic] > 0 || one_in(2) ? Type() : number_type();
    exchanged_ = new_place(one_in(3) ? Choice::global_memory : Choice::local_memory, element).node;
    frame_.lasting.pop_back();
    // A global id runs through several groups, and a barrier holds within one.
    if (exchanged_->parts[0].type.length == Type::all_items)
      exchanged_->parts[1] = operate("+", {id(Id::group_start), id(Id::flat_local)});
  }
  if (position.converged && (phase_ == Phase::atomic || !one_in(4))) {
    const bool has_atomics = exchanged_->type == Type() && weights_[Choice::atomic] > 0;
    enter_phase(into, phase_ != Phase::read_any && (phase_ == Phase::atomic || !has_atomics) ? Phase::read_any
                      : phase_ == Phase::own_element ? Phase::atomic
                                                     : Phase::own_element);
  }
  if (phase_ == Phase::own_element) {
    into.parts.push_back(publish(position));
    if (position.converged && one_in(2)) exchange(into, position);
    return;
  }

  Node other = *exchanged_;
  Node index = one_in(2) ? operate("+", {id(Id::flat_local), literal({}, 1)}) : leaf({}, 0, Spread::any);
  if (other.parts[0].type.length == Type::all_items)
    index = operate("+", {id(Id::group_start), operate("%", {std::move(index), id(Id::group_items)})});
  other.parts[1] = std::move(index);
  into.parts.push_back(phase_ == Phase::atomic ? atomic_on(std::move(other), atomic_operation_)
                                               : assign(std::move(other)));
}

Node Generator::atomic_on(Node place, std::size_t operation) {
  const Type type = place.type;
  Node atomic = make(Op::atomic, {}, operation,
                     {std::move(place), one_in(4) ? literal(type, 1) : number(type, below(3))});
  atomic.spelling = one_in(2) ? 2 : 0;
  return atomic;
}

/// An atomic on a new buffer, which all groups share.
Node Generator::counter_update(Choice kind) {
  const bool reduces = kind == Choice::sub_group;
  const std::string_view name =
      commuting_operations[below(reduces ? reducing_operations : commuting_operations.size())];
  const Type type{name.starts_with('m') && one_in(2) ? Scalar::i32 : Scalar::u32};
  const Node buffer =
      new_variable({.scalar = type.scalar, .length = reduces ? 1 : one_of({1U, 1U, 4U})}, Storage::buffer);
  Node place = indexed({make(Op::index, type, 0, {buffer})}, 1);
  Node atomic = atomic_on(std::move(place), operation_named(name));
  if (reduces) atomic.spelling = 1;
  return atomic;
}

}  // namespace cruller::generated
