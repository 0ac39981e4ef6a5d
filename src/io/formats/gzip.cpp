#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>

#include "base/error.hpp"
#include "io/formats/formats.hpp"
#include "io/limits.hpp"

namespace thalweg::io {

std::string gunzip(const std::string& source, std::string_view bytes, DecompressionBudget& budget) {
  constexpr int gzip_window_bits = MAX_WBITS + 16;
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(bytes.data()),
                  .avail_in = static_cast<uInt>(bytes.size())};
  if (inflateInit2(&stream, gzip_window_bits) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> cleanup_guard(&stream, inflateEnd);

  std::string decompressed;
  std::array<char, 1 << 16> block;
  for (int status = Z_OK; status != Z_STREAM_END || stream.avail_in > 0;) {
    if (status == Z_STREAM_END) inflateReset(&stream);  // Concatenated gzip members.
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      throw_input_error("{} is damaged or cut short. Download or compress it again.", source);
    }
    budget.consume(block.size() - stream.avail_out);
    decompressed.append(block.data(), block.size() - stream.avail_out);
  }
  return decompressed;
}

}  // namespace thalweg::io
