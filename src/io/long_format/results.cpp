#include "io/long_format/results.hpp"

#include <algorithm>

#include "io/layout/qualifier.hpp"
#include "io/parse/result.hpp"
#include "water/conversion.hpp"

namespace thalweg::io {
namespace {

// Returns whether a column other than `field` marks the non-detects, so that an unknown code in
// `field` cannot be one.
bool has_other_censoring_column(const TextTable& sheet, const LongLayout& layout, LongRole role,
                                const Field& field) {
  using enum LongRole;
  if (layout.has(detected) || layout.has(censored) || (role != qualifier && layout.has(qualifier)))
    return true;
  const auto has_only_signs = [&](const Binding& binding) {
    const std::string_view text = sheet.fields[binding.field_index].cells.concatenated_text();
    return &sheet.fields[binding.field_index] != &field && text.contains('<') &&
           text.find_first_not_of("<>=") == std::string_view::npos;
  };
  const Field& values = sheet.fields[layout.get_bindings(value).front().field_index];
  return std::ranges::any_of(layout.get_bindings(qualifier), has_only_signs) ||
         (!layout.is_exhaustive() && values.cells.concatenated_text().contains('<'));
}

struct LimitColumn {
  LongRole role;
  const Field *values, *units, *types;
};

struct StatedLimit {
  std::string_view text;
  const Field* units;  // Null if the limit is in the result's unit.
  double magnitude;    // In the result's unit, where the two convert.
};

class ResultQualifier {
 public:
  ResultQualifier(const TextTable& sheet, const LongLayout& layout)
      : sheet_(sheet), layout_(layout) {
    using enum LongRole;
    add_qualifiers(detected, FlagMeaning::detected);
    add_qualifiers(censored, FlagMeaning::censored);
    add_qualifiers(qualifier, FlagMeaning::none);
    add_qualifiers(remark, FlagMeaning::none);
    add_qualifiers(comment, FlagMeaning::comment);
    for (const LongRole role : {upper_limit, limit, lower_limit}) {
      for (const Binding& binding : layout.get_bindings(role)) {
        limits_.push_back(
            {role, &sheet.fields[binding.field_index],
             layout.find_partner(sheet, binding, limit_unit),
             role == limit ? layout.find_partner(sheet, binding, limit_type) : nullptr});
      }
    }
  }

  void add_result(RowIndex row, QualifiedResults& results) {
    std::string_view value = layout_.get_text(sheet_, LongRole::value, row), code;
    Qualifier qualifier = parse_value_code(value);
    for (QualifierColumn& column : qualifiers_) {
      const Qualifier column_qualifier = column.parse(row);
      if (column_qualifier <= qualifier) continue;
      qualifier = column_qualifier;
      code = column.get_code(row);
    }
    if (is_censoring(qualifier)) {
      if (const std::optional<StatedLimit> limit = select_limit(row, value, code, qualifier)) {
        value = limit->text;
        results.limit_units[row] = limit->units;
      }
    }
    counter.add(code, qualifier, value);
    if (qualifier <= Qualifier::keep) return results.cells.set_cell(row, value);
    results.cells.set_cell(row, format_qualified(value, qualifier));
  }

  QualifierCounts counter;

 private:
  void add_qualifiers(LongRole role, FlagMeaning flag_meaning) {
    for (const Binding& binding : layout_.get_bindings(role)) {
      const Field& field = sheet_.fields[binding.field_index];
      const bool is_supplementary =
          (flag_meaning == FlagMeaning::none || flag_meaning == FlagMeaning::comment) &&
          has_other_censoring_column(sheet_, layout_, role, field);
      qualifiers_.emplace_back(sheet_, field, layout_.dialect,
                               is_supplementary ? UnknownCode::keep : UnknownCode::throw_error,
                               flag_meaning);
    }
  }

  // The value itself may be a code: "BDL", "AQL", "*Present <QL".
  Qualifier parse_value_code(std::string_view value) {
    if (value.empty() || is_digit(value.back()) || std::ranges::any_of(value, is_digit))
      return Qualifier::none;
    const auto [entry, is_new] = value_code_cache_.try_emplace(value, Qualifier::none);
    if (!is_new) return entry->second;
    const bool is_code =
        value.size() > 2 && !layout_.dialect.find_meaning(CodeList::qualifiers, value).empty();
    if (is_code || is_non_detect_token(value)) {
      const Qualifier qualifier = parse_qualifier(value, layout_.dialect);
      if (is_censoring(qualifier)) entry->second = qualifier;
    }
    return entry->second;
  }

