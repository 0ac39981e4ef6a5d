#pragma once

#include <cstdio>

namespace thalweg::platform {

bool is_terminal(std::FILE* stream);

}  // namespace thalweg::platform
