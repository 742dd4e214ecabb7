#include "suites/api/fixture.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "platform/files.hpp"
#include "suites/api/objects.hpp"

namespace cruller::api {
namespace {

/// No row of the tables reaches further than this beyond an object.
constexpr std::size_t spare_room = 2 * page_size;

/// Hands out its memory in a circle, so that each piece lies unused for many cases.
std::byte* take_from_arena(std::size_t bytes) {
  alignas(page_size) static std::byte arena[4 * mebibyte];
  static std::size_t next = spare_room;
  const std::size_t extent = (bytes + page_size - 1) / page_size * page_size + spare_room;
  if (next + extent > sizeof arena) next = spare_room;
  return arena + std::exchange(next, next + extent);
}

std::string status_name(cl_int status) { return constant_name(static_cast<cl_uint>(status)); }

}  // namespace

Fixture::Fixture(const Environment& environment, const Case& each)
    : device(environment.context.device()),
      worker(environment.context),
      environment_(environment),
      case_(each) {}

Fixture::~Fixture() {
  for (cl_event event : user_events_) {
    cl_int status = CL_COMPLETE;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    if (status > CL_COMPLETE) clSetUserEventStatus(event, CL_COMPLETE);
  }
  for (cl_command_queue queue : queues_) clFinish(queue);
  if (foreign_) std::ranges::for_each(foreign_->queues_, clFinish);
  for (const auto& action : last_actions_ | std::views::reverse) action();
}

Word Fixture::operator[](Value value) {
  if (value.text != nullptr) return value.text;
  if (value.object == nullptr) return value.number;
  if (!objects_.contains(value.object)) objects_.emplace(value.object, value.object(*this));
  return objects_.at(value.object);
}

Fixture& Fixture::foreign() {
  if (!foreign_) foreign_ = std::make_unique<Fixture>(environment_, case_);
  foreign_->use_own_context();
  return *foreign_;
}

void Fixture::bound_waits() { watchdog_.emplace(device, environment_.recorder, case_); }

void Fixture::leave_objects() {
  user_events_.clear();
  queues_.clear();
  last_actions_.clear();
}

void Fixture::at_end(std::function<void()> action) { last_actions_.push_back(std::move(action)); }

void Fixture::finish_at_end(cl_command_queue queue) {
  if (queue != nullptr) queues_.push_back(queue);
}

cl_event Fixture::user_event() {
  return user_events_.emplace_back(own(CRULLER_CL_CREATE(clCreateUserEvent, (*this)[context])));
}

Word Fixture::memory(std::size_t bytes) { return std::memset(take_from_arena(bytes), 0, bytes); }

Word Fixture::array(std::initializer_list<Value> items) {
  std::uint64_t* const words = memory(items.size() * sizeof(Word));
  std::ranges::transform(items, words, [&](Value item) { return (*this)[item].bits; });
  return words;
}

void Fixture::require(bool is_offered, std::string_view what) const {
  if (!is_offered) throw Skip(format("needs {}", what));
}

void Fixture::require_version(int version) const {
  if (device.version < version) throw Skip(format("needs OpenCL {}.{}", version / 100, version / 10 % 10));
}

bool Fixture::expect(bool holds, std::string_view subject, std::string_view finding,
                     const std::function<void()>& record) {
  if (holds) return true;
  if (result_.status != Status::fail) record();
  result_.status = Status::fail;
  if (!result_.cause) result_.cause.emplace(FailureKind::assertion);
  result_.cause->add("check", subject);
  result_.message += format("{}{}: {}", result_.message.empty() ? "" : "\n", subject,
                            finding.empty() ? "not as required" : finding);
  return false;
}

bool Fixture::expect_of_answer(bool holds, std::string_view subject, std::string_view finding) {
  return expect(holds, subject, finding, repro::reject_outputs);
}

bool Fixture::expect_status(cl_int status, std::span<const cl_int> allowed, std::string_view subject) {
  if (std::ranges::contains(allowed, status)) return true;
  std::vector<std::string> names;
  for (const cl_int each : allowed) names.push_back(status_name(each));
  expect(false, subject,
         format("the call gave {}; required is {}", describe_error(status), join(names, " or ")),
         [&] { repro::expect_status(allowed); });
  result_.cause->add("returned", status_name(status));
  return false;
}

bool Fixture::expect_status(cl_int status, cl_int required, std::string_view subject) {
  return expect_status(status, {&required, 1}, subject);
}

bool Fixture::expect_equal(Word got, Word required, std::string_view subject) {
  return expect_between(got.bits, required.bits, required.bits, subject);
}

bool Fixture::expect_between(std::uint64_t got, std::uint64_t least, std::uint64_t most,
                             std::string_view subject) {
  if (least <= got && got <= most) return true;
  const char* const relation = least == most ? "" : got < least ? "at least " : "at most ";
  return expect(
      false, subject,
      format("got {0} ({0:#x}); required is {1}{2} ({2:#x})", got, relation, got < least ? least : most),
      [&] { repro::expect_answer(least, most); });
}

void Fixture::note(std::string_view text) {
  result_.note += format("{}{}", result_.note.empty() ? "" : "; ", text);
}

}  // namespace cruller::api
