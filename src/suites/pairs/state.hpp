// What the harness remembers about the running pair.
#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "cruller/classic.hpp"
#include "cruller/random.hpp"
#include "launch/launch.hpp"
#include "suites/pairs/handle_tracker.hpp"
#include "suites/pairs/mapping.hpp"
#include "suites/pairs/pair.hpp"

namespace cruller::pairs {

/// Of the thread that runs the pair.
struct State {
  const Environment& environment;
  Random random;
  Guards guards = Guards::around;

  std::uint64_t buffers_created = 0;
  std::map<cl_command_queue, Queue> own_queues;  ///< That the test put in `queue` and launched on, retained.
  std::string missing_capability;                ///< From a `cl_check_...` that gave 0.
  int language = 0;                              ///< The version of OpenCL C for builds that name none.
  std::atomic<bool> did_work = false;            ///< Whether it launched or asserted.
};

struct WatchedBuffer {
  GuardedBuffer guarded;
  cl_mem handle;  ///< Null once the test has released it.
  std::string created_at;
};

/// The pair's OpenCL objects, which calls from callbacks and other threads change too.
struct Objects {
  HandleTracker handles;
  std::vector<WatchedBuffer> buffers;
  std::vector<cl_event> user_events;
  std::array<std::shared_ptr<Mapping>, MAX_BUFFER_N> mappings;
  std::set<std::pair<cl_mem, void*>> own_maps;  ///< That the test made without the macros.
};

struct SharedState : Objects {
  std::thread::id pair_thread;  ///< No thread between pairs.
  bool must_restart = false;    ///< Without guards.

  bool is_running() const { return pair_thread != std::thread::id(); }
};

/// Locks the shared state while it lives. Make no OpenCL call meanwhile: the driver may be waiting for a
/// callback that needs the lock.
class Locked {
 public:
  Locked();
  SharedState* operator->() const { return &**this; }
  SharedState& operator*() const;

 private:
  std::unique_lock<std::mutex> lock_;
};

/// Makes a state the running one, and sets up the classic globals.
void enter(State& running);
void leave();

/// Throws a Failure outside a pair.
State& state();
/// Null outside a pair.
State* state_if_running();

inline Context& context() { return state().environment.context; }

/// Has the object released after the pair, unless the test releases it.
template <class T>
T owned(T object) {
  Locked()->handles.own(object);
  return object;
}

/// A build's options with the pair's `language`.
std::string with_language(const std::string& options);

/// The innermost macro that is running on this thread.
std::string current_place();

struct FailedPlace {
  std::string text;
  std::string_view file;
};
/// The macro that an exception has just left, if any. Forgets it.
FailedPlace take_failed_place();

enum class Buffers { released, all };
/// Throws for the first damaged guard among the buffers, and forgets them.
void check_guards(Buffers which);

}  // namespace cruller::pairs
