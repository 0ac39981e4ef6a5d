#include "platform/terminal.hpp"

#include <unistd.h>

namespace thalweg::platform {

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

}  // namespace thalweg::platform
