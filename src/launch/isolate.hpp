// Cases share a kernel or a program to save compile time. When such a pack fails, this finds out who is to
// blame. Each failure ends in one of three ways:
//
// - The case fails alone. Its result is that of the lone run.
// - It fails only beside certain neighbours, and does so every time. `fails_with` names as few as were found
//   to be enough, so that the rerun command shows the failure.
// - It did not come again. The first case that it hit is flaky, and the others have their second result.
//
// A case that is wrong only beside one that fails alone passes, since the other may have overwritten it.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "model/suite.hpp"

namespace cruller {

enum class Packing {
  together,  ///< As a run of just these cases would pack them.
  apart,     ///< Each as it would run alone.
};

/// Takes the result of the case at a position in the group.
using TakeResult = std::function<void(std::size_t member, Result result)>;

/// Runs some cases of the group, given by their rising positions, and hands over the result of each. If it
/// cannot tell whom an error belongs to, as when a shared program does not build, it throws a Failure or a
/// Skip before it has handed over any. It should call `Recorder::begin` as it goes.
using Attempt =
    std::function<void(std::span<const std::size_t> members, Packing packing, const TakeResult& take)>;

/// Runs a group, and calls `finish` once for each case: at once if it passes the first attempt, so that a
/// later crash does not lose it, and otherwise at the end.
void isolate(std::span<const Case> group, const Attempt& attempt, const TakeResult& finish,
             Packing packing = Packing::together);

}  // namespace cruller
