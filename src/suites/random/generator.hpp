// Grows a kernel from the top down, and makes each variable and function at the moment that it is needed.
//
// Its rules avoid most of what is undefined. Loops count to small bounds. A barrier stands only where the
// whole group gets together. A pointer leads to what outlives it, and in shared memory to the work-item's own
// element. One array is exchanged between work-items, and only a barrier changes how it may be used. What the
// rules miss, the interpreter refuses, and `generate` then starts again.
//
// The arguments of a C++ call have no fixed order, so no two of them may draw random numbers.
#pragma once

#include <set>

#include "suites/random/operations.hpp"
#include "suites/random/themes.hpp"

namespace cruller::generated {

class Generator {
 public:
  Generator(const Weights& weights, Random& random) : weights_(weights), random_(random) {}

  Program generate();

 private:
  /// Whether a value must be the same for all work-items of a group.
  enum class Spread : std::uint8_t { any, uniform };

  /// An object that the kernel can name.
  struct Place {
    Node node;  ///< An index node that has no index yet gets one from `indexed`.
    Space space = Space::private_memory;
    bool read_only = false;
    bool is_uniform = false;
    bool addressable = false;
    bool in_union = false;
    bool behind_pointer = false;
  };
  using Wanted = std::function<bool(const Place&)>;

  /// The function that is being written.
  struct Frame {
    std::size_t nesting = 0;  ///< 0 for the kernel.
    bool is_pure = false;
    std::optional<Type> result;
    bool some_have_left = false;
    std::vector<Node> prologue;  ///< Sets up the variables that were made on demand.
    std::vector<Place> lasting;  ///< Those, and the parameters.
    std::vector<Place> scope;
    std::optional<Node> counter;  ///< Of the innermost loop.
  };

  /// Who may take a jump without leaving the others at a barrier.
  enum class Takers : std::uint8_t { nobody, whole_group, anybody };

  /// Where a statement stands.
  struct Position {
    std::size_t depth = 0;
    bool converged = true;  ///< If one work-item of a group gets here, all do.
    Takers may_break = Takers::nobody;
    Takers may_continue = Takers::nobody;
    Takers may_return = Takers::anybody;
  };

  /// How the exchanged array may be used until the next barrier.
  enum class Phase : std::uint8_t { own_element, read_any, atomic };

  std::size_t below(std::size_t count) { return random_.below(count); }
  bool one_in(std::size_t count) { return below(count) == 0; }
  bool chance(Choice choice) { return below(16) < weights_[choice]; }
  /// One of the choices from `first` to `last`; `first` if all are off.
  Choice pick(Choice first, Choice last);
  template <class T>
  T one_of(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }
  bool in_kernel() const { return frame_.nesting == 0; }
  /// Compile time grows with the depth and the number of calls.
  bool may_call() const { return frame_.nesting < 2 && program_.functions.size() < 4; }

  // generate_data.cpp
  Type new_number_type();
  Type number_type() { return palette_[below(palette_.size())]; }
  Scalar integer_scalar();
  enum class Pointers : std::uint8_t { excluded, allowed };
  Type record_type(Choice kind, Pointers pointers);
  Type member_type(Pointers pointers);
  bool holds_pointer(const Type& type) const;
  std::uint64_t constant_bits(Scalar type);
  Node new_variable(Type type, Storage storage);
  Node argument_with(std::uint64_t value);
  Place new_place(Choice where, Type element, std::size_t extent = 1);
  Place some_new_place();
  std::optional<Place> find_place(const Wanted& wanted);
  void descend(Place& place);
  Node indexed(Place place, std::size_t depth, Spread spread = Spread::any, std::size_t extent = 1);
  Node some_pointer();
  Node pointer_of(const Type& type);
  Node value_of(const Type& type, std::size_t depth);
  Node initialiser(const Type& type, std::size_t depth);

  // generate_expressions.cpp
  Node constant(const Type& type);
  Node work_item_value(Spread spread);
  Node leaf(const Type& type, std::size_t depth, Spread spread);
  Node swizzled(Node vector, std::uint8_t lanes);
  Node adapted(Node value, const Type& type);
  Node number(const Type& type, std::size_t depth, Spread spread = Spread::any);
  Node operation(Operation::Group group, Type type, std::size_t depth, Spread spread);
  Node composed(const Type& type, std::size_t depth, Spread spread);
  Node condition(Spread spread);
  Node false_condition();
  Node small_number(Scalar type, std::int64_t limit, Spread spread);
  /// `converged` is that of the call's position. A pure function has none.
  Node call(std::optional<Type> result, std::optional<bool> converged);

  // generate_statements.cpp
  void choose_shape();
  Node function_body(const Position& position, std::size_t statements);
  Node block(Position position, std::size_t statements);
  void statement(Node& into, const Position& position);
  Node declared(Node value, const Position& position);
  void declare(Node& into, const Position& position);
  void use_newest(Node& into, const Position& position);
  Node assign(std::optional<Node> operand = std::nullopt);
  void overlapping_stores(Node& into);
  void observe(Node& into, const Place& place);
  Spread spread_at(Position& position);
  Node branch(Position position);
  Node loop(Position position);
  Node selection(Position position);
  Node conditional_jump(Position position, Op kind);
  Node jump(Op kind);
  Node untaken(Position position);
  Node barrier(std::uint64_t fences);
  void enter_phase(Node& into, Phase phase);
  Node publish(Position position);
  void exchange(Node& into, const Position& position);
  Node atomic_on(Node place, std::size_t operation);
  Node counter_update(Choice kind);

  Weights weights_;
  Random& random_;
  Program program_;
  std::vector<Type> palette_;  ///< The few types of number that this kernel uses.
  Frame frame_;
  std::size_t statements_left_ = 0;
  std::size_t next_word_ = 0;
  std::set<std::size_t> uniform_parameters_;
  std::set<std::size_t> converged_functions_;  ///< They may hold barriers.
  std::optional<Node> exchanged_;
  Phase phase_ = Phase::own_element;
  std::size_t atomic_operation_ = 0;  ///< The one that commutes with itself on the exchanged array.
};

}  // namespace cruller::generated
