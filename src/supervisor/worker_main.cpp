#include "supervisor/worker_main.hpp"

#include <cfenv>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <ranges>
#include <unordered_map>

#include "base/text.hpp"
#include "model/suite.hpp"
#include "opencl/context.hpp"
#include "opencl/discovery.hpp"
#include "opencl/driver_profile.hpp"
#include "platform/channel.hpp"
#include "platform/system.hpp"
#include "repro/recorder.hpp"
#include "supervisor/device_identity.hpp"
#include "supervisor/protocol.hpp"

namespace cruller {
namespace {

using protocol::Reply;

constexpr std::size_t message_limit = 65536;

void send_reply(ParentChannel& channel, const Reply& reply) { channel.send(protocol::to_bytes(reply)); }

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

/// Only a crash or a hang matters here: a device that refuses the kernel fails its cases quickly.
void run_trivial_kernel(Context& context) try {
  const Program program = context.programs().build("kernel void trivial(global int* out) { *out = 1; }");
  const Kernel kernel = context.create_kernel(program.get(), "trivial");
  cl_int word = 0;
  const Memory buffer = context.create_buffer(CL_MEM_READ_WRITE, sizeof word);
  set_arguments(kernel.get(), buffer.get());
  const std::size_t one = 1;
  context.launch(kernel.get(), {&one, 1});
  context.read(buffer.get(), 0, sizeof word, &word);
} catch (const std::runtime_error&) {
  return;
}

/// A suite may report from several threads.
class ChannelRecorder : public Recorder {
 public:
  ChannelRecorder(ParentChannel& channel, const Context& context, std::span<const Case> batch)
      : channel_(channel), context_(context) {
    for (const Case& each : batch) unfinished_.emplace(each.name, unfinished_.size());
  }

  void begin(std::span<const Case> cases) override {
    const std::scoped_lock lock(mutex_);
    Reply reply{Reply::Type::begin};
    for (const Case& each : cases) {
      if (const auto found = unfinished_.find(each.name); found != unfinished_.end())
        reply.positions.push_back(found->second);
    }
    send_reply(channel_, reply);
  }

  void advance(double fraction) override {
    send_reply(channel_, {.type = Reply::Type::advance, .number = fraction});
  }

  void finish(const Case& finished, Result result) override {
    const std::scoped_lock lock(mutex_);
    const std::size_t position = unfinished_.at(finished.name);
    if (result.message.size() > message_limit)
      result.message.replace(message_limit, std::string::npos, "\n[...]");
    if (is_failure(result.status) && !result.cause) result.cause = Cause();
    if (result.status == Status::fail && !still_works(context_)) {
      result.message += "\nAfter that the OpenCL context no longer worked.";
      give_up(std::move(result));
    }
    channel_.mark_output();
    send_reply(channel_, {.type = Reply::Type::finish, .positions = {position}, .result = std::move(result)});
    unfinished_.erase(finished.name);
  }

  void abandon(const Case& hanging, Result result) override {
    begin({&hanging, 1});
    result.cause = Cause(FailureKind::hang).add("stage", "run");
    give_up(std::move(result));
  }

  bool is_finished(const Case& each) const { return !unfinished_.contains(each.name); }

 private:
  [[noreturn]] void give_up(Result result) {
    channel_.mark_output();
    send_reply(channel_, {.type = Reply::Type::give_up, .result = std::move(result)});
    std::_Exit(1);
  }

  ParentChannel& channel_;
  const Context& context_;
  std::mutex mutex_;
  std::unordered_map<std::string_view, std::size_t> unfinished_;
};

void run_batch(Suite& suite, const protocol::Request& request, ParentChannel& channel, Context& context,
               const Settings& settings) {
  std::vector<Case> batch;
  for (const auto& [name, key] : std::views::zip(request.names, request.keys))
    batch.push_back({.name = name, .key = key, .suite = &suite});
  ChannelRecorder recorder(channel, context, batch);
  Result of_the_rest{.status = Status::fail, .message = "its suite gave no result for it"};
  try {
    suite.run(batch, {context, settings, recorder});
  } catch (...) {
    of_the_rest = result_of(std::current_exception());
  }
  for (const Case& each : batch) {
    if (!recorder.is_finished(each)) recorder.finish(each, of_the_rest);
  }
}

}  // namespace

int worker_main(const std::string& program, const KernelPath& kernels,
                const std::function<void(const Settings&)>& add_suites) {
  ParentChannel channel(std::filesystem::path(program).filename());
  const auto settings = protocol::from_bytes<Settings>(channel.receive().value_or(""));
  pin_driver_threads(settings);
  kernels.published();
  // A library that was loaded at the start may have set flush-to-zero.
  std::fesetenv(FE_DFL_ENV);

  std::optional<Context> context;
  try {
    if (settings.list_devices) {
      send_reply(channel, {.type = Reply::Type::ready, .text = describe_devices()});
      return 0;
    }
    add_suites(settings);
    if (!settings.trace_file.empty()) repro::start_recording(settings.trace_file);
    context.emplace(choose_device(settings.device), kernels, settings.build_options);
    if (settings.spirv) {
      context->programs().build_through(SpirvTranslator(context->device()));
      refuse_programs_from_source();
    }
    send_reply(channel, {.type = Reply::Type::ready, .device = identify_device(*context)});
  } catch (const std::exception& error) {
    send_reply(channel, {.type = Reply::Type::refused, .text = error.what()});
    return 2;
  }
  while (const std::optional<std::string> message = channel.receive()) {
    const auto request = protocol::from_bytes<protocol::Request>(*message);
    if (request.suite) {
      run_batch(*suites().at(*request.suite), request, channel, *context, settings);
    } else {
      run_trivial_kernel(*context);
    }
    send_reply(channel, {.type = Reply::Type::done, .number = static_cast<double>(peak_memory())});
  }
  return 0;
}

}  // namespace cruller
