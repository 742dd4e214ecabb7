// The suites of the classic pairs, and the state of the one that is running.
#pragma once

#include <functional>
#include <string>

#include "model/suite.hpp"

namespace cruller::pairs {

struct Pair {
  std::string name;
  Kind kind = Kind::test;
  bool known_issue = false;
  /// Runs with the classic globals set up, and throws to fail or skip. It may add to the result; a
  /// measurement is dropped unless the pair passes.
  std::function<void(Result&)> body;
};

void add_pair(Pair pair);

/// Of the running pair.
const Environment& environment();

/// Drains the queue, checks the guards and releases what the pair created, as after its end. Call it
/// between repeats of a function.
void clean_up();

}  // namespace cruller::pairs
