#include "supervisor/protocol.hpp"

#include <stdexcept>

#include "base/errors.hpp"
#include "model/binary.hpp"

namespace cruller::protocol {
template <class Message>
std::string to_bytes(const Message& message) {
  std::string bytes;
  write_value(message, bytes);
  return bytes;
}

template <class Message>
Message from_bytes(std::string_view bytes) try {
  auto message = read_value<Message>(bytes);
  if (!bytes.empty()) throw std::invalid_argument("a message is too long");
  return message;
} catch (const SetupError& bad_cause) {
  throw std::invalid_argument(bad_cause.what());
}

template std::string to_bytes(const Settings&);
template std::string to_bytes(const Request&);
template std::string to_bytes(const Reply&);
template Settings from_bytes(std::string_view);
template Request from_bytes(std::string_view);
template Reply from_bytes(std::string_view);

}  // namespace cruller::protocol
