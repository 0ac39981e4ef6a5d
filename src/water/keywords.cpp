#include "water/keywords.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "base/text.hpp"

namespace thalweg::water {
namespace {

// Calls `visit` for each code point of the NFKD form of `text`, skipping combining marks.
void for_each_character(std::string_view text, auto visit) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) {
    for (const char byte : text) visit(byte);
    return;
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString decomposed = icu::Normalizer2::getNFKDInstance(status)->normalize(
      icu::UnicodeString::fromUTF8(text), status);
  for (int i = 0; i < decomposed.length(); i = decomposed.moveIndex32(i, 1)) {
    if (u_charType(decomposed.char32At(i)) != U_NON_SPACING_MARK) visit(decomposed.char32At(i));
  }
}

void append_case_folded(std::string& word, UChar32 character) {
  constexpr UChar32 mu = 0x3bc;  // Often typed as "u".
  const UChar32 folded = u_foldCase(character, U_FOLD_CASE_DEFAULT);
  if (folded < 0x80 || folded == mu) {
    word += folded == mu ? 'u' : static_cast<char>(folded);
  } else {
    icu::UnicodeString(folded).toUTF8String(word);
  }
}

bool is_symbol_token(UChar32 character) { return character == '%' || character == '#'; }
bool is_token_character(UChar32 character) {
  return u_isalnum(character) || is_symbol_token(character);
}

bool is_token_start(UChar32 previous, UChar32 character) {
  constexpr UChar32 first_east_asian = 0x1100;  // These scripts put no space before Latin letters.
  return !u_isalnum(previous) || is_symbol_token(character) ||
         (u_islower(previous) && u_isupper(character)) ||
         (previous >= first_east_asian) != (character >= first_east_asian);
}

}  // namespace

std::vector<std::string> tokenize(std::string_view text) {
  std::vector<std::string> words;
  UChar32 previous = ' ';
  for_each_character(text, [&](UChar32 character) {
    if (is_token_character(character)) {
      if (is_token_start(previous, character)) words.emplace_back();
      append_case_folded(words.back(), character);
    }
    previous = character;
  });
  return words;
}

std::string make_lookup_key(std::string_view text) {
  std::string key;
  for_each_character(text, [&](UChar32 character) {
    if (is_token_character(character)) append_case_folded(key, character);
  });
  return key;
}

KeywordSet::KeywordSet(std::string_view comma_separated) : keys_(split(comma_separated, ',')) {
  std::ranges::transform(keys_, keys_.begin(), make_lookup_key);
  std::ranges::sort(keys_);
}

bool KeywordSet::contains(std::string_view key) const {
  return std::binary_search(keys_.begin(), keys_.end(), key);
}

bool KeywordSet::contains_any(std::span<const std::string> words) const {
  return std::ranges::any_of(words, [this](const std::string& word) { return contains(word); });
}

}  // namespace thalweg::water
