// The suites of the pairs. A pair is a function that drives the classic globals through the OCL_ macros and
// any OpenCL calls of its own. Before it runs, `enter` points the globals at the worker's context. The macros
// create guarded and poisoned memory, and note each object in the shared state; watched_calls.cpp keeps that
// true when the test releases or unmaps by hand. An assertion throws a Failure with its cause. Afterwards
// `clean_up` drains the queue, checks the guards and releases what is left. beignet/ holds the rest of
// Beignet's interface, which is frozen.
#pragma once

#include <functional>
#include <source_location>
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
  std::source_location where{};  ///< Of its registration.
  Tier tier = Tier::usual;
};

void add_pair(Pair pair);

/// Of the running pair.
const Environment& environment();

/// Drains the queue, checks the guards and releases what the pair created, as after its end. Call it
/// between repeats of a function.
void clean_up();

}  // namespace cruller::pairs
