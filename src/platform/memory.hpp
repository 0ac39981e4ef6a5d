#pragma once

#include <cstddef>
#include <vector>

namespace thalweg::platform {

// Advises the kernel to back `byte_count` bytes at `address` with huge pages, which avoids most
// first-touch page faults. Has no effect on a small block, or if huge pages are unavailable.
void advise_huge_pages(void* address, std::size_t byte_count);

template <class Item>
void reserve_with_huge_pages(std::vector<Item>& items, std::size_t count) {
  items.reserve(count);
  advise_huge_pages(items.data(), count * sizeof(Item));
}

}  // namespace thalweg::platform
