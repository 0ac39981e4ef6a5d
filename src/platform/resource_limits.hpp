#pragma once

#include <cstddef>

namespace thalweg::platform {

std::size_t get_physical_memory_bytes();
// Returns the soft limit that `ulimit -v` sets, or SIZE_MAX if there is none.
std::size_t get_address_space_limit_bytes();

}  // namespace thalweg::platform
