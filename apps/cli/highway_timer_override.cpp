// At load time, Highway 1.0 calibrates a timer for a benchmarking tool that Thalweg never calls,
// which takes a third of the start-up time. This definition overrides the library's symbol.
#include <cstdint>

namespace hwy::platform {

// NOLINTNEXTLINE(readability-identifier-naming, misc-use-internal-linkage)
[[gnu::visibility("default")]] std::uint64_t TimerResolution() { return 1; }

}  // namespace hwy::platform
