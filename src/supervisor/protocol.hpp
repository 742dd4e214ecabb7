// What the supervisor and a worker say to each other. Each message is a tag, text and a NUL.
#pragma once

#include <string_view>

namespace cruller::protocol {

/// The worker's end of the socket. Standard output is no place for results: kernels print there.
constexpr int channel = 3;

/// The worker prints this before it sends a result, so that output can be told apart by case.
constexpr std::string_view output_mark{"\0\x1e<end of case>\x1e\0", 17};

enum class Tag : char {
  // To the worker.
  add = 'c',  ///< "KEY NAME": a case of the coming batch.
  run = 'r',  ///< The index of the batch's suite.
  // From the worker. A POSITION counts within the batch.
  ready = 'R',    ///< The device, as JSON; for --list-devices, the list.
  refused = 'E',  ///< Why there is no device.
  begin = 'B',    ///< "POSITION..."
  advance = 'A',  ///< A fraction.
  finish = 'F',   ///< "POSITION JSON"
  offer = 'O',    ///< The case's name, a newline, and a C program.
  build = 'S',    ///< While reproducers are asked for: build options, a newline, and the source.
  broken = 'X',   ///< The message of a failure after which the context no longer works.
  retire = 'T',   ///< The worker cannot go on, and no unfinished case is to blame.
  done = 'D',     ///< The most memory that the worker has held, in KiB.
};

}  // namespace cruller::protocol
