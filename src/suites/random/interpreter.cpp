#include "suites/random/interpreter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "suites/random/memory.hpp"
#include "suites/random/operations.hpp"

namespace cruller::generated {
namespace {

/// These keep the host's share of a case small, and leave no doubt that a kernel which takes seconds hangs.
constexpr std::size_t most_iterations = 64;
constexpr std::size_t most_steps_per_item = 600;

/// The bits of each lane. Those past the type's lanes are not set.
using Lanes = std::array<std::uint64_t, 16>;
/// Work-items of the group, in any order.
using Items = std::vector<std::uint32_t>;

double float_in(Scalar type, std::uint64_t bits) {
  return type == Scalar::f32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                             : std::bit_cast<double>(bits);
}

/// A device may flush what is subnormal, and need have no infinity.
template <class T>
std::uint64_t float_bits(Scalar type, T value) {
  const auto checked = [&](auto rounded) {
    if (!std::isnormal(rounded) && value != 0) throw Undefined{"a float out of the normal range"};
    return rounded;
  };
  return type == Scalar::f32 ? std::bit_cast<std::uint32_t>(checked(static_cast<float>(value)))
                             : std::bit_cast<std::uint64_t>(checked(static_cast<double>(value)));
}

std::uint64_t integer_bits(Scalar type, Wide value) {
  return static_cast<std::uint64_t>(value) & all_ones(type);
}

std::uint64_t converted(Node& node, Scalar from, std::uint64_t bits) {
  const Scalar to = node.type.scalar;
  if (is_float(to))
    return is_float(from) ? float_bits(to, float_in(from, bits)) : float_bits(to, widen(from, bits));
  if (!is_float(from))
    return integer_bits(to, node.value != 0 ? saturate(to, widen(from, bits)) : widen(from, bits));
  const auto whole = static_cast<Wide>(std::clamp(float_in(from, bits), -0x1p100, 0x1p100));
  node.guarded |= saturate(to, whole) != whole || (!is_signed(to) && float_in(from, bits) < 0);
  return integer_bits(to, saturate(to, whole));
}

Wide on_integers(Node& node, const Operation& operation, Operands x) {
  if (operation.group == Operation::Group::division) {
    if (x.b == -1 && x.a == lowest(x.type)) throw Undefined{"a quotient that overflows"};
    node.guarded |= x.b == 0;
    if (x.b == 0) x.b = 1;
  }
  if (operation.arity == 3 && x.b > x.c && operation.name == "clamp")
    throw Undefined{"a clamp to an empty range"};
  const Wide result = operation.on_integers(x);
  if (operation.may_overflow()) {
    const Scalar computed_in = !x.in_vector && size_of(x.type) < 4 ? Scalar::i32 : x.type;
    node.guarded |= is_signed(computed_in) && saturate(computed_in, result) != result;
  }
  return result;
}

/// A miscompiled branch then still stays within the arrays.
void guard_unreached_index(Node& node) {
  if (node.op != Op::index || node.reached || node.parts[1].op == Op::literal) return;
  node.guarded = node.parts[1].op != Op::id || node.parts[0].type.length < Type::group_items;
}

class Interpreter {
 public:
  Interpreter(Program& program, Observations* observed)
      : program_(program),
        observed_(observed),
        shape_(program.shape),
        memory_(program),
        out_(program.output_words() * shape_.all_items()) {}

