#include "io/formats/biff.hpp"

#include <unicode/unistr.h>

#include <algorithm>

#include "base/error.hpp"

namespace thalweg::io {

BiffCursor::BiffCursor(std::string_view source, std::string_view stream, std::size_t offset)
    : source_(source), remaining_stream_(stream.substr(std::min(offset, stream.size()))) {}

void BiffCursor::throw_corrupt_file() const {
  throw_input_error(
      "{} is damaged, cut short or locked by a password. Save it again, as xlsx or CSV.", source_);
}

BiffRecord BiffCursor::read_next_record() {
  constexpr std::size_t header_size = 4;
  if (remaining_stream_.size() < header_size) throw_corrupt_file();
  record_ = remaining_stream_;
  const auto type = static_cast<BiffRecord>(read_integer(2));
  const std::size_t size = read_integer(2);
  if (size > record_.size()) throw_corrupt_file();
  remaining_stream_ = record_.substr(size);
  record_ = record_.substr(0, size);
  return type;
}

void BiffCursor::advance_if_exhausted() {
  while (record_.empty()) {
    if (read_next_record() != BiffRecord::continuation) throw_corrupt_file();
  }
}

std::uint64_t BiffCursor::read_integer(std::size_t byte_count) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < byte_count; ++i) {
    advance_if_exhausted();
    value |= std::uint64_t{static_cast<unsigned char>(record_.front())} << (8 * i);
    record_.remove_prefix(1);
  }
  return value;
}

void BiffCursor::skip(std::size_t byte_count) {
  for (std::size_t i = 0; i < byte_count; ++i) read_integer(1);
}

std::string BiffCursor::read_string(std::size_t length_bytes) {
  constexpr unsigned is_wide = 1, has_phonetic_data = 4, has_rich_text = 8;
  const std::size_t length = read_integer(length_bytes);
  std::uint64_t flags = has_unicode && (length > 0 || remaining_bytes() > 0) ? read_integer(1) : 0;
  std::size_t trailer_bytes = (flags & has_rich_text) != 0 ? 4 * read_integer(2) : 0;
  trailer_bytes += (flags & has_phonetic_data) != 0 ? read_integer(4) : 0;
  icu::UnicodeString characters;
  for (std::size_t i = 0; i < length; ++i) {
    // Each continuation record starts with flags that give its character width.
    if (record_.empty() && has_unicode) flags = read_integer(1);
    characters.append(static_cast<char16_t>(read_integer((flags & is_wide) != 0 ? 2 : 1)));
  }
  skip(trailer_bytes);
  std::string utf8;
  return characters.toUTF8String(utf8);
}

}  // namespace thalweg::io
