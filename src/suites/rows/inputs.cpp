#include "suites/rows/inputs.hpp"

#include <array>
#include <numeric>

#include "numeric/values.hpp"

namespace cruller::rows {
namespace {

using Bits = std::vector<std::uint64_t>;

/// How many special values of each argument are crossed, by the number of arguments.
constexpr std::array<std::size_t, max_arguments + 1> crossed_values{0, 64, 42, 15, 6};
/// Constant memory is small, and each literal call is compiled by itself.
constexpr std::size_t constant_inputs = 64;
constexpr std::size_t literal_inputs = 8;
/// The same beside a literal or repeated operand, by the number of other arguments.
constexpr std::array<std::size_t, max_arguments> crossed_beside_operand{0, 64, 8, 2};
/// Kernels mostly have vectors of 32-bit types. To save compile time, the others get only the likeliest
/// literals.
constexpr std::size_t literals_of_rare_vectors = 10;
/// The literal vectors with unequal lanes that a function which mixes lanes gets, and how many values they
/// use.
constexpr std::size_t mixed_literals = 8;
/// Random inputs come in runs that can fill the widest vector beside one scalar argument.
constexpr std::size_t run_length = 16;

/// Tells apart NaN, and of each sign: zero, denormal, normal and overflow.
int class_of(const FloatFormat& format, Real value) {
  if (std::isnan(value)) return 0;
  const Real size = std::fabs(value);
  const int range = size > format.max()                                                ? 4
                    : size >= format.min_normal                                        ? 3
                    : size > static_cast<Real>(format.min_normal) * format.epsilon / 2 ? 2
                                                                                       : 1;
  return std::signbit(value) ? -range : range;
}

class Generator {
 public:
  Generator(const TestedFunction& function, Random random)
      : function_(function), row_(*function.overload.row), rule_(function.rules.front()), random_(random) {
    for (const Parameter& parameter : function.arguments)
      parameters_.insert(parameters_.end(), parameter.span, parameter);
    inputs_.columns = parameters_.size();
    input_.resize(parameters_.size());
  }

  Inputs take() { return std::move(inputs_); }

  void add_default() {
    const CallStyle style = function_.overload.style;
    if (style == CallStyle::one_literal || style == CallStyle::repeated) return add_operand_runs();
    if (row_.whole_vector) {
      add_special_vectors();
    } else {
      adds_overflows_ =
          rule_.has_custom && rule_.output->reference.integer != nullptr && style != CallStyle::all_literal;
      add_crossed(0);
      adds_overflows_ = false;
    }
    if (style == CallStyle::all_literal) return keep_a_few();
    const int bits = function_.overload.input_bits();
    const bool small = function_.overload.space == Space::constant;
    if (small) {
      add_random(constant_inputs);
      inputs_.bits.resize(std::min(inputs_.bits.size(), constant_inputs * inputs_.columns));
      return;
    }
    const bool has_regions = rule_.output->reference.real != nullptr && is_float(rule_.type) &&
                             !row_.whole_vector &&
                             (rule_.output->bounds.single != 0 || parameters_.size() > 1);
    if (has_regions) find_borders();
    close_directed();
    if (parameters_.size() == 1 && bits <= 16) return add_every_value(bits);
    for (const auto& [border, column] : borders_) {
      for (int turn = 0; turn < 16; ++turn) {
        input_ = border;
        input_[column] = random_near(parameters_[column].type, border[column], random_);
        add();
      }
    }
    add_random(row_.whole_vector || row_.access.kind != Access::Kind::none ? 1024
               : has_regions                                               ? 4096
                                                                           : 2048);
  }

  void add_random(std::size_t count) {
    const std::size_t wanted = inputs_.size() + count;
    for (std::size_t tries = 0; tries < 16 * count && inputs_.size() < wanted; ++tries) {
      draw(tries % run_length == 0);
      add();
    }
  }

  void add_numbered(std::uint64_t number) {
    for (std::size_t column = 0; column < parameters_.size(); ++column) {
      input_[column] = number & all_ones(parameters_[column].type);
      number >>= bits_in(parameters_[column].type);
    }
    add();
  }

