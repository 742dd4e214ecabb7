#include "suites/api/calls.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace cruller::api {
namespace {

using ArgumentList = std::vector<Argument>;

constexpr Refusal command_refusals[] = {
    {CL_INVALID_EVENT_WAIT_LIST, "count_without_list", {{"wait_count", 1}}},
    {CL_INVALID_EVENT_WAIT_LIST, "list_without_count", {{"wait_list", list<complete_event>}}},
    {CL_INVALID_EVENT_WAIT_LIST, "null_in_list", {{"wait_count", 2}, {"wait_list", list<complete_event, 0>}}},
};
constexpr Refusal foreign_event_refusal{
    CL_INVALID_CONTEXT, "foreign_event", {{"wait_count", 1}, {"wait_list", list<&foreign<complete_event>>}}};
constexpr Refusal failed_event_refusal{CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                                       "failed_event",
                                       {{"wait_count", 1}, {"wait_list", list<failed_event>}}};
constexpr Refusal query_refusals[] = {
    {CL_INVALID_VALUE, "unknown_name", {{"param_name", unknown_name}}},
    {CL_INVALID_VALUE, "short_buffer", {{"size", 1}}},
};

bool has_argument(const CallEntry& entry, std::string_view name) {
  return std::ranges::contains(entry.valid, name, &Argument::name);
}
bool is_query(const CallEntry& entry) {
  return has_argument(entry, "param_name") && entry.function.name.contains("Get");
}

Word event_place(Fixture& f) { return f.memory(sizeof(cl_event)); }

Returned call_with(Fixture& f, const CallEntry& entry, const ArgumentList& changes,
                   std::span<const cl_int> refusals = {}) {
  ArgumentList arguments = entry.valid;
  if (entry.traits.command != 0)
    arguments.insert(arguments.end(), {{"wait_count", 0}, {"wait_list", nullptr}, {"event", event_place}});
  if (is_query(entry))
    arguments.insert(arguments.end(), {{"size", 256}, {"value", host}, {"size_ret", nullptr}});
  for (const Argument& change : changes) {
    const auto place = std::ranges::find(arguments, change.name, &Argument::name);
    if (place == arguments.end()) throw std::logic_error(format("the table has no argument {}", change.name));
    place->value = change.value;
  }
  std::vector<Word> words;
  words.reserve(arguments.size());
  for (const Argument& argument : arguments) words.push_back(f[argument.value]);
  if (!refusals.empty()) repro::announce_refusal(refusals);
  const Returned returned = entry.function.call(f, words);
  if (entry.traits.command != 0 && returned.status == CL_SUCCESS)
    f.own(*static_cast<cl_event*>(f[event_place]));
  return returned;
}

void require_function(Fixture& f, const CallEntry& entry, cl_int expected) {
  if (entry.traits.compiles && expected != CL_COMPILER_NOT_AVAILABLE)
    f.require(has_compiler(f), "a compiler");
  f.require_version(entry.traits.since);
  f.require(entry.traits.is_offered == nullptr || entry.traits.is_offered(f),
            format("support for {}", entry.function.name));
}

void run_valid_call(Fixture& f, const CallEntry& entry) {
  require_function(f, entry, CL_SUCCESS);
  check(call_with(f, entry, {}).status, entry.function.name);
  if (entry.traits.command == 0) return;
  cl_event event = *static_cast<cl_event*>(f[event_place]);
  CRULLER_CL(clWaitForEvents, 1, &event);
  f.expect_equal(status_of(event), CL_COMPLETE, "CL_EVENT_COMMAND_EXECUTION_STATUS");
  // That type came with 3.0.
  if (entry.traits.command != CL_COMMAND_SVM_MIGRATE_MEM || since<300>(f)) {
    f.expect_equal(query<cl_uint>(clGetEventInfo, event, InfoName{CL_EVENT_COMMAND_TYPE}),
                   entry.traits.command, "CL_EVENT_COMMAND_TYPE");
  }
}

/// Whether a command would stay within its memory, and end, even if the driver accepted it.
bool is_harmless(cl_int code, std::string_view detail) {
  constexpr std::array codes{CL_INVALID_COMMAND_QUEUE, CL_INVALID_EVENT_WAIT_LIST, CL_INVALID_OPERATION,
                             CL_INVALID_KERNEL, CL_MEM_COPY_OVERLAP};
  return std::ranges::contains(codes, code) || detail == "foreign_event" || detail.contains("flag") ||
         detail.ends_with("invalidate") || (code == CL_INVALID_MEM_OBJECT && detail.starts_with("no_"));
}

class EntryExpander {
 public:
  EntryExpander(Rules& rules, const CallEntry& entry, float cost)
      : rules_(rules), entry_(entry), cost_(cost) {}

