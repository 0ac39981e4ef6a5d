#include "io/long_format/content_roles.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <unordered_set>

#include "base/text.hpp"
#include "io/layout/field_content.hpp"
#include "io/layout/qualifier.hpp"
#include "io/long_format/row_keys.hpp"
#include "io/parse/cell_type.hpp"
#include "io/parse/numeral.hpp"
#include "water/catalogue.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

// An unbound field, and its distinct cells if it has few.
struct CodedField {
  const Field& field;
  std::vector<std::string> header_words;
  std::set<std::string_view> codes;  // Without the empty cell.
  bool has_empty_cells = false;

  bool has_only(auto predicate) const { return std::ranges::all_of(codes, predicate); }
  bool has_any(auto predicate) const { return std::ranges::any_of(codes, predicate); }
};

bool is_yes_or_no(std::string_view code) { return parse_yes_no(code).has_value(); }

class RoleInference {
 public:
  RoleInference(const TextTable& sheet, const LongLayout& layout)
      : sheet_(sheet),
        layout_(layout),
        parameters_(*layout.find_field(sheet, LongRole::parameter)) {}

  std::optional<LongRole> infer_role(std::size_t field_index) {
    constexpr std::size_t max_code_count = 16;
    const Field& field = sheet_.fields[field_index];
    if (is_limit_unit(field_index)) return LongRole::limit_unit;
    CodedField coded{field, water::tokenize(field.header),
                     find_distinct_cells(field, sheet_.row_count(), max_code_count)};
    coded.has_empty_cells = coded.codes.erase("") > 0;
    if (!coded.codes.empty()) {
      if (!layout_.has(LongRole::basis) && is_basis(coded)) return LongRole::basis;
      if (!layout_.has(LongRole::fraction) && is_fraction(coded)) return LongRole::fraction;
      if (const std::optional<LongRole> role = infer_flag_role(coded)) return role;
    }
    return has_qualifying_comment(field) ? std::optional(LongRole::comment) : std::nullopt;
  }

 private:
  // Returns whether the field has units, and names a limit or follows a limit column.
  bool is_limit_unit(std::size_t field_index) const {
    static const water::KeywordSet limit_words("limit, MDL, RL, DL, LOD, LOQ, LOR, PQL, MRL");
    const Field& field = sheet_.fields[field_index];
    const std::optional<LongRole> left_role = layout_.find_role(field_index - 1);
    const bool follows_limit = left_role >= LongRole::limit && left_role <= LongRole::upper_limit;
    return (follows_limit || limit_words.contains_any(water::tokenize(field.header))) &&
           contains_units(field);
  }

  bool is_basis(const CodedField& coded) const {
    static const water::KeywordSet basis_words("as, basis, speciation, expressed");
    const auto has_prefix = [](std::string_view code) { return code.starts_with("as "); };
    const auto is_basis_name = [&](std::string_view code) {
      return water::get_catalogue().bases.contains(
          water::make_lookup_key(code.substr(has_prefix(code) ? 3 : 0)));
    };
    if (!coded.has_any(is_basis_name)) return false;
    if (basis_words.contains_any(coded.header_words)) return true;
    // "N" alone may mean no, and one formula for each parameter may be its code.
    const auto is_formula = [](std::string_view code) { return code.size() > 2; };
    return coded.has_only(is_basis_name) &&
           (coded.has_any(has_prefix) ||
            (coded.has_any(is_formula) && !is_determined_by_parameter(coded)));
  }

  bool is_fraction(const CodedField& coded) const {
    static const water::KeywordSet filter_words("filtered, dissolved");
    const auto get_meaning = [&](std::string_view code) {
      return layout_.dialect.find_meaning(CodeList::fractions, code);
    };
    if (filter_words.contains_any(coded.header_words) && coded.has_only(is_yes_or_no)) return true;
    if (!coded.has_any([&](std::string_view code) { return get_meaning(code) == "dissolved"; }))
      return false;
    // "T" and "F" may mean true and false.
    return std::ranges::contains(coded.header_words, "fraction") ||
           (coded.has_only([&](std::string_view code) { return !get_meaning(code).empty(); }) &&
            coded.has_any([](std::string_view code) { return code.size() > 1; })) ||
           coded.codes == std::set<std::string_view>{"D", "T"};
  }

