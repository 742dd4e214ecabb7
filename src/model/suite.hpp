// How cases of every kind reach the runner.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cruller/main.hpp"
#include "model/result.hpp"
#include "model/settings.hpp"

namespace cruller {

class Context;
class Suite;

/// Whether a case runs when no filter is given. A filter selects from every tier.
enum class Tier : std::uint8_t {
  usual,
  extra,     ///< Only with `-a`.
  filtered,  ///< Never, since there are hours of them; unless the runner has no others.
};

struct Case {
  std::string name;
  std::uint64_t key = 0;     ///< Lets the suite find the case in another process, without listing.
  float cost = 1;            ///< A guess at the milliseconds that it adds to a batch on a CPU driver.
  bool known_issue = false;  ///< Left out unless asked for.
  Suite* suite = nullptr;    ///< Set by `list_cases`.
  Tier tier = Tier::usual;
};

/// Where a running batch reports. Each call also restarts the timeout.
class Recorder {
 public:
  virtual ~Recorder() = default;

  /// Names the cases that the coming work is for. If the worker dies, they are rerun in ever smaller
  /// sets to find the guilty one. Until the first call, the whole batch is suspected.
  virtual void begin(std::span<const Case> cases) = 0;
  /// How far, from 0 to 1, a long piece of work has come.
  virtual void advance(double fraction) = 0;
  /// Must be called once for each case, in any order. Fills in the result's name.
  virtual void finish(const Case& finished, Result result) = 0;
  /// Ends the worker because a kernel has been seen to hang. The runner goes on as after a timeout.
  virtual void abandon(const Case& hanging, Result result) = 0;
};

/// What a suite gets for running a batch.
struct Environment {
  Context& context;
  const Settings& settings;
  Recorder& recorder;
};

/// Cases that run in the same way: the pairs, the table rows, the images.
class Suite {
 public:
  virtual ~Suite() = default;

  virtual Kind kind() const { return Kind::test; }
  /// Appends every case, whatever the device, with those that pack well side by side.
  /// Touches no driver and must be quick: every start of the runner pays for it.
  virtual void list(std::vector<Case>& cases) const = 0;
  /// The runner cuts the selected cases, in listing order, into batches of about this total cost.
  virtual float batch_cost(const Settings& /*settings*/) const { return 0; }
  /// Runs any subset of the cases, in a worker. An exception ends all that are still unfinished.
  virtual void run(std::span<const Case> batch, const Environment& environment) = 0;
};

/// Registers a suite, usually during static initialisation.
Suite& add_suite(std::unique_ptr<Suite> suite);
const std::vector<std::unique_ptr<Suite>>& suites();

/// The one suite of a type, registered on first use.
template <class T>
T& suite_of() {
  static T& suite = static_cast<T&>(add_suite(std::make_unique<T>()));
  return suite;
}

/// The cases of some suites. Throws a SetupError if two have the same name.
std::vector<Case> list_cases(std::span<Suite* const> from);

}  // namespace cruller
