#pragma once

#include <atomic>
#include <cstddef>
#include <stdexcept>

namespace thalweg {

class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

// Thread-safe state shared by a long-running computation and its observers.
struct Progress {
  std::atomic<std::size_t> done = 0, total = 0;
  std::atomic<bool> cancelled = false;

  void throw_if_cancelled() const {
    if (cancelled.load(std::memory_order_relaxed)) throw Cancelled();
  }
};

}  // namespace thalweg
