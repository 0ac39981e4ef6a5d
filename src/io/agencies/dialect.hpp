// Dialect: the headers and codes that one agency or laboratory uses. dialects.toml has the built-in
// ones, and docs/dialects.md describes the format.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/options.hpp"

namespace thalweg::io {

// The role of a column in a long table.
enum class LongRole {
  // Attributes of one result.
  parameter,
  value,
  unit,
  code,
  usgs_code,
  fraction,
  basis,
  statistic,
  attribute,
  method,
  qualifier,
  remark,
  comment,
  detected,
  censored,
  limit,
  lower_limit,
  upper_limit,
  limit_unit,
  limit_type,
  status,
  tissue,
  activity_id,
  depth_unit,
  // Attributes of the sample. These columns stay in the pivoted table.
  medium,
  sample_type,
  station,
  sample,
  depth,
  position,
  other,
};

// Returns whether a table may have several columns in `role`. If not, the first listed header is
// used.
bool is_repeatable(LongRole role);

enum class CodeList {
  qualifiers,
  limit_types,
  statuses,
  sample_types,
  media,
  stations,
  fractions,
  statistics,
  parameters,
  units,
};

// Maps codes to their meanings. Letter case and punctuation other than "<" and ">" are ignored.
class CodeTable {
 public:
  struct Match {
    std::string_view meaning;
    std::size_t length = 0;  // The pattern length, or SIZE_MAX if exact. The longest is used.
  };

  // A "*" at either end of `code` matches any text.
  void add(std::string_view code, const std::string& meaning);
  std::optional<Match> find(const std::string& key) const;

  static std::string make_key(std::string_view code);

 private:
  struct Pattern {
    std::string key, meaning;
    bool has_leading_wildcard, has_trailing_wildcard;
  };

  std::unordered_map<std::string, std::string> meanings_;
  std::vector<Pattern> patterns_;
};

struct Dialect {
  std::string name, title, source;
  std::string date_order;  // As --date-order, which overrides it. Empty if it is not fixed.
  std::vector<std::string> signature;  // Header keys. A table of this dialect has one of them.
  bool is_exhaustive = false;          // `headers` has every column that distinguishes results.
  std::map<LongRole, std::vector<std::string>> headers;  // Keys, the preferred one first.
  std::map<CodeList, CodeTable> codes;
  const Dialect* parent = nullptr;  // Supplies the headers and codes that are not listed here.

  // Returns the meaning of `code`, or an empty string if no dialect in the chain lists it.
  std::string_view find_meaning(CodeList list, std::string_view code) const;
};

// Returns the built-in dialects in matching order. The first is the generic dialect.
std::span<const Dialect> get_builtin_dialects();
const Dialect& get_builtin_dialect(std::string_view name);

// Parses a user's dialect file. `source` names it in errors. Its parent is null unless it has
// `extends`.
Dialect parse_dialect(std::string_view toml_text, const std::string& source);

// Combines --dialect and --qualifier. Without either the dialect is empty.
Dialect load_user_dialect(const ReadOptions& options);

}  // namespace thalweg::io
