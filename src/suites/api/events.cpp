// Waiting, callbacks, and events in great numbers.
#include <atomic>
#include <thread>

#include "base/text.hpp"
#include "suites/api/calls.hpp"

namespace cruller::api {
namespace {

/// A way to wait on the host for a write to `buffer`.
struct Wait {
  const char* name;
  void (*wait)(Fixture& f, cl_command_queue commands, cl_event write);
};

void read_behind(Fixture& f, cl_command_queue commands, cl_bool blocks, cl_event after, cl_event* event) {
  CRULLER_CL(clEnqueueReadBuffer, commands, f[buffer], blocks, 0, 4, f.memory(4), 1, &after, event);
}

/// Waits for a read that only the first of some barriers holds back.
template <int barriers>
void read_behind_barriers(Fixture& f, cl_command_queue commands, cl_event write) {
  for (int i = 0; i < barriers; ++i)
    CRULLER_CL(clEnqueueBarrierWithWaitList, commands, 1,
               i == 0 ? &write : static_cast<cl_event*>(f[list<complete_event>]), nullptr);
  cl_event read = nullptr;
  read_behind(f, commands, CL_FALSE, f[complete_event], &read);
  f.own(read);
  CRULLER_CL(clWaitForEvents, 1, &read);
}

constexpr Wait waits[] = {
    {"clFinish/waits", [](Fixture&, cl_command_queue commands, cl_event) { CRULLER_CL(clFinish, commands); }},
    {"clFinish/waits_after_flush",
     [](Fixture&, cl_command_queue commands, cl_event) {
       CRULLER_CL(clFlush, commands);
       CRULLER_CL(clFinish, commands);
     }},
    {"clWaitForEvents/waits",
     [](Fixture&, cl_command_queue, cl_event write) { CRULLER_CL(clWaitForEvents, 1, &write); }},
    {"clWaitForEvents/waits_for_last_in_list",
     [](Fixture& f, cl_command_queue, cl_event write) {
       CRULLER_CL(clWaitForEvents, 2, std::array<cl_event, 2>{f[complete_event], write}.data());
     }},
    // The call flushes both queues.
    {"clWaitForEvents/waits_across_queues",
     [](Fixture& f, cl_command_queue, cl_event write) {
       std::array<cl_event, 2> events{nullptr, write};
       read_behind(f, new_queue(f), CL_FALSE, write, events.data());
       f.own(events[0]);
       CRULLER_CL(clWaitForEvents, 2, events.data());
     }},
    {"clEnqueueReadBuffer/waits", [](Fixture& f, cl_command_queue commands,
                                     cl_event write) { read_behind(f, commands, CL_TRUE, write, nullptr); }},
    {"clEnqueueMapBuffer/waits",
     [](Fixture& f, cl_command_queue commands, cl_event write) {
       void* const pointer = CRULLER_CL_CREATE(clEnqueueMapBuffer, commands, f[buffer], CL_TRUE, CL_MAP_READ,
                                               0, 4, 1, &write, nullptr);
       CRULLER_CL(clEnqueueUnmapMemObject, commands, f[buffer], pointer, 0, nullptr, nullptr);
     }},
    {"clEnqueueMarker/waits",
     [](Fixture& f, cl_command_queue commands, cl_event) {
       cl_event marker = nullptr;
       CRULLER_CL(clEnqueueMarker, commands, &marker);
       f.own(marker);
       CRULLER_CL(clWaitForEvents, 1, &marker);
     }},
    {"clEnqueueBarrierWithWaitList/waits", read_behind_barriers<1>},
    {"clEnqueueBarrierWithWaitList/first_of_two_waits", read_behind_barriers<2>},
    {"clEnqueueBarrier/waits",
     [](Fixture& f, cl_command_queue commands, cl_event) {
       CRULLER_CL(clEnqueueBarrier, commands);
       read_behind(f, commands, CL_TRUE, f[complete_event], nullptr);
     }},
};

/// The write is held until this thread has fallen asleep, so a call that does not wait is found without a
/// race.
void expect_wait(Fixture& f, const Wait& way, cl_command_queue_properties properties) {
  cl_command_queue commands = new_queue(f, properties);
  cl_event gate = f.user_event();
  cl_event write = enqueue_write(f, commands, gate);
  f[complete_event];
  f.bound_waits();
  std::atomic<bool> is_open = false;
  repro::complete_later(gate);
  const std::jthread opener([&] {
    await_sleep(f.device);
    is_open = true;
    clSetUserEventStatus(gate, CL_COMPLETE);
  });
  way.wait(f, commands, write);
  const bool has_waited = is_open;
  status_of(write);
  f.expect(has_waited, "waiting", "the call returned while a user event held the command",
           [] { repro::expect_answer(CL_COMPLETE, CL_COMPLETE); });
}

struct EventCalls {
  std::atomic<int> count = 0;
  std::atomic<cl_int> status = CL_QUEUED;
  std::atomic<cl_event> event = nullptr;
};

EventCalls& register_callback(Fixture& f, cl_event event, cl_int status) {
  EventCalls* const calls = std::construct_at(static_cast<EventCalls*>(f.memory(sizeof(EventCalls))));
  const auto count = [](cl_event given, cl_int reached, void* data) {
    auto& own = *static_cast<EventCalls*>(data);
    own.status = reached;
    own.event = given;
    ++own.count;
  };
  CRULLER_CL(clSetEventCallback, event, status, count, calls);
  return *calls;
}

/// A negative `status` stands for any error.
void expect_one_call(Fixture& f, const EventCalls& calls, cl_event event, cl_int status) {
  const auto record = [&] { repro::expect_callback(&calls, status); };
  if (!f.expect(eventually(f.device, [&] { return calls.count > 0; }), "callback", "it never came", record))
    return;
  settle(f.device);
  f.expect(calls.count == 1, "repeated callback", {}, record);
  f.expect(calls.event == event, "event in the callback");
  f.expect(
      status < 0 ? calls.status < 0 : calls.status == status, "status in the callback",
      format("got {}; required is {}", calls.status.load(), status < 0 ? "an error" : std::to_string(status)),
      record);
}

/// Two callbacks are registered before the event has that status, and one afterwards.
template <cl_int status, Object held>
void calls_back(Fixture& f) {
  cl_event event = f[held];
  const std::array early{&register_callback(f, event, status), &register_callback(f, event, status)};
  settle(f.device);
  if (status != CL_SUBMITTED) f.expect(early[0]->count == 0, "early callback");
  CRULLER_CL(clSetUserEventStatus, f[pending_event], CL_COMPLETE);
  CRULLER_CL(clWaitForEvents, 1, &event);
  for (const EventCalls* calls : early) expect_one_call(f, *calls, event, status);
  expect_one_call(f, register_callback(f, event, status), event, status);
}

template <Object held>
void calls_back_after_failure(Fixture& f) {
  f.require(is_cpu(f.device) || held == pending_event,
            "a CPU, since a terminated command may hang the device");
  f.use_own_context();
  const EventCalls& calls = register_callback(f, f[held], CL_COMPLETE);
  CRULLER_CL(clSetUserEventStatus, f[pending_event], failure_status);
  // A terminated command leaves the context's queues to the driver, so the flush may fail.
  if (held != pending_event) clFlush(f[profiling_queue]);
  expect_one_call(f, calls, f[held], failure_status);
  f.leave_objects();
}

void calls_back_after_release(Fixture& f) {
  cl_event event = nullptr;
  cl_event gate = f[pending_event];
  CRULLER_CL(clEnqueueMarkerWithWaitList, f[queue], 1, &gate, &event);
  const EventCalls& calls = register_callback(f, event, CL_COMPLETE);
  CRULLER_CL(clReleaseEvent, event);
  CRULLER_CL(clSetUserEventStatus, gate, CL_COMPLETE);
  CRULLER_CL(clFinish, f[queue]);
  expect_one_call(f, calls, event, CL_COMPLETE);
}

void callback_sets_user_event(Fixture& f) {
  cl_event first = enqueue_write(f, f[queue]);
  cl_event second = f[held_event];
  const auto open = [](cl_event, cl_int, void* gate) {
    clSetUserEventStatus(static_cast<cl_event>(gate), CL_COMPLETE);
  };
  f.bound_waits();
  CRULLER_CL(clSetEventCallback, first, CL_COMPLETE, open, f[pending_event]);
  CRULLER_CL(clFinish, f[queue]);
  f.expect_status(clWaitForEvents(1, &second), CL_SUCCESS, "second command");
}

void failure_terminates(Fixture& f) {
  f.require(is_cpu(f.device), "a CPU, since a terminated command may hang the device");
  f.use_own_context();
  cl_uint* const word = f.keep(cl_uint{1});
  cl_event gate = f[pending_event];
  cl_event read = nullptr;
  CRULLER_CL(clEnqueueReadBuffer, f[queue], f[buffer], CL_FALSE, 0, sizeof *word, word, 1, &gate, &read);
  CRULLER_CL(clSetUserEventStatus, gate, failure_status);
  clFlush(f[queue]);
  settle(f.device);
  f.expect(*word == 1, "termination", "the command ran");
  cl_int status = CL_COMPLETE;
  clGetEventInfo(read, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  if (status >= 0) f.note("a terminated command does not report an error");
  f.leave_objects();
}

/// So many overflow the stack of a driver that releases a chain by recursion.
constexpr int long_chain = 100000;

void ends_long_chain(Fixture& f) {
  Queue commands = f.worker.create_queue(0);
  Event last;
  for (int i = 0; i < long_chain; ++i) {
    cl_event previous = last.get();
    cl_event next = nullptr;
    CRULLER_CL(clEnqueueMarkerWithWaitList, commands.get(), i > 0 ? 1 : 0, i > 0 ? &previous : nullptr,
               &next);
    last.reset(next);
    if (i % 500 == 0) CRULLER_CL(clFinish, commands.get());
  }
  CRULLER_CL(clFinish, commands.get());
  f.expect_equal(status_of(last.get()), CL_COMPLETE, "status");
  last.reset();
  commands.reset();
  settle(f.device);
}

void waits_for_long_list(Fixture& f) {
  std::vector<cl_event> gates(1000);
  for (cl_event& gate : gates) gate = f.user_event();
  cl_event marker = nullptr;
  CRULLER_CL(clEnqueueMarkerWithWaitList, f[queue], static_cast<cl_uint>(gates.size()), gates.data(),
             &marker);
  f.own(marker);
  f.bound_waits();
  for (cl_event gate : std::span(gates).first(gates.size() - 1))
    CRULLER_CL(clSetUserEventStatus, gate, CL_COMPLETE);
  settle(f.device);
  f.expect_between(static_cast<cl_uint>(status_of(marker)), CL_SUBMITTED, CL_QUEUED,
                   "status before the last event");
  CRULLER_CL(clSetUserEventStatus, gates.back(), CL_COMPLETE);
  CRULLER_CL(clWaitForEvents, 1, &marker);
}

/// Two maps for reading may share an address, and each takes its own unmap. Here they are enqueued while the
/// unmap of another region is still held.
void unmaps_twice_behind_unmap(Fixture& f) {
  const auto map = [&](cl_command_queue commands, cl_bool blocks, std::size_t offset, std::size_t size) {
    return CRULLER_CL_CREATE(clEnqueueMapBuffer, commands, f[buffer], blocks, CL_MAP_READ, offset, size, 0,
                             nullptr, nullptr);
  };
  cl_command_queue other = new_queue(f);
  // Intel's runtime gets a round right by chance now and then.
  constexpr int rounds = 8;
  for (int round = 0; round < rounds; ++round) {
    cl_event gate = f.own(CRULLER_CL_CREATE(clCreateUserEvent, f[context]));
    void* const first = map(other, CL_TRUE, 64, 16);
    CRULLER_CL(clEnqueueUnmapMemObject, other, f[buffer], first, 1, &gate, nullptr);
    const std::array pointers{map(f[queue], CL_FALSE, 0, 32), map(f[queue], CL_FALSE, 0, 16)};
    CRULLER_CL(clSetUserEventStatus, gate, CL_COMPLETE);
    CRULLER_CL(clFinish, other);
    CRULLER_CL(clFinish, f[queue]);
    for (void* const pointer : pointers) {
      if (!f.expect_status(clEnqueueUnmapMemObject(f[queue], f[buffer], pointer, 0, nullptr, nullptr),
                           CL_SUCCESS, "unmap"))
        return;
    }
    CRULLER_CL(clFinish, f[queue]);
  }
}

void timers_advance(Fixture& f) {
  f.require(has_host_timer(f), "a host timer");
  std::array<cl_ulong, 3> host_times{};
  std::array<cl_ulong, 2> device_times{};
  CRULLER_CL(clGetDeviceAndHostTimer, f.device.id, device_times.data(), host_times.data());
  CRULLER_CL(clGetHostTimer, f.device.id, &host_times[1]);
  CRULLER_CL(clGetDeviceAndHostTimer, f.device.id, &device_times[1], &host_times[2]);
  f.expect(std::ranges::is_sorted(host_times), "host time", "it ran backwards");
  f.expect(std::ranges::is_sorted(device_times), "device time", "it ran backwards");
}

constexpr Scenario event_scenarios[] = {
    {"clSetEventCallback/submitted", calls_back<CL_SUBMITTED, held_event>},
    {"clSetEventCallback/running", calls_back<CL_RUNNING, held_event>},
    {"clSetEventCallback/complete", calls_back<CL_COMPLETE, held_event>},
    {"clSetEventCallback/user_event", calls_back<CL_COMPLETE, pending_event>},
    {"clSetEventCallback/failed_user_event", calls_back_after_failure<pending_event>},
    {"clSetEventCallback/terminated_command", calls_back_after_failure<held_event>},
    {"clSetEventCallback/released_event", calls_back_after_release},
    {"clSetEventCallback/sets_user_event", callback_sets_user_event},
    {"clSetUserEventStatus/failure_terminates", failure_terminates},
    {"clEnqueueMarkerWithWaitList/long_chain", ends_long_chain, build_cost},
    {"clEnqueueMarkerWithWaitList/long_list", waits_for_long_list},
    {"clEnqueueUnmapMemObject/two_maps_behind_unmap", unmaps_twice_behind_unmap},
    {"clGetDeviceAndHostTimer/advances", timers_advance},
};

}  // namespace

void add_events(Rules& rules) {
  for (const Wait& way : waits) {
    rules.emplace_back(way.name, [&way](Fixture& f) { expect_wait(f, way, 0); });
    rules.emplace_back(format("{}_out_of_order", way.name),
                       [&way](Fixture& f) { expect_wait(f, way, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); });
  }
  add_scenarios(rules, event_scenarios);
}

}  // namespace cruller::api
