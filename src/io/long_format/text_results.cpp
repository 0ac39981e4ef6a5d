#include "io/long_format/text_results.hpp"

#include <cmath>
#include <numbers>

#include "base/text.hpp"
#include "io/long_format/results.hpp"
#include "io/parse/numeral.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

bool is_signed_number(std::string_view cell) {
  return (cell.starts_with('<') || cell.starts_with('>')) && is_digit(cell.back());
}

// Returns whether `texts` repeats `values`. A column of standards also has cells such as "<50", but
// with different numbers.
bool repeats_results(const Field& texts, const Field& values) {
  static const water::KeywordSet result_words("text, result, value, reported, raw");
  if (!texts.cells.concatenated_text().contains('<') &&
      !texts.cells.concatenated_text().contains('>'))
    return false;
  std::size_t signed_count = 0, compared_count = 0, equal_count = 0;
  for (RowIndex row = 0; row < texts.cells.size(); ++row) {
    const std::string_view text = texts.cells[row];
    const bool is_signed = is_signed_number(text);
    signed_count += is_signed ? 1 : 0;
    const double text_value = parse_magnitude(text), value = parse_magnitude(values.cells[row]);
    if (text_value == 0 || value == 0) continue;
    const auto equals = [value](double other) { return std::abs(value - other) <= 0.01 * other; };
    ++compared_count;
    // The value of a non-detect may be a substitute.
    if (equals(text_value) ||
        (is_signed && (equals(text_value / 2) || equals(text_value / std::numbers::sqrt2))))
      ++equal_count;
  }
  if (signed_count == 0) return false;
  return compared_count > 0 ? 10 * equal_count >= 9 * compared_count
                            : result_words.contains_any(water::tokenize(texts.header));
}

}  // namespace

void merge_text_results(TextTable& sheet, const LongLayout& layout) {
  Field& values = sheet.fields[layout.get_bindings(LongRole::value).front().field_index];
  for (std::size_t i = 0; i < sheet.fields.size(); ++i) {
    Field& texts = sheet.fields[i];
    if (layout.find_role(i) || !repeats_results(texts, values)) continue;
    StringColumn merged;
    for (RowIndex row = 0; row < sheet.row_count(); ++row)
      merged.set_cell(row,
                      is_signed_number(texts.cells[row]) ? texts.cells[row] : values.cells[row]);
    values.cells = std::move(merged);
    texts.cells = {};
    sheet.notes.push_back(
        make_diagnostic({"merged_censored_results",
                         "Took the censored results of \"{column}\" from \"{text_column}\"."},
                        {{"column", values.header}, {"text_column", texts.header}}));
  }
}

}  // namespace thalweg::io