  std::vector<KernelArgument> run() {
    std::vector<KernelArgument> arguments{
        {std::nullopt, Storage::buffer, program_.output,
         std::vector<unsigned char>(out_.size() * size_of(program_.output))}};
    for (const std::size_t index : program_.outer_variables()) {
      const Variable& each = program_.variables[index];
      const Scalar unit = each.type.record >= 0 ? Scalar::u8 : each.type.scalar;
      if (each.storage >= Storage::argument)
        arguments.push_back({index, each.storage, unit, memory_.content(index)});
    }
    if (!is_within_limits(program_)) throw Undefined{"too many or too large arguments"};
    for (group_ = 0; group_ < shape_.group_count(); ++group_) {
      memory_.start_group(group_);
      steps_ = 0;
      Items all(shape_.group_items());
      std::ranges::iota(all, 0);
      execute(program_.functions.front().body, all, {});
    }
    for (KernelArgument& argument : arguments) {
      if (argument.storage == Storage::buffer)
        argument.after = argument.variable ? memory_.content(*argument.variable) : argument.before;
      if (argument.storage == Storage::buffer && argument.variable) clear_padding(program_, argument);
    }
    for (std::size_t i = 0; i < out_.size(); ++i)
      store_bits(program_.output, arguments[0].after.data(), i, out_[i]);
    return arguments;
  }

 private:
  /// Where the work-items go that jump.
  struct Targets {
    std::size_t function = 0;
    Items* broken = nullptr;
    Items* continued = nullptr;
  };

  void switch_to(std::uint32_t item) {
    item_ = item;
    memory_.switch_to(item);
  }

  std::size_t id_value(Id kind, std::size_t axis = 0) const {
    const auto along = [axis](std::size_t flat, const std::array<std::size_t, 3>& sizes) {
      for (std::size_t before = 0; before < axis; ++before) flat /= sizes[before];
      return flat % sizes[axis];
    };
    switch (kind) {
      case Id::local_id: return along(item_, shape_.local);
      case Id::group_id: return along(group_, shape_.groups);
      case Id::global_id:
        return shape_.offset[axis] + along(group_, shape_.groups) * shape_.local[axis] +
               along(item_, shape_.local);
      case Id::local_size: return shape_.local[axis];
      case Id::group_count: return shape_.groups[axis];
      case Id::offset: return shape_.offset[axis];
      case Id::flat_local: return item_;
      case Id::group_start: return group_ * shape_.group_items();
      case Id::group_items: return shape_.group_items();
      case Id::flat_global: break;
    }
    std::size_t flat = 0;
    for (axis = shape_.dimensions; axis-- > 0;)
      flat = flat * shape_.global(axis) + id_value(Id::global_id, axis) - shape_.offset[axis];
    return flat;
  }

  std::size_t lane_size(const Type& type) const {
    return type.is_pointer() ? sizeof(Address) : size_of(type.scalar);
  }
  static std::size_t lanes_in(const Type& type) { return type.is_pointer() ? 1 : type.lanes; }

  void load(Address address, const Type& type, Lanes& lanes) {
    const std::size_t size = lane_size(type);
    for (std::size_t i = 0; i < lanes_in(type); ++i) lanes[i] = memory_.load(address + i * size, size);
  }

  void store(Address address, const Type& type, const Lanes& lanes) {
    const std::size_t size = lane_size(type);
    for (std::size_t i = 0; i < lanes_in(type); ++i) memory_.store(address + i * size, size, lanes[i]);
  }

  /// Of a place, or of a call's result.
  Address locate(Node& node, std::size_t extent = 1) {
    if (node.op == Op::variable) return memory_.variable(node.value);
    if (node.op == Op::call) {
      if (!program_.functions[node.value].is_pure) throw Undefined{"an effect in an expression"};
      const std::uint32_t item = item_;
      call(node, {item});
      switch_to(item);
      return memory_.result(node.value);
    }
    Node& base = node.parts[0];
    if (node.op == Op::member) return locate(base) + program_.offset_of(base.type, node.value);
    const Address first = base.type.is_array() ? locate(base) : scalar(base);
    const std::size_t bound = program_.bound_of(base.type, extent);
    if (first == 0 || bound == 0) throw Undefined{"an access through a pointer to nothing"};
    const std::uint64_t index = scalar(node.parts[1]);
    node.guarded |= index >= bound;
    node.reached = true;
    return first + index % bound * program_.size_of(node.type);
  }

