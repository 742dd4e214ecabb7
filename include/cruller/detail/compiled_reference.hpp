// Compiles a row's reference into the plain functions that the engine calls.
#pragma once

#include <type_traits>
#include <utility>

#include "cruller/detail/vectorised.hpp"
#include "cruller/reference.hpp"

namespace cruller {
namespace detail {

/// The columns on which the narrow form of a reference works.
template <class T>
struct alignas(64) Block {
  static constexpr std::int64_t plain = 0;
  static constexpr std::int64_t ambiguous = 1;  ///< `value` is right, and the wide form knows more.
  static constexpr std::int64_t unjudged = 2;
  static constexpr std::int64_t scaled = 3;  ///< Plain, but for a `scale` that is neither 0 nor 1.

  T arguments[max_arguments][block_size];
  T value[block_size];
  // These are written only by a reference that is `partial`, and the scale only for reals.
  std::int64_t state[block_size];
  T scale[block_size];
};

template <class T>
void store(const Answer<T>& answer, Block<T>& block, std::size_t i) {
  const bool same =
      __builtin_bit_cast(std::int64_t, answer.value) == __builtin_bit_cast(std::int64_t, answer.other);
  const std::int64_t if_same = answer.scale == 1 ? block.plain : block.scaled;
  block.value[i] = answer.value;
  block.state[i] =
      answer.defined ? ((same & (answer.scale != 0)) ? if_same : block.ambiguous) : block.unjudged;
  if constexpr (std::is_floating_point_v<T>) block.scale[i] = answer.scale;
}

template <class T, std::size_t>
using Repeat = T;

template <class Function, class T, class... Lead, std::size_t... I>
constexpr bool takes(std::index_sequence<I...>) {
  return std::is_invocable_v<Function, Lead..., Repeat<T, I>...>;
}

/// How many numbers a function takes after `Lead`, or 0.
template <class Function, class T, std::size_t Count, class... Lead>
constexpr std::size_t arity() {
  if constexpr (Count > max_arguments) {
    return 0;
  } else if constexpr (takes<Function, T, Lead...>(std::make_index_sequence<Count>())) {
    return Count;
  } else {
    return arity<Function, T, Count + 1, Lead...>();
  }
}

template <class Function, class Wide>
struct Adapter {
  static_assert(std::is_empty_v<Function>, "a reference is a lambda that captures nothing");
  static constexpr bool takes_call = arity<Function, Wide, 1>() == 0;
  static constexpr std::size_t count = [] {
    if constexpr (takes_call) return arity<Function, Wide, 1, Call>();
    if constexpr (!takes_call) return arity<Function, Wide, 1>();
  }();
  static_assert(count > 0, "a reference takes one to four numbers, after an optional `const Call&`");
  using Indices = std::make_index_sequence<count>;

  template <class T, std::size_t... I>
  static auto invoke(const Call& call, const T* arguments, std::size_t stride, std::index_sequence<I...>) {
    if constexpr (takes_call) return Function{}(call, arguments[I * stride]...);
    if constexpr (!takes_call) return Function{}(arguments[I * stride]...);
  }

  static constexpr bool partial =
      std::is_class_v<decltype(invoke<Wide>(std::declval<Call>(), nullptr, 0, Indices()))>;

  template <class T>
  static Answer<T> answer(const Call& call, const T* arguments) {
    const auto result = invoke(call, arguments, 1, Indices());
    if constexpr (partial) {
      return {static_cast<T>(result.value), static_cast<T>(result.other), result.defined,
              static_cast<T>(result.scale)};
    } else if constexpr (std::is_same_v<decltype(result), const bool>) {
      const T true_value = call.vector ? -1 : 1;
      return {result ? true_value : 0};
    } else {
      return {static_cast<T>(result)};
    }
  }

  template <class T, std::size_t... I>
  static void fill(const Call call, Block<T>& block, std::index_sequence<I...>) {
    for (std::size_t i = 0; i < block_size; ++i) {
      const T arguments[] = {block.arguments[I][i]...};
      const Answer<T> result = answer(call, arguments);
      if constexpr (partial) store(result, block, i);
      if constexpr (!partial) block.value[i] = result.value;
    }
  }

  template <class T>
  static void block(const Call& call, Block<T>& columns) {
    vectorised([&] { fill(call, columns, Indices()); });
  }
};

template <class Function>
struct WholeVectorAdapter {
  static_assert(std::is_empty_v<Function>, "a reference is a lambda that captures nothing");

  template <class T>
  static Answer<T> answer(const Call& call, const T* lanes) {
    return Function{}(call, Lanes<T>{lanes});
  }

  template <class T>
  static void block(const Call& call, Block<T>& columns) {
    with_count(static_cast<std::size_t>(call.width), [&](auto width) {
      // No more than two floating-point lanes fit in 32 bits.
      if constexpr (width <= 2 || std::is_integral_v<T>) {
        vectorised([&] {
          Call fixed = call;
          fixed.width = width;
          fill(fixed, columns);
        });
      }
    });
  }

  template <class T>
  static void fill(const Call call, Block<T>& block) {
    CRULLER_INDEPENDENT_TURNS
    for (std::size_t i = 0; i < block_size; ++i)
      store<T>(Function{}(call, Lanes<T>{&block.arguments[0][0] + i, block_size}), block, i);
  }
};

}  // namespace detail

/// A compiled reference: either the two forms on reals or the two on integers.
struct Reference {
  std::size_t arity = 0;
  bool partial = false;  ///< It returns an `Answer`.
  Answer<Real> (*real)(const Call&, const Real*) = nullptr;
  Answer<Integer> (*integer)(const Call&, const Integer*) = nullptr;
  /// These are used only where the arguments have at most 32 bits between them.
  void (*real_block)(const Call&, detail::Block<double>&) = nullptr;
  void (*integer_block)(const Call&, detail::Block<std::int64_t>&) = nullptr;
};

template <class Function>
Reference real_reference(Function /*function*/) {
  using Adapter = detail::Adapter<Function, Real>;
  Reference reference{.arity = Adapter::count, .partial = Adapter::partial};
  reference.real = Adapter::template answer<Real>;
  // Three floating-point arguments never fit in 32 bits.
  if constexpr (Adapter::count <= 2) reference.real_block = Adapter::template block<double>;
  return reference;
}

template <class Function>
Reference integer_reference(Function /*function*/) {
  using Adapter = detail::Adapter<Function, Integer>;
  return {.arity = Adapter::count,
          .partial = Adapter::partial,
          .integer = Adapter::template answer<Integer>,
          .integer_block = Adapter::template block<std::int64_t>};
}

/// `T` is `Real` or `Integer`.
template <class T, class Function>
Reference whole_vector_reference(Function /*function*/) {
  using Adapter = detail::WholeVectorAdapter<Function>;
  Reference reference{.arity = 1, .partial = true};
  if constexpr (std::is_same_v<T, Real>) {
    reference.real = Adapter::template answer<Real>;
    reference.real_block = Adapter::template block<double>;
  } else {
    reference.integer = Adapter::template answer<Integer>;
    reference.integer_block = Adapter::template block<std::int64_t>;
  }
  return reference;
}

}  // namespace cruller
