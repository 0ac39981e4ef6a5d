// Tokenization and keyword matching for headers and units.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace thalweg::water {

// Splits `text` into lower-case alphanumeric tokens without accents: "SiteID_Água" gives "site",
// "id" and "agua". "%" and "#" are also tokens.
std::vector<std::string> tokenize(std::string_view text);

// Returns the concatenated tokens of `text`, so that "B.O.D.", "bod" and "BOD" have the same key.
std::string make_lookup_key(std::string_view text);

// A set of synonymous keywords, stored as lookup keys.
class KeywordSet {
 public:
  explicit KeywordSet(std::string_view comma_separated);

  bool contains(std::string_view key) const;
  bool contains_any(std::span<const std::string> words) const;
  bool matches(std::string_view text) const { return contains(make_lookup_key(text)); }

 private:
  std::vector<std::string> keys_;  // Sorted.
};

}  // namespace thalweg::water
