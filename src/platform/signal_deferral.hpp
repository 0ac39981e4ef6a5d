#pragma once

namespace thalweg::platform {

// Defers SIGINT, SIGTERM, SIGHUP and SIGXFSZ until the last instance in the process is destroyed.
class ScopedSignalDeferral {
 public:
  ScopedSignalDeferral();
  ScopedSignalDeferral(const ScopedSignalDeferral&) = delete;
  ScopedSignalDeferral& operator=(const ScopedSignalDeferral&) = delete;
  ~ScopedSignalDeferral();
};

}  // namespace thalweg::platform
