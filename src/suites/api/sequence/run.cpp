#include "suites/api/sequence/run.hpp"

#include <algorithm>
#include <atomic>
#include <list>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "opencl/context.hpp"
#include "opencl/driver_profile.hpp"
#include "repro/recorder.hpp"
#include "suites/api/objects.hpp"

namespace cruller::api::sequence {
namespace {

/// All that the driver may write to.
struct HostMemory {
  explicit HostMemory(Plan given) : plan(std::move(given)), callbacks(plan.calls.size()) {}

  Plan plan;
  std::array<Bytes, buffer_count> storage;
  /// Each callback adds 1 if it is given CL_COMPLETE, and more otherwise.
  std::vector<std::atomic<int>> callbacks;
};

struct CallState {
  Event event;
  std::uint8_t* mapping = nullptr;
  bool is_set = false;  ///< Of a user event.
};

[[noreturn]] void fail_check(std::string_view subject, std::size_t index, std::string_view finding,
                             const std::function<void()>& record = repro::cannot_check) {
  record();
  throw Failure(format("#{} {}", index, finding), Cause(FailureKind::assertion).add("check", subject));
}

void compare(std::size_t index, const std::uint8_t* got, const Bytes& expected) {
  if (expected.empty() || std::equal(expected.begin(), expected.end(), got)) return;
  const auto at = static_cast<std::size_t>(std::mismatch(expected.begin(), expected.end(), got).second - got);
  const Mismatch mismatch{format("byte {} of the host memory of #{}", at, index), got[at],
                          Accepted().add(expected[at])};
  repro::expect(std::as_bytes(std::span(got, expected.size())), at, mismatch);
  throw Failure(describe(mismatch), Cause(FailureKind::wrong_value));
}

void require_features(Fixture& f, const Plan& plan) {
  if (plan.options[Option::svm]) f.require(has_svm(f), "SVM");
  for (const Call& call : plan.calls) {
    if (call.operation == Operation::migrate && plan.options[Option::svm]) f.require_version(210);
    if (call.options[Option::sub_buffer])
      f.require(sub_buffer_unit % f.device.base_alignment == 0, "a smaller alignment of sub-buffers");
  }
}

class PlanRunner {
 public:
  PlanRunner(Fixture& f, HostMemory& memory)
      : f_(f),
        memory_(memory),
        plan_(memory.plan),
        calls_(memory.plan.calls),
        states_(calls_.size()),
        is_svm_(plan_.options[Option::svm]),
        flush_blocks_(profile_of(f.device.platform_name).flush_blocks) {}
  PlanRunner(const PlanRunner&) = delete;
  PlanRunner& operator=(const PlanRunner&) = delete;

  ~PlanRunner() {
    for (std::size_t index = 0; index < calls_.size(); ++index) {
      if (is_pending(index)) clSetUserEventStatus(event(index), CL_COMPLETE);
    }
    for (const Queue& queue : queues_) {
      if (queue && !is_over_) clFinish(queue.get());
    }
    for (void* allocation : svm_) {
      if (allocation != nullptr) clSVMFree(f_.worker.handle(), allocation);
    }
  }

  void run() {
    create_objects();
    f_.bound_waits();
    for (std::size_t index = 0; index < calls_.size(); ++index) {
      const Call& call = calls_[index];
      if (is_command(call.operation)) {
        enqueue(index);
      } else {
        make_call(index);
      }
      if (call.completes.any()) check_completed(index);
      for (const std::size_t earlier : call.waits) {
        if (calls_[earlier].last_use == index && calls_[earlier].options[Option::released_event])
          states_[earlier].event.reset();
      }
      if (call.last_use == 0 && call.options[Option::released_event]) states_[index].event.reset();
    }
    is_over_ = true;
    check_callbacks();
    check_times();
  }

 private:
  cl_event event(std::size_t index) const { return states_[index].event.get(); }
  bool is_pending(std::size_t index) const {
    return calls_[index].operation == Operation::user_event && event(index) != nullptr &&
           !states_[index].is_set;
  }
  cl_mem object_at(const Place& place) const {
    return (place.in_sub_buffer ? parts_ : buffers_)[place.buffer].get();
  }
  /// The start of a buffer or sub-buffer in SVM or in its host memory.
  std::uint8_t* start_of(const Place& place) const {
    const BufferPlan& buffer = plan_.buffers[place.buffer];
    return (is_svm_ ? static_cast<std::uint8_t*>(svm_[place.buffer]) : host_pointers_[place.buffer]) +
           (place.in_sub_buffer ? buffer.part.origin : 0);
  }

