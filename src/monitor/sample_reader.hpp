#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "monitor/input_schema.hpp"
#include "monitor/source_column.hpp"

namespace thalweg::monitor {

struct ParsedRows {
  // The time, station and identifier columns; then the required columns, and the targets that the
  // rows have, with the models' headers and units.
  table::Table table;
  std::vector<ParseError> errors;
};

// Parses rows that share `headers`. Names and units are matched once, in the constructor.
class SampleReader {
 public:
  // Determines whether times and identifiers are parsed, which costs more than parsing numbers.
  enum class Purpose { predicting, watching };

  // Throws InputError if a unit cannot be converted, or a name matches several headers.
  SampleReader(const InputSchema& schema, const Strings& headers, ParseOptions parse_options,
               std::string source, Purpose purpose);

  ParsedRows read(const RawRows& rows) const;

  // Returns the required columns that match no header. Their values are read as missing.
  const std::vector<features::FeatureEncoder>& get_missing_columns() const {
    return missing_columns_;
  }
  void require_all_columns() const;
  bool has_any_column() const { return !sources_.empty(); }
  // Throws InputError if the date format in `cells` is ambiguous between day-first and month-first.
  void require_date_order(const Strings& cells) const;
  const std::vector<Diagnostic>& notes() const { return notes_; }

 private:
  bool bind_column(const features::FeatureEncoder& expected);
  std::vector<std::size_t> find_time_fields(const Strings& cells) const;
  void add_times(const RawRows& rows, ParsedRows& parsed) const;

  ParseOptions parse_options_;
  table::Table header_table_;  // One empty column per header.
  bool reads_times_, requires_times_;
  std::vector<SourceColumn> sources_;
  // Indices of the fields that are not in `sources_`.
  std::vector<std::size_t> identifier_fields_, unused_fields_;
  std::vector<features::FeatureEncoder> missing_columns_;
  Strings bound_headers_;
  std::vector<Diagnostic> notes_;
};

// Returns `samples` with the temporal features of `models`. `samples` substitutes for each joined
// table.
table::Table add_self_joined_features(std::span<const pipeline::Model> models,
                                      const InputSchema& schema, table::Table samples);

}  // namespace thalweg::monitor
