#include "suites/api/queries.hpp"

#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "opencl/guarded_buffer.hpp"
#include "platform/files.hpp"

namespace cruller::api {
namespace {

using Form = AnswerType::Form;
using Relation = Requirement::Relation;

/// No answer in the tables is longer, so a larger size is one that was never written.
constexpr std::size_t longest_answer = mebibyte / 4;

bool has_full_limits(const Device& device) {
  return !device.embedded && device.type != CL_DEVICE_TYPE_CUSTOM;
}

void check_number(Fixture& f, std::uint64_t got, const Requirement& requirement, const std::string& name) {
  const std::uint64_t bound = f[requirement.value].bits;
  if (requirement.relation == Relation::equal) f.expect_equal(got, bound, name);
  if (requirement.relation == Relation::at_most) f.expect_between(got, 0, bound, name);
  if (!has_full_limits(f.device)) return;
  if (requirement.relation == Relation::at_least) f.expect_between(got, bound, UINT64_MAX, name);
  if (requirement.relation == Relation::has_bits)
    f.expect_of_answer((got & bound) == bound, name,
                       format("got {:#x}; required is each bit of {:#x}", got, bound));
}

void check_value(Fixture& f, std::string_view bytes, AnswerType type, const Requirement& requirement,
                 const std::string& name) {
  const char* const wanted = f[requirement.value];
  if (type.form == Form::scalar) {
    std::uint64_t number = 0;
    std::memcpy(&number, bytes.data(), std::min(bytes.size(), sizeof number));
    check_number(f, number, requirement, name);
  } else if (type.form == Form::text) {
    if (!f.expect_of_answer(bytes.contains('\0'), name, "the text has no terminating null")) return;
    const std::string_view got = bytes.substr(0, bytes.find('\0'));
    if (requirement.relation == Relation::any) return;
    const bool is_whole = requirement.relation == Relation::equal;
    f.expect_of_answer(
        is_whole ? got == wanted : got.starts_with(wanted), name,
        format("got \"{}\"; required is \"{}{}\"", printable(got), wanted, is_whole ? "" : "..."));
  } else if (requirement.relation == Relation::elements) {
    f.expect_of_answer(bytes == std::string_view(wanted, requirement.count * type.element_size), name,
                       "the elements are not those given");
  }
}

}  // namespace

void check_answer(Fixture& f, EntryPoint function, std::span<const Value> arguments, const Answer& answer) {
  const std::string name = constant_name(answer.name);
  Requirement requirement = answer.requirement;
  if (answer.feature != nullptr && !answer.feature(f)) requirement = since<300>(f) ? is(0) : Requirement();
  // The objects come first, so that the query is the last call before each check.
  f[requirement.value];
  const auto ask = [&](std::size_t size, void* value, std::size_t* size_ret) {
    std::vector<Word> words;
    for (const Value argument : arguments) words.push_back(f[argument]);
    words.insert(words.end(), {answer.name, size, value, size_ret});
    return function.call(f, words).status;
  };

  std::size_t size = SIZE_MAX;
  if (!f.expect_status(ask(0, nullptr, &size), CL_SUCCESS, name)) return;
  if (requirement.relation == Relation::elements &&
      !f.expect_equal(size, requirement.count * answer.type.element_size, "size of " + name))
    return;
  const std::size_t unit = answer.type.element_size;
  if (!f.expect_of_answer(
          answer.type.form == Form::scalar ? size == unit : size % unit == 0 && size <= longest_answer,
          "size of " + name, format("got {} bytes, for a type of {}", size, unit)))
    return;

  constexpr std::size_t guard_size = 64;
  constexpr auto poison = static_cast<char>(poison_byte);
  char* const place = f.memory(size + guard_size);
  std::fill_n(place, size + guard_size, poison);
  if (size > 1) f.expect_status(ask(size - 1, place, nullptr), CL_INVALID_VALUE, "short buffer for " + name);
  std::size_t filled = SIZE_MAX;
  if (!f.expect_status(ask(size, place, &filled), CL_SUCCESS, name)) return;
  f.expect(filled == size, "size of " + name,
           format("got {} bytes without a buffer, and {} with one", size, filled));
  f.expect(std::count(place + size, place + size + guard_size, poison) == guard_size, "end of " + name,
           "the call wrote beyond its buffer");
  // A sound driver's text may be longer, so a reproducer must leave it room.
  if (repro::recording() && answer.type.form == Form::text)
    ask(size + page_size, std::memset(f.memory(size + page_size), poison, size + page_size), nullptr);
  check_value(f, {place, size}, answer.type, requirement, name);
}

void add_states(Rules& rules, std::span<const QueriedState> states, float cost) {
  for (const QueriedState& state : states) {
    const auto run = [&state](Fixture& f) {
      for (const std::span<const Answer> answers : {std::span(state.answers), state.shared_answers}) {
        for (const Answer& answer : answers) {
          if (f.device.version >= answer.since) check_answer(f, state.function, state.arguments, answer);
        }
      }
    };
    rules.emplace_back(format("{}/{}", state.function.name, state.name), run, cost);
  }
}

}  // namespace cruller::api