  void create_objects() {
    if (std::ranges::contains(calls_, Operation::launch, &Call::operation)) create_kernel();
    for (std::size_t i = 0; i < queue_count; ++i) {
      const std::optional<Options>& options = plan_.queues[i];
      if (!options) continue;
      // An in-order queue keeps every order that an out-of-order one must.
      const bool is_out_of_order = options->has(Option::out_of_order) && has_out_of_order_queues(f_);
      queues_[i] = f_.worker.create_queue((is_out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0) |
                                          (options->has(Option::profiling) ? CL_QUEUE_PROFILING_ENABLE : 0));
    }
    for (std::size_t i = 0; i < buffer_count; ++i) {
      if (!plan_.buffers[i].content.empty()) create_buffer(i);
    }
  }

  /// Some drivers compile at the first launch, which must not fall under the watchdog.
  void create_kernel() {
    cl_program program = f_.worker.programs().cached(kernel_source);
    kernel_ = f_.worker.create_kernel(program, "mix_bytes");
    static cl_program launched = nullptr;
    if (std::exchange(launched, program) == program) return;
    set_arguments<cl_mem, cl_uint, cl_mem, cl_uint>(kernel_.get(), f_[buffer], 0, f_[buffer], 1);
    f_.worker.launch(kernel_.get(), std::array{1UZ}, std::array{1UZ});
    f_.worker.finish();
  }

  void create_buffer(std::size_t index) {
    const auto& [options, content, misalignment, part] = plan_.buffers[index];
    if (is_svm_) {
      svm_[index] = allocate_svm(f_.worker.handle(), content.size());
      CRULLER_CL(clEnqueueSVMMemcpy, f_.worker.queue(), CL_TRUE, svm_[index], content.data(), content.size(),
                 0, nullptr, nullptr);
      return;
    }
    if (options[Option::host_pointer]) {
      Bytes& storage = memory_.storage[index];
      storage.resize(page_size + misalignment + content.size());
      host_pointers_[index] = &storage[-Word(storage.data()).bits % page_size + misalignment];
      std::ranges::copy(content, host_pointers_[index]);
      buffers_[index] = f_.worker.create_buffer(CL_MEM_USE_HOST_PTR, content.size(), start_of({index}));
    } else {
      buffers_[index] = f_.worker.create_buffer(
          CL_MEM_COPY_HOST_PTR | (options[Option::host_allocation] ? CL_MEM_ALLOC_HOST_PTR : 0),
          content.size(), content.data());
    }
    if (options[Option::sub_buffer])
      parts_[index].reset(CRULLER_CL_CREATE(clCreateSubBuffer, buffers_[index].get(), 0,
                                            CL_BUFFER_CREATE_TYPE_REGION, &part));
  }

  /// Valid until the next call's are asked for.
  std::span<const cl_event> events_of(const Call& call) {
    wait_list_.assign_range(call.waits |
                            std::views::transform([&](std::size_t index) { return event(index); }));
    return wait_list_;
  }

  void make_call(std::size_t index) {
    const Call& call = calls_[index];
    switch (call.operation) {
      case Operation::user_event:
        states_[index].event.reset(CRULLER_CL_CREATE(clCreateUserEvent, f_.worker.handle()));
        break;
      case Operation::set_user_event: set_user_event(call.subject); break;
      case Operation::finish: CRULLER_CL(clFinish, queues_[call.queue].get()); break;
      case Operation::wait:
        CRULLER_CL(clWaitForEvents, static_cast<cl_uint>(call.waits.size()), events_of(call).data());
        break;
      case Operation::release_queue: queues_[call.queue].reset(); break;
      case Operation::release_buffer:
        buffers_[call.place.buffer].reset();
        parts_[call.place.buffer].reset();
        break;
      default:
        for (std::size_t earlier = 0; flush_blocks_ && earlier < index; ++earlier) set_user_event(earlier);
        CRULLER_CL(clFlush, queues_[call.queue].get());
    }
  }

