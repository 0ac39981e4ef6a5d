#include "document/workbook/cell_text.hpp"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

namespace thalweg::document {
namespace {

bool is_escape_at(const icu::UnicodeString& text, int index) {
  for (int digit = index + 2; digit < index + 6; ++digit) {
    if (u_isxdigit(text[digit]) == 0) return false;
  }
  return text[index + 6] == u'_';
}

}  // namespace

std::string sanitize_cell_text(std::string_view text) {
  constexpr int max_characters = 32'767;
  icu::UnicodeString characters = icu::UnicodeString::fromUTF8(text);
  // XML forbids these code points, and a NUL would terminate the C string.
  for (const char16_t banned : {u'\0', u'\uFFFE', u'\uFFFF'})
    characters.findAndReplace(icu::UnicodeString(banned), icu::UnicodeString(u'\uFFFD'));
  characters.truncate(max_characters);
  for (int index = 0; (index = characters.indexOf(u"_x", 2, index)) >= 0; ++index) {
    if (is_escape_at(characters, index)) characters.insert(index + 1, u"x005F_", 6), index += 6;
  }
  characters.truncate(max_characters);
  std::string bytes;
  return characters.toUTF8String(bytes);
}

double estimate_text_width(std::string_view text) {
  // Wide characters take three bytes in UTF-8, with a lead byte of 0xE3 or above.
  double width = 0;
  for (const unsigned char byte : text) width += byte >= 0xE3 ? 2 : (byte & 0xC0) != 0x80 ? 1 : 0;
  return width;
}

}  // namespace thalweg::document
