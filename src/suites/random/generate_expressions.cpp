// The generator's numbers, conditions and calls.
#include <algorithm>
#include <utility>

#include "suites/random/generator.hpp"
#include "suites/random/idioms.hpp"

namespace cruller::generated {

Node Generator::constant(const Type& type) {
  const auto scalar = [&] { return Node{Op::literal, {type.scalar}, constant_bits(type.scalar)}; };
  if (type.lanes == 1 || type.lanes > 4 || one_in(2)) {
    Node splat = cast(scalar(), type);
    splat.spelling = static_cast<std::uint8_t>(below(2));
    return splat;
  }
  Node vector{Op::compose, type};
  while (vector.parts.size() < type.lanes) vector.parts.push_back(scalar());
  return vector;
}

Node Generator::work_item_value(Spread spread) {
  const Id kind = spread == Spread::uniform || one_in(5)
                      ? one_of({Id::group_id, Id::group_id, Id::local_size, Id::group_count, Id::offset})
                      : one_of({Id::local_id, Id::local_id, Id::global_id, Id::flat_local, Id::flat_global});
  Node value = id(kind, kind < Id::flat_local ? below(program_.shape.dimensions) : 0);
  value.spelling = static_cast<std::uint8_t>(below(2));
  return value;
}

Node Generator::leaf(const Type& type, std::size_t depth, Spread spread) {
  if (one_in(7)) return constant(type);
  if (one_in(8)) return adapted(work_item_value(spread), type);
  const bool is_exact = one_in(2);
  const Wanted fits = [&](const Place& place) {
    return (is_exact ? place.node.type == type : place.node.type.is_number()) &&
           (spread == Spread::any || place.is_uniform);
  };
  std::optional<Place> place = one_in(10) ? std::nullopt : find_place(fits);
  if (!place && in_kernel() && frame_.lasting.size() < 6) {
    if (one_in(3)) {
      place = frame_.lasting.emplace_back(new_variable(type, Storage::argument), Space::private_memory, true,
                                          true);
    } else {
      place = spread == Spread::uniform || one_in(3) ? new_place(Choice::input, type) : some_new_place();
      while (!place->node.type.is_number()) descend(*place);
    }
  }
  if (!place) {
    place = find_place([&](const Place& each) {
      return each.node.type.is_number() && (spread == Spread::any || each.is_uniform);
    });
  }
  return place ? adapted(indexed(*place, depth, spread), type) : constant(type);
}

Node Generator::swizzled(Node vector, std::uint8_t lanes) {
  const std::size_t from = vector.type.lanes;
  const Type type{vector.type.scalar, lanes};
  Node swizzle = make(Op::swizzle, type, 0, {std::move(vector)});
  // Halves have names of their own.
  swizzle.spelling = 2U * lanes == from && one_in(2) ? 1 : 0;
  const std::size_t step = 1 + below(2);
  const std::size_t first = below(2) * (step == 1 ? lanes : 1);
  for (std::size_t i = 0; i < lanes; ++i)
    swizzle.value |= (swizzle.spelling == 1 ? first + i * step : below(from)) << (4 * i);
  return swizzle;
}

/// As `cast`, with any of the lanes and any way to write it.
Node Generator::adapted(Node value, const Type& type) {
  if (value.type.lanes > 1 && value.type.lanes != type.lanes) value = swizzled(std::move(value), type.lanes);
  if (value.type.scalar != type.scalar) {
    const Type converted = value.type.with(type.scalar);
    const bool saturates = !is_float(type.scalar) && weights_[Choice::conversion] > 0 && one_in(8);
    value = make(Op::convert, converted, saturates ? 1 : 0, {std::move(value)});
    value.spelling = one_of<std::uint8_t>({0, 0, 0, 1, 1, 2});
  }
  return cast(std::move(value), type);
}

Node Generator::operation(Operation::Group group, Type type, std::size_t depth, Spread spread) {
  using enum Operation::Group;
  if (group == comparison || group == logic) type.scalar = number_type().scalar;
  if (group == across_lanes) type = {integer_scalar(), one_of<std::uint8_t>({2, 4, 8, 16})};
  std::vector<std::size_t> fitting;
  for (std::size_t index = 0; index < operations().size(); ++index) {
    if (operations()[index].group == group && operations()[index].takes(type)) fitting.push_back(index);
  }
  const std::size_t index = fitting.empty() ? operation_named("+") : fitting[below(fitting.size())];
  const Operation& chosen = operations()[index];
  if (group == across_lanes) type = type.with_sign(chosen.name != "shuffle");

  std::vector<Node> operands{number(type, depth, spread)};
  const std::size_t odds_of_constant = group == shift || group == division ? 2 : 5;
  while (operands.size() < chosen.arity)
    operands.push_back(one_in(odds_of_constant) ? constant(type) : number(type, below(depth + 1), spread));
  if (chosen.name == "clamp") operands[2] = operate("max", {operands[1], std::move(operands[2])});
  return operate(index, std::move(operands));
}

Node Generator::composed(const Type& type, std::size_t depth, Spread spread) {
  Node vector{Op::compose, type};
  for (std::uint8_t left = type.lanes; left > 0;) {
    std::uint8_t lanes = left > 8 ? 8 : left > 4 ? 4 : static_cast<std::uint8_t>(1 + below(left));
    if (lanes == type.lanes) lanes = 1;
    vector.parts.push_back(number({type.scalar, lanes}, below(depth + 1), spread));
    left -= lanes;
  }
  return vector;
}

Node Generator::number(const Type& type, std::size_t depth, Spread spread) {
  if (depth-- == 0) return leaf(type, 0, spread);
  switch (const Choice choice = pick(Choice::arithmetic, Choice::pure_call)) {
    case Choice::leaf: break;
    case Choice::conditional: {
      Node test = type.lanes > 1 && one_in(2) ? operation(Operation::Group::comparison, type, 0, spread)
                                              : condition(spread);
      if (test.type.lanes > 1) test = cast(std::move(test), type.truth());
      return make(Op::conditional, type, 0,
                  {std::move(test), number(type, depth, spread),
                   one_in(4) ? constant(type) : number(type, 0, spread)});
    }
    case Choice::conversion:
      return adapted(number(type.with(number_type().scalar), depth + below(2), spread), type);
    case Choice::swizzle: {
      const Type from{type.scalar, number_type().lanes};
      if (from.lanes > 1) return swizzled(number(from, depth, spread), type.lanes);
      break;
    }
    case Choice::compose:
      if (type.lanes > 1) return composed(type, depth, spread);
      break;
    case Choice::idiom: {
      const Type operand = is_float(type.scalar) ? type.with_sign(true) : type;
      const std::array operands{leaf(operand, 0, spread), leaf(operand, 0, spread)};
      return cast(idiom_of(operands[0], operands[1], random_), type);
    }
    case Choice::pure_call:
      if (spread == Spread::any && may_call()) return call(type, std::nullopt);
      break;
    default: {
      const auto group =
          static_cast<Operation::Group>(std::to_underlying(choice) - std::to_underlying(Choice::arithmetic));
      Node value = adapted(operation(group, type, depth, spread), type);
      // It may come again, for the optimiser to find.
      if (depth == 0 && one_in(4))
        frame_.scope.push_back({.node = value, .read_only = true, .is_uniform = spread == Spread::uniform});
      return value;
    }
  }
  return leaf(type, depth, spread);
}

Node Generator::condition(Spread spread) {
  const auto small = [&](std::size_t limit) { return literal({}, static_cast<std::int64_t>(below(limit))); };
  switch (below(7)) {
    case 6: {
      // Compilers have special paths for work that the first work-item does alone.
      if (spread == Spread::uniform) break;
      Node item = id(one_of({Id::local_id, Id::local_id, Id::global_id}));
      item.spelling = one_of<std::uint8_t>({0, 1, 1});
      return operate(one_of<std::string_view>({"==", "!=", ">"}), {std::move(item), literal({}, 0)});
    }
    case 0: return operate("&", {leaf({}, 0, spread), literal({}, 1 << below(3))});
    case 1:
    case 2: {
      if (spread == Spread::uniform && in_kernel()) return argument_with(below(2));
      Node item = work_item_value(spread);
      if (one_in(4)) {
        item = operate("%", {std::move(item), literal({}, static_cast<std::int64_t>(2 + below(5)))});
        frame_.scope.push_back({.node = item, .read_only = true, .is_uniform = spread == Spread::uniform});
      }
      const std::string_view relation = one_of<std::string_view>({"==", "!=", "<", ">", ">="});
      return operate(relation, {std::move(item), in_kernel() && one_in(3) ? argument_with(below(6))
                                                                          : small(one_in(2) ? 2 : 9)});
    }
    case 3: {
      if (weights_[Choice::logic] == 0) break;
      const auto comparison = [&] { return operation(Operation::Group::comparison, {}, 0, spread); };
      const std::string_view connective = one_in(2) ? "&&" : "||";
      return operate(connective, {comparison(), comparison()});
    }
    default: break;
  }
  return operation(Operation::Group::comparison, {}, below(2), spread);
}

/// The compiler cannot tell that it is false.
Node Generator::false_condition() {
  if (in_kernel() && one_in(3)) return argument_with(0);
  if (in_kernel() && one_in(2))
    return operate(">=", {id(Id::flat_local), argument_with(program_.shape.group_items())});
  const auto place = find_place(
      [](const Place& each) { return each.node.type.is_number() && size_of(each.node.type.scalar) >= 4; });
  Node value = place ? cast(indexed(*place, 0), {}) : id(Id::global_id);
  return operate("==", {std::move(value), literal({}, 12345)});
}

/// From 0 to `limit`, which is one less than a power of two.
Node Generator::small_number(Scalar type, std::int64_t limit, Spread spread) {
  if (in_kernel() && one_in(3))
    return cast(argument_with(below(static_cast<std::size_t>(limit) + 1)), {type});
  return operate("&", {number({type}, below(2), spread), literal({type}, limit)});
}

Node Generator::call(std::optional<Type> result, std::optional<bool> converged) {
  Node call{Op::call, result.value_or(Type())};
  // A second call keeps a function from being folded into its only caller.
  for (std::size_t index = 1; index < program_.functions.size() && in_kernel(); ++index) {
    const Function& known = program_.functions[index];
    const bool fits = known.result == result && (converged || known.is_pure) &&
                      (converged == true || !converged_functions_.contains(index));
    if (!fits || one_in(2)) continue;
    call.value = index;
    for (const std::size_t parameter : std::vector(known.parameters)) {
      const Type type = program_.variables[parameter].type;
      call.parts.push_back(uniform_parameters_.contains(parameter) ? leaf(type, 0, Spread::uniform)
                                                                   : value_of(type, 0));
    }
    return call;
  }

  Frame callee{.nesting = frame_.nesting + 1, .is_pure = !converged, .result = result};
  Function function{.result = result, .is_pure = !converged};
  for (std::size_t count = 1 + below(3); count > 0; --count) {
    const Choice kind = pick(Choice::number, Choice::pointer);
    const Spread spread = converged == true && chance(Choice::uniform) ? Spread::uniform : Spread::any;
    const Type type = number_type();
    // A function without a result needs a pointer to have an effect.
    if (kind == Choice::pointer || (!result && count == 1)) {
      call.parts.push_back(some_pointer());
    } else if (kind == Choice::structure || kind == Choice::overlay) {
      call.parts.push_back(
          value_of(record_type(kind, in_kernel() ? Pointers::allowed : Pointers::excluded), 0));
    } else {
      call.parts.push_back(one_in(4) ? constant(type) : leaf(type, 1, spread));
    }
    const Node parameter = new_variable(call.parts.back().type, Storage::automatic);
    const bool is_uniform = spread == Spread::uniform && parameter.type.is_number();
    if (is_uniform) uniform_parameters_.insert(parameter.value);
    function.parameters.push_back(parameter.value);
    callee.lasting.push_back({parameter, Space::private_memory, is_uniform, is_uniform, !is_uniform});
  }
  if (chance(Choice::stated_inlining))
    function.inlining = one_of({Inlining::never, Inlining::never, Inlining::always});

  call.value = program_.functions.size();
  program_.functions.push_back(std::move(function));
  if (converged == true) converged_functions_.insert(call.value);
  Frame caller = std::exchange(frame_, std::move(callee));
  Node body = function_body({.converged = converged == true}, result ? below(3) : 1 + below(3));
  program_.functions[call.value].body = std::move(body);
  frame_ = std::move(caller);
  return call;
}

}  // namespace cruller::generated