  /// First makes sure that nothing behind the event has started, though the driver has had every chance.
  void set_user_event(std::size_t gate) {
    if (!is_pending(gate)) return;
    const std::vector<std::size_t> held(
        std::from_range, std::views::iota(0UZ, enqueued_) | std::views::filter([&](std::size_t index) {
                           return calls_[index].before[gate];
                         }));
    for (std::size_t queue = 0; queue < queue_count && !flush_blocks_; ++queue) {
      if (std::ranges::any_of(held, [&](std::size_t index) { return calls_[index].queue == queue; }))
        CRULLER_CL(clFlush, queues_[queue].get());
    }
    if (!held.empty()) settle(f_.device);
    for (const std::size_t index : held) {
      if (event(index) != nullptr && status_of(event(index)) <= CL_RUNNING) {
        fail_check("order", index, format("started while the user event #{} held it", gate),
                   [] { repro::expect_answer(CL_SUBMITTED, CL_QUEUED); });
      }
      if (memory_.callbacks[index] != 0)
        fail_check("order", index, format("called back while the user event #{} held it", gate));
    }
    CRULLER_CL(clSetUserEventStatus, event(gate), CL_COMPLETE);
    states_[gate].is_set = true;
    if (has_barrier_) settle(f_.device);
  }

  void enqueue(std::size_t index) {
    Call& call = calls_[index];
    if (call.operation == Operation::unmap) {
      compare(call.subject, states_[call.subject].mapping, calls_[call.subject].expected);
      std::ranges::copy(call.data, states_[call.subject].mapping);
    }
    const std::span<const cl_event> waits = events_of(call);
    cl_event made = nullptr;
    const Tail tail{static_cast<cl_uint>(waits.size()), waits.empty() ? nullptr : waits.data(),
                    call.options[Option::no_event] ? nullptr : &made};
    if (call.operation >= Operation::launch) {
      enqueue_without_region(call, tail);
    } else if (is_svm_) {
      enqueue_on_svm(call, tail, states_[index].mapping);
    } else if (call.options[Option::rectangle]) {
      enqueue_rectangle(call, tail);
    } else {
      enqueue_on_buffer(call, tail, states_[index].mapping);
    }
    states_[index].event.reset(made);
    enqueued_ = index + 1;

    // The driver must have its own copy of these by now.
    if (call.operation == Operation::fill ||
        (call.operation == Operation::write && call.options[Option::blocking]))
      std::ranges::fill(call.data, 0);
    if (call.operation == Operation::map && plan_.buffers[call.place.buffer].options[Option::host_pointer] &&
        states_[index].mapping != start_of(call.place) + call.place.origin[0])
      fail_check("mapped pointer", index, "is not mapped in the buffer's own host memory");
    if (call.options[Option::callback]) {
      const auto count = [](cl_event, cl_int status, void* calls) {
        *static_cast<std::atomic<int>*>(calls) += status == CL_COMPLETE ? 1 : 2;
      };
      CRULLER_CL(clSetEventCallback, made, CL_COMPLETE, count, &memory_.callbacks[index]);
    }
    // A barrier is then either over or held by a user event, so no command that overtakes it does so by
    // chance.
    if (call.operation == Operation::barrier && plan_.queues[call.queue].value().has(Option::out_of_order)) {
      has_barrier_ = true;
      settle(f_.device);
    }
  }

  /// The last arguments of every command.
  struct Tail {
    cl_uint count;
    const cl_event* list;
    cl_event* event;
  };

#define CRULLER_ENQUEUE(function, ...)                                                              \
  CRULLER_CL(function, queues_[call.queue].get() __VA_OPT__(, ) __VA_ARGS__, tail.count, tail.list, \
             tail.event)

  void enqueue_without_region(const Call& call, Tail tail) {
    if (call.operation == Operation::marker) return CRULLER_ENQUEUE(clEnqueueMarkerWithWaitList);
    if (call.operation == Operation::barrier) return CRULLER_ENQUEUE(clEnqueueBarrierWithWaitList);
    for (cl_uint position = 0; const Place& place : {call.place, call.other}) {
      cl_mem object = object_at(place);
      const auto offset = static_cast<cl_uint>(place.origin[0]);
      if (is_svm_) CRULLER_CL(clSetKernelArgSVMPointer, kernel_.get(), position++, start_of(place));
      if (!is_svm_)
        CRULLER_CL(clSetKernelArg, kernel_.get(), position++, sizeof(cl_mem), static_cast<void*>(&object));
      CRULLER_CL(clSetKernelArg, kernel_.get(), position++, sizeof offset, &offset);
    }
    CRULLER_ENQUEUE(clEnqueueNDRangeKernel, kernel_.get(), 1, nullptr, call.region.data(),
                    std::array{1UZ}.data());
  }

