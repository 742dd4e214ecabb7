// The generator's types, variables, places and pointers.
#include <algorithm>
#include <utility>

#include "suites/random/generator.hpp"

namespace cruller::generated {
namespace {

/// A search for a place gives up after so many walks from a variable down to a number.
constexpr int walks_for_a_place = 8;
constexpr std::size_t most_records = 3;

Type array_of(Type element, std::size_t length) {
  element.length = static_cast<std::uint32_t>(length);
  return element;
}

Type pointer_to(Type element, Space space, bool read_only, std::size_t extent) {
  return {element.scalar, element.lanes, element.record, space, read_only, static_cast<std::uint8_t>(extent)};
}

bool lacks_index(const Node& node) { return node.op == Op::index && node.parts.size() == 1; }

}  // namespace

Choice Generator::pick(Choice first, Choice last) {
  std::array<Choice, std::to_underlying(Choice::count)> among{};
  std::size_t count = 0;
  for (auto each = std::to_underlying(first); each <= std::to_underlying(last); ++each)
    among[count++] = static_cast<Choice>(each);
  return weights_.pick(random_, std::span(among).first(count)).value_or(first);
}

Type Generator::new_number_type() {
  Type type;
  switch (pick(Choice::int32, Choice::float64)) {
    case Choice::narrow_integer:
      type.scalar = one_of({Scalar::i8, Scalar::u8, Scalar::i16, Scalar::u16});
      break;
    case Choice::int64: type.scalar = one_of({Scalar::i64, Scalar::u64}); break;
    case Choice::float32: type.scalar = Scalar::f32; break;
    case Choice::float64: type.scalar = Scalar::f64; break;
    default: type.scalar = one_of({Scalar::i32, Scalar::u32});
  }
  if (chance(Choice::vector))
    type.lanes = chance(Choice::three_lanes) ? 3 : one_of<std::uint8_t>({2, 2, 4, 4, 8, 16});
  return type;
}

Scalar Generator::integer_scalar() {
  const Scalar type = number_type().scalar;
  return is_float(type) ? Scalar::i32 : type;
}

Type Generator::member_type(Pointers pointers) {
  const Type element = number_type();
  if (pointers == Pointers::allowed && chance(Choice::pointer_member)) {
    const Space space =
        one_of({Space::private_memory, Space::private_memory, Space::local, Space::global, Space::constant});
    const bool read_only = space == Space::constant || (space == Space::global && one_in(2));
    return pointer_to(element, space, read_only,
                      read_only || space == Space::private_memory ? 1 + below(3) : 1);
  }
  if (!program_.records.empty() && one_in(4)) {
    const Type inner{.record = static_cast<std::int8_t>(below(program_.records.size()))};
    if (pointers == Pointers::allowed || !holds_pointer(inner)) return inner;
  }
  return one_in(3) ? array_of(element, 1 + below(4)) : element;
}

Type Generator::record_type(Choice kind, Pointers pointers) {
  Record record{.is_union = kind == Choice::overlay};
  for (std::size_t index = 0; index < program_.records.size(); ++index) {
    const Type known{.record = static_cast<std::int8_t>(index)};
    const bool fits = program_.record_of(known).is_union == record.is_union &&
                      (pointers == Pointers::allowed || !holds_pointer(known));
    if (fits && (program_.records.size() >= most_records || one_in(2))) return known;
  }
  // Each member of a union fills it, since a store leaves the bytes beyond its member unspecified.
  const std::size_t union_size = one_of<std::size_t>({4, 8, 16});
  for (std::size_t count = record.is_union ? 2 + below(2) : 1 + below(4); count > 0; --count) {
    if (!record.is_union) {
      record.members.push_back(member_type(pointers));
      continue;
    }
    const std::size_t bytes = std::min<std::size_t>(1U << below(4), union_size);
    const Type unit{integer_type(bytes, one_in(2))};
    const std::size_t units = union_size / bytes;
    record.members.push_back(units == 1               ? unit
                             : chance(Choice::vector) ? Type{unit.scalar, static_cast<std::uint8_t>(units)}
                                                      : array_of(unit, units));
  }
  if (!record.is_union && chance(Choice::aligned)) record.alignment = 8U << below(5);
  program_.records.push_back(std::move(record));
  return {.record = static_cast<std::int8_t>(program_.records.size() - 1)};
}

bool Generator::holds_pointer(const Type& type) const {
  if (type.points_to != Space::none) return true;
  return type.record >= 0 &&
         std::ranges::any_of(program_.record_of(type).members,
                             [this](const Type& member) { return holds_pointer(member); });
}

std::uint64_t Generator::constant_bits(Scalar type) {
  if (is_float(type)) {
    const double magnitude = one_in(2) ? one_of({0.0, 1.0, 2.0, 0.5}) : static_cast<double>(below(400)) / 8;
    return bits_of(type, one_in(3) ? -magnitude : magnitude);
  }
  std::uint64_t bits = random_.bits();
  switch (below(8)) {
    case 0: bits = one_of({all_ones(type), top_bit(type), top_bit(type) - 1, all_ones(type) - 1}); break;
    case 1: bits = (std::uint64_t{1} << below(8 * size_of(type))) - bits % 2; break;
    case 2: bits %= 256; break;
    case 3:
    case 4:
    case 5: bits %= 8; break;
    default: break;
  }
  return bits & all_ones(type);
}

Node Generator::new_variable(Type type, Storage storage) {
  Variable variable{type, storage};
  // An odd count, so that neighbouring vectors and records differ.
  if (storage != Storage::automatic && storage != Storage::local) {
    for (std::size_t count = type.is_scalar() ? 1 : 11; count > 0; --count)
      variable.values.push_back(constant_bits(type.scalar));
  }
  program_.variables.push_back(std::move(variable));
  return {Op::variable, type, program_.variables.size() - 1};
}

Node Generator::argument_with(std::uint64_t value) {
  Node argument = new_variable({}, Storage::argument);
  program_.variables.back().values = {value};
  return argument;
}

/// A variable that lasts as long as the function, and holds `extent` elements that a work-item may use.
Generator::Place Generator::new_place(Choice where, Type element, std::size_t extent) {
  // The prologue runs before all that is in scope.
  auto scope = std::exchange(frame_.scope, {});
  auto counter = std::exchange(frame_.counter, std::nullopt);
  Place place{.addressable = true};
  const auto own_element = [&](std::uint32_t length, Storage storage, Id item) {
    return make(Op::index, element, 0, {new_variable(array_of(element, length), storage), id(item)});
  };
  const Type several = array_of(element, extent + 1 + below(5));
  if (where == Choice::input) {
    place = {new_variable(several, Storage::input), Space::global, true, true, true};
  } else if (where == Choice::constant_memory) {
    const Storage storage = in_kernel() && one_in(3) ? Storage::constant_input : Storage::table;
    place = {new_variable(several, storage), Space::constant, true, true, true};
  } else if (where == Choice::struct_argument) {
    place.node = new_variable(element, Storage::argument);
    place.read_only = place.is_uniform = !one_in(3);
  } else if (where == Choice::global_memory) {
    place.node = own_element(Type::all_items, Storage::buffer, Id::flat_global);
    place.space = Space::global;
  } else if (where == Choice::local_memory) {
    place.node = own_element(Type::group_items, Storage::local, Id::flat_local);
    place.space = Space::local;
    frame_.prologue.push_back(make(Op::assign, {}, 0, {place.node, value_of(element, 0)}));
  } else {
    const Type type = extent > 1 ? array_of(element, extent) : element;
    place.node = new_variable(type, Storage::automatic);
    frame_.prologue.push_back(make(Op::declare, type, place.node.value, {initialiser(type, 0)}));
  }
  frame_.scope = std::move(scope);
  frame_.counter = std::move(counter);
  return frame_.lasting.emplace_back(std::move(place));
}

Generator::Place Generator::some_new_place() {
  Choice where = pick(Choice::input, Choice::struct_argument);
  if (!in_kernel() && where != Choice::constant_memory) where = Choice::private_memory;
  const Choice kind =
      where == Choice::struct_argument ? Choice::structure : pick(Choice::number, Choice::pointer);
  const bool is_record = kind == Choice::structure || kind == Choice::overlay;
  return new_place(where, is_record ? record_type(kind, Pointers::excluded) : number_type());
}

/// Goes on to a part of an aggregate, or to what a pointer leads to.
void Generator::descend(Place& place) {
  const Type type = place.node.type;
  if (type.is_record()) {
    const Record& record = program_.record_of(type);
    const std::size_t member = below(record.members.size());
    place.in_union |= record.is_union;
    place.node = make(Op::member, record.members[member], member, {std::move(place.node)});
    return;
  }
  if (type.is_pointer())
    place = {std::move(place.node), type.points_to, type.read_only, false, true, false, true};
  place.node = make(Op::index, type.element(), 0, {std::move(place.node)});
  // A member of a union may be reinterpreted only where the access names the union.
  place.node.spelling = !place.in_union && one_in(type.is_pointer() ? 2 : 6) ? 1 : 0;
}

std::optional<Generator::Place> Generator::find_place(const Wanted& wanted) {
  const std::size_t count = frame_.lasting.size() + frame_.scope.size();
  for (int walk = 0; walk < walks_for_a_place && count > 0; ++walk) {
    const std::size_t index = below(count);
    Place place =
        index < frame_.scope.size() ? frame_.scope[index] : frame_.lasting[index - frame_.scope.size()];
    for (;; descend(place)) {
      if (wanted(place)) return place;
      if (place.node.type.is_number()) break;
    }
  }
  return std::nullopt;
}

/// Chooses the missing indexes. The last one leaves `extent` elements ahead.
Node Generator::indexed(Place place, std::size_t depth, Spread spread, std::size_t extent) {
  for (Node* node = &place.node; node->op == Op::index || node->op == Op::member; node = node->parts.data()) {
    if (!lacks_index(*node)) continue;
    const std::size_t bound = program_.bound_of(node->parts[0].type, std::exchange(extent, 1));
    if (bound <= 1 || one_in(3)) {
      node->parts.push_back(literal({}, static_cast<std::int64_t>(below(std::max(bound, 1UZ)))));
    } else if (frame_.counter && spread == Spread::any && one_in(2)) {
      node->parts.push_back(cast(*frame_.counter, {}));
    } else {
      node->parts.push_back(depth == 0 || one_in(2) ? work_item_value(spread)
                                                    : number({}, depth - 1, spread));
    }
  }
  return std::move(place.node);
}

/// A pointer of whatever type there is something to point to.
Node Generator::some_pointer() {
  const Wanted fits = [&](const Place& place) {
    const Type& type = place.node.type;
    return place.addressable && !place.in_union && (type.is_number() || (type.is_record() && one_in(2)));
  };
  std::optional<Place> place = one_in(3) ? std::nullopt : find_place(fits);
  if (!place) {
    place = some_new_place();
    if (place->node.type.is_array()) descend(*place);
  }
  const std::size_t extent =
      lacks_index(place->node) ? 1 + below(program_.bound_of(place->node.parts[0].type, 1)) : 1;
  Type type = pointer_to(place->node.type, place->space, place->read_only, extent);
  Node pointer = make(Op::address, type, 0, {indexed(*place, 1, Spread::any, extent)});

  const bool is_cast = chance(Choice::pointer_cast);
  // Only a character type may look into an object of another type.
  if (is_cast && type.record < 0 && !is_float(type.scalar) && type.lanes != 3 && one_in(2))
    type = pointer_to({Scalar::u8}, type.points_to, type.read_only,
                      std::min(extent * program_.size_of(type.element()), 64UZ));
  if (program_.newest_language && type.points_to != Space::constant && chance(Choice::generic))
    type.points_to = Space::generic;
  if (!is_cast && type == pointer.type) return pointer;
  pointer = make(Op::pointer_cast, type, 0, {std::move(pointer)});
  pointer.spelling = is_cast ? static_cast<std::uint8_t>(below(4)) : 0;
  return pointer;
}

/// Only in the kernel, which can have a new variable in any address space.
Node Generator::pointer_of(const Type& type) {
  if (one_in(5)) {
    if (weights_[Choice::null_pointer] > 0)
      return make(Op::conditional, type, 0, {false_condition(), {Op::literal, type}, pointer_of(type)});
    return make(Op::conditional, type, 0, {condition(Spread::any), pointer_of(type), pointer_of(type)});
  }
  if (type.points_to == Space::generic) {
    Type named = type;
    named.points_to = type.extent > 1 || holds_pointer(type.element())
                          ? Space::private_memory
                          : one_of({Space::private_memory, Space::local, Space::global});
    return make(Op::pointer_cast, type, 0, {pointer_of(named)});
  }
  if (one_in(3)) {
    if (auto copied = find_place([&](const Place& each) { return each.node.type == type; }))
      return indexed(*copied, 1);
  }
  std::optional<Place> place = find_place([&](const Place& each) {
    const bool has_room = type.extent == 1 || (lacks_index(each.node) &&
                                               program_.bound_of(each.node.parts[0].type, type.extent) > 0);
    return each.node.type == type.element() && each.space == type.points_to && each.addressable &&
           !each.in_union && (type.read_only || !each.read_only) && has_room;
  });
  if (!place) {
    place = new_place(type.points_to == Space::constant ? Choice::constant_memory
                      : type.points_to == Space::local  ? Choice::local_memory
                      : type.points_to != Space::global ? Choice::private_memory
                      : type.read_only                  ? Choice::input
                                                        : Choice::global_memory,
                      type.element(), type.extent);
    if (place->node.type.is_array()) descend(*place);
  }
  // A work-item owns just one element of shared memory, so this has the interpreter refuse the kernel.
  if (type.extent > 1 && !lacks_index(place->node)) return {Op::literal, type};
  return make(Op::address, type, 0, {indexed(*place, 1, Spread::any, type.extent)});
}

/// For any type but an array.
Node Generator::value_of(const Type& type, std::size_t depth) {
  if (type.is_number()) return number(type, depth);
  if (type.is_pointer()) return pointer_of(type);
  const std::optional<Place> place = find_place([&](const Place& each) { return each.node.type == type; });
  return indexed(place ? *place : new_place(Choice::private_memory, type), depth);
}

Node Generator::initialiser(const Type& type, std::size_t depth) {
  if (type.is_number() || type.is_pointer()) return value_of(type, depth);
  std::vector<Type> parts(type.length, type.element());
  if (type.is_record()) parts = program_.record_of(type).members;
  if (type.is_record() && program_.record_of(type).is_union) parts.resize(1);
  if (!holds_pointer(type) && (parts.size() > 6 || one_in(4)))
    parts.resize(1 + below(std::min(parts.size(), 6UZ)));
  // A list of constants is compiled to a copy from a table.
  const bool of_constants = one_in(3);
  Node list{Op::list, type};
  for (const Type& part : parts)
    list.parts.push_back(of_constants && part.is_number() ? constant(part) : initialiser(part, 0));
  return list;
}

}  // namespace cruller::generated
