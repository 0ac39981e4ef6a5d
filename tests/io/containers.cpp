#include "io/containers.hpp"

#define ZLIB_CONST
#include <zip.h>
#include <zlib.h>

#include <algorithm>
#include <cstdint>

namespace thalweg::io {
namespace {

// The sizes, offsets and sector markers are those of MS-CFB.
constexpr std::size_t sector_bytes = 512;
constexpr std::uint32_t no_stream = 0xffffffff, end_of_chain = 0xfffffffe, fat_sector = 0xfffffffd;

void write_uint32s(std::string& bytes, std::size_t offset,
                   std::initializer_list<std::uint32_t> words) {
  for (const std::uint32_t word : words) {
    for (int i = 0; i < 4; ++i) bytes[offset++] = static_cast<char>(word >> (8 * i));
  }
}

std::string make_directory_entry(std::string_view name, std::uint32_t type, std::uint32_t child,
                                 std::uint32_t start, std::uint32_t size) {
  std::string entry(128, '\0');
  for (std::size_t i = 0; i < name.size(); ++i) entry[2 * i] = name[i];
  write_uint32s(
      entry, 64,
      {static_cast<std::uint32_t>(2 * name.size() + 2) | type << 16, no_stream, no_stream, child});
  write_uint32s(entry, 116, {start, size});
  return entry;
}

}  // namespace

std::string make_zip(const ZipMembers& members, bool is_deflated) {
  zip_source_t* memory = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(memory);
  zip_t* archive = zip_open_from_source(memory, ZIP_TRUNCATE, nullptr);
  for (const auto& [name, content] : members) {
    const auto index = zip_file_add(
        archive, name.c_str(), zip_source_buffer(archive, content.data(), content.size(), 0), 0);
    zip_set_file_compression(archive, index, is_deflated ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 1);
  }
  zip_close(archive);
  zip_stat_t source_stat;
  zip_source_stat(memory, &source_stat);
  std::string bytes(source_stat.size, '\0');
  zip_source_open(memory);
  zip_source_read(memory, bytes.data(), bytes.size());
  zip_source_free(memory);
  return bytes;
}

std::string make_gzip(std::string_view content) {
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(content.data()),
                  .avail_in = static_cast<uInt>(content.size())};
  deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string bytes(deflateBound(&stream, content.size()), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = bytes.size();
  deflate(&stream, Z_FINISH);
  bytes.resize(stream.total_out);
  deflateEnd(&stream);
  return bytes;
}

// Writes the header, then the allocation table, directory and stream sectors. A stream under 4,096
// bytes would need a mini allocation table, so it is padded.
std::string make_compound_file(std::string_view records) {
  const std::uint32_t sector_count =
      std::clamp<std::size_t>(records.size() / sector_bytes + 1, 8, 126);
  std::string header(sector_bytes, '\xff'), allocation_table(sector_bytes, '\xff');
  write_uint32s(header, 0, {0xe011cfd0, 0xe11ab1a1, 0, 0, 0, 0, 0x0003003e, 0x0009fffe, 6, 0});
  write_uint32s(header, 40, {0, 1, 1, 0, 4096, end_of_chain, 0, end_of_chain, 0, 0});
  write_uint32s(allocation_table, 0, {fat_sector, end_of_chain});
  for (std::uint32_t i = 2; i < sector_count + 2; ++i)
    write_uint32s(allocation_table, 4 * i, {i == sector_count + 1 ? end_of_chain : i + 1});
  std::string directory =
      make_directory_entry("Root Entry", 5, 1, end_of_chain, 0) +
      make_directory_entry("Workbook", 2, no_stream, 2, sector_count * sector_bytes);
  directory.resize(sector_bytes);
  std::string stream(records);
  stream.resize(sector_count * sector_bytes);
  return header + allocation_table + directory + stream;
}

}  // namespace thalweg::io
