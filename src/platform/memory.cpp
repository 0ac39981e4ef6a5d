#include "platform/memory.hpp"

#include <sys/mman.h>

#include <memory>

namespace thalweg::platform {

void advise_huge_pages(void* address, std::size_t byte_count) {
  constexpr std::size_t huge_page_size = 2 << 20;
  if (std::align(huge_page_size, huge_page_size, address, byte_count) == nullptr) return;
  madvise(address, byte_count / huge_page_size * huge_page_size, MADV_HUGEPAGE);
}

}  // namespace thalweg::platform
