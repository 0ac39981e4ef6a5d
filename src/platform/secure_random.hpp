#pragma once

#include <cstddef>
#include <string>

namespace thalweg::platform {

// Returns `byte_count` bytes (at most 256) from the kernel's random generator, in hexadecimal.
std::string generate_random_hex(std::size_t byte_count);

}  // namespace thalweg::platform
