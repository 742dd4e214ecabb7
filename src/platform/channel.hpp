// The socket between a parent and its child. Standard output is no place for messages: kernels print there.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "platform/files.hpp"

namespace cruller {

/// The descriptor that the socket has in the child.
constexpr int channel_descriptor = 3;

/// A message of any bytes as it travels: its length, then itself.
std::string framed(std::string_view message);

/// Cuts the bytes that arrive into messages.
class MessageReader {
 public:
  void append(std::string_view bytes);
  /// Nothing until a message is whole. A length that cannot be true gives an empty message.
  std::optional<std::string> take();

 private:
  std::string bytes_;
  std::size_t consumed_ = 0;
};

/// The child's end. The child dies with its parent, even if that is killed outright.
class ParentChannel {
 public:
  /// `name` is what process lists show. Throws a SetupError if no `Process` started this program.
  explicit ParentChannel(const std::string& name);

  /// Any thread may call it. Ends this process if the parent is gone.
  void send(std::string_view message);
  /// Nothing once the parent has closed its end.
  std::optional<std::string> receive();
  /// Ends a piece of the output, even if standard output has been redirected since the start.
  void mark_output() const;

 private:
  Descriptor output_;
  MessageReader reader_;
  std::mutex sending_;
};

}  // namespace cruller
