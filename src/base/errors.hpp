#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "base/cause.hpp"

namespace cruller {

/// Ends a case as failed.
struct Failure : std::runtime_error {
  explicit Failure(const std::string& message, Cause cause = Cause())
      : std::runtime_error(message), cause(std::move(cause)) {}

  Cause cause;
};

/// Ends a case as skipped: the device lacks what the message names.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The run cannot be made, which is exit code 2.
struct SetupError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace cruller