  void add_all() {
    rules_.emplace_back(
        format("{}/valid", entry_.function.name), [&entry = entry_](Fixture& f) { run_valid_call(f, entry); },
        cost_);
    for (const Argument& argument : entry_.valid) add_for_argument(argument);
    if (entry_.traits.is_offered != nullptr) add(CL_INVALID_OPERATION, unsupported, {});
    if (is_query(entry_)) add(query_refusals);
    if (entry_.traits.command != 0) add(command_refusals);
    // That function's list of errors has no word on contexts.
    if (entry_.traits.command != 0 && entry_.traits.command != CL_COMMAND_SVM_FREE)
      add({&foreign_event_refusal, 1});
    if (has_argument(entry_, blocking.name)) add({&failed_event_refusal, 1});
    add(entry_.refusals);
    add(entry_.shared_refusals);
    add(entry_.more_shared_refusals);
  }

 private:
  static constexpr const char* unsupported = "unsupported";

  void add_for_argument(const Argument& argument) {
    const std::string name(argument.name);
    if (argument.if_null != CL_SUCCESS) add(argument.if_null, "no_" + name, {{argument.name, nullptr}});
    if (entry_.traits.command == 0 || argument.if_null != CL_INVALID_MEM_OBJECT || name == "memory") return;
    const bool is_image = name.ends_with("image");
    add(CL_INVALID_CONTEXT, "foreign_" + name,
        {{argument.name, is_image ? foreign<image_2d> : foreign<buffer>}});
    add(CL_INVALID_MEM_OBJECT, (is_image ? "buffer_as_" : "image_as_") + name,
        {{argument.name, is_image ? buffer_with<0> : image_with<CL_MEM_READ_WRITE>}});
  }

  void add(std::span<const Refusal> refusals) {
    for (const Refusal& each : refusals) add(each.codes, each.detail, each.changes, each.applies);
  }

  void add(Codes codes, std::string detail, ArgumentList changes, Condition applies = nullptr) {
    const cl_int code = codes.all[0];
    std::string name = refusal_name(entry_.function.name, code, detail);
    auto run = [=, &entry = entry_, detail = std::move(detail), changes = std::move(changes)](Fixture& f) {
      if (detail == unsupported) {
        f.require_version(entry.traits.since);
        f.require(!entry.traits.is_offered(f), format("a device without {}", entry.function.name));
      } else {
        require_function(f, entry, code);
      }
      if (applies != nullptr && !applies(f)) throw Skip("the condition cannot arise on this device");
      const bool has_failed_event = code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
      if (has_failed_event || (entry.traits.command != 0 && !is_harmless(code, detail)))
        f.require(is_cpu(f.device),
                  "a CPU, since a driver that accepts the call may hang or write out of bounds");
      if (has_failed_event) {
        f.use_own_context();
        f.bound_waits();
      }
      const auto allowed = std::span(codes.all).first(codes.count);
      const auto [status, has_object] = call_with(f, entry, changes, allowed);
      if (has_failed_event) f.leave_objects();
      // A link that fails may leave a program, for its log.
      if (!f.expect_status(status, allowed, detail) || status == CL_LINK_PROGRAM_FAILURE) return;
      f.expect(!has_object, "result of a refused call", "it is not null", repro::expect_no_results);
      // A command behind a failed event was enqueued before it failed.
      if (entry.traits.command != 0 && !has_failed_event) {
        f.expect(*static_cast<cl_event*>(f[event_place]) == nullptr, "event of a refused call",
                 "it is not null", repro::expect_no_results);
      }
    };
    rules_.emplace_back(std::move(name), std::move(run), cost_);
  }

  Rules& rules_;
  const CallEntry& entry_;
  float cost_;
};

}  // namespace

std::string refusal_name(std::string_view function, cl_int code, std::string_view detail) {
  return format("{}/{}.{}", function,
                lowercase(constant_name(static_cast<cl_uint>(code)).substr(sizeof "CL")), detail);
}

void add_calls(Rules& rules, std::span<const CallEntry> entries, float cost) {
  for (const CallEntry& entry : entries) EntryExpander(rules, entry, cost).add_all();
}

}  // namespace cruller::api
