#include <libolecf.h>

#include <algorithm>
#include <vector>

#include "io/formats/biff.hpp"

namespace thalweg::io {
namespace {

template <class Resource, auto release>
struct ScopedHandle {
  Resource* handle = nullptr;
  ~ScopedHandle() { release(&handle, nullptr); }
};
using OlecfItem = ScopedHandle<libolecf_item_t, libolecf_item_free>;

std::string read_stream(libolecf_item_t* root, std::string_view name, std::size_t max_size) {
  OlecfItem stream;
  std::uint32_t size = 0;
  const auto* name_bytes = reinterpret_cast<const std::uint8_t*>(name.data());
  if (libolecf_item_get_sub_item_by_utf8_name(root, name_bytes, name.size(), &stream.handle,
                                              nullptr) != 1 ||
      libolecf_item_get_size(stream.handle, &size, nullptr) != 1 || size > max_size) {
    return {};
  }
  std::string bytes(size, '\0');
  auto* buffer = reinterpret_cast<std::uint8_t*>(bytes.data());
  return libolecf_stream_read_buffer(stream.handle, buffer, size, nullptr) == size ? bytes : "";
}

// libolecf allocates as many sectors as the header declares. The offsets are those of MS-CFB.
bool has_valid_header(std::string_view file) {
  constexpr std::size_t header_bytes = 512;
  if (file.size() < header_bytes) return false;
  const auto read_uint32 = [&](std::size_t offset) {
    std::uint32_t number = 0;
    file.copy(reinterpret_cast<char*>(&number), sizeof number, offset);
    return number;
  };
  const std::uint32_t sector_shift = read_uint32(30) & 0xffff,
                      mini_sector_shift = read_uint32(30) >> 16;
  if ((sector_shift != 9 && sector_shift != 12) || mini_sector_shift != 6) return false;
  return std::max({read_uint32(44), read_uint32(64), read_uint32(72)}) <= file.size() >>
         sector_shift;
}

}  // namespace

std::string read_workbook_stream(std::string_view file) {
  if (!has_valid_header(file)) return {};
  // libbfio copies the full length of a read even if it passes the end of the range.
  std::vector<std::uint8_t> padded(2 * file.size() + (1 << 16));
  std::ranges::copy(file, padded.begin());
  ScopedHandle<libbfio_handle_t, libbfio_handle_free> memory;
  ScopedHandle<libolecf_file_t, libolecf_file_free> compound;
  OlecfItem root;
  if (libbfio_memory_range_initialize(&memory.handle, nullptr) != 1 ||
      libbfio_memory_range_set(memory.handle, padded.data(), file.size(), nullptr) != 1 ||
      libolecf_file_initialize(&compound.handle, nullptr) != 1 ||
      libolecf_file_open_file_io_handle(compound.handle, memory.handle, LIBOLECF_OPEN_READ,
                                        nullptr) != 1 ||
      libolecf_file_get_root_item(compound.handle, &root.handle, nullptr) != 1) {
    return {};
  }
  const std::string stream = read_stream(root.handle, "Workbook", file.size());
  return stream.empty() ? read_stream(root.handle, "Book", file.size()) : stream;
}

}  // namespace thalweg::io
