#include "suites/pairs/pair.hpp"

#include <algorithm>
#include <cfenv>
#include <cstdlib>
#include <exception>
#include <utility>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "cruller/checks.hpp"
#include "repro/recorder.hpp"
#include "suites/pairs/state.hpp"

cl_platform_id platform;
cl_device_id device;
cl_context ctx;
cl_command_queue queue;
cl_program program;
cl_kernel kernel;
cl_mem buf[MAX_BUFFER_N];
void* buf_data[MAX_BUFFER_N];
size_t globals[3];
size_t locals[3];

namespace cruller {
namespace pairs {
namespace {

std::atomic<State*> running_pair = nullptr;
constinit std::mutex shared_state_mutex;

/// A macro in a shared helper does not tell which test called it, so the test's own line is added.
std::string describe_place(const FailedPlace& place, const std::source_location& test) {
  if (place.text.empty()) return {};
  const bool is_in_helper = test.line() != 0 && place.file != test.file_name();
  return format("\nat {}{}", place.text,
                is_in_helper ? format("\nfor the test at {}:{}", test.file_name(), test.line()) : "");
}

/// Runs one stage of a pair. A failure replaces a pass or a skip, and is added to an earlier failure.
void run_stage(const Pair& pair, Result& result, const std::function<void()>& stage) {
  try {
    stage();
  } catch (...) {
    Result outcome = result_of(std::current_exception());
    const FailedPlace place = take_failed_place();
    if (outcome.status == Status::fail) outcome.message += describe_place(place, pair.where);
    // The cause takes the first failure's kind, and the facts of both.
    if (result.cause && outcome.cause) result.cause->add(*outcome.cause);
    if (!result.cause) result.cause = outcome.cause;
    result.message =
        is_failure(result.status) ? result.message + "\nand then: " + outcome.message : outcome.message;
    result.status = std::max(result.status, outcome.status);
  }
}

Result run_pair(const Pair& pair, const Environment& environment, std::uint64_t seed,
                Guards guards = Guards::around) {
  State current{environment, Random(seed, pair.name), guards};
  enter(current);
  repro::start_run();
  std::fenv_t floating_point;
  std::fegetenv(&floating_point);
  const Stopwatch stopwatch;

  Result result;
  run_stage(pair, result, [&] { pair.body(result); });
  // A rounding mode that the test set would reach the next test, and on some drivers its kernels.
  std::fesetenv(&floating_point);
  // The attempt that is cut short may still have damaged a guard.
  const bool must_restart = std::exchange(Locked()->must_restart, false);
  if (must_restart) result = {};
  if (is_failure(result.status)) repro::reject_outputs();
  run_stage(pair, result, clean_up);
  if (must_restart && result.status == Status::pass) return run_pair(pair, environment, seed, Guards::none);

  if (result.status == Status::pass && !current.missing_capability.empty() && !current.did_work) {
    result.status = Status::skip;
    result.message = current.missing_capability;
  }
  if (result.status != Status::pass) result.measurement.reset();
  result.seconds = stopwatch.seconds();
  leave();
  return result;
}

/// Which elements are wrong and which assertion fails first depend on the seed, and a cause must not. So it
/// is taken from a run under the default seed, if the pair fails there in the same way.
void settle_cause(Result& result, const Pair& pair, const Environment& environment) {
  const std::uint64_t default_seed = Settings().seed;
  if (!result.cause || environment.settings.seed == default_seed || repro::recording()) return;
  const FailureKind kind = result.cause->kind();
  if (kind != FailureKind::wrong_value && kind != FailureKind::assertion) return;
  environment.recorder.advance(0);  // The second run gets a timeout of its own.
  const std::optional<Cause> usual = run_pair(pair, environment, default_seed).cause;
  if (usual && usual->kind() == kind) result.cause = usual;
}

template <Kind pair_kind>
class PairSuite : public Suite {
 public:
  void add(Pair pair) { pairs_.push_back(std::move(pair)); }

  Kind kind() const override { return pair_kind; }

