#include "suites/api/sequence/plan.hpp"

#include <algorithm>
#include <flat_map>
#include <ranges>
#include <span>

namespace cruller::api::sequence {
namespace {

/// Room around a call's host memory, in which a stray write shows.
constexpr std::size_t host_margin = 16;
constexpr std::size_t most_work_items = 48;

Bytes random_bytes(Random& random, std::size_t count) {
  Bytes bytes(count);
  random.fill(bytes.data(), count);
  return bytes;
}

/// Fills memory with a pattern, doubling the part that is done.
void repeat(const Bytes& pattern, std::span<std::uint8_t> memory) {
  std::ranges::copy(pattern, memory.begin());
  for (std::size_t done = pattern.size(); done < memory.size(); done *= 2)
    std::copy_n(memory.data(), std::min(done, memory.size() - done), &memory[done]);
}

/// From 1 to `most`, with small sizes as likely as large ones.
std::size_t random_size(Random& random, std::size_t most) {
  return 1 +
         random.below(std::min(most, 2UZ << random.below(static_cast<std::size_t>(std::bit_width(most)))));
}

/// From 0 to `most`, and often at either end.
std::size_t random_offset(Random& random, std::size_t most) {
  return random.below(3) == 0 ? random.below(2) * most : random.below(most + 1);
}

std::size_t row_start(const Place& place, const Triple& region, std::size_t y, std::size_t z) {
  const std::size_t row_pitch = std::max(place.row_pitch, region[0]);
  return place.origin[0] + (place.origin[1] + y) * row_pitch +
         (place.origin[2] + z) * std::max(place.slice_pitch, row_pitch * region[1]);
}

/// A rectangle with its padding stays below the size of the smallest sub-buffer.
void place_rectangle(Random& random, Place& place, const Triple& region) {
  if (random.below(4) != 0) place.row_pitch = region[0] + random.below(8);
  const std::size_t row_pitch = std::max(place.row_pitch, region[0]);
  if (random.below(4) != 0) place.slice_pitch = row_pitch * (region[1] + random.below(3));
  const std::size_t rows = std::max(place.slice_pitch / row_pitch, region[1]);
  place.origin = {random.below(row_pitch - region[0] + 1), random.below(rows - region[1] + 1),
                  random.below(3)};
}

class Planner {
 public:
  explicit Planner(const Sequence& sequence) : sequence_(sequence) {
    plan_.options[Option::svm] = sequence.options[Option::svm];
    plan_.calls.reserve(2 * sequence.steps.size());
  }

  Plan plan() && {
    for (const Step& step : sequence_.steps) take(step);
    close_maps([](const Call&) { return true; });
    set_user_events();
    for (std::size_t queue = 0; queue < queue_count; ++queue) {
      if (queues_[queue].is_released) {
        wait_for({*queues_[queue].last});
      } else if (plan_.queues[queue]) {
        finish(queue);
      }
    }
    plan_.options[Option::several_queues] =
        std::ranges::count_if(plan_.queues, &std::optional<Options>::has_value) > 1;
    return std::move(plan_);
  }

 private:
  struct QueueState {
    CallSet commands;
    CallSet unflushed;
    std::optional<std::size_t> last;
    std::optional<std::size_t> last_barrier;
    bool may_be_flushed = false;
    bool is_released = false;
  };

  struct BufferState {
    Bytes bytes;
    std::optional<std::size_t> writer;
    std::vector<std::size_t> readers;  ///< Since the last write.
    bool is_released = false;
  };

