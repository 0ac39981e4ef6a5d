// FormulaBuilder assembles the formula of a derived column and tracks its source columns. Its
// methods return subexpressions that are valid wherever a number is.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "features/derived/options.hpp"
#include "table/table.hpp"

namespace thalweg::features {

// A parameter of the catalogue, in the unit that a formula needs.
struct Quantity {
  std::string_view symbol, unit;
};

class FormulaBuilder {
 public:
  FormulaBuilder(const table::Table& table, const IndexOptions& options)
      : table_(table), options_(options) {}

  const table::Table& table() const { return table_; }

  // Registers `column` as a source and returns its variable, without unit conversion. For a derived
  // column, returns its inlined formula.
  std::string add_variable(const table::Column& column);
  // Returns the expression for `quantity`, or nullopt if the table has no such column. Throws
  // InputError if several columns match or the unit cannot be converted.
  std::optional<std::string> find_variable(Quantity quantity);
  // Like `find_variable`, but throws an InputError that names `purpose` if the column is absent.
  std::string require_variable(Quantity quantity, std::string_view purpose);

  std::string build_saturation(std::string_view purpose);
  // Returns the expression for the reported percent saturation, which falls back on a value
  // computed from dissolved oxygen and temperature. Returns nullopt if neither is available.
  std::optional<std::string> build_percent_saturation();

  void add_note(Diagnostic note);
  const std::vector<Diagnostic>& notes() const { return notes_; }

  // Returns the derived column with its values computed. Substitutes for non-detects are fitted on
  // all rows.
  table::Column build_column(std::string_view header, std::string formula,
                             bool is_category = false) const;

 private:
  const table::Column* find_quantity_column(Quantity quantity) const;
  std::string add_converted_variable(const table::Column& column, Quantity quantity);
  std::string build_saturation_argument(const std::string& option_value,
                                        const table::Column* column, Quantity quantity,
                                        ValueBounds);

  const table::Table& table_;
  const IndexOptions& options_;
  std::vector<const table::Column*> sources_;
  std::vector<Diagnostic> notes_;
};

}  // namespace thalweg::features