 private:
  /// Adds `input_`, unless no result of it is defined: it might then spoil its neighbours. The few overflows
  /// among the directed inputs are enough for a note.
  void add() {
    const Overload& overload = function_.overload;
    if (overload.style == CallStyle::repeated) {
      const auto from = std::span(input_).subspan(overload.column_of(overload.repeats));
      operand_.assign_range(from.first(function_.arguments[overload.operand].span));
    }
    std::ranges::copy(operand_, std::span(input_).subspan(operand_column_).begin());
    const auto defines = [&](const Rule& rule) { return rule.defines(input_); };
    if (row_.runs_undefined || adds_overflows_ || std::ranges::any_of(function_.rules, defines)) {
      inputs_.bits.insert(inputs_.bits.end(), input_.begin(), input_.end());
    }
  }

  Bits directed_values(Scalar type) const {
    const bool unary = parameters_.size() == 1;
    Bits values = special_values(type);
    values.resize(std::min(values.size(), crossed_values[row_.whole_vector ? 3 : parameters_.size()]));
    for (const Real value : row_.values) {
      if (is_float(type) || value == std::trunc(value)) add_neighbours(values, type, value, unary ? 1 : 0);
    }
    if (unary) {
      const Bits landmarks = landmark_values(type, rule_.type);
      values.insert(values.end(), landmarks.begin(), landmarks.end());
    }
    drop_repeats(values);
    return values;
  }

  void add_crossed(std::size_t column) {
    if (column == parameters_.size()) return add();
    if (directed_.size() == column) directed_.push_back(directed_values(parameters_[column].type));
    for (std::size_t index = 0; index < directed_[column].size(); ++index) {
      input_[column] = directed_[column][index];
      add_crossed(column + 1);
    }
  }

  void add_operand_runs() {
    const Overload& overload = function_.overload;
    const Parameter& operand = function_.arguments[overload.operand];
    Bits values = literal_values(operand.type);
    // A compiler that inlines each lane of a long function takes minutes over the whole list.
    const bool is_long = overload.may_hang() || (overload.row->group == "math" && overload.is_approximated());
    if (overload.widths.front() > 1 && (size_of(overload.type) != 4 || is_long))
      values.resize(literals_of_rare_vectors);
    if (overload.style == CallStyle::repeated) values.resize(1);
    for (const std::uint64_t value : values) {
      operand_.assign(operand.span, value);
      add_operand_run();
    }
    for (std::size_t turn = 0; operand.span > 1 && values.size() > 1 && turn < mixed_literals; ++turn) {
      for (std::uint64_t& lane : operand_) lane = values[random_.below(mixed_literals)];
      add_operand_run();
    }
    inputs_.run = inputs_per_operand;
    inputs_.directed = inputs_.size();
  }

  /// The inputs for one value of `operand_`; none if no result with it is judged.
  void add_operand_run() {
    const std::size_t first = inputs_.size();
    const Scalar type = parameters_[operand_column_].type;
    const std::uint64_t literal = operand_.front();
    directed_.clear();
    for (const Parameter& parameter : parameters_) {
      Bits& values = directed_.emplace_back(special_values(parameter.type));
      values.resize(std::min(values.size(), crossed_beside_operand[function_.arguments.size() - 1]));
      if (parameter.type == type) add_neighbours(values, type, value_of(type, literal), 1);
    }
    if (row_.whole_vector) {
      for (std::size_t index = 0; index < crossed_values[3]; ++index) {
        for (std::size_t column = 0; column < parameters_.size(); ++column)
          input_[column] = special_values(parameters_[column].type)[index];
        add();
      }
    } else {
      directed_[operand_column_] = {literal};
      add_crossed(0);
    }
    for (std::size_t tries = 0;
         tries < 16 * inputs_per_operand && inputs_.size() < first + inputs_per_operand; ++tries) {
      draw(true);
      const std::size_t column = random_.below(parameters_.size());
      if (tries % 2 == 0 && parameters_[column].type == type)
        input_[column] = random_near(type, literal, random_);
      add();
    }
    bool judged = false;
    for (std::size_t index = first; index < inputs_.size() && !judged; ++index)
      judged = rule_.judges(inputs_[index]);
    Bits& bits = inputs_.bits;
    const std::size_t end = (first + (judged ? inputs_per_operand : 0)) * inputs_.columns;
    for (std::size_t at = first * inputs_.columns; bits.size() < end; ++at) bits.push_back(bits[at]);
    bits.resize(end);
  }

