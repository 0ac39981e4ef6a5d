// Writes a random table in each layout and notation of time, and expects the same results back.
#include <fmt/core.h>

#include <array>
#include <chrono>
#include <map>

#include "base/random.hpp"
#include "base/text.hpp"
#include "io/support.hpp"
#include "table/time.hpp"
#include "table/time_zone.hpp"

namespace thalweg::io {
namespace {

using StringVector = std::vector<std::string>;
using ResultKey = std::tuple<std::string, double, std::string>;  // Station, instant, parameter.
using Results = std::map<ResultKey, std::string>;

// A format for writing a time. `zone` is an IANA name.
struct TimeNotation {
  enum Style { iso_offset, abbreviation, epoch, compact_with_option };
  Style style;
  std::string zone;

  std::string write(double instant) const {
    const std::chrono::sys_info info = std::chrono::locate_zone(zone)->get_info(
        std::chrono::sys_seconds{std::chrono::seconds{std::lround(instant)}});
    std::string local_text = table::format_time(instant + info.offset.count());
    if (style == epoch) return fmt::format("{:.0f}", instant);
    if (style == abbreviation) return local_text + ' ' + info.abbrev;
    if (style == compact_with_option) {
      std::erase_if(local_text,
                    [](char character) { return character == '-' || character == ':'; });
      return local_text;
    }
    return local_text + (info.offset.count() == 0
                             ? "Z"
                             : table::format_utc_offset(info.offset.count()).substr(3));
  }
};

struct RandomTable {
  StringVector stations, parameters;
  std::vector<double> instants;
  Results results;
  TimeNotation notation;

