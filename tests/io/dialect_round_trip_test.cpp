// Writes a random table in each dialect, with random units and bases, and reads it back.
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "io/support.hpp"
#include "water/conversion.hpp"

namespace thalweg::io {
namespace {

struct ReportedUnit {
  std::string text;
  // From the parameter's first unit. Computed from atomic weights, not the catalogue.
  double factor;
};

struct TestParameter {
  std::string name, symbol, usgs_code;
  std::vector<ReportedUnit> units;
};

const std::vector<TestParameter> test_parameters{
    {"Nitrate + Nitrite",
     "NOx",
     "00631",
     {{"mg/L as N", 1}, {"ug/L as N", 1e3}, {"mg/L as NO3", 4.42664}, {"umol/L", 71.3929}}},
    {"Orthophosphate",
     "PO4",
     "00671",
     {{"mg/L as P", 1}, {"mg/L as PO4", 3.06615}, {"ug P/L", 1e3}}},
    {"Calcium", "Ca", "00915", {{"mg/L", 1}, {"mg/L as CaCO3", 2.49728}, {"meq/L", 0.0499027}}},
    {"Zinc", "Zn", "01090", {{"ug/L", 1}, {"mg/L", 1e-3}, {"ng/L", 1e3}}}};

// In `row`, {0} is the station, {1} the date, {2} the parameter, {3} its USGS code, {4} the unit,
// and {5} the result, for which `detected` or `censored` is filled with the number.
struct AgencyFormat {
  std::string header, row, detected, censored;
};

const std::vector<AgencyFormat> agency_formats{
    {"site,date,parameter,unit,value", "{0},{1},{2},{4},{5}", "{}", "<{}"},
    {"MonitoringLocationIdentifier,ActivityStartDate,CharacteristicName,ResultMeasure/"
     "MeasureUnitCode,"
     "ResultMeasureValue,ResultDetectionConditionText,DetectionQuantitationLimitMeasure/"
     "MeasureValue",
     "{0},{1},{2},{4},{5}", "{},,", ",Not Detected,{}"},
    {"Location_Identifier,Activity_StartDate,Result_Characteristic,Result_MeasureUnit,Result_"
     "Measure,"
     "Result_ResultDetectionCondition,DetectionLimit_TypeA,DetectionLimit_MeasureA,"
     "DetectionLimit_TypeB,DetectionLimit_MeasureB",
     "{0},{1},{2},{4},{5}", "{},,,,,", ",Not Present,Upper Reporting Limit,9e6,Reporting limit,{}"},
    {"MonitoringLocationID,ActivityStartDate,CharacteristicName,ResultUnit,ResultValue,"
     "ResultDetectionCondition,ResultDetectionQuantitationLimitMeasure",
     "{0},{1},{2},{4},{5}", "{},,", ",Below Detection/Quantification Limit,{}"},
    {"sample.samplingPoint.notation,sample.sampleDateTime,determinand.label,determinand.unit.label,"
     "resultQualifier.notation,result",
     "{0},{1},{2},{4},{5}", ",{}", "<,{}"},
    {"samplingPoint.notation,phenomenonTime,determinand.prefLabel,unit,result",
     "{0},{1},{2},{4},{5}", "{}", "<{}"},
    {"site_no,sample_dt,parm_cd,remark_cd,result_va", "{0},{1},{2} ({4}),{5}", "E,{}", "<,{}"},
    {"monitoring_location_id,time,parameter_code,unit_of_measure,value,qualifier",
     "{0},{1},{3},{4},{5}", "{},", "{},['LESSTHAN']"},
    {"EMS_ID,COLLECTION_START,PARAMETER,UNIT,RESULT_LETTER,RESULT", "{0},{1},{2},{4},{5}", ",{}",
     "<,{}"},
    {"StationCode,SampleDate,Analyte,Unit,Result,ResultQualCode,MDL", "{0},{1},{2},{4},{5}",
     "{},=,-88", ",ND,{}"},
    {"code_station,date_prelevement,libelle_parametre,symbole_unite,resultat,code_remarque",
     "{0},{1},{2},{4},{5}", "{},1", "{},10"},
    {"sys_loc_code,sample_date,chemical_name,result_unit,result_value,detect_flag,"
     "reporting_detection_limit",
     "{0},{1},{2},{4},{5}", "{},Y,", ",N,{}"},
    {"LocCode,Sampled_Date_Time,ChemName,Result_Unit,Prefix,Result", "{0},{1},{2},{4},{5}", ",{}",
     "<,{}"}};

// Indexed by sample, then by parameter. A sample's station is its index.
using ExpectedResults = std::vector<std::vector<Measurement>>;

ExpectedResults make_random_results(std::mt19937& random) {
  ExpectedResults results(12);
  for (std::vector<Measurement>& sample : results) {
    for (std::size_t i = 0; i < test_parameters.size(); ++i) {
      const double value = static_cast<double>(1 + random() % 5000) / 100;
      sample.push_back(random() % 4 == 0 ? Measurement::below(value) : Measurement::exactly(value));
    }
  }
  return results;
}

std::string write_agency_csv(const AgencyFormat& agency_format, const ExpectedResults& results,
                             std::mt19937& random) {
  std::vector<std::string> rows;
  for (std::size_t sample = 0; sample < results.size(); ++sample) {
    for (std::size_t i = 0; i < test_parameters.size(); ++i) {
      const TestParameter& parameter = test_parameters[i];
      const ReportedUnit& unit = parameter.units[random() % parameter.units.size()];
      const Measurement result = results[sample][i];
      const std::string cells = fmt::format(
          fmt::runtime(result.is_censored() ? agency_format.censored : agency_format.detected),
          fmt::format("{:.6f}", result.high * unit.factor));
      rows.push_back(fmt::format(fmt::runtime(agency_format.row), fmt::format("S{}", sample),
                                 "2021-04-23", parameter.name, parameter.usgs_code, unit.text,
                                 cells));
    }
  }
  std::ranges::shuffle(rows, random);
  std::string text = agency_format.header + "\n";
  for (const std::string& row : rows) text += row + "\n";
  return text;
}

void expect_results(const table::Table& table, const ExpectedResults& expected) {
  ASSERT_EQ(table.row_count(), expected.size());
  ASSERT_EQ(table.columns.size(), 2 + test_parameters.size());
  ASSERT_EQ(table.columns[0].role, table::ColumnRole::station);
  for (std::size_t i = 0; i < test_parameters.size(); ++i) {
    const table::Column& column = table.get_column(test_parameters[i].symbol);
    const std::optional<water::UnitConversion> conversion =
        water::find_unit_conversion(column.unit, test_parameters[i].units[0].text, column.name);
    ASSERT_TRUE(conversion) << column.header;
    for (RowIndex row = 0; row < table.row_count(); ++row) {
      const Measurement actual = (*conversion)(column.get_measurement(row));
      const Measurement expected_value =
          expected[std::stoul(table.columns[0].format_cell(row).substr(1))][i];
      EXPECT_EQ(actual.is_censored(), expected_value.is_censored()) << column.header;
      EXPECT_NEAR(actual.high, expected_value.high, 1e-4 + 1e-4 * expected_value.high)
          << column.header;
    }
  }
}

TEST(Dialect, RoundTripsRandomTablesInEveryFormatUnitAndBasis) {
  for (const AgencyFormat& agency_format : agency_formats) {
    for (std::uint32_t seed = 0; seed < 5; ++seed) {
      std::mt19937 random(seed);
      const ExpectedResults expected = make_random_results(random);
      const std::string text = write_agency_csv(agency_format, expected, random);
      SCOPED_TRACE(text);
      expect_results(read_table_from_string(text), expected);
    }
  }
}

}  // namespace
}  // namespace thalweg::io