  void enqueue_on_buffer(Call& call, Tail tail, std::uint8_t*& mapping) {
    cl_mem object = object_at(call.place);
    const cl_bool blocks = call.options.has(Option::blocking) ? CL_TRUE : CL_FALSE;
    const std::size_t offset = call.place.origin[0];
    const std::size_t other = call.other.origin[0];
    const std::size_t size = call.region[0];
    switch (call.operation) {
      case Operation::read:
        return CRULLER_ENQUEUE(clEnqueueReadBuffer, object, blocks, offset, size, &call.data[other]);
      case Operation::write:
        return CRULLER_ENQUEUE(clEnqueueWriteBuffer, object, blocks, offset, size, &call.data[other]);
      case Operation::copy:
        return CRULLER_ENQUEUE(clEnqueueCopyBuffer, object_at(call.other), object, other, offset, size);
      case Operation::fill:
        return CRULLER_ENQUEUE(clEnqueueFillBuffer, object, call.data.data(), call.data.size(), offset, size);
      case Operation::migrate: return CRULLER_ENQUEUE(clEnqueueMigrateMemObjects, 1, &object, call.flags);
      case Operation::unmap:
        return CRULLER_ENQUEUE(clEnqueueUnmapMemObject, object, states_[call.subject].mapping);
      default:
        mapping = static_cast<std::uint8_t*>(CRULLER_CL_CREATE(clEnqueueMapBuffer, queues_[call.queue].get(),
                                                               object, blocks, call.flags, offset, size,
                                                               tail.count, tail.list, tail.event));
    }
  }

  void enqueue_rectangle(Call& call, Tail tail) {
    const cl_bool blocks = call.options.has(Option::blocking) ? CL_TRUE : CL_FALSE;
    const Place& here = call.place;
    const Place& there = call.other;
    if (call.operation == Operation::copy) {
      CRULLER_ENQUEUE(clEnqueueCopyBufferRect, object_at(there), object_at(here), there.origin.data(),
                      here.origin.data(), call.region.data(), there.row_pitch, there.slice_pitch,
                      here.row_pitch, here.slice_pitch);
    } else if (call.operation == Operation::read) {
      CRULLER_ENQUEUE(clEnqueueReadBufferRect, object_at(here), blocks, here.origin.data(),
                      there.origin.data(), call.region.data(), here.row_pitch, here.slice_pitch,
                      there.row_pitch, there.slice_pitch, call.data.data());
    } else {
      CRULLER_ENQUEUE(clEnqueueWriteBufferRect, object_at(here), blocks, here.origin.data(),
                      there.origin.data(), call.region.data(), here.row_pitch, here.slice_pitch,
                      there.row_pitch, there.slice_pitch, call.data.data());
    }
  }

  void enqueue_on_svm(Call& call, Tail tail, std::uint8_t*& mapping) {
    const cl_bool blocks = call.options.has(Option::blocking) ? CL_TRUE : CL_FALSE;
    std::uint8_t* const here = start_of(call.place) + call.place.origin[0];
    const void* migrated = here;
    const std::size_t other = call.other.origin[0];
    const std::size_t size = call.region[0];
    switch (call.operation) {
      case Operation::read: return CRULLER_ENQUEUE(clEnqueueSVMMemcpy, blocks, &call.data[other], here, size);
      case Operation::write:
        return CRULLER_ENQUEUE(clEnqueueSVMMemcpy, blocks, here, &call.data[other], size);
      case Operation::copy:
        return CRULLER_ENQUEUE(clEnqueueSVMMemcpy, CL_FALSE, here, start_of(call.other) + other, size);
      case Operation::fill:
        return CRULLER_ENQUEUE(clEnqueueSVMMemFill, here, call.data.data(), call.data.size(), size);
      case Operation::migrate:
        return CRULLER_ENQUEUE(clEnqueueSVMMigrateMem, 1, &migrated, &size, call.flags);
      case Operation::unmap: return CRULLER_ENQUEUE(clEnqueueSVMUnmap, here);
      default: CRULLER_ENQUEUE(clEnqueueSVMMap, blocks, call.flags, mapping = here, size);
    }
  }

#undef CRULLER_ENQUEUE

