#pragma once

#include <cstddef>

namespace thalweg {

// The maximum size of an input file, both before and after decompression.
inline constexpr std::size_t max_input_file_bytes = std::size_t{2000} << 20;

}  // namespace thalweg
