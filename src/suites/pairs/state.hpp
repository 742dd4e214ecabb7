// What the harness remembers about the running pair.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "cruller/classic.hpp"
#include "cruller/random.hpp"
#include "opencl/context.hpp"
#include "opencl/guarded_buffer.hpp"
#include "suites/pairs/ledger.hpp"
#include "suites/pairs/mapping.hpp"
#include "suites/pairs/pair.hpp"

namespace cruller::pairs {

struct WatchedBuffer {
  GuardedBuffer guarded;
  cl_mem handle;  ///< Null once the test has released it.
  std::string created_at;
};

struct State {
  const Environment& environment;
  Random random;
  bool guards = true;
  bool must_restart = false;  ///< Without guards.

  Ledger ledger;
  std::vector<WatchedBuffer> buffers;
  std::uint64_t buffers_created = 0;
  std::vector<cl_event> user_events;
  std::map<cl_command_queue, Queue> own_queues;  ///< That the test put in `queue` and launched on, retained.
  std::array<std::optional<Mapping>, MAX_BUFFER_N> mappings;
  std::set<std::pair<cl_mem, void*>> own_maps;  ///< That the test made without the macros.

  const Place* place = nullptr;  ///< The innermost macro that is running.
  std::string failed_at;
  std::string missing_capability;  ///< From a `cl_check_...` that gave 0.
  std::string language;            ///< The `-cl-std` option for builds that name none.
  bool did_work = false;           ///< Whether it launched or asserted.
};

/// Makes a state the running one, and sets up the classic globals.
void enter(State& running);
void leave();

/// Throws a Failure outside a pair.
State& state();
/// Null outside a pair.
State* state_if_running();

inline Context& context() { return state().environment.context; }

/// Ends this attempt at the pair if a buffer has guards.
void require_plain(cl_mem buffer);

/// Throws for the first damaged guard among the released buffers, or among all, and forgets those buffers.
void check_guards(bool released_only);

}  // namespace cruller::pairs