  void take(const Step& step) {
    const std::size_t queue = sequence_.options[Option::several_queues] ? step.queue : 0;
    if (queues_[queue].is_released) return;
    std::vector<std::size_t> waits;
    for (const std::size_t id : step.after) {
      if (calls_of_steps_.contains(id)) waits.push_back(calls_of_steps_.at(id));
    }
    switch (step.operation) {
      case Operation::user_event:
        pending_.push_back(calls_of_steps_[step.id] = add({Operation::user_event}));
        break;
      case Operation::set_user_event:
        if (!pending_.empty()) set_user_event(step.seed % pending_.size());
        break;
      case Operation::flush: flush(queue); break;
      case Operation::finish: finish(queue); break;
      case Operation::wait: wait_for(waits); break;
      case Operation::release_buffer: release_buffer(step.buffer); break;
      case Operation::release_queue: release_queue(queue); break;
      case Operation::unmap:
        if (!maps_.empty()) calls_of_steps_[step.id] = unmap(step.seed % maps_.size(), queue, waits);
        break;
      default: take_command(step, {.operation = step.operation, .queue = queue, .waits = std::move(waits)});
    }
  }

  void take_command(const Step& step, Call call) {
    using enum Operation;
    const Operation operation = step.operation;
    const bool has_buffer = operation != marker && operation != barrier;
    const bool has_source = operation == copy || operation == launch;
    if ((has_buffer && buffers_[step.buffer].is_released) ||
        (has_source && buffers_[step.source].is_released))
      return;
    const auto keep = [&](Option option, bool has_effect) {
      call.options[option] = step.options[option] && has_effect;
    };
    keep(Option::blocking, operation == read || operation == write || operation == map);
    keep(Option::rectangle,
         operation <= copy && !plan_.options[Option::svm] && !(has_source && step.source == step.buffer));
    keep(Option::sub_buffer, has_buffer && !step.options[Option::whole_buffer]);
    keep(Option::callback, true);
    keep(Option::released_event, true);
    keep(Option::no_event, !step.options[Option::callback]);
    if (has_buffer) shape(step, call);
    const std::size_t index = calls_of_steps_[step.id] = enqueue(std::move(call));
    if (operation == map) maps_.push_back(index);
  }

  /// Gives the size of the buffer or sub-buffer.
  std::size_t use_buffer(Place& place, std::size_t buffer, bool in_sub_buffer) {
    BufferPlan& planned = plan_.buffers[buffer];
    if (planned.content.empty()) {
      Random random(sequence_.seed + buffer);
      planned.options = sequence_.buffers[buffer];
      if (plan_.options[Option::svm]) planned.options[Option::host_pointer] = false;
      if (plan_.options[Option::svm] || planned.options[Option::host_pointer])
        planned.options[Option::host_allocation] = false;
      const std::size_t size =
          3 * sub_buffer_unit + random.below(planned.options[Option::large] ? 1 << 18 : 1 << 10);
      planned.options[Option::misaligned] =
          planned.options[Option::misaligned] && planned.options[Option::host_pointer];
      planned.misalignment = (1 + random.below(127)) * (planned.options[Option::misaligned] ? 1 : 0);
      planned.part.origin = random.below(3) * sub_buffer_unit;
      planned.part.size =
          sub_buffer_unit + random_offset(random, size - planned.part.origin - sub_buffer_unit);
      buffers_[buffer].bytes = planned.content = random_bytes(random, size);
    }
    place = {buffer, in_sub_buffer};
    planned.options[Option::sub_buffer] = planned.options[Option::sub_buffer] || in_sub_buffer;
    return in_sub_buffer ? planned.part.size : planned.content.size();
  }