  /// Vectors that hold one special value throughout, or in one lane among others.
  void add_special_vectors() {
    const Bits values = directed_values(parameters_.front().type);
    const auto special = [&](std::size_t column, std::size_t index) {
      return parameters_[column].type == parameters_.front().type
                 ? values[index]
                 : special_values(parameters_[column].type)[index];
    };
    const std::size_t first_span = function_.arguments.front().span;
    for (std::size_t first = 0; first < values.size(); ++first) {
      for (std::size_t rest = 0; rest < (first_span < parameters_.size() ? values.size() : 1); ++rest) {
        for (std::size_t column = 0; column < parameters_.size(); ++column) {
          input_[column] = special(column, column < first_span ? first : rest);
        }
        add();
      }
    }
    for (std::size_t odd = 0; odd < parameters_.size(); ++odd) {
      for (std::size_t index = 0; index < values.size(); ++index) {
        draw(true);
        input_[odd] = special(odd, index);
        add();
        // The first three special values are the plainest backgrounds; `all` needs the third, -1.
        for (std::size_t column = 0; column < parameters_.size(); ++column) {
          if (column != odd) input_[column] = special(column, index % 3);
        }
        add();
      }
    }
  }

  void draw(bool new_scalars) {
    const std::uint64_t kind = random_.below(16);
    for (std::size_t column = 0; column < parameters_.size(); ++column) {
      const Scalar type = parameters_[column].type;
      if (parameters_[column].broadcast && !new_scalars) continue;
      const std::size_t earlier = column == 0 ? 0 : random_.below(column);
      const bool related =
          column > 0 && parameters_[earlier].type == type && (kind < 4 || (row_.whole_vector && kind < 10));
      if (!related) {
        input_[column] =
            kind == 15 && random_.below(2) == 0 ? any_special(type) : random_value(type, random_);
        continue;
      }
      input_[column] = kind == 0 ? input_[earlier] : random_near(type, input_[earlier], random_);
      if (is_float(type) && random_.below(4) == 0) input_[column] ^= top_bit(type);
    }
    // A product that all but cancels, which tells a fused multiply-add from two roundings.
    const Scalar type = parameters_.back().type;
    if (kind == 4 && parameters_.size() == 3 && is_float(type) && !parameters_.back().broadcast) {
      const Real product =
          value_of(parameters_[0].type, input_[0]) * value_of(parameters_[1].type, input_[1]);
      input_[2] = bits_of(type, round_to(format_of(type), -product, Rounding::nearest_even));
    }
  }

  std::uint64_t any_special(Scalar type) {
    return special_values(type)[random_.below(special_values(type).size())];
  }

  int class_at(std::size_t column, std::uint64_t key) {
    input_[column] = bits_at(parameters_[column].type, key);
    return class_of(rule_.format, rule_.exact(input_));
  }

  /// Bisects one argument for a point where the result changes class, and adds the inputs around it.
  void bisect(std::size_t column, std::uint64_t low, std::uint64_t high) {
    const int low_class = class_at(column, low);
    if (low_class == class_at(column, high)) return;
    while (high - low > 1) {
      const std::uint64_t middle = low + (high - low) / 2;
      (class_at(column, middle) == low_class ? low : high) = middle;
    }
    const Scalar type = parameters_[column].type;
    for (const std::uint64_t key : {low - 1, low, high, high + 1}) {
      input_[column] = bits_at(type, key & all_ones(type));
      add();
    }
    borders_.emplace_back(input_, column);
  }

  /// A function's hard regions are where its result overflows, underflows, changes sign or becomes NaN.
  void find_borders() {
    if (parameters_.size() == 1) {
      Bits keys = directed_.front();
      for (std::uint64_t& key : keys) key = order_key(parameters_[0].type, key);
      std::ranges::sort(keys);
      for (std::size_t index = 1; index < keys.size(); ++index) {
        // One bisection finds one border, and a result may pass through several classes.
        for (std::uint64_t low = keys[index - 1], turn = 0; turn < 3 && low + 1 < keys[index]; ++turn) {
          const std::size_t known = borders_.size();
          bisect(0, low, keys[index]);
          if (borders_.size() == known) break;
          low = order_key(parameters_[0].type, input_[0]) - 1;
        }
      }
      return;
    }
    for (std::size_t turn = 0; turn < 256 && borders_.size() < 48; ++turn) {
      const std::size_t column = turn % parameters_.size();
      const Scalar type = parameters_[column].type;
      draw(true);
      const std::uint64_t from = order_key(type, input_[column]);
      const std::uint64_t to = order_key(type, random_value(type, random_));
      if (!parameters_[column].broadcast) bisect(column, std::min(from, to), std::max(from, to));
    }
  }

