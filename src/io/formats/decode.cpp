#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "base/error.hpp"
#include "io/formats/formats.hpp"
#include "io/limits.hpp"

namespace thalweg::io {
namespace {

// Returns the index of the first NUL or non-ASCII byte at or after `index`, or `bytes.size()`.
std::size_t find_first_non_ascii(std::string_view bytes, std::size_t index) {
  constexpr std::size_t block_bytes = 64;  // A fixed size, so that the inner loop vectorises.
  for (; index + block_bytes <= bytes.size(); index += block_bytes) {
    unsigned char has_non_ascii = 0;
    for (std::size_t i = 0; i < block_bytes; ++i)
      has_non_ascii |= static_cast<signed char>(bytes[index + i]) <= 0;
    if (has_non_ascii != 0) break;
  }
  while (index < bytes.size() && static_cast<signed char>(bytes[index]) > 0) ++index;
  return index;
}

// Returns ICU's best match for `sample`, which is not UTF-8, or windows-1252 where that match is
// known to be unreliable. ICU relies on word statistics, and a table may have no words but "µS/cm".
std::string detect_encoding(std::string_view sample) {
  constexpr int no_evidence_confidence = 10;  // ICU gives this to any encoding that can decode.
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int>(sample.size()), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  if (match == nullptr || ucsdet_getConfidence(match, &status) <= no_evidence_confidence)
    return "windows-1252";
  const std::string name = ucsdet_getName(match, &status);
  // ISO-8859-2 has no "µ", and would read its byte as "ľ".
  return name == "ISO-8859-2" && sample.contains('\xb5') ? "windows-1252" : name;
}

std::string to_utf8(const std::string& source, std::string_view bytes,
                    const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  if (U_FAILURE(status)) {
    throw_input_error(
        "{}: \"{}\" is not a known encoding. Pass one such as --encoding windows-1252.", source,
        encoding);
  }
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  std::string text;
  icu::UnicodeString(bytes.data(), static_cast<int>(bytes.size()), converter.getAlias(), status)
      .toUTF8String(text);
  if (U_FAILURE(status)) {
    throw_input_error("{} is not {} text. Name its encoding with --encoding, or save it as UTF-8.",
                      source, encoding);
  }
  DecompressionBudget(source, bytes.size()).require_available(text.size());
  return text;
}

// Throws InputError for the byte at `index`, which `find_invalid_utf8` returned.
[[noreturn]] void throw_invalid_byte(const std::string& source, std::string_view text,
                                     std::size_t index) {
  throw_input_error(
      "{}, line {}: {} is not text. Name the file's encoding with --encoding, or save it as UTF-8.",
      source, std::ranges::count(text.substr(0, index), '\n') + 1,
      text[index] == 0 ? "a NUL byte" : "a byte here");
}

}  // namespace

std::optional<std::size_t> find_invalid_utf8(std::string_view text) {
  for (std::size_t next = 0; (next = find_first_non_ascii(text, next)) < text.size();) {
    const std::size_t index = next;
    UChar32 character = 0;
    U8_NEXT(text.data(), next, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
    if (character <= 0) return index;
  }
  return {};
}

std::string_view decode_text(const std::string& source, std::string_view bytes,
                             std::string_view encoding, std::string& buffer,
                             std::vector<Diagnostic>& notes) {
  constexpr std::size_t sample_size = 16'384;
  std::optional<std::size_t> invalid_index = find_invalid_utf8(bytes);
  std::string name(encoding == "auto" ? "UTF-8" : encoding);
  if (encoding == "auto" && invalid_index) {
    // An invalid byte after a whole sample of valid UTF-8 is an error, not another encoding.
    const std::size_t sample_start = find_first_non_ascii(bytes, 0) & ~std::size_t{63};
    if (*invalid_index < sample_start + sample_size)
      name = detect_encoding(bytes.substr(sample_start, sample_size));
    if (name != "UTF-8")
      notes.push_back(make_diagnostic(
          {"detected_encoding",
           "The text was read as {encoding}. If names look wrong, pass --encoding."},
          {{"encoding", name}}));
  }
  if (name != "UTF-8") {
    bytes = buffer = to_utf8(source, bytes, name);
    invalid_index = find_invalid_utf8(bytes);
  }
  if (invalid_index) throw_invalid_byte(source, bytes, *invalid_index);
  constexpr std::string_view byte_order_mark = "\ufeff";
  return bytes.substr(bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

}  // namespace thalweg::io
