#include "supervisor/worker_main.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cfenv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <unordered_map>

#include "base/text.hpp"
#include "cli/catalog.hpp"
#include "model/json.hpp"
#include "opencl/context.hpp"
#include "opencl/discovery.hpp"
#include "platform/files.hpp"
#include "supervisor/protocol.hpp"

namespace cruller {
namespace {

using protocol::Tag;

constexpr std::size_t message_limit = 65536;

void send_up(Tag tag, std::string_view text) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  // Without a supervisor there is nothing left to do.
  if (!write_all(protocol::channel,
                 static_cast<char>(tag) + std::string(text.substr(0, text.find('\0'))) + '\0'))
    std::_Exit(1);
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
class ChannelRecorder : public Recorder {
 public:
  ChannelRecorder(const Context& context, std::span<const Case> batch, int output)
      : context_(context), output_(output) {
    for (const Case& each : batch) unfinished_.emplace(each.name, unfinished_.size());
  }

  void begin(std::span<const Case> cases) override {
    const std::scoped_lock lock(mutex_);
    std::string positions;
    for (const Case& each : cases) {
      if (const auto found = unfinished_.find(each.name); found != unfinished_.end())
        positions += std::to_string(found->second) + ' ';
    }
    send_up(Tag::begin, positions);
  }

  void advance(double fraction) override { send_up(Tag::advance, format("{}", fraction)); }

  void finish(const Case& finished, Result result) override {
    const std::scoped_lock lock(mutex_);
    const std::size_t position = unfinished_.at(finished.name);
    result.name = finished.name;
    if (result.message.size() > message_limit)
      result.message.replace(message_limit, std::string::npos, "\n[...]");
    std::fflush(nullptr);
    if (result.status == Status::fail && !still_works(context_)) {
      send_up(Tag::broken, printable(result.message));
      std::_Exit(1);
    }
    write_all(output_, protocol::output_mark);
    send_up(Tag::finish, format("{} {}", position, to_json(result)));
    unfinished_.erase(finished.name);
  }

  void abandon(const Case& hanging, Result result) override {
    finish(hanging, std::move(result));
    send_up(Tag::retire, "");
    std::_Exit(1);
  }

  void offer(const Case& failing, const std::string& c_program) override {
    send_up(Tag::offer, failing.name + '\n' + c_program);
  }

  bool is_finished(const Case& each) const { return !unfinished_.contains(each.name); }

 private:
  const Context& context_;
  int output_;
  std::mutex mutex_;
  std::unordered_map<std::string_view, std::size_t> unfinished_;
};

void run_batch(Suite& suite, std::vector<Case>& batch, Context& context, const Settings& settings,
               int output) {
  for (Case& each : batch) each.suite = &suite;
  ChannelRecorder recorder(context, batch, output);
  Result of_the_rest{.status = Status::fail, .message = "its suite gave no result for it"};
  try {
    suite.run(batch, {context, settings, recorder});
  } catch (...) {
    of_the_rest = result_of(std::current_exception());
  }
  for (const Case& each : batch) {
    if (!recorder.is_finished(each)) recorder.finish(each, of_the_rest);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  send_up(Tag::done, std::to_string(usage.ru_maxrss));
}

void serve_batches(Context& context, const Settings& settings) {
  // A test may redirect its standard output; the marks must still reach the supervisor.
  const Descriptor output(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  std::FILE* channel = fdopen(protocol::channel, "r");
  std::vector<Case> batch;
  char* message = nullptr;
  std::size_t capacity = 0;
  while (getdelim(&message, &capacity, '\0', channel) > 0) {
    char* rest = nullptr;
    const std::uint64_t number = std::strtoull(message + 1, &rest, 10);
    if (static_cast<Tag>(message[0]) == Tag::add) {
      batch.push_back({.name = rest + 1, .key = number});
    } else {
      run_batch(*suites().at(number), batch, context, settings, output.get());
      batch.clear();
    }
  }
  std::free(message);
}

}  // namespace

int worker_main(const Options& options, const KernelPath& kernels) {
  if (fcntl(protocol::channel, F_SETFD, FD_CLOEXEC) != 0)
    throw SetupError("--worker is for the runner's own use");
  // Not even a supervisor that is killed outright leaves a worker behind.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, std::filesystem::path(options.arguments.front()).filename().c_str());
  send_up(Tag::advance, "0");  // Ends this process if the supervisor died before that took hold.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);

  kernels.published();
  // A library that was loaded at the start may have set flush-to-zero.
  std::fesetenv(FE_DFL_ENV);

  std::optional<Context> context;
  try {
    if (options.list_devices) {
      send_up(Tag::ready, describe_devices());
      return 0;
    }
    suites_for(options);
    context.emplace(choose_device(options.device), kernels, options.settings.build_options);
  } catch (const std::exception& error) {
    send_up(Tag::refused, error.what());
    return 2;
  }
  if (options.settings.reproducers) {
    context->programs().before_build = [](std::string_view source, std::string_view build_options) {
      send_up(Tag::build, format("{}\n{}", replace_all(std::string(build_options), "\n", " "), source));
    };
  }
  const Device& chosen = context->device();
  send_up(Tag::ready,
          to_json(DeviceIdentity{chosen.name, chosen.driver, chosen.platform_name, chosen.version_text}));
  serve_batches(*context, options.settings);
  return 0;
}

}  // namespace cruller
