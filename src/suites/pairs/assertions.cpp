// How a pair fails, and what it then says.
#include <algorithm>
#include <exception>
#include <sstream>
#include <utility>

#include "base/text.hpp"
#include "cruller/checks.hpp"
#include "platform/stdout_capture.hpp"
#include "repro/recorder.hpp"
#include "suites/pairs/state.hpp"

namespace cruller::pairs {
namespace {

constexpr std::size_t printed_bytes_kept = 65536;
constexpr std::size_t lines_shown = 4;

thread_local const Place* innermost_place = nullptr;
thread_local FailedPlace failed_place;

}  // namespace

Place::Place(const char* file, int line, const char* function)
    : file_(file), line_(line), function_(function), outer_(std::exchange(innermost_place, this)) {
  if (std::uncaught_exceptions() == 0) failed_place = {};
}

Place::~Place() {
  innermost_place = outer_;
  if (std::uncaught_exceptions() > 0 && failed_place.text.empty()) failed_place = {describe(), file_};
}

std::string current_place() {
  return innermost_place != nullptr ? innermost_place->describe() : "an unknown place";
}
FailedPlace take_failed_place() { return std::exchange(failed_place, {}); }

std::string Place::describe() const { return format("{}:{} in {}", file_, line_, function_); }

void assert_true(bool holds, const char* expression, const char* message) {
  state().did_work = true;
  if (holds) return;
  // The first line is the headline of a failure, and the author's words say more than a condition does.
  const std::string_view words = trim(message != nullptr ? message : "");
  throw Failure(format("{}{}{} is false", words, words.empty() ? "" : "\n", expression),
                Cause(FailureKind::assertion).add("condition", expression));
}

void assert_true(bool holds, const char* expression, const std::string& message) {
  assert_true(holds, expression, message.c_str());
}

void check_status(cl_int status, const char* call) { check(status, call); }

void throw_error(const char* what, cl_int status) { throw ClError(what, status); }

void compare_text(const std::string& got, const std::string& expected) {
  state().did_work = true;
  if (got == expected) return;
  repro::expect_text(got, expected);
  // The words that are missing tell one faulty conversion from another.
  Cause cause(FailureKind::wrong_value);
  cause.add("output", "text");
  const std::vector<std::string> words = split(got);
  for (const std::string& word : split(expected)) {
    if (!std::ranges::contains(words, word)) cause.add("missing", word);
  }
  throw Failure(format("the text is wrong:\ngot      {:?}\nexpected {:?}", got, expected), cause);
}

void compare_lines(const std::string& got, const std::string& expected,
                   const std::function<std::string(std::size_t line)>& part_of) {
  state().did_work = true;
  if (got == expected) return;
  std::istringstream got_lines(got);
  std::istringstream expected_lines(expected);
  Cause cause(FailureKind::wrong_value);
  std::string shown;
  std::size_t count = 0;
  std::size_t wrong = 0;
  for (std::string right; std::getline(expected_lines, right); ++count) {
    std::string line;
    if (std::getline(got_lines, line) && line == right) continue;
    cause.add("parts", part_of(count));
    // The other lines may hold this driver's choice among several right spellings.
    if (wrong == 0) repro::expect_line(got, count, right);
    if (++wrong <= lines_shown) shown += format("\ngot      {:?}\nexpected {:?}", line, right);
  }
  if (wrong == 0) {
    repro::expect_text(got, expected);
    throw Failure("every line is right, but the text ends otherwise", cause.add("parts", "end"));
  }
  if (wrong == count) cause.add("parts", Cause::every_value);
  throw Failure(format("{} of {} lines are wrong:{}", wrong, count, shown), cause);
}

}  // namespace cruller::pairs

void cruller::depends_on_output(const Elements& output) {
  repro::assume_output({static_cast<const std::byte*>(output.data), output.count * size_of(output.type)});
}

std::string cruller::printed_by(const std::function<void()>& work) {
  const StdoutCapture capture;
  repro::start_capture();
  work();
  CRULLER_CL(clFinish, queue);
  std::string text = capture.text(pairs::printed_bytes_kept);
  repro::end_capture(text);
  return text;
}
