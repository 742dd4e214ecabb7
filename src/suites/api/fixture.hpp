// The host API suite has two halves. A rule is a function of a `Fixture`, which makes the objects that the
// rule names on first use, collects its findings, and releases everything afterwards. Most rules are expanded
// from two kinds of table: calls with what makes them invalid (calls.hpp), and queries with their answers
// (queries.hpp). The other half, in sequence/, generates commands and judges them by a model.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "opencl/context.hpp"
#include "repro/recorder.hpp"
#include "suites/api/waiting.hpp"

namespace cruller::api {

class Fixture;

constexpr std::size_t page_size = 4096;

/// A number, a pointer or a handle, with its type erased.
struct Word {
  constexpr Word(std::integral auto number) : bits(static_cast<std::uint64_t>(number)) {}
  template <class T>
  Word(T* pointer) : bits(reinterpret_cast<std::uintptr_t>(pointer)) {}

  template <class T>
  operator T*() const {
    return reinterpret_cast<T*>(bits);  // NOLINT(performance-no-int-to-ptr)
  }

  std::uint64_t bits;
};
static_assert(sizeof(void*) == sizeof(Word), "an array of words stands for one of sizes or of handles");

/// Makes an object, or works out a number. It throws a Skip if the device has no such thing.
using Object = Word (*)(Fixture&);
using Condition = bool (*)(Fixture&);

/// What a table gives for an argument or an answer.
struct Value {
  constexpr Value() = default;
  constexpr Value(std::nullptr_t) {}
  constexpr Value(std::integral auto number) : number(static_cast<std::uint64_t>(number)) {}
  constexpr Value(Object object) : object(object) {}
  constexpr Value(const char* text) : text(text) {}

  std::uint64_t number = 0;
  Object object = nullptr;
  const char* text = nullptr;
};

class Fixture {
 public:
  Fixture(const Environment& environment, const Case& each);
  Fixture(const Fixture&) = delete;
  Fixture& operator=(const Fixture&) = delete;
  ~Fixture();

  /// An object is made once.
  Word operator[](Value value);
  /// The same objects, in another context.
  Fixture& foreign();
  /// For a rule that may leave its context unusable. It must come before the first object.
  void use_own_context() { has_own_context = true; }
  /// From here to the fixture's end, a call that stalls is a hang. Nothing may be compiled meanwhile.
  void bound_waits();

  /// After a terminated command, any call on its context may do anything. So none is made at the end.
  void leave_objects();

  /// Releases a handle at the end, if it is not null.
  template <class T>
  T own(T handle) {
    if (handle != nullptr) at_end([handle] { Releaser()(handle); });
    if constexpr (std::is_same_v<T, cl_command_queue>) finish_at_end(handle);
    return handle;
  }
  /// The actions run from the last to the first, after all commands are over.
  void at_end(std::function<void()> action);
  /// A user event. If the rule does not get to set it, the fixture does.
  cl_event user_event();
  /// Zeros on a page of their own. They outlive the fixture and have room on both sides, so that a driver
  /// which goes too far, or on for too long, damages nothing.
  Word memory(std::size_t bytes);
  Word array(std::initializer_list<Value> items);
  template <class T>
  T* keep(const T& value) {
    return std::construct_at(static_cast<T*>(memory(sizeof value)), value);
  }

  /// These two throw a Skip.
  void require(bool is_offered, std::string_view what) const;
  void require_version(int version) const;

  // A failed check lets the rule go on. `subject` becomes a fact of the cause, so it holds no measured value.
  // The first that fails is the one that a reproducer repeats, and `record` tells the recorder how.
  bool expect(bool holds, std::string_view subject, std::string_view finding = {},
              const std::function<void()>& record = repro::cannot_check);
  /// For what the last query or read gave. The reproducer looks for the same answer.
  bool expect_of_answer(bool holds, std::string_view subject, std::string_view finding = {});
  /// For the call that was made last.
  bool expect_status(cl_int status, std::span<const cl_int> allowed, std::string_view subject);
  bool expect_status(cl_int status, cl_int required, std::string_view subject);
  /// For a number that the last read or query gave.
  bool expect_equal(Word got, Word required, std::string_view subject);
  bool expect_between(std::uint64_t got, std::uint64_t least, std::uint64_t most, std::string_view subject);
  void note(std::string_view text);
  const Result& result() const { return result_; }

  const Device& device;
  Context& worker;
  bool has_own_context = false;

 private:
  void finish_at_end(cl_command_queue queue);

  const Environment& environment_;
  const Case& case_;
  std::optional<Watchdog> watchdog_;
  std::unique_ptr<Fixture> foreign_;
  std::map<Object, Word> objects_;
  std::vector<cl_event> user_events_;
  std::vector<cl_command_queue> queues_;
  std::vector<std::function<void()>> last_actions_;
  Result result_;
};

}  // namespace cruller::api
