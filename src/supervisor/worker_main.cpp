#include "supervisor/worker_main.hpp"

#include <filesystem>
#include <ranges>

#include "opencl/discovery.hpp"
#include "platform/channel.hpp"
#include "platform/system.hpp"
#include "supervisor/batch_runner.hpp"

namespace cruller {

int worker_main(const std::string& program, const KernelPath& kernels,
                const std::function<void(const Settings&)>& add_suites) {
  using protocol::Reply;
  ParentChannel channel(std::filesystem::path(program).filename());
  const auto send = [&channel](const Reply& reply) {
    if (reply.result) channel.mark_output();
    channel.send(protocol::to_bytes(reply));
  };
  const auto settings = protocol::from_bytes<Settings>(channel.receive().value_or(""));

  std::optional<BatchRunner> runner;
  try {
    if (settings.list_devices) {
      send({.type = Reply::Type::ready, .text = describe_devices()});
      return 0;
    }
    add_suites(settings);
    send({.type = Reply::Type::ready, .device = runner.emplace(settings, kernels).device()});
  } catch (const std::exception& error) {
    send({.type = Reply::Type::refused, .text = error.what()});
    return 2;
  }
  while (const std::optional<std::string> message = channel.receive()) {
    const auto request = protocol::from_bytes<protocol::Request>(*message);
    Batch batch;
    for (const auto& [name, key] : std::views::zip(request.names, request.keys))
      batch.push_back({.name = name, .key = key, .suite = suites().at(request.suite).get()});
    if (batch.empty()) {
      runner->run_trivial_kernel();
    } else {
      runner->run(batch, send);
    }
    send({.type = Reply::Type::done, .number = static_cast<double>(peak_memory())});
  }
  return 0;
}

}  // namespace cruller
