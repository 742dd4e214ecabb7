#include "supervisor/batch_runner.hpp"

#include <cfenv>
#include <cstdlib>
#include <mutex>
#include <unordered_map>

#include "base/text.hpp"
#include "model/suite.hpp"
#include "opencl/discovery.hpp"
#include "opencl/driver_profile.hpp"
#include "opencl/guarded_buffer.hpp"
#include "platform/system.hpp"
#include "repro/recorder.hpp"
#include "supervisor/device_identity.hpp"

namespace cruller {
namespace {

using protocol::Reply;

constexpr std::size_t message_limit = 65536;

/// Linux otherwise leaves two of a driver's threads on one core for the whole life of some processes, which
/// costs their benchmarks a third.
void pin_driver_threads(const Settings& settings) {
  // A driver that counts cores from 0 would escape a narrower choice of them.
  if (settings.kind != Kind::benchmark || settings.workers != 1 || !may_use_every_core()) return;
  for (const DriverProfile& profile : driver_profiles()) {
    if (profile.pinning_variable != nullptr) setenv(profile.pinning_variable, "1", /*replace=*/0);
  }
}

/// After a bad access some drivers refuse every further call, which would fail sound cases.
bool still_works(const Context& context) {
  try {
    const Queue own_queue = context.create_queue(0);
    cl_uint word = 0;
    const Memory buffer = context.create_buffer(CL_MEM_READ_WRITE, sizeof word);
    CRULLER_CL(clEnqueueWriteBuffer, own_queue.get(), buffer.get(), CL_TRUE, 0, sizeof word, &word, 0,
               nullptr, nullptr);
    return true;
  } catch (const ClError&) {
    return false;
  }
}

/// A suite may report from several threads.
class ReplyingRecorder : public Recorder {
 public:
  ReplyingRecorder(const BatchRunner::Replies& replies, const Context& context, std::span<const Case> batch)
      : replies_(replies), context_(context) {
    for (const Case& each : batch) unfinished_.emplace(each.name, unfinished_.size());
  }

  void begin(std::span<const Case> cases) override {
    const std::scoped_lock lock(mutex_);
    Reply reply{Reply::Type::begin};
    for (const Case& each : cases) {
      if (const auto found = unfinished_.find(each.name); found != unfinished_.end())
        reply.positions.push_back(found->second);
    }
    replies_(reply);
  }

  void advance(double fraction) override {
    const std::scoped_lock lock(mutex_);
    replies_({.type = Reply::Type::advance, .number = fraction});
  }

  void finish(const Case& finished, Result result) override {
    const std::scoped_lock lock(mutex_);
    const std::size_t position = unfinished_.at(finished.name);
    result.name = finished.name;
    if (result.status == Status::pass && result.note.empty()) result.note = GuardedBuffer::take_notice();
    if (result.message.size() > message_limit)
      result.message.replace(message_limit, std::string::npos, "\n[...]");
    if (is_failure(result.status) && !result.cause) result.cause = Cause();
    if (result.status == Status::fail && !still_works(context_)) {
      result.message += "\nAfter that the OpenCL context no longer worked.";
      give_up(std::move(result));
    }
    replies_({.type = Reply::Type::finish, .positions = {position}, .result = std::move(result)});
    unfinished_.erase(finished.name);
  }

  void abandon(const Case& hanging, Result result) override {
    begin({&hanging, 1});
    result.name = hanging.name;
    result.cause = Cause(FailureKind::hang).add("stage", "run");
    give_up(std::move(result));
  }

  bool is_finished(const Case& each) const { return !unfinished_.contains(each.name); }

 private:
  [[noreturn]] void give_up(Result result) {
    replies_({.type = Reply::Type::give_up, .result = std::move(result)});
    std::_Exit(1);
  }

  const BatchRunner::Replies& replies_;
  const Context& context_;
  std::mutex mutex_;
  std::unordered_map<std::string_view, std::size_t> unfinished_;
};

Context open_device(const Settings& settings, const KernelPath& kernels) {
  pin_driver_threads(settings);
  kernels.published();
  // A library that was loaded at the start may have set flush-to-zero.
  std::fesetenv(FE_DFL_ENV);
  if (!settings.trace_file.empty()) repro::start_recording(settings.trace_file);
  return {choose_device(settings.device), kernels, settings.build_options};
}

}  // namespace

BatchRunner::BatchRunner(Settings settings, const KernelPath& kernels)
    : settings_(std::move(settings)), context_(open_device(settings_, kernels)) {
  if (!settings_.spirv) return;
  context_.programs().build_through(SpirvTranslator(context_.device()));
  refuse_programs_from_source();
}

DeviceIdentity BatchRunner::device() const { return identify_device(context_); }

void BatchRunner::run(std::span<const Case> batch, const Replies& replies) {
  ReplyingRecorder recorder(replies, context_, batch);
  Result of_the_rest{.status = Status::fail, .message = "its suite gave no result for it"};
  try {
    batch.front().suite->run(batch, {context_, settings_, recorder});
  } catch (...) {
    of_the_rest = result_of(std::current_exception());
  }
  for (const Case& each : batch) {
    if (!recorder.is_finished(each)) recorder.finish(each, of_the_rest);
  }
}

void BatchRunner::run_trivial_kernel() try {
  const Program program = context_.programs().build("kernel void trivial(global int* out) { *out = 1; }");
  const Kernel kernel = context_.create_kernel(program.get(), "trivial");
  cl_int word = 0;
  const Memory buffer = context_.create_buffer(CL_MEM_READ_WRITE, sizeof word);
  set_arguments(kernel.get(), buffer.get());
  const std::size_t one = 1;
  context_.launch(kernel.get(), {&one, 1});
  context_.read(buffer.get(), 0, sizeof word, &word);
} catch (const std::runtime_error&) {
  return;
}

}  // namespace cruller
