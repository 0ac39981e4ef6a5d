#include <fmt/core.h>
#include <rapidcheck.h>

#include "base/error.hpp"
#include "water/conversion.hpp"
#include "water/match.hpp"
#include "water/support.hpp"

namespace thalweg::water {
namespace {

double convert_value(double value, const char* from, const char* to, const char* name = "") {
  const auto conversion = find_unit_conversion(from, to, name);
  return conversion ? (*conversion)(value) : -1;
}

TEST(UnitConversion, MatchesPublishedFactors) {
  EXPECT_EQ(convert_value(1200, "µg/L", "mg l-1"), 1.2);
  EXPECT_EQ(convert_value(98.6, "°F", "deg C"), 37);
  EXPECT_EQ(convert_value(32.18, "°F", "°C"), 0.1);
  EXPECT_EQ(convert_value(1.5, "dS/m", "umhos/cm"), 1500);
  EXPECT_NEAR(convert_value(1, "MGD", "cfs"), 1.5472, 1e-4);
  EXPECT_NEAR(convert_value(50, "mg/L as NO3", "mg N/L", "nitrate"), 11.3, 0.005);
  EXPECT_NEAR(convert_value(1, "mg/l P", "mg PO4/l", "phosphate"), 3.066, 0.001);
  EXPECT_NEAR(convert_value(250, "umol/L", "mg/L", "DO"), 8, 0.001);
}

TEST(UnitConversion, RejectsAmbiguousUnits) {
  EXPECT_EQ(convert_value(1, "%", "mg/L", "DO"), -1);
  EXPECT_EQ(convert_value(1, "mg/L", "mg/L as N", "nitrate"), -1);
  EXPECT_EQ(convert_value(1, "JTU", "NTU"), -1);
  EXPECT_EQ(convert_value(1, "", "mg/L"), -1);
}

TEST(UnitConversion, EqualsParsedDecimalValueExactly) {
  EXPECT_TRUE(rc::check([] {
    const double expected = std::stod(fmt::format("{}e-5", *rc::gen::inRange(0, 1'000'000'000)));
    RC_ASSERT(convert_value(expected * 1000, "ug/L", "mg/L") == expected);
  }));
}

// Returns the value matched to `feature_header` in a table whose columns hold 1000, 2000 and so on;
// or -1 if no column matches.
double get_matched_value(const std::string& feature_header,
                         const std::vector<std::string>& headers) {
  table::Table table{.source = "new.csv", .file_rows = {2}};
  for (const std::string& header : headers)
    table.columns.push_back(make_test_column(header, {1000.0 * (table.columns.size() + 1)}));
  const table::Column feature = make_test_column(feature_header);
  const std::optional<table::Column> match =
      match_column(table, feature.header, feature.name, feature.unit);
  return match ? match->values[0] : -1;
}

TEST(MatchColumn, MatchesByNameThenByCatalogue) {
  EXPECT_EQ(get_matched_value("TOC (mg/L)", {"pH", "toc (MG/L)"}), 2000);
  EXPECT_EQ(get_matched_value("TOC (mg/L)", {"pH", "TOC_ug_L"}), 2);
  EXPECT_EQ(get_matched_value("TOC (mg/L)", {"Total Organic Carbon (ppb)"}), 1);
  EXPECT_EQ(get_matched_value("DO (mg/L)", {"DO (%)", "Oxígeno disuelto (mg O2/l)"}), 2000);
  EXPECT_EQ(get_matched_value("Atrazine (µg/L)", {"ATRAZINE (ng/L)"}), 1);
  EXPECT_NEAR(get_matched_value("NO3-N (mg/L)", {"NO3 (mg/L)"}), 225.9, 0.05);
  EXPECT_EQ(get_matched_value("NO3-N", {"no3-n"}), 1000);
}

TEST(MatchColumn, RejectsDifferentLocationOrFraction) {
  EXPECT_EQ(get_matched_value("DQO-S", {"DQO-E"}), -1);
  EXPECT_EQ(get_matched_value("Iron, dissolved (mg/L)", {"Fe total (mg/L)"}), -1);
  EXPECT_EQ(get_matched_value("Tw (°C)", {"Air temperature (°C)"}), -1);
}

TEST(MatchColumn, AssumesOnlyDefaultUnits) {
  EXPECT_EQ(get_matched_value("TOC", {"TOC (µg/L)"}), 1);
  EXPECT_EQ(get_matched_value("TOC (mg/L)", {"TOC"}), 1000);
  EXPECT_EQ(get_matched_value("Flow (m3/s)", {"flow"}), 1000);
  EXPECT_THROW(get_matched_value("As", {"As (µg/L)"}), InputError);
  EXPECT_THROW(get_matched_value("Temp (°F)", {"Temp"}), InputError);
}

TEST(MatchColumn, ThrowsOnInconvertibleOrAmbiguousColumns) {
  EXPECT_THROW(get_matched_value("DO (mg/L)", {"DO (%)"}), InputError);
  EXPECT_THROW(get_matched_value("NO3-N (mg/L)", {"Nitrate (mg/L)"}), InputError);
  EXPECT_THROW(get_matched_value("SC (µS/cm)", {"EC (µS/cm)", "Conductivity (µS/cm)"}), InputError);
}

TEST(MatchColumn, ConvertsCensoringLimitsAndAddsNote) {
  table::Table table{.columns = {make_test_column("TP (µg/L)", {})}, .file_rows = {2, 3, 4}};
  for (const Measurement cell :
       {Measurement::below(50), Measurement::above(9000), Measurement::not_detected()})
    table.columns[0].push_back(cell);
  const table::Column match = *match_column(table, "TP (mg/L)", "TP", "mg/L");
  EXPECT_THAT((std::array{match.format_cell(0), match.format_cell(1), match.format_cell(2)}),
              testing::ElementsAre("<0.05", ">9", "ND"));
  EXPECT_THAT(match.notes,
              testing::ElementsAre(testing::Field(&Diagnostic::code, "converted_input")));
}

TEST(Threshold, AcceptsExplicitUnit) {
  EXPECT_EQ(parse_threshold("10ug/L", make_test_column("As (mg/L)")), 0.01);
  EXPECT_EQ(parse_threshold(" 10 ", make_test_column("As (ppb)")), 10);
  EXPECT_EQ(parse_threshold("500 µg/L", make_test_column("Nitrate (mg/L as N)")), 0.5);
  EXPECT_THROW(parse_threshold("10ug/L", make_test_column("As")), InputError);
  EXPECT_THROW(parse_threshold("high", make_test_column("As (ppb)")), InputError);
}

}  // namespace
}  // namespace thalweg::water
