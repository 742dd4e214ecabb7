// The tables of calls. An entry gives one valid call of a function, which becomes the case `valid`, and rows
// that each make one thing wrong. A row's case is named after its first code: `invalid_value.past_end`. The
// rows that many functions have in common follow from the entry; see `add_calls`.
#pragma once

#include <array>
#include <tuple>
#include <type_traits>

#include "suites/api/objects.hpp"
#include "suites/api/rule.hpp"

namespace cruller::api {

struct Argument {
  std::string_view name;
  Value value;
  cl_int if_null = CL_SUCCESS;  ///< The code for a null pointer or a zero in its place, if that is an error.
};

/// The codes of all the conditions that a call meets. A driver may return any of them.
struct Codes {
  constexpr Codes(std::same_as<cl_int> auto... codes) : all{codes...}, count(sizeof...(codes)) {}

  std::array<cl_int, 4> all;
  std::size_t count;
};

struct Refusal {
  Codes codes;
  const char* detail;
  std::initializer_list<Argument> changes;
  Condition applies = nullptr;
};

struct Returned {
  cl_int status;
  bool has_object = false;
};

/// Calls a function with erased arguments. It adds `errcode_ret`, and gives a new object to the fixture.
template <class Object, class... Parameters>
Returned call_erased(Object (*function)(Parameters...), Fixture& f, std::span<const Word> words) {
  cl_int status = CL_SUCCESS;
  std::size_t next = 0;
  const auto take = [&]<class T>(std::type_identity<T>) {
    const Word word = next < words.size() ? words[next++] : Word(&status);
    if constexpr (std::is_pointer_v<T>) {
      return static_cast<T>(word);
    } else {
      return static_cast<T>(word.bits);
    }
  };
  if (words.size() + (std::is_pointer_v<Object> ? 1 : 0) != sizeof...(Parameters))
    throw std::logic_error("the table has the wrong number of arguments");
  // Braces keep the order of evaluation.
  struct Call {
    Call(Object (*function)(Parameters...), Parameters... arguments) : result(function(arguments...)) {}
    Object result;
  };
  const Object result = Call{function, take(std::type_identity<Parameters>())...}.result;
  if constexpr (std::is_pointer_v<Object>) {
    // What a refused call returns may be anything.
    if constexpr (!std::is_same_v<Object, void*>) {
      if (status == CL_SUCCESS || status == CL_LINK_PROGRAM_FAILURE) f.own(result);
    }
    return {status, result != nullptr};
  } else {
    return {result};
  }
}

struct EntryPoint {
  std::string_view name;
  Returned (*call)(Fixture&, std::span<const Word>);
};

#define CRULLER_API(function)                                                                          \
  EntryPoint {                                                                                         \
    #function, [](Fixture& f, std::span<const Word> words) { return call_erased(function, f, words); } \
  }

struct Traits {
  int since = 120;
  /// If it is a command. It then gets the arguments `wait_count`, `wait_list` and `event` at its end.
  cl_command_type command = 0;
  /// If it is optional. A device that lacks it must give CL_INVALID_OPERATION.
  Condition is_offered = nullptr;
  /// If it needs the compiler. A device that lacks one may say so, whatever else is wrong with the call.
  bool compiles = false;
};

/// A query gets the arguments `size`, `value` and `size_ret` after its `param_name`.
struct CallEntry {
  EntryPoint function;
  Traits traits;
  std::initializer_list<Argument> valid;
  std::initializer_list<Refusal> refusals{};
  std::span<const Refusal> shared_refusals{};
  std::span<const Refusal> more_shared_refusals{};
};

/// Beside an entry's own rows, these are added where they apply: a null for each argument with `if_null`; for
/// a query, an unknown name and a short buffer; for a command, each malformed wait list, an event or a memory
/// object of another context, an image for a buffer and the reverse, and a failed event if it blocks.
void add_calls(Rules& rules, std::span<const CallEntry> entries, float cost = 1);

/// Such as "clFlush/invalid_command_queue.no_queue".
std::string refusal_name(std::string_view function, cl_int code, std::string_view detail);

constexpr Argument in_context{"context", context, CL_INVALID_CONTEXT};
constexpr Argument on_device{"device", device, CL_INVALID_DEVICE};
constexpr Argument in_queue{"queue", queue, CL_INVALID_COMMAND_QUEUE};
constexpr Argument blocking{"blocking", CL_TRUE};
constexpr Argument no_callback{"callback", nullptr};
constexpr Argument no_user_data{"user_data", nullptr};
constexpr Argument memory_argument(std::string_view name, Object object) {
  return {name, object, CL_INVALID_MEM_OBJECT};
}
constexpr Argument required(std::string_view name, Value value) { return {name, value, CL_INVALID_VALUE}; }

/// No specification or extension gives these a meaning.
constexpr cl_uint unknown_name = 0x7ffffff1;
constexpr cl_bitfield unknown_flag = cl_bitfield{1} << 62;
/// An offset that a small size carries round to a small sum.
constexpr std::size_t wrapping = SIZE_MAX - 3;

/// A callback of any type that does nothing.
inline Word idle_callback(Fixture& /*f*/) {
  return +[] {};
}

constexpr Refusal memory_flag_refusals[] = {
    {CL_INVALID_VALUE, "unknown_flag", {{"flags", unknown_flag}}},
    {CL_INVALID_VALUE, "read_only_and_write_only", {{"flags", CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY}}},
    {CL_INVALID_VALUE, "read_write_and_read_only", {{"flags", CL_MEM_READ_WRITE | CL_MEM_READ_ONLY}}},
    {CL_INVALID_VALUE, "two_host_accesses", {{"flags", CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS}}},
    {CL_INVALID_VALUE,
     "use_and_alloc",
     {{"flags", CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR}, {"host_ptr", host}}},
    {CL_INVALID_VALUE,
     "use_and_copy",
     {{"flags", CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR}, {"host_ptr", host}}},
    {CL_INVALID_HOST_PTR, "use_without_pointer", {{"flags", CL_MEM_USE_HOST_PTR}}},
    {CL_INVALID_HOST_PTR, "copy_without_pointer", {{"flags", CL_MEM_COPY_HOST_PTR}}},
    {CL_INVALID_HOST_PTR, "pointer_without_flag", {{"host_ptr", host}}},
};

constexpr Refusal map_flag_refusals[] = {
    {CL_INVALID_VALUE, "unknown_map_flag", {{"flags", unknown_flag}}},
    {CL_INVALID_VALUE, "read_and_invalidate", {{"flags", CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION}}},
    {CL_INVALID_VALUE, "write_and_invalidate", {{"flags", CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION}}},
};

}  // namespace cruller::api
