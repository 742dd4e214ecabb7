// A generated sequence is a list of steps, which say only roughly what is to be done. The model (plan.hpp)
// turns any such list into calls that the specification defines, by adding the waits and flushes that they
// need, and works out what each must give. So the reduction may drop or simplify any step. The runner
// (run.hpp) makes the calls and compares.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "search/generated_suite.hpp"

namespace cruller::api::sequence {

/// Those up to `barrier` are commands.
enum class Operation {
  read,
  write,
  copy,
  fill,
  map,
  unmap,
  migrate,
  launch,
  marker,
  barrier,
  user_event,
  set_user_event,
  flush,
  finish,
  wait,
  release_buffer,
  release_queue,
  count
};

constexpr bool is_command(Operation operation) { return operation <= Operation::barrier; }

enum class Option {
  // Of a step.
  rectangle,
  sub_buffer,
  blocking,
  callback,
  no_event,
  released_event,
  whole_buffer,
  wait_list,
  // Of a queue.
  out_of_order,
  profiling,
  // Of a buffer.
  host_pointer,
  misaligned,
  host_allocation,
  large,
  // Of the whole sequence.
  several_queues,
  svm,
  count
};

template <class Choice>
class SetOf {
 public:
  bool operator[](Choice choice) const { return bits_[std::to_underlying(choice)]; }
  auto operator[](Choice choice) { return bits_[std::to_underlying(choice)]; }
  bool has(Choice choice) const { return (*this)[choice]; }
  SetOf& operator|=(SetOf other) {
    bits_ |= other.bits_;
    return *this;
  }

 private:
  std::bitset<std::to_underlying(Choice::count)> bits_;
};

using Options = SetOf<Option>;

constexpr std::size_t queue_count = 3;
constexpr std::size_t buffer_count = 4;

struct Step {
  std::size_t id = 0;
  Operation operation = Operation::read;
  Options options;
  std::size_t queue = 0;
  std::size_t buffer = 0;
  std::size_t source = 0;          ///< The second buffer of a copy or a launch.
  std::vector<std::size_t> after;  ///< The ids of earlier steps whose events it waits for.
  std::uint64_t seed = 0;          ///< Of its sizes and data, which so stay the same when other steps go.
};

struct Sequence : search::Sample {
  std::unique_ptr<Sample> clone() const override { return std::make_unique<Sequence>(*this); }
  std::vector<std::string> features() const override;
  std::size_t edit_count(search::Edit::Kind kind) const override;
  void apply(search::Edit edit) override;
  bool is_valid() const override { return !steps.empty(); }
  std::string text() const override;

  Options options;
  std::array<Options, queue_count> queues;
  std::array<Options, buffer_count> buffers;
  std::uint64_t seed = 0;  ///< Of the buffers.
  std::vector<Step> steps;
};

}  // namespace cruller::api::sequence
