// Optional features: SVM allocations, pipes, device-side enqueue and command buffers.
#include <algorithm>
#include <atomic>
#include <functional>

#include "base/text.hpp"
#include "platform/symbols.hpp"
#include "suites/api/calls.hpp"

namespace cruller::api {
namespace {

void refuses_allocations(Fixture& f) {
  f.require_version(200);
  const auto expect_null = [&](const char* subject, cl_svm_mem_flags flags, std::size_t size,
                               cl_uint boundary) {
    void* const pointer = clSVMAlloc(f[context], flags, size, boundary);
    if (!f.expect(pointer == nullptr, subject, "the call gave memory", repro::expect_no_results))
      clSVMFree(f[context], pointer);
  };
  if (!has_svm(f)) return expect_null("unsupported", CL_MEM_READ_WRITE, 16, 0);
  expect_null("no size", CL_MEM_READ_WRITE, 0, 0);
  expect_null("too large", CL_MEM_READ_WRITE, f.device.max_allocation + 1, 0);
  expect_null("alignment of 24", CL_MEM_READ_WRITE, 48, 24);
  expect_null("unknown flag", unknown_flag, 16, 0);
  expect_null("two accesses", CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 16, 0);
  expect_null("atomics without fine grain", CL_MEM_READ_WRITE | CL_MEM_SVM_ATOMICS, 16, 0);
}

void aligns_allocations(Fixture& f) {
  f.require(has_svm(f), "SVM");
  f.expect(f[svm].bits % (f.device.embedded ? sizeof(cl_int16) : sizeof(cl_long16)) == 0,
           "default alignment");
  clSVMFree(f[context], nullptr);
}

void frees_in_order(Fixture& f) {
  f.require(has_svm(f), "SVM");
  auto* const freed = std::construct_at(static_cast<std::atomic<void*>*>(f.memory(sizeof(void*))));
  const auto note = [](cl_command_queue, cl_uint, void** pointers, void* data) {
    *static_cast<std::atomic<void*>*>(data) = *pointers;
  };
  void* list_of_one = f[svm];
  cl_event gate = f.user_event();
  CRULLER_CL(clEnqueueSVMFree, f[queue], 1, &list_of_one, note, freed, 1, &gate, nullptr);
  list_of_one = nullptr;
  settle(f.device);
  f.expect(*freed == nullptr, "early callback");
  CRULLER_CL(clSetUserEventStatus, gate, CL_COMPLETE);
  CRULLER_CL(clFinish, f[queue]);
  f.expect(*freed == static_cast<void*>(f[svm]), "pointer in the callback");
}

cl_program newest_program(Fixture& f, std::string_view source) {
  return f.worker.programs().cached(source, f.device.newest_language());
}

template <cl_uint sent>
void passes_packets(Fixture& f) {
  cl_mem channel = f[pipe_object];
  cl_program program = newest_program(f, R"(
    kernel void send(global uint* out, write_only pipe uint channel, uint count) {
      *out = 0;
      for (uint i = 1; i <= count; ++i) *out += write_pipe(channel, &i) == 0;
    }
    kernel void k(global uint* out, read_only pipe uint channel) {
      uint packet, next = 1;
      while (next < 100 && read_pipe(channel, &packet) == 0 && packet == next) ++next;
      *out = next - 1;
    })");
  cl_kernel sender = new_kernel(f, program, "send");
  set_arguments<cl_mem, cl_mem, cl_uint>(sender, f[buffer], channel, sent);
  f.expect_equal(result_of_kernel(f, sender), sent, "packets written");
  cl_kernel receiver = new_kernel(f, program);
  set_arguments<cl_mem, cl_mem>(receiver, f[buffer], channel);
  f.expect_equal(result_of_kernel(f, receiver), sent, "packets read in order");
  f.expect_equal(result_of_kernel(f, receiver), 0, "packets read from an empty pipe");
}

void expect_children(Fixture& f, const char* name, cl_uint required) {
  f[device_queue];
  cl_program program = newest_program(f, R"(
    kernel void after_parent(global uint* out) {
      enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(5), ^{ atomic_inc(out); });
      *out = 10;
    }
    kernel void after_event(global uint* out) {
      *out = 1;
      clk_event_t first;
      enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), 0, NULL, &first, ^{ *out += 2; });
      enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &first, NULL, ^{ *out *= 5; });
      release_event(first);
    })");
  f.expect_equal(result_of_kernel(f, new_kernel(f, program, name)), required, "result");
}

/// The calls of cl_khr_command_buffer whose parameters are the same in all its revisions.
class CommandBuffer {
 public:
  explicit CommandBuffer(Fixture& f) : f_(f) {
    f.require(f.device.has("cl_khr_command_buffer"), "cl_khr_command_buffer");
    cl_command_queue commands =
        new_queue(f, device_info<cl_bitfield>(f, CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR));
    const auto create = find<clCreateCommandBufferKHR_fn>("clCreateCommandBufferKHR");
    cl_int status = CL_SUCCESS;
    handle_ = create(1, &commands, nullptr, &status);
    check(status, "clCreateCommandBufferKHR");
    f.at_end(std::bind_front(find<clReleaseCommandBufferKHR_fn>("clReleaseCommandBufferKHR"), handle_));
  }