  bool is_on_side(const LimitColumn& column, RowIndex row, bool is_upper) {
    if (column.role != LongRole::limit) return is_upper == (column.role == LongRole::upper_limit);
    const std::string_view type = get_metadata(column.types, row);
    if (type.empty()) return true;
    const auto [entry, is_new] = limit_sides_.try_emplace(type);
    if (is_new) entry->second = layout_.dialect.find_meaning(CodeList::limit_types, type);
    return entry->second.empty() || entry->second == (is_upper ? "upper" : "lower");
  }

  // Returns the row's limits on one side, the preferred one first.
  std::vector<StatedLimit> find_limits(RowIndex row, bool is_upper) {
    const std::string_view result_unit = layout_.get_text(sheet_, LongRole::unit, row);
    std::vector<StatedLimit> limits;
    for (const LimitColumn& column : limits_) {
      const std::string_view text = column.values->cells[row];
      const std::string_view unit = get_metadata(column.units, row);
      double magnitude = parse_magnitude(text);
      if (magnitude <= 0 || !is_on_side(column, row, is_upper)) continue;
      const bool has_own_unit = !unit.empty() && unit != result_unit;
      if (has_own_unit) magnitude *= get_unit_factor(unit, result_unit);
      limits.push_back({text, has_own_unit ? column.units : nullptr, magnitude});
    }
    return limits;
  }

  double get_unit_factor(std::string_view from_unit, std::string_view to_unit) {
    const auto [entry, is_new] = unit_factors_.try_emplace({from_unit, to_unit});
    if (is_new) {
      const auto conversion =
          water::find_unit_conversion(from_unit, to_unit.substr(0, to_unit.find(" as ")));
      entry->second = conversion.value_or(water::UnitConversion{}).factor;
    }
    return entry->second;
  }

  // Returns the limit that replaces `value`, or nullopt if `value` is itself the bound.
  std::optional<StatedLimit> select_limit(RowIndex row, std::string_view value,
                                          std::string_view code, Qualifier qualifier) {
    const double magnitude = parse_magnitude(value);
    const bool has_sign = value.starts_with('<') || code.starts_with('<');
    if (magnitude > 0 && (has_sign || qualifier == Qualifier::above)) return {};
    const std::vector<StatedLimit> limits = find_limits(row, qualifier == Qualifier::above);
    if (limits.empty()) return {};
    if (magnitude == 0 && qualifier != Qualifier::unquantified) return limits.front();
    // A detected but unquantified result is below the highest limit. A non-detect's number that is
    // below every limit is a substitute, such as half the limit, and not a bound.
    const StatedLimit limit = qualifier == Qualifier::unquantified
                                  ? std::ranges::max(limits, {}, &StatedLimit::magnitude)
                                  : std::ranges::min(limits, {}, &StatedLimit::magnitude);
    return magnitude < limit.magnitude * (1 - 1e-9) ? std::optional(limit) : std::nullopt;
  }

  const TextTable& sheet_;
  const LongLayout& layout_;
  std::vector<QualifierColumn> qualifiers_;
  std::vector<LimitColumn> limits_;
  std::unordered_map<std::string_view, Qualifier> value_code_cache_;
  std::unordered_map<std::string_view, std::string_view> limit_sides_;
  std::map<std::pair<std::string_view, std::string_view>, double> unit_factors_;
};

}  // namespace

double parse_magnitude(std::string_view cell) {
  const std::string_view numeral = find_numeral(cell);
  if (numeral.empty() || cell.starts_with('-')) return 0;
  return parse_numeral(numeral, {SeparatorRole::decimal, SeparatorRole::decimal}).value_or(0);
}

QualifiedResults qualify_results(TextTable& sheet, const LongLayout& layout) {
  QualifiedResults results{.limit_units = std::vector<const Field*>(sheet.row_count())};
  ResultQualifier qualifier(sheet, layout);
  for (RowIndex row = 0; row < sheet.row_count(); ++row) qualifier.add_result(row, results);
  qualifier.counter.report(sheet.notes);
  return results;
}

}  // namespace thalweg::io
