// What a suite tells the recorder; trace.hpp has the whole flow. The OpenCL calls are recorded without its
// help, and that is all that an error, a crash or a hang needs. Unless `recording()`, nothing here has any
// effect.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "numeric/mismatch.hpp"

namespace cruller::repro {

/// Records every later call of this process in a file. Throws a SetupError.
void start_recording(const std::string& path);
bool recording();

/// Separates the calls that follow from the earlier ones. The runs with checks are tried from the last to
/// the first, so a suite may repeat a failure with less input. For a small crash, the small run goes first.
void start_run();

/// Says what an element of an output should have been. `output` is memory that a read, a map or a query has
/// filled, or a copy of all that one of them gave. For any other memory this is `reject_outputs`.
void expect(std::span<const std::byte> output, std::size_t index, const Mismatch& mismatch);
/// The same for the text that `end_capture` was given.
void expect_text(std::string_view got, std::string_view expected);
/// Says that this run's outputs so far are wrong. Its program fails while they all stay the same.
void reject_outputs();

/// These enclose the calls during which standard output is captured.
void start_capture();
void end_capture(std::string_view text);

}  // namespace cruller::repro
