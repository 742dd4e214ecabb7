#include "suites/random/tree.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace cruller::generated {
namespace {

/// A device may have smaller pointers. That is never seen, since no object that holds one is cast or shared.
constexpr std::size_t pointer_size = 8;

std::size_t round_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

}  // namespace

Type Type::element() const {
  if (!is_array()) return {scalar, lanes, record};
  Type one = *this;
  one.length = 0;
  return one;
}

std::size_t Program::length_of(const Type& array) const {
  if (array.length == Type::group_items) return shape.group_items();
  return array.length == Type::all_items ? shape.all_items() : array.length;
}

std::size_t Program::bound_of(const Type& indexed, std::size_t extent) const {
  const std::size_t elements = indexed.is_array() ? length_of(indexed) : indexed.extent;
  return elements < extent ? 0 : elements - extent + 1;
}

std::size_t Program::size_of(const Type& type) const {
  if (type.is_array()) return length_of(type) * size_of(type.element());
  if (type.is_pointer()) return pointer_size;
  if (type.is_number()) return cruller::size_of(type.scalar) * (type.lanes == 3 ? 4 : type.lanes);
  const Record& record = record_of(type);
  return round_up(record.is_union ? size_of(record.members.front()) : offset_of(type, record.members.size()),
                  alignment_of(type));
}

std::size_t Program::alignment_of(const Type& type) const {
  if (type.is_array()) return alignment_of(type.element());
  if (!type.is_record()) return size_of(type);
  std::size_t alignment = record_of(type).alignment;
  for (const Type& member : record_of(type).members) alignment = std::max(alignment, alignment_of(member));
  return alignment;
}

std::size_t Program::offset_of(const Type& record, std::size_t member) const {
  if (record_of(record).is_union) return 0;
  const std::vector<Type>& members = record_of(record).members;
  std::size_t offset = 0;
  for (const Type& before : std::span(members).first(member))
    offset = round_up(offset, alignment_of(before)) + size_of(before);
  return member < members.size() ? round_up(offset, alignment_of(members[member])) : offset;
}

void Program::for_each_number(const Type& type, const std::function<void(const Type&, std::size_t)>& visit,
                              std::size_t offset) const {
  if (type.is_array()) {
    const std::size_t stride = size_of(type.element());
    for (std::size_t i = 0; i < length_of(type); ++i)
      for_each_number(type.element(), visit, offset + i * stride);
  } else if (type.is_record()) {
    const Record& record = record_of(type);
    for (std::size_t i = 0; i < (record.is_union ? 1 : record.members.size()); ++i)
      for_each_number(record.members[i], visit, offset + offset_of(type, i));
  } else {
    visit(type, offset);
  }
}

std::vector<std::size_t> Program::outer_variables() const {
  std::set<std::size_t> named;
  walk_all(*this, [&](const Node& node) {
    if (node.op == Op::variable && variables[node.value].storage != Storage::automatic)
      named.insert(node.value);
  });
  return {named.begin(), named.end()};
}

std::size_t Program::output_words() const {
  std::size_t words = 1;
  walk(functions.front().body, [&](const Node& node) {
    if (node.op == Op::output) words = std::max<std::size_t>(words, node.value + 1);
  });
  return words;
}

std::uint64_t initial_bits(const Variable& variable, Scalar type, std::size_t position) {
  const std::uint64_t value = variable.values[position % variable.values.size()];
  return is_float(type) && variable.type.record >= 0 ? bits_of(type, static_cast<std::int8_t>(value))
                                                     : value & all_ones(type);
}

Node literal(Type type, std::int64_t value) {
  const std::uint64_t bits = is_float(type.scalar)
                                 ? bits_of(type.scalar, static_cast<long double>(value))
                                 : static_cast<std::uint64_t>(value) & all_ones(type.scalar);
  return cast({Op::literal, {type.scalar}, bits}, type);
}

Node id(Id kind, std::size_t dimension) {
  return {Op::id, {}, std::to_underlying(kind) + id_dimension * dimension};
}

Node cast(Node number, Type type) {
  if (number.type.lanes != type.lanes && number.type.lanes > 1) {
    const Type lane{number.type.scalar};
    number = make(Op::swizzle, lane, 0, {std::move(number)});
  }
  if (number.type.scalar != type.scalar) {
    const Type converted = number.type.with(type.scalar);
    number = make(Op::convert, converted, 0, {std::move(number)});
  }
  return number.type.lanes == type.lanes ? number : make(Op::compose, type, 0, {std::move(number)});
}

Node output(Node scalar, Scalar word, std::size_t slot) {
  if (is_float(scalar.type.scalar)) {
    const Type bits = scalar.type.with_sign(false);
    scalar = make(Op::reinterpret, bits, 0, {std::move(scalar)});
  }
  return make(Op::output, {}, slot, {cast(std::move(scalar), {word})});
}

}  // namespace cruller::generated
