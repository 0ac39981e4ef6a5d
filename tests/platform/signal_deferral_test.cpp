#include "platform/signal_deferral.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <cstdio>

namespace thalweg::platform {
namespace {

void raise_signal_in_nested_scopes() {
  std::signal(SIGINT, SIG_DFL);  // A shell starts a background job with it ignored.
  const ScopedSignalDeferral outer;
  {
    const ScopedSignalDeferral inner;
    std::raise(SIGINT);
  }
  std::fputs("written", stderr);
}

TEST(SignalDeferralDeathTest, DeliversTheSignalWhenTheOutermostScopeEnds) {
  EXPECT_EXIT(raise_signal_in_nested_scopes(), testing::KilledBySignal(SIGINT), "written");
}

}  // namespace
}  // namespace thalweg::platform
