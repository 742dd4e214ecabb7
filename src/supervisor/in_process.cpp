#include "supervisor/in_process.hpp"

#include <cstdlib>

#include "base/text.hpp"
#include "opencl/driver_profile.hpp"
#include "report/terminal.hpp"
#include "supervisor/batch_runner.hpp"
#include "supervisor/worker_process.hpp"

namespace cruller {
namespace {

/// No static object may own it: the driver can be gone by the time those are destroyed.
BatchRunner* own_runner = nullptr;

class InProcessWorker : public Worker {
 public:
  DeviceIdentity device() override { return own_runner->device(); }

  Attempt run(std::span<const Case> batch, Observer& observer, std::size_t slot) override {
    observer.handing_out(slot, batch);
    own_runner->run(batch, [&](protocol::Reply reply) {
      if (reply.type == protocol::Reply::Type::give_up)
        print(printable(format("{}: {}\nThe run cannot go on in this process.\n", reply.result->name,
                               reply.result->message)));
      if (reply.result) observer.finished(std::move(*reply.result));
    });
    return {.finished = {batch.begin(), batch.end()}};
  }

  std::optional<WorkerFailure> check_device() override { return std::nullopt; }
  std::optional<WorkerFailure> stop() override { return std::nullopt; }
  bool is_bloated() const override { return false; }
};

}  // namespace

void work_in_this_process(const Settings& settings, const KernelPath& kernels) {
  // Nothing here reads what a driver prints. One that writes its reports to a log gets guard zones instead.
  for (const DriverProfile& profile : driver_profiles()) {
    if (profile.log_variable != nullptr) setenv(profile.log_variable, "/dev/stderr", /*replace=*/0);
  }
  own_runner = new BatchRunner(settings, kernels);
}

std::unique_ptr<Worker> start_worker(const Settings& settings) {
  if (own_runner != nullptr) return std::make_unique<InProcessWorker>();
  return std::make_unique<WorkerProcess>(settings);
}

}  // namespace cruller
