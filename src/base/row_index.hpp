#pragma once

#include <cstdint>

namespace thalweg {

using RowIndex = std::uint32_t;

}  // namespace thalweg