  void initialise(Address address, Node& value) {
    const Type& type = value.type;
    if (value.op == Op::list) {
      memory_.zero(address, program_.size_of(type));
      for (std::size_t i = 0; i < value.parts.size(); ++i) {
        initialise(
            address + (type.is_array() ? i * program_.size_of(type.element()) : program_.offset_of(type, i)),
            value.parts[i]);
      }
    } else if (type.is_record()) {
      memory_.copy(address, locate(value), program_.size_of(type));
    } else {
      Lanes lanes;
      evaluate(value, lanes);
      store(address, type, lanes);
    }
  }

  std::uint64_t scalar(Node& node) {
    Lanes lanes;
    evaluate(node, lanes);
    return lanes[0];
  }

  void evaluate(Node& node, Lanes& result) {
    const std::size_t lanes = node.type.lanes;
    Lanes part;
    switch (node.op) {
      case Op::literal: result[0] = node.value; break;
      case Op::id:
        result[0] = id_value(static_cast<Id>(node.value % id_dimension), node.value / id_dimension);
        break;
      case Op::misalignment: result[0] = 0; break;
      case Op::address: result[0] = locate(node.parts[0], node.type.extent); break;
      case Op::pointer_cast:
      case Op::reinterpret:
      case Op::sub_group: evaluate(node.parts[0], result); break;
      case Op::operation: operation(node, result); break;
      case Op::conditional: conditional(node, result); break;
      case Op::swizzle:
        evaluate(node.parts[0], part);
        for (std::size_t i = 0; i < lanes; ++i) result[i] = part[lane_of(node, i)];
        break;
      case Op::convert:
        evaluate(node.parts[0], part);
        for (std::size_t i = 0; i < lanes; ++i)
          result[i] = converted(node, node.parts[0].type.scalar, part[i]);
        break;
      case Op::compose: {
        auto* next = result.data();
        for (Node& piece : node.parts) {
          evaluate(piece, part);
          next = std::copy_n(part.data(), piece.type.lanes, next);
        }
        std::fill(next, result.data() + lanes, result[0]);
        break;
      }
      default: load(locate(node), node.type, result);
    }
    if (observed_ == nullptr || !observed_->contains(&node)) return;
    Observed& observed = observed_->at(&node);
    observed.last.assign(result.begin(), result.begin() + lanes);
    observed.first.try_emplace(id_value(Id::flat_global), observed.last);
  }

  void conditional(Node& node, Lanes& result) {
    const Type& tested = node.parts[0].type;
    if (tested.lanes == 1) return evaluate(node.parts[scalar(node.parts[0]) != 0 ? 1 : 2], result);
    Lanes condition;
    Lanes otherwise;
    evaluate(node.parts[0], condition);
    evaluate(node.parts[1], result);
    evaluate(node.parts[2], otherwise);
    for (std::size_t i = 0; i < tested.lanes; ++i) {
      if ((condition[i] & top_bit(tested.scalar)) == 0) result[i] = otherwise[i];
    }
  }

  /// Both sides of && and || are evaluated. They have no effects, so that can only refuse more.
  void operation(Node& node, Lanes& result) {
    const Operation& operation = operation_of(node);
    const Type& type = node.parts[0].type;
    std::array<Lanes, 3> in;
    for (std::size_t i = 0; i < operation.arity; ++i) evaluate(node.parts[i], in[i]);
    const Lanes& a = in[0];
    const Lanes& b = in[operation.arity > 1 ? 1 : 0];
    const Lanes& c = in[operation.arity - 1];
    if (operation.name == "shuffle") {
      for (std::size_t i = 0; i < type.lanes; ++i) result[i] = a[b[i] % type.lanes];
      return;
    }
    if (operation.group == Operation::Group::across_lanes) {
      const auto negative = std::count_if(a.begin(), a.begin() + type.lanes, [&](std::uint64_t bits) {
        return (bits & top_bit(type.scalar)) != 0;
      });
      result[0] = (operation.name == "any" ? negative > 0 : negative == type.lanes) ? 1 : 0;
      return;
    }
    for (std::size_t i = 0; i < type.lanes; ++i) {
      const Scalar from = type.scalar;
      Wide value = 0;
      if (!is_float(from)) {
        value = on_integers(node, operation,
                            {from, type.lanes > 1, widen(from, a[i]), widen(from, b[i]), widen(from, c[i])});
      } else if (const double real = operation.on_floats(float_in(from, a[i]), float_in(from, b[i]));
                 operation.gives_truth()) {
        value = real != 0 ? 1 : 0;
      } else {
        value = float_bits(from, real);
      }
      result[i] = integer_bits(node.type.scalar, operation.gives_truth() && type.lanes > 1 ? -value : value);
    }
  }