  /// Chooses a command's region and data.
  void shape(const Step& step, Call& call) {
    using enum Operation;
    Random random(step.seed);
    const Operation operation = call.operation;
    const bool in_sub_buffer = call.options[Option::sub_buffer];
    std::size_t room = use_buffer(call.place, step.buffer, in_sub_buffer);
    std::size_t other_room = room;
    // Within one buffer, the source and the target lie in different halves of the same object.
    const bool is_within = (operation == copy || operation == launch) && step.source == step.buffer;
    if (operation == copy || operation == launch)
      other_room = use_buffer(call.other, step.source, in_sub_buffer && (is_within || random.below(2) == 0));
    if (is_within) room = other_room = room / 2;

    const std::size_t unit = operation == fill ? 1UZ << random.below(8) : 1;
    const std::size_t most =
        std::min({room, other_room, operation == launch ? most_work_items : room}) / unit;
    call.region[0] = unit * (step.options[Option::whole_buffer] ? most : random_size(random, most));
    call.place.origin[0] = unit * random_offset(random, (room - call.region[0]) / unit);
    const bool with_host = operation == read || operation == write;
    call.other.origin[0] =
        with_host ? 1 + random.below(host_margin) : random_offset(random, other_room - call.region[0]);
    if (is_within) (random.below(2) == 0 ? call.place : call.other).origin[0] += room;
    if (call.options[Option::rectangle]) {
      call.region = {1 + random.below(16), 1 + random.below(4), 1 + random.below(3)};
      place_rectangle(random, call.place, call.region);
      place_rectangle(random, call.other, call.region);
    }

    if (with_host)
      call.data = random_bytes(random, row_start(call.other, call.region, 0, call.region[2]) + host_margin);
    if (operation == fill) call.data = random_bytes(random, unit);
    if (operation == migrate) call.flags = random.below(2) * CL_MIGRATE_MEM_OBJECT_HOST;
    if (operation == map) {
      constexpr std::array<cl_map_flags, 5> flags{CL_MAP_READ, CL_MAP_READ, CL_MAP_WRITE,
                                                  CL_MAP_READ | CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION};
      call.flags = flags[random.below(flags.size())];
      // What the host does not overwrite must stay, unless the map invalidates it.
      const bool writes_all = call.flags == CL_MAP_WRITE_INVALIDATE_REGION;
      if (call.flags != CL_MAP_READ)
        call.data = random_bytes(random, writes_all ? call.region[0] : 1 + random.below(call.region[0]));
    }
  }

  static bool writes(const Call& call) {
    const bool is_mapping = call.operation == Operation::map || call.operation == Operation::unmap;
    return is_mapping ? call.flags != CL_MAP_READ : call.operation != Operation::read;
  }

  std::uint8_t* bytes_at(const Place& place) {
    return buffers_[place.buffer].bytes.data() +
           (place.in_sub_buffer ? plan_.buffers[place.buffer].part.origin : 0);
  }

  void apply(Call& call) {
    using enum Operation;
    if (call.operation == read) call.expected = call.data;
    const std::size_t width = call.region[0];
    for (std::size_t row = 0; row < call.region[1] * call.region[2]; ++row) {
      const std::size_t y = row % call.region[1];
      const std::size_t z = row / call.region[1];
      std::uint8_t* const here = bytes_at(call.place) + row_start(call.place, call.region, y, z);
      const std::size_t there = row_start(call.other, call.region, y, z);
      switch (call.operation) {
        case read: std::copy_n(here, width, &call.expected[there]); break;
        case write: std::copy_n(&call.data[there], width, here); break;
        case copy: std::copy_n(bytes_at(call.other) + there, width, here); break;
        case unmap: std::ranges::copy(call.data, here); break;
        case map:
          if (call.flags != CL_MAP_WRITE_INVALIDATE_REGION) call.expected.assign(here, here + width);
          break;
        case fill: repeat(call.data, {here, width}); break;
        case launch:
          for (std::size_t x = 0; x < width; ++x)
            here[x] = static_cast<std::uint8_t>(here[x] * 3 + bytes_at(call.other)[there + x]);
          break;
        default: break;
      }
    }
  }

  std::size_t add(Call call) {
    for (const std::size_t event : call.waits) plan_.calls[event].last_use = plan_.calls.size();
    plan_.calls.push_back(std::move(call));
    return plan_.calls.size() - 1;
  }

  void depend(Call& call, std::size_t earlier) const {
    call.prerequisites.set(earlier);
    call.before |= plan_.calls[earlier].before;
    call.before.set(earlier);
  }

