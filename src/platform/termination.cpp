#include "platform/termination.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace thalweg::platform {
namespace {

std::atomic<bool> has_termination_request = false;

void set_termination_handler(void (*handler)(int)) {
  for (const int signal_number : {SIGINT, SIGTERM}) std::signal(signal_number, handler);
}

}  // namespace

void exit_on_termination_signal() {
  set_termination_handler([](int) { std::_Exit(0); });
}

void catch_termination_signals() {
  set_termination_handler([](int) { has_termination_request = true; });
}

bool was_termination_requested() { return has_termination_request; }

}  // namespace thalweg::platform