  void call(Node& node, Items active) {
    Function& function = program_.functions[node.value];
    for (const std::uint32_t item : active) {
      switch_to(item);
      // An argument may call the same function, so none is passed before all are known.
      const Address first = memory_.reserve(0);
      for (Node& argument : node.parts)
        initialise(memory_.reserve(program_.size_of(argument.type)), argument);
      Address next = first;
      for (const std::size_t parameter : function.parameters) {
        const std::size_t bytes = program_.size_of(program_.variables[parameter].type);
        memory_.copy(memory_.variable(parameter), std::exchange(next, next + bytes), bytes);
      }
      memory_.release(first);
    }
    execute(function.body, active, {node.value});
    if (function.result && !active.empty()) throw Undefined{"a function that ends without a result"};
  }

  void require_all(const Items& active) const {
    if (active.size() != shape_.group_items())
      throw Undefined{"a barrier or sub-group function that some miss"};
  }

  /// Takes from `active` the work-items for which `holds` is false, and gives them.
  Items split_off(Items& active, auto holds) {
    Items others;
    std::erase_if(active, [&](std::uint32_t item) {
      switch_to(item);
      return !holds() && (others.push_back(item), true);
    });
    return others;
  }

  /// Leaves in `active` the work-items that go on to the next statement.
  void execute(Node& node, Items& active, const Targets& targets) {
    if (active.empty()) return;
    node.reached = true;
    steps_ += active.size();
    if (steps_ > most_steps_per_item * shape_.group_items()) throw Undefined{"too long a run"};
    switch (node.op) {
      case Op::block:
        for (Node& statement : node.parts) execute(statement, active, targets);
        return;
      case Op::branch: {
        Items others = split_off(active, [&] { return scalar(node.parts[0]) != 0; });
        execute(node.parts[1], active, targets);
        execute(node.parts[2], others, targets);
        return active.append_range(others);
      }
      case Op::loop: return loop(node, active, targets);
      case Op::selection: return selection(node, active, targets);
      case Op::break_out: return targets.broken->append_range(std::exchange(active, {}));
      case Op::continue_loop: return targets.continued->append_range(std::exchange(active, {}));
      case Op::endless_loop: throw Undefined{"an endless loop"};
      case Op::evaluate: return call(node.parts[0], active);
      case Op::barrier: require_all(active); return memory_.synchronise(node.value);
      case Op::declare: return declare(node, active);
      default: break;
    }
    if (node.op == Op::atomic && node.spelling == 1) require_all(active);
    for (const std::uint32_t item : active) {
      switch_to(item);
      execute_alone(node, targets);
    }
    if (node.op == Op::leave) active.clear();
  }

  void declare(Node& node, const Items& active) {
    const Op first = node.parts.empty() ? Op::list : node.parts[0].op;
    if (first == Op::sub_group) require_all(active);
    if (first == Op::call) call(node.parts[0], active);
    const std::size_t bytes = program_.size_of(program_.variables[node.value].type);
    for (const std::uint32_t item : active) {
      switch_to(item);
      if (first == Op::call) {
        memory_.copy(memory_.variable(node.value), memory_.result(node.parts[0].value), bytes);
      } else if (node.parts.empty()) {
        memory_.unset(memory_.variable(node.value), bytes);
      } else {
        initialise(memory_.variable(node.value), node.parts[0]);
      }
    }
  }

