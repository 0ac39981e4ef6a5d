#include "io/columns/role.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "io/columns/date_parts.hpp"
#include "io/parse/cell_type.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"
#include "water/parameter_descriptor.hpp"

namespace thalweg::io {
namespace {

using Words = std::vector<std::string>;

// Returns whether `words` has one of `keywords`, and otherwise only `modifiers`.
bool matches_keywords(const Words& words, const water::KeywordSet& keywords,
                      const water::KeywordSet& modifiers) {
  const auto is_allowed = [&](const std::string& word) {
    return keywords.contains(word) || modifiers.contains(word);
  };
  return keywords.contains(join(words, "")) ||
         (keywords.contains_any(words) && std::ranges::all_of(words, is_allowed));
}

bool is_station_header(const Words& words) {
  static const water::KeywordSet keywords(
      "station, stations, stn, staid, site, sites, location, locations, well, borehole, "
      "piezometer, "
      "point, gauge, stationid, stationcode, stationname, siteid, sitecode, sitename, siteno, "
      "wellid, "
      "locationid, monitoringlocationid, monitoringlocationidentifier, estación, estaciones, "
      "estação, "
      "ponto, punto, sitio, pozo, poço, stazione, Messstelle, Messstellen, 측정소, 측정소명, 지점, "
      "지점명, "
      "站点, 站名, 断面, 断面名称, 监测点, 地点");
  static const water::KeywordSet modifiers(
      "id, identifier, code, cd, cod, código, name, nm, no, nr, num, number, #, label, notation, "
      "monitoring, sampling, sample, of, de, do, la, nome, nombre, muestreo, coleta, 명, 코드");
  static const water::KeywordSet identifier_words("id, identifier, code, name, no, number");
  const bool has_identifier_suffix = words.size() > 2 && identifier_words.contains(words.back()) &&
                                     keywords.contains(words.end()[-2]);  // "GEMS station number"
  return has_identifier_suffix || matches_keywords(words, keywords, modifiers);
}

bool is_coordinate_header(const Words& words) {
  static const water::KeywordSet unambiguous_words(
      "latitude, longitude, longitute, latitud, longitud, easting, northing, "
      "Rechtswert, Hochwert, 위도, 경도, 纬度, 经度");
  static const water::KeywordSet short_forms("lat, lon, long, lng, utm, coord, coordinate");
  static const water::KeywordSet modifiers(
      "dd, dms, dec, decimal, deg, degrees, va, wgs84, gps, site, station, n, e, x, y");
  // "SITELATITUDE" and "sitelatitude" cannot be split into words.
  const std::string key = join(words, "");
  const bool has_keyword_substring = key.contains("latitude") || key.contains("longitude");
  return has_keyword_substring || unambiguous_words.contains_any(words) ||
         matches_keywords(words, short_forms, modifiers);
}

bool is_identifier_header(const Words& words) {
  static const water::KeywordSet keywords(
      "id, identifier, uuid, guid, objectid, fid, sampleid, serial, lot, unnamed, barcode");
  static const water::KeywordSet suffix_words("no, nr, num, number, #");
  static const water::KeywordSet exact_headers(
      "sample, sample name, record, row, rowid, obs, sno, slno, lab ref, lab reference, 회차, "
      "조사회차, 序号, 编号, 번호, 연번, 番号");
  static const water::KeywordSet numbered_entities(
      "sample, record, row, s, sl, sr, project, set, accounting, lab, job, batch, run, bottle, "
      "scan");
  return keywords.contains_any(words) || exact_headers.contains(join(words, "")) ||
         (suffix_words.contains_any(words) &&
          (words.size() == 1 || numbered_entities.contains_any(words)));
}

bool is_code_header(const Words& words) {
  static const water::KeywordSet keywords(
      "code, codes, coded, código, fips, huc, huc8, huc12, zip, postcode, flag, qualifier, qc, qa, "
      "Prüfstatus");
  static const water::KeywordSet suffix_words("cd, quality, status");  // "Cd" alone is cadmium.
  return keywords.contains_any(words) || (words.size() > 1 && suffix_words.contains(words.back()));
}

// Matches who took the sample, why and how. Both agency exports and their tidy copies have such
// columns.
bool is_administrative_header(const Words& words) {
  static const water::KeywordSet keywords(
      "agency, organization, organisation, org, provider, dataset, project, purpose, compliance, "
      "analyst, method");
  return keywords.contains_any(words);
}

// Logger diagnostics drift over time, so a model would use them as a proxy for time.
bool is_logger_diagnostic(const table::Column& column) {
  static const water::KeywordSet keywords(
      "battery, batt, bat, battv, vbat, vbatt, wiper, cable, Batterie, batería");
  return keywords.contains_any(water::tokenize(column.name)) &&
         water::identify_parameter(column).determinand == nullptr;
}

bool is_free_text_header(const Words& words) {
  static const water::KeywordSet keywords(
      "comment, comments, remark, remarks, note, notes, description, txt, text, observaciones, "
      "observações, Bemerkung, 비고, 备注");
  return keywords.contains_any(words);
}

}  // namespace

bool is_date_header(std::string_view header) {
  static const water::KeywordSet words(
      "date, dates, datetime, timestamp, dt, sampdate, sampledate, fecha, datahora, 일자, 일시, "
      "날짜, 채수일자, 日期, 时间, 采样日期, 监测时间, 日付, 日時");
  static const water::KeywordSet exact_headers("data, Datum, Datum/Zeit, Datum/Uhrzeit, time, day");
  return words.contains_any(water::tokenize(header)) || exact_headers.matches(header);
}

bool mentions_time(std::string_view header) {
  static const water::KeywordSet words(
      "time, times, epoch, unix, unixtime, posix, utc, gmt, ts, t, at, start, sampled, collected, "
      "collection, observed, Zeit, Zeitpunkt, Zeitstempel, tijd, tiempo, temps, 시간, 시각, 時刻");
  return words.contains_any(water::tokenize(header));
}

bool is_time_of_day_header(std::string_view header) {
  static const water::KeywordSet keywords(
      "time, tm, samptime, sampletime, Uhrzeit, Zeit, heure, hora, 시간, 시각, 时间, 時刻");
  static const water::KeywordSet modifiers(
      "sample, sampling, samp, start, activity, collection, collected, local, of, day, de, hh, mm, "
      "ss, hhmm, utc");
  return matches_keywords(water::tokenize(header), keywords, modifiers);
}

table::ColumnRole infer_role_from_header(const table::Column& column) {
  const water::ParameterDescriptor descriptor = water::identify_parameter(column);
  if (descriptor.unit && descriptor.unit->dimension != "length")
    return table::ColumnRole::measurement;
  const Words words = water::tokenize(water::parse_header(column.name).stem);
  if (words.empty()) return table::ColumnRole::measurement;
  if (is_coordinate_header(words)) return table::ColumnRole::coordinate;
  if (descriptor.unit) return table::ColumnRole::measurement;
  if (is_station_header(words)) return table::ColumnRole::station;
  if (is_date_header(column.name) || is_time_of_day_header(column.name) ||
      is_date_part_header(column.name) || words[0] == "time" || join(words, "") == "ampm")
    return table::ColumnRole::time;
  if (descriptor.determinand && descriptor.context.empty() && column.unit.empty())
    return table::ColumnRole::measurement;
  if (is_identifier_header(words)) return table::ColumnRole::identifier;
  if (is_code_header(water::tokenize(column.header))) return table::ColumnRole::code;
  return is_free_text_header(words) ? table::ColumnRole::free_text : table::ColumnRole::measurement;
}

void classify_numbers(table::Column& column) {
  // "Index" may also be a quality index, which has non-integer values.
  static const water::KeywordSet counter_headers("index, level_0, run, replicate, rep");
  if (column.role != table::ColumnRole::measurement) return;
  const auto is_integer = [](double value) {
    return std::isnan(value) || value == std::floor(value);
  };
  if (counter_headers.matches(column.header) && std::ranges::all_of(column.values, is_integer))
    column.role = table::ColumnRole::identifier;
  if (is_logger_diagnostic(column)) column.role = table::ColumnRole::code;
}

void classify_labels(table::Column& column) {
  constexpr std::size_t min_text_cardinality = 20, max_identifier_length = 30;
  if (column.role == table::ColumnRole::free_text || column.role == table::ColumnRole::identifier)
    column.type = table::ColumnType::text;
  if (column.role == table::ColumnRole::coordinate) column.role = table::ColumnRole::code;
  if (column.role != table::ColumnRole::measurement || column.labels.empty()) return;
  if (classify_cell(column.labels[0]) == CellType::time_of_day ||
      classify_cell(column.labels[0]) == CellType::date) {
    column.role = table::ColumnRole::time;
    column.type = table::ColumnType::text;
  } else if (column.labels.size() >
             std::max(min_text_cardinality, column.compute_stats().detected_count / 2)) {
    std::size_t total_length = 0;
    for (const std::string& label : column.labels) total_length += label.size();
    column.role = total_length > max_identifier_length * column.labels.size()
                      ? table::ColumnRole::free_text
                      : table::ColumnRole::identifier;
    column.type = table::ColumnType::text;
  } else if (is_administrative_header(water::tokenize(column.name))) {
    column.role = table::ColumnRole::code;
  }
}

}  // namespace thalweg::io
