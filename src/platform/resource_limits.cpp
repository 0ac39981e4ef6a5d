#include "platform/resource_limits.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>

namespace thalweg::platform {

std::size_t get_physical_memory_bytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

std::size_t get_address_space_limit_bytes() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

}  // namespace thalweg::platform