  void list(std::vector<Case>& cases) const override {
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      cases.push_back({.name = pairs_[i].name,
                       .key = i,
                       .cost = 100,
                       .known_issue = pairs_[i].known_issue,
                       .tier = pairs_[i].tier});
    }
  }

  void run(std::span<const Case> batch, const Environment& environment) override {
    for (const Case& each : batch) {
      environment.recorder.begin({&each, 1});
      const Pair& pair = pairs_.at(each.key);
      Result result = run_pair(pair, environment, environment.settings.seed);
      settle_cause(result, pair, environment);
      environment.recorder.finish(each, std::move(result));
    }
  }

 private:
  std::vector<Pair> pairs_;
};

void drain_queue(State& running) {
  queue = context().queue();  // One that the test put there may be gone.
  const std::vector<cl_event> user_events = Locked()->user_events;
  for (cl_event event : user_events) {
    // Commands that wait for it would block the queue for ever. If the test has set it, this is refused.
    clSetUserEventStatus(event, CL_COMPLETE);
  }
  for (const auto& [own, retained] : running.own_queues) CRULLER_CL(clFinish, own);
  for (long slot = 0; slot < MAX_BUFFER_N; ++slot) unmap_slot(slot);
  context().finish();
  check_guards(Buffers::all);
}

}  // namespace

Locked::Locked() : lock_(shared_state_mutex) {}

SharedState& Locked::operator*() const {
  // It is never destroyed, since a callback may come while the process exits.
  static auto& shared = *new SharedState;
  return shared;
}

void enter(State& running) {
  running_pair = &running;
  Locked()->pair_thread = std::this_thread::get_id();
  const Context& opencl = running.environment.context;
  platform = opencl.device().platform;
  device = opencl.device().id;
  ctx = opencl.handle();
  queue = opencl.queue();
  std::fill(std::begin(globals), std::end(globals), 0);
  std::fill(std::begin(locals), std::end(locals), 0);
  std::srand(static_cast<unsigned>(running.random.bits()));
}

void leave() {
  Locked()->pair_thread = {};
  running_pair = nullptr;
}

State* state_if_running() { return running_pair; }

State& state() {
  if (running_pair == nullptr) throw Failure("the OCL_ macros work only inside a test or benchmark");
  return *running_pair;
}

const Environment& environment() { return state().environment; }

void add_pair(Pair pair) {
  if (pair.kind == Kind::test) {
    suite_of<PairSuite<Kind::test>>().add(std::move(pair));
  } else {
    suite_of<PairSuite<Kind::benchmark>>().add(std::move(pair));
  }
}

void clean_up() {
  State& running = state();
  std::exception_ptr error;
  try {
    drain_queue(running);
  } catch (...) {
    error = std::current_exception();
  }
  // Whatever the test left in the globals is ours to release, also if it created it by hand.
  Objects objects = std::exchange<Objects>(*Locked(), {});
  objects.handles.own(std::exchange(kernel, nullptr));
  objects.handles.own(std::exchange(program, nullptr));
  for (cl_mem& slot : buf) objects.handles.own(std::exchange(slot, nullptr));
  std::ranges::fill(buf_data, nullptr);
  running.own_queues.clear();
  const cl_int status = std::move(objects.handles).release_all();
  if (error) std::rethrow_exception(error);
  check(status, "releasing the test's objects");
}

bool register_test(const char* name, void (*function)(), bool known_issue, std::source_location where) {
  return add_test(name, function, known_issue, where);
}

}  // namespace pairs

bool add_test(std::string name, std::function<void()> body, bool known_issue, std::source_location where) {
  pairs::add_pair(
      {std::move(name), Kind::test, known_issue, [body = std::move(body)](Result&) { body(); }, where});
  return true;
}

void skip(std::string_view reason) { throw Skip(std::string(reason)); }

void require(std::string_view extension_or_feature) {
  if (const std::string lack = test_device().lacks(extension_or_feature); !lack.empty()) skip(lack);
}

void require(Scalar type) {
  if (const std::string_view lack = test_device().lacks(type); !lack.empty()) skip(lack);
}

const Device& test_device() { return pairs::context().device(); }
Random& test_random() { return pairs::state().random; }

}  // namespace cruller
