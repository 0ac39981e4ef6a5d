#include "io/formats/archive.hpp"

#include <tbb/parallel_pipeline.h>
#include <zip.h>

#include <array>

#include "base/error.hpp"

namespace thalweg::io {

ZipArchive::ZipArchive(std::string source, std::string_view bytes, DecompressionBudget& budget)
    : source_(std::move(source)), zip_(nullptr, zip_discard), budget_(budget) {
  zip_source_t* buffer = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  zip_.reset(zip_open_from_source(buffer, ZIP_RDONLY, nullptr));
  if (!zip_) {
    zip_source_free(buffer);
    throw_corrupt_file();
  }
}

void ZipArchive::throw_corrupt_file() const {
  throw_input_error("{} is damaged, cut short or locked by a password. Download or save it again.",
                    source_);
}

std::vector<std::string> ZipArchive::list_members() const {
  std::vector<std::string> names;
  for (zip_int64_t i = 0; i < zip_get_num_entries(zip_.get(), 0); ++i) {
    if (const char* name = zip_get_name(zip_.get(), i, 0)) names.emplace_back(name);
  }
  return names;
}

bool ZipArchive::has_member(const std::string& member) const {
  return zip_name_locate(zip_.get(), member.c_str(), 0) >= 0;
}

void ZipArchive::stream_member(const std::string& member,
                               const std::function<void(std::string_view)>& on_block) {
  zip_stat_t entry_stat;
  if (zip_stat(zip_.get(), member.c_str(), 0, &entry_stat) != 0) throw_corrupt_file();
  budget_.require_available(entry_stat.size);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen_index(zip_.get(), entry_stat.index, 0), zip_fclose);
  if (!file) throw_corrupt_file();
  // Later blocks are inflated while `on_block` processes the current one.
  constexpr std::size_t block_bytes = 1 << 16, max_blocks_in_flight = 32;
  // The blocks are owned here, since a pipeline that ends with an exception does not free its
  // items.
  std::array<std::string, max_blocks_in_flight> blocks;
  std::size_t inflated_count = 0;
  const auto inflate_block = [&](tbb::flow_control& flow) {
    std::string& block = blocks.at(inflated_count++ % blocks.size());
    block.resize(block_bytes);
    const zip_int64_t count = zip_fread(file.get(), block.data(), block.size());
    if (count < 0) throw_corrupt_file();
    if (count == 0) flow.stop();
    block.resize(count);
    return &block;
  };
  const auto consume_block = [&](const std::string* block) {
    budget_.consume(block->size());  // The declared size may be false.
    on_block(*block);
  };
  constexpr auto in_order = tbb::filter_mode::serial_in_order;
  tbb::parallel_pipeline(max_blocks_in_flight,
                         tbb::make_filter<void, std::string*>(in_order, inflate_block) &
                             tbb::make_filter<std::string*, void>(in_order, consume_block));
}

std::string ZipArchive::read_member(const std::string& member) {
  std::string bytes;
  stream_member(member, [&](std::string_view block) { bytes += block; });
  return bytes;
}

}  // namespace thalweg::io
