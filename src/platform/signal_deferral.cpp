#include "platform/signal_deferral.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace thalweg::platform {
namespace {

using SignalAction = struct sigaction;

// Handlers are used because a signal mask applies to one thread only.
constexpr std::array deferred_signals{SIGINT, SIGTERM, SIGHUP, SIGXFSZ};

std::mutex deferral_mutex;
int deferral_count = 0;
std::array<SignalAction, deferred_signals.size()> previous_actions;
std::atomic<int> pending_signal = 0;

}  // namespace

ScopedSignalDeferral::ScopedSignalDeferral() {
  const std::scoped_lock lock(deferral_mutex);
  if (deferral_count++ > 0) return;
  SignalAction action{};
  action.sa_handler = [](int signal_number) { pending_signal = signal_number; };
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < deferred_signals.size(); ++i)
    sigaction(deferred_signals[i], &action, &previous_actions[i]);
}

ScopedSignalDeferral::~ScopedSignalDeferral() {
  const std::scoped_lock lock(deferral_mutex);
  if (--deferral_count > 0) return;
  for (std::size_t i = 0; i < deferred_signals.size(); ++i)
    sigaction(deferred_signals[i], &previous_actions[i], nullptr);
  if (const int signal_number = pending_signal.exchange(0)) kill(getpid(), signal_number);
}

}  // namespace thalweg::platform
