// Handlers for the termination signals, SIGINT and SIGTERM.
#pragma once

namespace thalweg::platform {

// Makes a termination signal exit with status 0, without running destructors.
void exit_on_termination_signal();

// Makes a termination signal set `was_termination_requested` instead of ending the process.
void catch_termination_signals();
bool was_termination_requested();

}  // namespace thalweg::platform
