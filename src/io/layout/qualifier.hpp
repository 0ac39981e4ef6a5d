// A qualifier is a code that says how to interpret the value beside it: "<", "U", "E".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/diagnostic.hpp"
#include "io/agencies/dialect.hpp"
#include "io/text_table.hpp"
#include "io/token_counter.hpp"

namespace thalweg::io {

// In ascending precedence: of several codes on one value, the last in this order applies.
enum class Qualifier { none, keep, unknown, unquantified, above, below, rejected };

inline bool is_censoring(Qualifier qualifier) {
  return qualifier >= Qualifier::unquantified && qualifier <= Qualifier::below;
}

// How to interpret cells that are not dialect codes. For `censored` to `invalid`, it is the meaning
// of "yes". `opc_quality` is an OPC quality byte, and `comment` is free text.
enum class FlagMeaning { none, censored, detected, valid, invalid, opc_quality, comment };
FlagMeaning infer_flag_meaning(const Field& field);

std::optional<bool> parse_yes_no(std::string_view cell);

// Returns the qualifier that `cell` has under `flag_meaning`, or nullopt if that does not determine
// it.
std::optional<Qualifier> parse_flag(std::string_view cell, FlagMeaning flag_meaning);

// `cell` holds one code or a list of them: "U", "H;R", "['ICE', 'ESTIMATED']".
Qualifier parse_qualifier(std::string_view cell, const Dialect& dialect,
                          FlagMeaning flag_meaning = FlagMeaning::none);

enum class UnknownCode { throw_error, keep };

// Parses a column of qualifiers, caching each distinct cell. The constructor's arguments must
// outlive it.
class QualifierColumn {
 public:
  QualifierColumn(const TextTable& sheet, const Field& field, const Dialect& dialect,
                  UnknownCode on_unknown, FlagMeaning flag_meaning = FlagMeaning::none);

  // Never returns `unknown`.
  Qualifier parse(RowIndex row);
  std::string_view get_code(RowIndex row) const { return field_.cells[row]; }
  std::size_t get_row_count() const { return sheet_.row_count(); }
  bool is_empty() const { return field_.cells.concatenated_text().empty(); }

 private:
  const TextTable& sheet_;
  const Field& field_;
  const Dialect& dialect_;
  UnknownCode on_unknown_;
  FlagMeaning flag_meaning_;
  std::unordered_map<std::string_view, Qualifier> cache_;
};

// Returns the value and its qualifier as one cell: "<0.05", "ND".
std::string format_qualified(std::string_view value, Qualifier qualifier);

// Counts the qualifiers that are not visible in the merged cell, for the notes.
struct QualifierCounts {
  TokenCounter rejected, kept, without_value;

  void add(std::string_view code, Qualifier qualifier, std::string_view value);
  void report(std::vector<Diagnostic>& notes) const;
};

void apply_qualifiers(QualifierColumn qualifiers, Field& values, QualifierCounts& counter);

// Finds each qualifier column, and merges it into the value column that it applies to.
void merge_qualifier_columns(TextTable& sheet, const ReadOptions& options);

}  // namespace thalweg::io
