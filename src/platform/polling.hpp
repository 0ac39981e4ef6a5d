#pragma once

#include <chrono>

namespace thalweg::platform {

enum class IoOperation { read, write };

// Blocks until `operation` on `descriptor` would not block, and returns true. Returns false after
// `timeout`, or if a signal interrupts the wait. A negative `descriptor` is never ready.
bool wait_until_ready(int descriptor, IoOperation operation, std::chrono::milliseconds timeout);

}  // namespace thalweg::platform