  cl_int record(cl_kernel launched) {
    return find<clCommandNDRangeKernelKHR_fn>("clCommandNDRangeKernelKHR")(
        handle_, nullptr, nullptr, launched, 1, nullptr, f_[list<1>], f_[list<1>], 0, nullptr, nullptr,
        nullptr);
  }
  cl_int finalize() { return find<clFinalizeCommandBufferKHR_fn>("clFinalizeCommandBufferKHR")(handle_); }
  cl_int run() {
    cl_event event = nullptr;
    const cl_int status = find<clEnqueueCommandBufferKHR_fn>("clEnqueueCommandBufferKHR")(0, nullptr, handle_,
                                                                                          0, nullptr, &event);
    if (f_.own(event) != nullptr) CRULLER_CL(clWaitForEvents, 1, &event);
    settle(f_.device);
    return status;
  }

 private:
  template <class Function>
  Function find(const char* name) {
    void* const address = clGetExtensionFunctionAddressForPlatform(f_.device.platform, name);
    if (address == nullptr)
      throw Failure(format("{} is missing", name), Cause(FailureKind::api_error).add("call", name));
    return reinterpret_cast<Function>(address);
  }

  Fixture& f_;
  cl_command_buffer_khr handle_ = nullptr;
};

void replays_commands(Fixture& f) {
  cl_kernel store = f[kernel];
  CommandBuffer commands(f);
  check(commands.record(store), "clCommandNDRangeKernelKHR");
  check(commands.finalize(), "clFinalizeCommandBufferKHR");
  set_arguments<cl_mem, cl_uint>(store, f[buffer], 8);
  for (int turn = 0; turn < 2; ++turn) {
    enqueue_write(f, f[queue]);
    f.expect_equal(first_word(f, f[buffer]), 1, "result before the run");
    check(commands.run(), "clEnqueueCommandBufferKHR");
    f.expect_equal(first_word(f, f[buffer]), 7, "result");
  }
}

void keeps_states_apart(Fixture& f) {
  cl_kernel store = f[kernel];
  CommandBuffer commands(f);
  check(commands.record(store), "clCommandNDRangeKernelKHR");
  f.expect_status(commands.run(), CL_INVALID_OPERATION, "run before finalizing");
  check(commands.finalize(), "clFinalizeCommandBufferKHR");
  f.expect_status(commands.record(store), CL_INVALID_OPERATION, "record after finalizing");
}

void finds_no_unknown_function(Fixture& f) {
  f.expect(clGetExtensionFunctionAddressForPlatform(f.device.platform, "clNoSuchFunctionKHR") == nullptr,
           "with platform");
  f.expect(clGetExtensionFunctionAddress("clNoSuchFunctionKHR") == nullptr, "without platform");
}

void finds_listed_functions(Fixture& f) {
  const auto of_platform =
      split(query_text(clGetPlatformInfo, f.device.platform, InfoName{CL_PLATFORM_EXTENSIONS}));
  for (const auto& [extension, function] :
       {std::pair{"cl_khr_icd", "clIcdGetPlatformIDsKHR"},
        {"cl_khr_create_command_queue", "clCreateCommandQueueWithPropertiesKHR"},
        {"cl_khr_il_program", "clCreateProgramWithILKHR"},
        {"cl_khr_subgroups", "clGetKernelSubGroupInfoKHR"},
        {"cl_khr_suggested_local_work_size", "clGetKernelSuggestedLocalWorkSizeKHR"}}) {
    if (f.device.has(extension) || std::ranges::contains(of_platform, extension))
      f.expect(clGetExtensionFunctionAddressForPlatform(f.device.platform, function) != nullptr, function,
               format("it is missing, though {} is listed", extension));
  }
}

/// Only OpenCL 1.0 must support the call, and any later driver may give any error.
void may_refuse_new_properties(Fixture& f) {
  void* const change = find_shared_symbol("clSetCommandQueueProperty");
  f.require(change != nullptr, "a loader that has clSetCommandQueueProperty");
  if (reinterpret_cast<decltype(&clSetCommandQueueProperty)>(change)(f[queue], CL_QUEUE_PROFILING_ENABLE,
                                                                     CL_TRUE, nullptr) != CL_SUCCESS)
    return;
  // The recorder does not see that call, so a reproducer cannot check its effect.
  const auto now = query<cl_bitfield>(clGetCommandQueueInfo, f[queue], InfoName{CL_QUEUE_PROPERTIES});
  f.expect(now == CL_QUEUE_PROFILING_ENABLE, "CL_QUEUE_PROPERTIES",
           format("got {:#x} after profiling was switched on", now));
}

constexpr Scenario feature_scenarios[] = {
    {"clSetCommandQueueProperty/works_or_fails", may_refuse_new_properties},
    {"clSVMAlloc/refusals", refuses_allocations},
    {"clSVMAlloc/alignment", aligns_allocations},
    {"clEnqueueSVMFree/callback", frees_in_order},
    {"clCreatePipe/packets", passes_packets<5>},
    {"clCreatePipe/as_many_packets_as_fit", passes_packets<16>},
    {"clCreateCommandQueueWithProperties/children_after_parent",
     [](Fixture& f) { expect_children(f, "after_parent", 15); }},
    {"clCreateCommandQueueWithProperties/child_after_event",
     [](Fixture& f) { expect_children(f, "after_event", 15); }},
    {"clEnqueueCommandBufferKHR/runs_twice", replays_commands},
    {"clFinalizeCommandBufferKHR/states", keeps_states_apart},
    {"clGetExtensionFunctionAddressForPlatform/unknown_function", finds_no_unknown_function},
    {"clGetExtensionFunctionAddressForPlatform/listed_extensions", finds_listed_functions},
};

}  // namespace

void add_features(Rules& rules) { add_scenarios(rules, feature_scenarios); }

}  // namespace cruller::api