  /// Puts a command behind those that it conflicts with, where nothing else does.
  void order_access(Call& call, std::size_t buffer, bool is_write) {
    const BufferState& state = buffers_[buffer];
    const auto follow = [&](std::size_t earlier) {
      if (call.before[earlier] || done_[earlier]) return;
      call.waits.push_back(earlier);
      depend(call, earlier);
    };
    if (is_write) std::ranges::for_each(state.readers | std::views::reverse, follow);
    if (state.writer) follow(*state.writer);
  }

  std::size_t enqueue(Call call) {
    using enum Operation;
    const bool has_buffer = call.operation != marker && call.operation != barrier;
    const bool has_source = call.operation == copy || call.operation == launch;
    if (has_buffer && call.operation != unmap) {
      // Two mappings of SVM at one address could not be told apart.
      const bool is_exclusive = writes(call) || (plan_.options[Option::svm] && call.operation == map);
      // Some drivers mix up two mappings of a buffer at one address too, if they lose a race with an earlier
      // unmap. The rule `two_maps_behind_unmap` finds that for certain.
      const auto is_alike = [&](const Call& open) {
        return call.operation == map &&
               bytes_at(open.place) + open.place.origin[0] == bytes_at(call.place) + call.place.origin[0];
      };
      close_maps([&](const Call& open) {
        return open.place.buffer == call.place.buffer
                   ? is_exclusive || writes(open) || is_alike(open)
                   : has_source && open.place.buffer == call.other.buffer && writes(open);
      });
    }
    if (call.options[Option::blocking]) set_user_events();

    QueueState& queue = queues_[call.queue];
    const bool is_in_order = !use_queue(call.queue)[Option::out_of_order];
    if (const auto previous = is_in_order ? queue.last : queue.last_barrier) depend(call, *previous);
    for (const std::size_t earlier : call.waits) depend(call, earlier);
    if (!has_buffer && call.waits.empty()) {
      for (std::size_t index = 0; index < plan_.calls.size(); ++index) {
        if (queue.commands[index] && !call.before[index]) depend(call, index);
      }
    }
    if (has_buffer) order_access(call, call.place.buffer, writes(call));
    if (has_source) order_access(call, call.other.buffer, false);
    for (const std::size_t earlier : call.waits) {
      const std::size_t other = plan_.calls[earlier].queue;
      if (other != call.queue && queues_[other].unflushed[earlier]) this->flush(other);
    }
    if (has_buffer) apply(call);

    const std::size_t index = add(std::move(call));
    const Call& added = plan_.calls[index];
    queue.commands.set(index);
    queue.unflushed.set(index);
    queue.last = index;
    queue.may_be_flushed = false;
    if (added.operation == barrier) queue.last_barrier = index;
    if (has_source) buffers_[added.other.buffer].readers.push_back(index);
    if (BufferState& buffer = buffers_[added.place.buffer]; has_buffer && writes(added)) {
      buffer.writer = index;
      buffer.readers.clear();
    } else if (has_buffer) {
      buffer.readers.push_back(index);
    }
    if (added.options[Option::blocking]) {
      note_flush(added.queue);
      // A blocking write may return as soon as it has copied its data.
      if (added.operation != write) complete(CallSet(added.before).set(index));
    }
    return index;
  }

  const Options& use_queue(std::size_t queue) { return plan_.queues[queue].emplace(sequence_.queues[queue]); }

  void note_flush(std::size_t queue) {
    queues_[queue].unflushed.reset();
    queues_[queue].may_be_flushed = true;
  }

  /// The last call shows these to be over.
  void complete(const CallSet& over) {
    plan_.calls.back().completes = over & ~done_;
    done_ |= over;
  }

  void flush(std::size_t queue) {
    if (!plan_.queues[queue]) return;
    add({.operation = Operation::flush, .queue = queue});
    note_flush(queue);
  }

