// Stopping a run from any thread, or by a signal.
#pragma once

namespace cruller {

/// Thrown by whatever waits for a process, once the run is to stop.
struct Interrupted {};

/// From now on SIGINT, SIGTERM, SIGHUP and SIGQUIT stop the run, and a failed write raises no signal.
void catch_interrupts();
void interrupt();
void throw_if_interrupted();
/// Turns readable when the run is to stop, and stays so.
int interrupt_descriptor();
/// The signal that stopped the run, or 0.
int interrupting_signal();

}  // namespace cruller
