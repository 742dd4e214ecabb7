// The tables of queries. Whatever an answer's row says of its value, the size that it reports must fit its
// type, it must fill a buffer of that size and write nothing beyond, and a buffer one byte shorter is
// refused.
#pragma once

#include "suites/api/calls.hpp"

namespace cruller::api {

struct AnswerType {
  enum class Form { scalar, array, text };

  Form form;
  std::size_t element_size;
};

template <class T>
constexpr AnswerType one{AnswerType::Form::scalar, sizeof(T)};
template <class T>
constexpr AnswerType many{AnswerType::Form::array, sizeof(T)};
constexpr AnswerType text{AnswerType::Form::text, 1};
constexpr AnswerType handle = one<void*>;

struct Requirement {
  enum class Relation { any, equal, at_least, at_most, has_bits, elements, starts_with };

  Relation relation = Relation::any;
  Value value{};
  std::size_t count = 0;
};

constexpr Requirement is(Value value) { return {Requirement::Relation::equal, value}; }
/// The limits of the full profile. Other devices are not held to them.
constexpr Requirement at_least(Value value) { return {Requirement::Relation::at_least, value}; }
constexpr Requirement has_bits(Value value) { return {Requirement::Relation::has_bits, value}; }
constexpr Requirement at_most(Value value) { return {Requirement::Relation::at_most, value}; }
constexpr Requirement starts_with(const char* start) { return {Requirement::Relation::starts_with, start}; }
template <auto... items>
constexpr Requirement are{Requirement::Relation::elements, list<items...>, sizeof...(items)};
constexpr Requirement is_empty{Requirement::Relation::elements};
constexpr Requirement is_boolean = at_most(CL_TRUE);

struct Answer {
  InfoName name;
  AnswerType type;
  Requirement requirement{};
  int since = 120;
  /// If a device lacks this feature, the answer is 0 instead. That is required from 3.0 on.
  Condition feature = nullptr;
};

/// An object in one state, which is one case.
struct QueriedState {
  EntryPoint function;
  const char* name;
  std::initializer_list<Value> arguments;  ///< Those before the query's name.
  std::initializer_list<Answer> answers;
  std::span<const Answer> shared_answers{};
};

void check_answer(Fixture& f, EntryPoint function, std::span<const Value> arguments, const Answer& answer);
void add_states(Rules& rules, std::span<const QueriedState> states, float cost = 1);

}  // namespace cruller::api