  /// Puts the inputs that share their scalar arguments side by side, so that they can share a vector.
  void close_directed() {
    inputs_.directed = inputs_.size();
    if (std::ranges::none_of(parameters_, &Parameter::broadcast)) return;
    std::vector<std::size_t> order(inputs_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
      for (std::size_t column = 0; column < parameters_.size(); ++column) {
        if (parameters_[column].broadcast && inputs_[a][column] != inputs_[b][column]) {
          return inputs_[a][column] < inputs_[b][column];
        }
      }
      return false;
    });
    keep(order);
  }

  void keep(const std::vector<std::size_t>& indices) {
    Bits kept;
    for (const std::size_t index : indices)
      kept.insert(kept.end(), inputs_[index].begin(), inputs_[index].end());
    inputs_.bits = std::move(kept);
  }

  /// Half special and half ordinary inputs, all with a result that is judged.
  void keep_a_few() {
    const std::size_t special = inputs_.size();
    const std::size_t wanted =
        literal_inputs * (function_.overload.lanes(function_.overload.widths[0]) > 1 ? 2 : 1);
    add_random(32 * run_length);
    const bool in_runs = std::ranges::any_of(parameters_, &Parameter::broadcast);
    std::vector<std::size_t> chosen;
    for (std::size_t tries = 0, next = special; tries < 1024 && chosen.size() < wanted; ++tries) {
      const bool ordinary = in_runs || special == 0 || chosen.size() % 2 == 1;
      if (ordinary && next == inputs_.size()) break;
      const std::size_t index = ordinary ? next++ : random_.below(special);
      if (rule_.judges(inputs_[index]) || rule_.only_customary) chosen.push_back(index);
    }
    keep(chosen);
  }

  void add_every_value(int bits) {
    drop_repeats(inputs_.bits);
    inputs_.directed = inputs_.size();
    std::vector<bool> seen(std::size_t{1} << bits);
    for (const std::uint64_t value : inputs_.bits) seen[value] = true;
    // An odd multiplier reorders the values, so that the lanes of a vector are far apart.
    for (std::uint64_t turn = 0; turn < seen.size(); ++turn) {
      const std::uint64_t value = turn * 40503 % seen.size();
      if (!seen[value]) add_numbered(value);
    }
    inputs_.complete = true;
  }

  const TestedFunction& function_;
  const RowFacts& row_;
  const Rule& rule_;
  Random random_;
  std::vector<Parameter> parameters_;  ///< Of each column.
  std::vector<Bits> directed_;
  std::vector<std::pair<Bits, std::size_t>> borders_;  ///< An input, and the column that was bisected.
  bool adds_overflows_ = false;
  Bits operand_;  ///< The elements of the literal or repeated argument, which `add` puts into each input.
  std::size_t operand_column_ = function_.overload.column_of(function_.overload.operand);
  Bits input_;
  Inputs inputs_;
};

}  // namespace

Inputs default_inputs(const TestedFunction& function, std::uint64_t seed) {
  const Overload& overload = function.overload;
  // A case with few inputs gets the same under every seed, and so the list of those that fail stays the same.
  const bool seeded = overload.style == CallStyle::plain || overload.style == CallStyle::unoptimised;
  Generator generator(function, Random(seeded ? seed : 0, overload.name(overload.widths.front())));
  generator.add_default();
  return generator.take();
}

Inputs sampled_inputs(const TestedFunction& function, Random random, std::size_t count) {
  Generator generator(function, random);
  generator.add_random(count);
  return generator.take();
}

Inputs numbered_inputs(const TestedFunction& function, std::uint64_t first, std::size_t count) {
  Generator generator(function, Random(0));
  for (std::uint64_t number = first; number < first + count; ++number) generator.add_numbered(number);
  return generator.take();
}

}  // namespace cruller::rows