  std::string get_cell(const std::string& station, double instant,
                       const std::string& parameter) const {
    const auto match = results.find({station, instant, parameter});
    return match == results.end() ? "" : match->second;
  }
  std::string write_cells(const std::string& station, double instant) const {
    std::string text;
    for (const std::string& parameter : parameters)
      text += ',' + get_cell(station, instant, parameter);
    return text;
  }
};

RandomTable make_random_table(Random& random, std::size_t station_count, TimeNotation notation) {
  RandomTable table{{"Mill Weir", "Long Reach", "Old Ford"},
                    {"COD", "TSS", "Turbidity", "Chloride"}};
  table.stations.resize(station_count);
  std::ranges::rotate(table.parameters, table.parameters.begin() + random.uniform_int(4));
  table.parameters.resize(2 + random.uniform_int(3));
  table.notation = std::move(notation);
  // Steps of up to 60 days cross changes of daylight saving, but avoid the hours around them.
  double instant = 1'609'502'400 + 86'400.0 * (random.uniform_int(365));  // Noon UTC in 2021.
  for (std::size_t count = 4 + random.uniform_int(8); count > 0; --count) {
    table.instants.push_back(instant + 60 * (1 + random.uniform_int(59)));
    instant += 86'400.0 * (1 + random.uniform_int(60));
  }
  for (const std::string& station : table.stations) {
    for (const double time : table.instants) {
      for (const std::string& parameter : table.parameters) {
        const unsigned kind = random.uniform_int(8);
        const double value = (1 + random.uniform_int(3000)) / 4.0;
        if (kind > 0 || time == table.instants[0])
          table.results[{station, time, parameter}] =
              fmt::format("{}{}", kind == 1 ? "<" : "", value);
      }
    }
  }
  return table;
}

std::string write_wide(const RandomTable& table) {
  std::string text = "station,time," + join(table.parameters, ",") + '\n';
  for (const std::string& station : table.stations) {
    for (const double time : table.instants)
      text += station + ',' + table.notation.write(time) + table.write_cells(station, time) + '\n';
  }
  return text;
}

std::string write_copied_sheets(const RandomTable& table) {
  return make_zip({{"checked.csv", write_wide(table)}, {"original.csv", write_wide(table)}});
}

std::string write_blocks(const RandomTable& table) {
  std::string text = "Annual report\n";
  for (const std::string& station : table.stations) {
    text += '\n' + station + "\ntime," + join(table.parameters, ",") + '\n';
    for (const double time : table.instants)
      text += table.notation.write(time) + table.write_cells(station, time) + '\n';
  }
  return text;
}

std::string write_sheet_per_parameter(const RandomTable& table) {
  ZipMembers sheets;
  for (const std::string& parameter : table.parameters) {
    std::string text = "time," + join(table.stations, ",") + '\n';
    for (const double time : table.instants) {
      text += table.notation.write(time);
      for (const std::string& station : table.stations)
        text += ',' + table.get_cell(station, time, parameter);
      text += '\n';
    }
    sheets.emplace_back(parameter + ".csv", text);
  }
  return make_zip(sheets);
}

std::string write_periods_above_parameters(const RandomTable& table) {
  std::string periods, names = "station", rows;
  for (const double time : table.instants) {
    periods += ',' + table.notation.write(time) + repeat_string(",", table.parameters.size() - 1);
    names += ',' + join(table.parameters, ",");
  }
  for (const std::string& station : table.stations) {
    rows += station;
    for (const double time : table.instants) rows += table.write_cells(station, time);
    rows += '\n';
  }
  return periods + '\n' + names + '\n' + rows;
}

std::string write_transposed(const RandomTable& table) {
  std::string text = "Parameter";
  for (const double time : table.instants) text += ',' + table.notation.write(time);
  for (const std::string& parameter : table.parameters) {
    text += '\n' + parameter;
    for (const double time : table.instants)
      text += ',' + table.get_cell(table.stations[0], time, parameter);
  }
  return text + '\n';
}

std::string write_time_per_tag(const RandomTable& table) {
  StringVector lines(table.instants.size() + 1);
  for (const std::string& parameter : table.parameters) {
    StringVector pairs{"Time," + parameter};
    for (const double time : table.instants) {
      const std::string cell = table.get_cell(table.stations[0], time, parameter);
      if (!cell.empty()) pairs.push_back(table.notation.write(time) + ',' + cell);
    }
    pairs.resize(lines.size(), ",");
    for (std::size_t i = 0; i < lines.size(); ++i) lines[i] += pairs[i] + ',';
  }
  return join(lines, "\n") + '\n';
}

std::string write_json_records(const RandomTable& table) {
  StringVector records;
  records.reserve(table.results.size());
  for (const auto& [key, cell] : table.results) {
    const auto& [station, time, parameter] = key;
    records.push_back(fmt::format(
        R"({{"station": "{}", "time": "{}", "parameter": "{}", "value": {}}})", station,
        table.notation.write(time), parameter, cell.starts_with('<') ? '"' + cell + '"' : cell));
  }
  return R"({"items": [)" + join(records, ",\n") + "]}";
}

Results read_results(const std::string& content, const RandomTable& expected_table) {
  const bool needs_zone = expected_table.notation.style == TimeNotation::compact_with_option;
  const table::Table table = read_table_from_string(
      content, {.time_zone = needs_zone ? expected_table.notation.zone : ""});
  const table::Column* stations = table.find_column("station") != nullptr
                                      ? table.find_column("station")
                                      : table.find_column("block");
  const std::vector<double> instants = table.find_time_column() != nullptr
                                           ? table::get_times_at_offset(table, 0)
                                           : std::vector(table.row_count(), 0.0);
  Results results;
  for (const std::string& parameter : expected_table.parameters) {
    for (RowIndex row = 0; row < table.row_count(); ++row) {
      const std::string cell = table.get_column(parameter).format_cell(row);
      const std::string station =
          stations != nullptr ? stations->format_cell(row) : expected_table.stations[0];
      // `+=` makes a result that is read twice differ from the expected one.
      if (!cell.empty()) results[{station, instants[row], parameter}] += cell;
    }
  }
  return results;
}

TEST(LayoutRoundTrip, ReadsBackARandomTableInEveryLayoutAndZone) {
  struct Layout {
    std::string (*write)(const RandomTable&);
    std::size_t station_count;
    bool has_times_in_header = false;  // In a header, an epoch number is not a time.
  };
  const std::array<Layout, 8> layouts{{{write_wide, 3},
                                       {write_copied_sheets, 2},
                                       {write_blocks, 3},
                                       {write_sheet_per_parameter, 3},
                                       {write_periods_above_parameters, 2, true},
                                       {write_transposed, 1, true},
                                       {write_time_per_tag, 1},
                                       {write_json_records, 2}}};
  Random random(1);
  for (const char* zone : {"Etc/UTC", "America/Denver", "Europe/Berlin", "Australia/Adelaide"}) {
    for (const auto style : {TimeNotation::iso_offset, TimeNotation::abbreviation,
                             TimeNotation::epoch, TimeNotation::compact_with_option}) {
      for (const Layout& layout : layouts) {
        if (layout.has_times_in_header && style == TimeNotation::epoch) continue;
        const RandomTable table = make_random_table(random, layout.station_count, {style, zone});
        const std::string content = layout.write(table);
        ASSERT_EQ(read_results(content, table), table.results)
            << "layout " << &layout - layouts.data() << " of\n"
            << write_wide(table);
      }
    }
  }
}

}  // namespace
}  // namespace thalweg::io
