// What the supervisor and a worker say to each other. The worker first gets the run's `Settings`, and answers
// with `ready` or `refused`. It then gets one `Request` after another, and ends its replies to each with
// `done`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/run.hpp"
#include "model/settings.hpp"

namespace cruller::protocol {

struct Request {
  std::size_t suite = 0;  ///< Its index.
  /// With no case, the worker runs a trivial kernel to see that the device works.
  std::vector<std::string> names;
  std::vector<std::uint64_t> keys;

  static void fields(auto& self, auto&& field) {
    field("suite", self.suite);
    field("names", self.names);
    field("keys", self.keys);
  }
};

struct Reply {
  enum class Type : std::uint8_t {
    ready,    ///< `device`; for --list-devices, the list as `text`.
    refused,  ///< `text` says why there is no device.
    begin,    ///< The coming work is for the cases at `positions` in the request.
    advance,  ///< `number` is the fraction of that work that is done.
    finish,   ///< `result`, for the one case in `positions`.
    give_up,  ///< `result` is a failure after which the worker cannot go on.
    done,     ///< `number` is the most memory that the worker has held, in bytes.
  };

  Type type = Type::done;
  std::vector<std::size_t> positions;
  double number = 0;
  std::string text;
  std::optional<DeviceIdentity> device;
  std::optional<Result> result;

  static void fields(auto& self, auto&& field) {
    field("type", self.type);
    field("positions", self.positions);
    field("number", self.number);
    field("text", self.text);
    field("device", self.device);
    field("result", self.result);
  }
};

/// For `Settings`, `Request` and `Reply`.
template <class Message>
std::string to_bytes(const Message& message);
/// Throws std::invalid_argument if the bytes are garbled.
template <class Message>
Message from_bytes(std::string_view bytes);

}  // namespace cruller::protocol
