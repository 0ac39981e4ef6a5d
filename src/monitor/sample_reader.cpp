#include "monitor/sample_reader.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "inference/temporal_inputs.hpp"
#include "io/columns/column_parser.hpp"
#include "io/columns/role.hpp"
#include "io/columns/utc_offsets.hpp"
#include "io/parse/cell_type.hpp"
#include "io/parse/date.hpp"
#include "table/time_zone.hpp"
#include "water/match.hpp"

namespace thalweg::monitor {
namespace {

bool contains_header(const Strings& headers, const table::Column& column) {
  return std::ranges::count(headers, normalize_name(column.header), normalize_name) > 0;
}

table::Column make_header_column(const std::string& header, const InputSchema& schema) {
  table::Column column = io::make_column({header});
  column.role = contains_header(schema.stations, column) ? table::ColumnRole::station
                                                         : io::infer_role_from_header(column);
  return column;
}

}  // namespace

SampleReader::SampleReader(const InputSchema& schema, const Strings& headers,
                           ParseOptions parse_options, std::string source, Purpose purpose)
    : parse_options_(std::move(parse_options)),
      header_table_{.source = std::move(source)},
      reads_times_(schema.uses_times || schema.times.required_until || !schema.stations.empty() ||
                   purpose == Purpose::watching),
      requires_times_(schema.uses_times) {
  parse_options_.options.times = schema.times;
  parse_options_.options.times.are_required |= purpose == Purpose::watching;
  for (const std::string& header : headers)
    header_table_.columns.push_back(make_header_column(header, schema));
  std::ranges::copy_if(schema.required_columns, std::back_inserter(missing_columns_),
                       [&](const features::FeatureEncoder& required_column) {
                         return !bind_column(required_column);
                       });
  for (const features::FeatureEncoder& target : schema.targets) {
    const bool is_required_column = std::ranges::count(schema.required_columns, target.header,
                                                       &features::FeatureEncoder::header);
    if (purpose == Purpose::watching && !is_required_column) bind_column(target);
  }
  for (std::size_t field = 0; reads_times_ && field < headers.size(); ++field) {
    const table::Column& column = header_table_.columns[field];
    if (std::ranges::contains(bound_headers_, column.header)) continue;
    const bool is_identifier =
        column.role == table::ColumnRole::station || column.role == table::ColumnRole::identifier;
    (is_identifier ? identifier_fields_ : unused_fields_).push_back(field);
  }
}

bool SampleReader::bind_column(const features::FeatureEncoder& expected) {
  const std::optional<table::Column> match =
      water::match_column(header_table_, expected.header, expected.name, expected.unit);
  if (!match) return false;
  const auto source_column =
      std::ranges::find(header_table_.columns, match->header, &table::Column::header);
  sources_.emplace_back(source_column - header_table_.columns.begin(), *source_column, expected);
  bound_headers_.push_back(match->header);
  if (!expected.is_category) notes_.append_range(match->notes);
  return true;
}

void SampleReader::require_all_columns() const {
  if (missing_columns_.empty()) return;
  throw_input_error(
      "{} has no \"{}\", which the model needs. Add or rename {}.", header_table_.source,
      join(map_to_vector(missing_columns_, &features::FeatureEncoder::header), "\" or \""),
      missing_columns_.size() == 1 ? "it" : "them");
}

std::vector<std::size_t> SampleReader::find_time_fields(const Strings& cells) const {
  return filter_to_vector(unused_fields_, [&](std::size_t field) {
    const table::Column& header_column = header_table_.columns[field];
    if (header_column.role == table::ColumnRole::time ||
        io::is_time_zone_header(header_column.header) ||
        normalize_name(header_column.header) == normalize_name(parse_options_.options.time))
      return true;
    io::Field probe{header_column.header};
    probe.cells.set_cell(0, trim(cells[field]));
    return io::contains_dates(probe);
  });
}

void SampleReader::require_date_order(const Strings& cells) const {
  for (const std::size_t field : find_time_fields(cells)) {
    const auto date = io::parse_date(cells[field]);
    if (!date || date->order || date->has_dots) continue;
    RawRows ambiguous_rows{{cells}, {1}};
    ambiguous_rows.cells[0][field] = "01/02/2003";
    ParsedRows ignored;
    try {
      add_times(ambiguous_rows, ignored);
    } catch (const InputError&) {
      throw_input_error(
          "{}: dates such as \"{}\" do not always tell the day from the month. Pass --date-order "
          "dmy or --date-order mdy.",
          header_table_.source, cells[field]);
    }
  }
}

void SampleReader::add_times(const RawRows& rows, ParsedRows& parsed) const {
  io::TextTable text_table{
      .source = header_table_.source, .file_rows = rows.line_numbers, .has_all_rows = false};
  for (const std::size_t field : find_time_fields(rows.cells.front()))
    text_table.fields.push_back(
        {header_table_.columns[field].header, gather_field_cells(rows, field)});
  if (text_table.fields.empty() && !requires_times_) return;
  table::Column time{
      .header = text_table.fields.empty() ? "time" : text_table.fields.front().header,
      .type = table::ColumnType::time,
      .role = table::ColumnRole::time,
      .values = std::vector(rows.cells.size(), missing_value)};
  io::ParseDiagnostics diagnostics;
  const table::Table times =
      io::parse_fields(std::move(text_table), parse_options_.options, diagnostics);
  if (times.find_time_column() != nullptr) time.values = times.find_time_column()->values;
  for (RowIndex row = 0; row < rows.cells.size(); ++row) {
    if (!std::isnan(time.values[row])) continue;
    const std::string text =
        times.find_time_column() != nullptr ? times.find_time_column()->format_cell(row) : "";
    if (requires_times_ || (parse_options_.options.times.required_until && !text.empty()))
      parsed.errors.push_back({row, "time", text});
  }
  parsed.table.columns.push_back(std::move(time));
  const std::vector<double> utc_offsets = table::get_utc_offsets(times);
  if (!utc_offsets.empty()) table::set_utc_offsets(parsed.table, utc_offsets);
}

ParsedRows SampleReader::read(const RawRows& rows) const {
  ParsedRows parsed{{.source = header_table_.source, .file_rows = rows.line_numbers}};
  std::vector<table::Column>& columns = parsed.table.columns;
  columns.reserve(1 + identifier_fields_.size() + sources_.size() + missing_columns_.size());
  if (reads_times_) add_times(rows, parsed);
  for (const std::size_t field : identifier_fields_)
    columns.push_back(
        parse_labels(rows, field, header_table_.columns[field], parse_options_.options));
  for (const SourceColumn& source : sources_)
    columns.push_back(source.read(rows, parse_options_, parsed.errors));
  for (const features::FeatureEncoder& required_column : missing_columns_) {
    columns.push_back({.header = required_column.header,
                       .unit = required_column.unit,
                       .type = required_column.is_category ? table::ColumnType::category
                                                           : table::ColumnType::number,
                       .role = table::ColumnRole::code,
                       .values = std::vector(rows.cells.size(), missing_value)});
  }
  return parsed;
}

table::Table add_self_joined_features(std::span<const pipeline::Model> models,
                                      const InputSchema& schema, table::Table samples) {
  const std::vector<table::Table> joined_tables(schema.separate_table_count, samples);
  return inference::add_temporal_columns(models, std::move(samples), joined_tables);
}

}  // namespace thalweg::monitor
