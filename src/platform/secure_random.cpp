#include "platform/secure_random.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <vector>

namespace thalweg::platform {

std::string generate_random_hex(std::size_t byte_count) {
  std::vector<unsigned char> bytes(byte_count);
  if (getentropy(bytes.data(), bytes.size()) != 0)
    throw std::system_error(errno, std::generic_category(), "getentropy failed");
  std::string text;
  for (const unsigned char byte : bytes) text += fmt::format("{:02x}", byte);
  return text;
}

}  // namespace thalweg::platform