  /// For the statements in which work-items do not wait for each other.
  void execute_alone(Node& node, const Targets& targets) {
    if (node.op == Op::output) {
      out_[node.value * shape_.all_items() + id_value(Id::flat_global)] += scalar(node.parts[0]);
    } else if (node.op == Op::leave) {
      if (!node.parts.empty()) initialise(memory_.result(targets.function), node.parts[0]);
    } else if (node.op == Op::atomic) {
      const Scalar type = node.parts[0].type.scalar;
      const Address address = locate(node.parts[0]);
      const Wide operand = widen(type, scalar(node.parts[1]));
      const auto access = static_cast<std::uint8_t>(KernelMemory::first_atomic + node.value);
      const Wide old = widen(type, memory_.load(address, size_of(type), access));
      const Wide result = operation_of(node).on_integers({type, false, old, operand, 0});
      memory_.store(address, size_of(type), integer_bits(type, result), access);
    } else if (Node& place = node.parts[0]; place.op != Op::swizzle) {
      initialise(locate(place), node.parts[1]);
    } else {
      // A device may read and write the whole vector.
      Lanes whole;
      Lanes some;
      evaluate(node.parts[1], some);
      const Address address = locate(place.parts[0]);
      load(address, place.parts[0].type, whole);
      for (std::size_t i = 0; i < place.type.lanes; ++i) whole[lane_of(place, i)] = some[i];
      store(address, place.parts[0].type, whole);
    }
  }

  void loop(Node& node, Items& active, const Targets& outer) {
    const auto form = static_cast<LoopForm>(node.spelling);
    const Scalar type = node.parts[0].type.scalar;
    Items ended;
    for (std::size_t round = 0; !active.empty(); ++round) {
      if (round > most_iterations) throw Undefined{"too long a loop"};
      ended.append_range(split_off(active, [&] {
        const Address counter = memory_.variable(node.value);
        const auto bound = [&] { return widen(type, scalar(node.parts[0])); };
        Wide value = round + (form == LoopForm::while_loop ? 1 : 0);
        bool goes_on = form == LoopForm::do_loop && round == 0;
        if (form == LoopForm::downward) {
          value = round == 0 ? bound() : widen(type, memory_.load(counter, size_of(type))) - 1;
          goes_on = value > 0;
        } else if (!goes_on) {
          goes_on = round < bound();
        }
        memory_.store(counter, size_of(type), integer_bits(type, value));
        return goes_on;
      }));
      Items continued;
      execute(node.parts[1], active, {outer.function, &ended, &continued});
      active.append_range(continued);
    }
    active = std::move(ended);
  }

  void selection(Node& node, Items& active, const Targets& outer) {
    const std::span<Node> labels = std::span(node.parts).subspan(1);
    std::vector<Items> entering(labels.size() + 1);
    for (const std::uint32_t item : active) {
      switch_to(item);
      auto label = std::ranges::find(labels, scalar(node.parts[0]), &Node::value);
      if (label == labels.end()) label = std::ranges::find(labels, default_label, &Node::value);
      entering[static_cast<std::size_t>(label - labels.begin())].push_back(item);
    }
    active.clear();
    for (std::size_t i = 0; i < labels.size(); ++i) {
      active.append_range(entering[i]);
      execute(labels[i].parts[0], active, {outer.function, &entering.back(), outer.continued});
    }
    active.append_range(entering.back());
  }

  Program& program_;
  Observations* observed_;
  const Shape& shape_;
  KernelMemory memory_;
  std::vector<std::uint64_t> out_;
  std::size_t group_ = 0;
  std::uint32_t item_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace

std::expected<std::vector<KernelArgument>, std::string_view> interpret(Program& program,
                                                                       Observations* observed) try {
  walk_all(program, [](Node& node) { node.guarded = node.reached = false; });
  std::vector<KernelArgument> arguments = Interpreter(program, observed).run();
  walk_all(program, guard_unreached_index);
  return arguments;
} catch (const Undefined& undefined) {
  return std::unexpected(undefined.reason);
}

}  // namespace cruller::generated