  std::optional<LongRole> infer_flag_role(const CodedField& coded) {
    static const water::KeywordSet quality_words("quality, validity, QC, QA");
    const FlagMeaning flag_meaning = infer_flag_meaning(coded.field);
    const auto is_parsable = [&](std::string_view code) {
      return parse_flag(code, flag_meaning).has_value();
    };
    if (coded.has_any(is_parsable)) {
      if (flag_meaning == FlagMeaning::censored) return LongRole::censored;
      return flag_meaning == FlagMeaning::detected ? LongRole::detected : LongRole::qualifier;
    }
    const bool has_rejection = coded.has_any([&](std::string_view code) {
      return code.size() > 1 && parse_qualifier(code, layout_.dialect) == Qualifier::rejected;
    });
    const bool is_quality_header = quality_words.contains_any(coded.header_words) &&
                                   !std::ranges::contains(coded.header_words, "water");
    if (has_rejection && is_quality_header) return LongRole::qualifier;
    const auto is_short_code = [](std::string_view code) {
      return code.size() <= 3 && classify_cell(code) != CellType::number;
    };
    const bool is_sparse = coded.has_empty_cells && coded.has_only(is_short_code);
    if (!has_rejection && !is_sparse && !coded.has_only(is_yes_or_no)) return {};
    // A property of the parameter fills its column, or has several codes. A single flag on every
    // result of a parameter may mean that it was never detected.
    const bool is_single_flag = is_sparse && coded.codes.size() == 1;
    if (!is_single_flag && is_determined_by_parameter(coded)) return {};
    if (flags_individual_results(coded)) return LongRole::qualifier;
    return {};
  }

  bool is_determined_by_parameter(const CodedField& coded) const {
    return RowKeys(sheet_.row_count()).refine(parameters_).determines(coded.field);
  }

  // Returns whether the field varies within samples, other than to distinguish repeated results as
  // a replicate letter does.
  bool flags_individual_results(const CodedField& coded) {
    if (!samples_) samples_ = make_sample_keys(sheet_, layout_, parameters_);
    const RowKeys results = samples_->refine(parameters_);
    const std::size_t mixed_sample_count =
        samples_->refine(coded.field).count_groups() - samples_->count_groups();
    const std::size_t separated_count =
        results.refine(coded.field).count_groups() - results.count_groups();
    return mixed_sample_count > 2 * separated_count;
  }

  bool has_qualifying_comment(const Field& field) const {
    // A shorter cell may be any abbreviation: "ND" is also a state.
    constexpr std::size_t min_length = 5;
    std::unordered_set<std::string_view> seen;
    for (RowIndex row = 0; row < field.cells.size(); ++row) {
      const std::string_view cell = field.cells[row];
      if (cell.size() < min_length || is_digit(cell[0]) || is_digit(cell[1])) continue;
      if (seen.insert(cell).second &&
          parse_qualifier(cell, layout_.dialect, FlagMeaning::comment) > Qualifier::keep)
        return true;
    }
    return false;
  }

  const TextTable& sheet_;
  const LongLayout& layout_;
  const Field& parameters_;
  std::optional<RowKeys> samples_;
};

// Rewrites a column such as "Filtered", whose yes means dissolved.
void convert_flags_to_fractions(Field& field) {
  const std::vector<std::string_view> sample = field.cells.sample(40);
  if (std::ranges::contains(water::tokenize(field.header), "fraction") ||
      !std::ranges::all_of(sample, is_yes_or_no))
    return;
  StringColumn fractions;
  for (RowIndex row = 0; row < field.cells.size(); ++row) {
    if (parse_yes_no(field.cells[row]).value_or(false)) fractions.set_cell(row, "dissolved");
  }
  field.cells = std::move(fractions);
}

}  // namespace

void infer_roles_from_content(TextTable& sheet, LongLayout& layout) {
  RoleInference inference(sheet, layout);
  for (std::size_t i = 0; i < sheet.fields.size(); ++i) {
    Field& field = sheet.fields[i];
    if (layout.find_role(i) || field.cells.concatenated_text().empty()) continue;
    const table::ColumnRole header_role = get_header_role(field);
    if (header_role == table::ColumnRole::station || header_role == table::ColumnRole::time ||
        header_role == table::ColumnRole::identifier)
      continue;
    const std::optional<LongRole> role = inference.infer_role(i);
    if (!role) continue;
    layout.bind(*role, {i});
    if (role == LongRole::fraction) convert_flags_to_fractions(field);
  }
}

}  // namespace thalweg::io
