#include "platform/polling.hpp"

#include <poll.h>

namespace thalweg::platform {

bool wait_until_ready(int descriptor, IoOperation operation, std::chrono::milliseconds timeout) {
  pollfd request{descriptor, operation == IoOperation::read ? short{POLLIN} : short{POLLOUT}, 0};
  return poll(&request, 1, static_cast<int>(timeout.count())) > 0;
}

}  // namespace thalweg::platform
