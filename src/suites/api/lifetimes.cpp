// Reference counts, destructor callbacks, objects in great numbers, and calls from several threads.
#include <atomic>
#include <future>
#include <ranges>

#include "base/text.hpp"
#include "suites/api/calls.hpp"

namespace cruller::api {
namespace {

struct CountedType {
  EntryPoint retain;
  EntryPoint release;
  EntryPoint info;
  InfoName count;
  Object object;
  cl_int if_null;
};

#define CRULLER_COUNTED(type, info) \
  CRULLER_API(clRetain##type), CRULLER_API(clRelease##type), CRULLER_API(clGet##info##Info)
constexpr CountedType counted_types[] = {
    {CRULLER_COUNTED(Device, Device), CL_DEVICE_REFERENCE_COUNT, sub_device, CL_INVALID_DEVICE},
    {CRULLER_COUNTED(Context, Context), CL_CONTEXT_REFERENCE_COUNT, foreign<context>, CL_INVALID_CONTEXT},
    {CRULLER_COUNTED(CommandQueue, CommandQueue), CL_QUEUE_REFERENCE_COUNT, queue, CL_INVALID_COMMAND_QUEUE},
    {CRULLER_COUNTED(MemObject, MemObject), CL_MEM_REFERENCE_COUNT, buffer, CL_INVALID_MEM_OBJECT},
    {CRULLER_COUNTED(Sampler, Sampler), CL_SAMPLER_REFERENCE_COUNT, sampler, CL_INVALID_SAMPLER},
    {CRULLER_COUNTED(Program, Program), CL_PROGRAM_REFERENCE_COUNT, source_program, CL_INVALID_PROGRAM},
    {CRULLER_COUNTED(Kernel, Kernel), CL_KERNEL_REFERENCE_COUNT, bare_kernel, CL_INVALID_KERNEL},
    {CRULLER_COUNTED(Event, Event), CL_EVENT_REFERENCE_COUNT, pending_event, CL_INVALID_EVENT},
};
#undef CRULLER_COUNTED

/// Nothing else uses the object, so its count cannot be stale.
void counts_references(Fixture& f, const CountedType& type) {
  const std::array object{f[type.object]};
  const auto count = [&] {
    cl_uint* const place = f.memory(sizeof(cl_uint));
    check(type.info.call(f, std::array<Word, 5>{object[0], type.count, sizeof *place, place, 0}).status,
          type.info.name);
    return *place;
  };
  const cl_uint first = count();
  if (first != 1) f.note("a new object's count is not 1");
  check(type.retain.call(f, object).status, type.retain.name);
  // If the count has not risen, a release would take the fixture's reference.
  if (!f.expect_equal(count(), first + 1, "count after retaining")) return;
  check(type.release.call(f, object).status, type.release.name);
  f.expect_equal(count(), first, "count after releasing");
}

/// The destructor callbacks that have run, as the digits of a number.
class Destructions {
 public:
  explicit Destructions(Fixture& f)
      : f_(f), digits_(std::construct_at(static_cast<std::atomic<int>*>(f.memory(sizeof(int))))) {}

  template <int digit, class T>
  void watch(cl_int (*set)(T, void (*)(T, void*), void*), T object) {
    const auto append = [](T, void* data) {
      auto& digits = *static_cast<std::atomic<int>*>(data);
      digits = 10 * digits + digit;
    };
    check(set(object, append, digits_),
          std::is_same_v<T, cl_mem> ? "clSetMemObjectDestructorCallback" : "clSetContextDestructorCallback");
  }

  void expect_none() {
    settle(f_.device);
    f_.expect(*digits_ == 0, "early callback");
  }

  /// The second callback must come before the first.
  void expect_both() {
    if (f_.expect(eventually(f_.device, [&] { return *digits_ > 9; }), "callback", "it never came"))
      f_.expect(*digits_ == 21, "order of callbacks");
  }

 private:
  Fixture& f_;
  std::atomic<int>* digits_;
};

Memory watched_buffer(Fixture& f, Destructions& destructions) {
  Memory made(CRULLER_CL_CREATE(clCreateBuffer, f[context], CL_MEM_COPY_HOST_PTR, buffer_size,
                                f.keep(std::array<cl_uint, buffer_size / 4>{7})));
  destructions.watch<1>(clSetMemObjectDestructorCallback, made.get());
  destructions.watch<2>(clSetMemObjectDestructorCallback, made.get());
  return made;
}

void destroys_buffer(Fixture& f) {
  Destructions destructions(f);
  Memory made = watched_buffer(f, destructions);
  CRULLER_CL(clRetainMemObject, made.get());
  CRULLER_CL(clReleaseMemObject, made.get());
  destructions.expect_none();
  made.reset();
  destructions.expect_both();
}

void sub_buffer_keeps_parent(Fixture& f) {
  Destructions destructions(f);
  Memory parent = watched_buffer(f, destructions);
  Memory part(
      CRULLER_CL_CREATE(clCreateSubBuffer, parent.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, f.array({0, 16})));
  parent.reset();
  destructions.expect_none();
  part.reset();
  destructions.expect_both();
}

void destroys_buffer_after_use(Fixture& f) {
  Destructions destructions(f);
  Memory made = watched_buffer(f, destructions);
  CRULLER_CL(clEnqueueCopyBuffer, f[queue], made.get(), f[buffer], 0, 0, 4, 0, nullptr, nullptr);
  made.reset();
  f.expect_equal(first_word(f, f[buffer]), 7, "result");
  CRULLER_CL(clFinish, f[queue]);
  destructions.expect_both();
}

void destroys_context_last(Fixture& f) {
  f.require_version(300);
  Destructions destructions(f);
  Handle<cl_context> made(CRULLER_CL_CREATE(clCreateContext, nullptr, 1, &f.device.id, nullptr, nullptr));
  destructions.watch<1>(clSetContextDestructorCallback, made.get());
  destructions.watch<2>(clSetContextDestructorCallback, made.get());
  Memory inside(CRULLER_CL_CREATE(clCreateBuffer, made.get(), 0, 16, nullptr));
  made.reset();
  destructions.expect_none();
  inside.reset();
  destructions.expect_both();
}

void kernel_keeps_program(Fixture& f) {
  f.require(has_compiler(f), "a compiler");
  const char* source = small_source;
  Program program(CRULLER_CL_CREATE(clCreateProgramWithSource, f[context], 1, &source, nullptr));
  cl_kernel made = new_kernel(f, built(f, program.get()));
  program.reset();
  f.expect_equal(result_of_kernel(f, made), 7, "result");
}

void release_flushes(Fixture& f) {
  Queue commands = f.worker.create_queue(0);
  cl_event write = enqueue_write(f, commands.get());
  commands.reset();
  f.expect(eventually(f.device, [&] { return status_of(write) == CL_COMPLETE; }), "flush",
           "the command never ran");
}

void works_on_sub_device(Fixture& f) {
  cl_device_id part = f[sub_device];
  cl_context own = f.own(CRULLER_CL_CREATE(clCreateContext, nullptr, 1, &part, nullptr, nullptr));
  f.expect_equal(query<cl_device_id>(clGetContextInfo, own, InfoName{CL_CONTEXT_DEVICES}), part,
                 "CL_CONTEXT_DEVICES");
  cl_command_queue commands = f.own(CRULLER_CL_CREATE(clCreateCommandQueue, own, part, 0));
  f.expect_equal(query<cl_device_id>(clGetCommandQueueInfo, commands, InfoName{CL_QUEUE_DEVICE}), part,
                 "CL_QUEUE_DEVICE");
  cl_mem memory = f.own(CRULLER_CL_CREATE(clCreateBuffer, own, CL_MEM_COPY_HOST_PTR, 4, f.keep(cl_uint{7})));
  f.bound_waits();
  f.expect_equal(first_word(f, memory, commands), 7, "result");
}

void keeps_many_buffers_apart(Fixture& f) {
  std::vector<cl_mem> buffers(2000);
  for (cl_uint index = 0; cl_mem& each : buffers) {
    each = f.own(CRULLER_CL_CREATE(clCreateBuffer, f[context], CL_MEM_COPY_HOST_PTR, sizeof index, &index));
    CRULLER_CL(clEnqueueCopyBuffer, f[queue], each, f[buffer], 0, index * sizeof index, sizeof index, 0,
               nullptr, nullptr);
    ++index;
  }
  const cl_uint* const words = f[host];
  CRULLER_CL(clEnqueueReadBuffer, f[queue], f[buffer], CL_TRUE, 0, buffer_size, f[host], 0, nullptr, nullptr);
  f.expect(std::ranges::equal(std::span(words, buffers.size()), std::views::iota(0UZ, buffers.size())),
           "result");
}

/// Runs a function on some threads at once, and rethrows what any of them throws.
void on_threads(const std::function<void(cl_uint thread)>& work) {
  std::vector<std::future<void>> threads;
  for (cl_uint thread = 0; thread < 4; ++thread)
    threads.push_back(std::async(std::launch::async, work, thread));
  for (std::future<void>& each : threads) each.get();
}

constexpr cl_uint turns_per_thread = 200;

void counts_from_threads(Fixture& f) {
  cl_mem shared = f[buffer];
  const auto count = [&] {
    return query<cl_uint>(clGetMemObjectInfo, shared, InfoName{CL_MEM_REFERENCE_COUNT});
  };
  const cl_uint first = count();
  on_threads([&](cl_uint) {
    for (cl_uint turn = 0; turn < turns_per_thread; ++turn) CRULLER_CL(clRetainMemObject, shared);
    for (cl_uint turn = 0; turn < turns_per_thread; ++turn) CRULLER_CL(clReleaseMemObject, shared);
  });
  f.expect_equal(count(), first, "count");
}

/// Each thread has its own buffers, and either its own queue or the same one as the others.
template <bool shares_queue>
void transfers_from_threads(Fixture& f) {
  cl_command_queue common = f[queue];
  std::atomic<bool> is_right = true;
  f.bound_waits();
  on_threads([&](cl_uint thread) {
    const Queue own = f.worker.create_queue(0);
    cl_command_queue commands = shares_queue ? common : own.get();
    for (cl_uint turn = 0; turn < turns_per_thread; ++turn) {
      const Memory memory = f.worker.create_buffer(0, sizeof turn);
      const cl_uint sent = thread << 16 | turn;
      cl_uint got = ~sent;
      CRULLER_CL(clEnqueueFillBuffer, commands, memory.get(), &sent, sizeof sent, 0, sizeof sent, 0, nullptr,
                 nullptr);
      CRULLER_CL(clEnqueueReadBuffer, commands, memory.get(), CL_TRUE, 0, sizeof got, &got, 0, nullptr,
                 nullptr);
      if (got != sent) is_right = false;
    }
  });
  f.expect(is_right, "result");
}

/// The threads share only the program.
void launches_from_threads(Fixture& f) {
  // Some drivers compile at the first launch, which must not fall under the watchdog.
  result_of_kernel(f, f[kernel]);
  cl_program program = f[shared_program];
  std::atomic<bool> is_right = true;
  f.bound_waits();
  on_threads([&](cl_uint thread) {
    const Queue commands = f.worker.create_queue(0);
    const Kernel store = f.worker.create_kernel(program, "store");
    const Memory memory = f.worker.create_buffer(0, sizeof thread);
    const std::size_t items = 1;
    for (cl_uint turn = 0; turn < turns_per_thread; ++turn) {
      const cl_uint sent = thread << 16 | turn;
      cl_uint got = ~sent;
      set_arguments<cl_mem, cl_uint>(store.get(), memory.get(), sent);
      CRULLER_CL(clEnqueueNDRangeKernel, commands.get(), store.get(), 1, nullptr, &items, &items, 0, nullptr,
                 nullptr);
      CRULLER_CL(clEnqueueReadBuffer, commands.get(), memory.get(), CL_TRUE, 0, sizeof got, &got, 0, nullptr,
                 nullptr);
      if (got != sent) is_right = false;
    }
  });
  f.expect(is_right, "result");
}

constexpr Scenario lifetime_scenarios[] = {
    {"clSetMemObjectDestructorCallback/reverse_order", destroys_buffer},
    {"clSetMemObjectDestructorCallback/after_sub_buffer", sub_buffer_keeps_parent},
    {"clSetMemObjectDestructorCallback/after_command", destroys_buffer_after_use},
    {"clSetContextDestructorCallback/after_its_objects", destroys_context_last},
    {"clReleaseProgram/before_its_kernel", kernel_keeps_program},
    {"clReleaseCommandQueue/flushes", release_flushes},
    {"clCreateSubDevices/own_context", works_on_sub_device},
    {"clCreateBuffer/thousands", keeps_many_buffers_apart},
    {"clRetainMemObject/threads", counts_from_threads},
    {"clEnqueueReadBuffer/threads_with_own_queues", transfers_from_threads<false>},
    {"clEnqueueReadBuffer/threads_with_one_queue", transfers_from_threads<true>},
    {"clEnqueueNDRangeKernel/threads_with_own_kernels", launches_from_threads},
};

}  // namespace

void add_lifetimes(Rules& rules) {
  for (const CountedType& type : counted_types) {
    rules.emplace_back(format("{}/count", type.retain.name),
                       [&type](Fixture& f) { counts_references(f, type); });
    for (const EntryPoint function : {type.retain, type.release}) {
      rules.emplace_back(
          refusal_name(function.name, type.if_null, "no_object"), [function, &type](Fixture& f) {
            f.expect_status(function.call(f, std::array{Word(0)}).status, type.if_null, "no_object");
          });
    }
  }
  add_scenarios(rules, lifetime_scenarios);
}

}  // namespace cruller::api
