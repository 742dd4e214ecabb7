// Events, markers and barriers.
#include "suites/api/calls.hpp"

namespace cruller::api {
namespace {

Word marker_place(Fixture& f) {
  cl_event* const place = f.memory(sizeof(cl_event));
  f.at_end([place] { Event{*place}.reset(); });
  return place;
}

constexpr Argument of_event{"event", command_event, CL_INVALID_EVENT};
constexpr Refusal event_list_refusals[] = {
    {CL_INVALID_CONTEXT,
     "foreign_event",
     {{"count", 2}, {"events", list<command_event, &foreign<complete_event>>}}},
};

// clang-format off
constexpr CallEntry event_entries[] = {
  {CRULLER_API(clCreateUserEvent), {}, {in_context}},
  {CRULLER_API(clSetUserEventStatus), {}, {{"event", pending_event, CL_INVALID_EVENT}, {"status", CL_COMPLETE}},
   {{{CL_INVALID_EVENT, CL_INVALID_OPERATION}, "event_of_command", {{"event", command_event}}},
    {CL_INVALID_VALUE, "running", {{"status", CL_RUNNING}}},
    {CL_INVALID_VALUE, "submitted", {{"status", CL_SUBMITTED}}},
    {CL_INVALID_OPERATION, "already_complete", {{"event", complete_event}}},
    {CL_INVALID_OPERATION, "already_failed", {{"event", foreign<failed_event>}}}}},
  {CRULLER_API(clWaitForEvents), {}, {required("count", 1), required("events", list<command_event>)},
   {{CL_INVALID_EVENT, "null_in_list", {{"count", 2}, {"events", list<command_event, 0>}}},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "failed_event", {{"events", list<failed_event>}}},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "failed_second_event",
     {{"count", 2}, {"events", list<complete_event, failed_event>}}}}, event_list_refusals},
  {CRULLER_API(clGetEventInfo), {}, {of_event, {"param_name", CL_EVENT_COMMAND_TYPE}}},
  {CRULLER_API(clGetEventProfilingInfo), {}, {{"event", profiled_event, CL_INVALID_EVENT}, {"param_name", CL_PROFILING_COMMAND_END}},
   {{CL_PROFILING_INFO_NOT_AVAILABLE, "queue_without_profiling", {{"event", command_event}}},
    {CL_PROFILING_INFO_NOT_AVAILABLE, "user_event", {{"event", complete_event}}},
    {CL_PROFILING_INFO_NOT_AVAILABLE, "not_complete", {{"event", held_event}}}}},
  {CRULLER_API(clSetEventCallback), {}, {of_event, {"status", CL_COMPLETE}, required("callback", idle_callback), no_user_data},
   {{CL_INVALID_VALUE, "queued", {{"status", CL_QUEUED}}},
    {CL_INVALID_VALUE, "negative_status", {{"status", -1}}}}},
  {CRULLER_API(clEnqueueMarkerWithWaitList), {.command = CL_COMMAND_MARKER}, {in_queue}},
  {CRULLER_API(clEnqueueBarrierWithWaitList), {.command = CL_COMMAND_BARRIER}, {in_queue}},
  {CRULLER_API(clEnqueueMarker), {}, {in_queue, required("event", marker_place)}},
  {CRULLER_API(clEnqueueBarrier), {}, {in_queue}},
  {CRULLER_API(clEnqueueWaitForEvents), {}, {in_queue, required("count", 1), required("events", list<command_event>)},
   {}, event_list_refusals},
};
// clang-format on

}  // namespace

void add_event_calls(Rules& rules) { add_calls(rules, event_entries); }

}  // namespace cruller::api
