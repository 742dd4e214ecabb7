// What a suite tells the recorder; trace.hpp has the whole flow. The OpenCL calls are recorded without its
// help, and that is all that an error, a crash or a hang needs. Unless `recording()`, nothing here has any
// effect.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "cruller/opencl.hpp"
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
/// The same for one line of that text, counted from 0.
void expect_line(std::string_view got, std::size_t index, std::string_view expected);
/// The same for the pointer that a map gave, which should point into the memory object's `host_ptr`.
void expect_pointer(const void* mapped, const void* expected);
/// Says that the run's expected values follow from this output. Where it differs, a program cannot tell.
void assume_output(std::span<const std::byte> output);
/// Says that this run's outputs so far are wrong. Its program fails while they all stay the same.
void reject_outputs();

// The rest serves tests of the host API, in which the calls themselves are the subject.

/// Like `start_run`, but a program then has all of the run's calls up to the one in question.
void start_whole_run();
/// Says that the next call is invalid on purpose, and must give one of these codes.
void announce_refusal(std::span<const cl_int> allowed);
/// Says that the last call should have given one of these codes.
void expect_status(std::span<const cl_int> allowed);
/// Says that the last call, which was refused, should have given no object and no event.
void expect_no_results();
/// Says between which numbers the last query or read should have been. One number may be a handle or a
/// pointer.
void expect_answer(std::uint64_t least, std::uint64_t most);
/// Says that the event callback with this data should have come once, with this status or, if that is
/// negative, with any error.
void expect_callback(const void* data, cl_int status);
/// Says that the run has failed a check which a program cannot repeat.
void cannot_check();
/// Says that the calls which follow rely on a limit of the device. With a higher one, a program cannot tell.
void assume_limit(cl_device_info name, std::uint64_t value);
/// Makes the program give the driver some time.
void pause();
/// Says that another thread is going to complete a user event, once this one waits.
void complete_later(cl_event event);

/// These enclose the calls during which standard output is captured.
void start_capture();
void end_capture(std::string_view text);

}  // namespace cruller::repro