  void finish(std::size_t queue) {
    if (!plan_.queues[queue]) return;
    set_user_events();
    // If a driver's clFinish waits only for unflushed commands, chance would decide whether that shows. The
    // rule `clFinish/waits_after_flush` finds it for certain.
    if (queues_[queue].may_be_flushed && (queues_[queue].commands & ~done_).any())
      enqueue({.operation = Operation::marker, .queue = queue});
    CallSet over = queues_[queue].commands;
    for (std::size_t index = 0; index < plan_.calls.size(); ++index) {
      if (queues_[queue].commands[index]) over |= plan_.calls[index].before;
    }
    add({.operation = Operation::finish, .queue = queue});
    note_flush(queue);
    complete(over);
  }

  void wait_for(const std::vector<std::size_t>& events) {
    if (events.empty()) return;
    set_user_events();
    add({.operation = Operation::wait, .waits = events});
    CallSet over;
    for (const std::size_t event : events) (over |= plan_.calls[event].before).set(event);
    for (QueueState& queue : queues_) queue.may_be_flushed = true;
    complete(over);
  }

  void set_user_event(std::size_t position) {
    const std::size_t event = pending_[position];
    pending_.erase(pending_.begin() + static_cast<std::ptrdiff_t>(position));
    add({.operation = Operation::set_user_event, .subject = event});
    for (QueueState& queue : queues_) queue.may_be_flushed = true;
  }

  /// A driver may run an out-of-order queue in order, so no call may block while any user event is pending.
  /// Nor may anything but an event be released.
  void set_user_events() {
    while (!pending_.empty()) set_user_event(pending_.size() - 1);
  }

  std::size_t unmap(std::size_t position, std::optional<std::size_t> queue,
                    const std::vector<std::size_t>& waits) {
    const std::size_t index = maps_[position];
    maps_.erase(maps_.begin() + static_cast<std::ptrdiff_t>(position));
    if (!done_[index]) wait_for({index});
    const Call& map = plan_.calls[index];
    return enqueue({.operation = Operation::unmap,
                    .queue = queue.value_or(map.queue),
                    .place = map.place,
                    .region = map.region,
                    .flags = map.flags,
                    .data = map.data,
                    .waits = waits,
                    .subject = index});
  }

  void close_maps(const auto& is_in_the_way) {
    for (std::size_t position = maps_.size(); position-- > 0;) {
      if (is_in_the_way(plan_.calls[maps_[position]])) unmap(position, std::nullopt, {});
    }
  }

  /// SVM must not be freed while it is in use.
  void release_buffer(std::size_t buffer) {
    if (plan_.buffers[buffer].content.empty() || buffers_[buffer].is_released || plan_.options[Option::svm])
      return;
    close_maps([&](const Call& open) { return open.place.buffer == buffer; });
    set_user_events();
    add({.operation = Operation::release_buffer, .place = {buffer}});
    buffers_[buffer].is_released = true;
  }

  /// The first queue stays, so that the sequence goes on. A marker stands in for a last clFinish.
  void release_queue(std::size_t queue) {
    if (queue == 0 || !plan_.queues[queue]) return;
    close_maps([&](const Call& open) { return open.queue == queue; });
    set_user_events();
    enqueue({.operation = Operation::marker, .queue = queue});
    add({.operation = Operation::release_queue, .queue = queue});
    note_flush(queue);
    queues_[queue].is_released = true;
  }

  const Sequence& sequence_;
  Plan plan_;
  std::array<QueueState, queue_count> queues_;
  std::array<BufferState, buffer_count> buffers_;
  std::flat_map<std::size_t, std::size_t> calls_of_steps_;
  std::vector<std::size_t> pending_;  ///< The user events that are not yet set.
  std::vector<std::size_t> maps_;     ///< Those that are not yet unmapped.
  CallSet done_;                      ///< What the host knows to be over.
};

}  // namespace

Plan plan_of(const Sequence& sequence) {
  Plan plan = Planner(sequence).plan();
  for (Call& call : plan.calls) {
    if (call.last_use != 0) call.options[Option::no_event] = false;
    if (call.options[Option::no_event]) call.options[Option::released_event] = false;
  }
  return plan;
}

}  // namespace cruller::api::sequence