  /// The data must be there at once. A status may follow a moment later: whether the host sees it lag would
  /// be a matter of chance.
  void check_completed(std::size_t waiter) {
    const CallSet& over = calls_[waiter].completes;
    for (std::size_t index = 0; index <= waiter; ++index) {
      if (over[index] && calls_[index].operation == Operation::read)
        compare(index, calls_[index].data.data(), calls_[index].expected);
    }
    for (std::size_t index = 0; index < waiter; ++index) {
      if (!over[index] || event(index) == nullptr || status_of(event(index)) == CL_COMPLETE) continue;
      settle(f_.device);
      if (status_of(event(index)) != CL_COMPLETE) {
        fail_check("completion", index, format("is not complete after #{}", waiter),
                   [] { repro::expect_answer(CL_COMPLETE, CL_COMPLETE); });
      }
    }
  }

  void check_callbacks() {
    for (std::size_t index = 0; index < calls_.size(); ++index) {
      if (!calls_[index].options[Option::callback]) continue;
      const std::atomic<int>& count = memory_.callbacks[index];
      const auto record = [&] { repro::expect_callback(&count, CL_COMPLETE); };
      if (!eventually(f_.device, [&] { return count > 0; }))
        fail_check("callback", index, "never called back", record);
      if (count > 1)
        fail_check("callback", index, "called back twice, or with another status than CL_COMPLETE", record);
    }
  }

  void check_times() {
    std::vector<cl_ulong> ends(calls_.size());
    for (std::size_t index = 0; index < calls_.size(); ++index) {
      const Call& call = calls_[index];
      if (!is_command(call.operation) || event(index) == nullptr ||
          !plan_.queues[call.queue].value().has(Option::profiling))
        continue;
      std::array<cl_ulong, 4> times{};
      for (InfoName name = CL_PROFILING_COMMAND_QUEUED; cl_ulong& time : times)
        time = query<cl_ulong>(clGetEventProfilingInfo, event(index), name++);
      const auto [queued, submitted, start, end] = times;
      if (!std::ranges::is_sorted(times))
        fail_check("times of a command", index,
                   format("was queued at {}, submitted at {}, started at {} and ended at {}", queued,
                          submitted, start, end));
      ends[index] = end;
      for (std::size_t earlier = 0; earlier < index; ++earlier) {
        if (!call.prerequisites[earlier] || start >= ends[earlier]) continue;
        // Times that are the same in every run were never measured, and a reproducer can look for those.
        query<cl_ulong>(clGetEventProfilingInfo, event(earlier), InfoName{CL_PROFILING_COMMAND_END});
        fail_check("order of times", index,
                   format("started at {}, before #{} ended at {}", start, earlier, ends[earlier]),
                   repro::reject_outputs);
      }
    }
  }

  Fixture& f_;
  HostMemory& memory_;
  const Plan& plan_;
  std::vector<Call>& calls_;
  std::array<Queue, queue_count> queues_;
  std::array<Memory, buffer_count> buffers_;
  std::array<Memory, buffer_count> parts_;
  std::array<void*, buffer_count> svm_{};
  std::array<std::uint8_t*, buffer_count> host_pointers_{};
  Kernel kernel_;
  std::vector<CallState> states_;
  std::vector<cl_event> wait_list_;
  std::size_t enqueued_ = 0;  ///< The calls from this one on are yet to be made.
  bool is_svm_;
  bool flush_blocks_;
  bool has_barrier_ = false;
  bool is_over_ = false;
};

}  // namespace

void run_plan(Plan plan, const Environment& environment, const Case& each) {
  Fixture f(environment, each);
  require_features(f, plan);
  // A driver that has failed may go on using the memory, so it is given back only after a pass.
  static auto& in_use = *new std::list<HostMemory>;
  PlanRunner(f, in_use.emplace_back(std::move(plan))).run();
  in_use.pop_back();
}

}  // namespace cruller::api::sequence
