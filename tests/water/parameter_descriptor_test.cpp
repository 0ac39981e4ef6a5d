#include "water/parameter_descriptor.hpp"

#include <array>

#include "base/error.hpp"
#include "water/conversion.hpp"
#include "water/header_parser.hpp"
#include "water/match.hpp"
#include "water/support.hpp"
#include "water/target_leakage.hpp"
#include "water/unit.hpp"

namespace thalweg::water {
namespace {

using HeaderPairs = std::vector<std::array<std::string, 2>>;

std::string get_symbol(const std::string& header) {
  const Determinand* determinand = identify_parameter(make_test_column(header)).determinand;
  return determinand != nullptr ? determinand->symbol : "";
}

// Returns the factor from one header's unit and basis to the other's, or -1.
double get_factor(const std::string& from_header, const std::string& to_header) {
  const auto conversion = find_unit_conversion(identify_parameter(make_test_column(from_header)),
                                               identify_parameter(make_test_column(to_header)));
  return conversion ? conversion->factor : -1;
}

TEST(ParameterDescriptor, DistinguishesAnElectrodeSignalFromItsParameter) {
  EXPECT_EQ(identify_parameter("pH mV", "mV").determinand, nullptr);
  EXPECT_EQ(identify_parameter("pH", "mV").determinand, nullptr);
  EXPECT_FALSE(identify_parameter("pH mV", "mV").is_same_as(identify_parameter("pH", "")));
  EXPECT_EQ(parse_header("pH (mV)").name, "pH (mV)");
  EXPECT_NE(identify_parameter("ORP", "mV").determinand, nullptr);
}

TEST(ParameterDescriptor, DoesNotMatchANameInsideAnother) {
  for (const char* header :
       {"Calcite saturation index", "Triphenyl phosphate (ug/L)", "Methyl bromide (ug/L)",
        "Fluorescein WT", "Anatoxin LF (ug/L)", "Temperature, sediment (°C)",
        "Benzo(b)pyrene (ng/L)", "Phosphorus, particulate (mg/L)", "BOD, 20 day (mg/L)", "SST",
        "SST (°C)", "V (m/s)"})
    EXPECT_EQ(get_symbol(header), "") << header;
}

TEST(ParameterDescriptor, MatchesANameAmongKnownModifiers) {
  for (const auto& [header, symbol] : HeaderPairs{{"Final effluent BOD, 5 day (mg/L)", "BOD"},
                                                  {"Conductivity at 25 C", "SC"},
                                                  {"Max DO (2 m depth)", "DO"},
                                                  {"Nitrogen as Nitrite (mg/L)", "NO2"},
                                                  {"Total nitrogen as nitrate (mg/L)", "TN"},
                                                  {"Phosphorus, filtered (mg/L)", "DTP"},
                                                  {"Total Phosphorus, mixed forms", "TP"},
                                                  {"Reactive phosphorus", "PO4"},
                                                  {"Tin (mg/L)", "Sn"},
                                                  {"TIN (ug/L)", "Sn"},
                                                  {"TIN (mg/L)", "DIN"},
                                                  {"SST (mg/L)", "SS"},
                                                  {"U (ppb)", "U"}})
    EXPECT_EQ(get_symbol(header), symbol) << header;
}

TEST(ParameterDescriptor, SeparatesStatisticsAndMethods) {
  const auto are_same = [](const char* first, const char* second) {
    return identify_parameter(make_test_column(first))
        .is_same_as(identify_parameter(make_test_column(second)));
  };
  EXPECT_TRUE(are_same("Avg. temperature", "Tw, mean"));
  EXPECT_TRUE(are_same("Field pH", "pH"));
  EXPECT_FALSE(are_same("Field pH", "pH, laboratory"));
  EXPECT_FALSE(are_same("Lead, method 200.8", "Lead"));
  EXPECT_FALSE(are_same("DO (Maximum) 00300", "DO (Minimum) 00300"));
  EXPECT_FALSE(are_same("Methyl chloride", "Chloride"));
}

TEST(ParameterDescriptor, DetectsLeakageDespiteUnknownWords) {
  EXPECT_TRUE(detect_target_leakage(make_test_column("Anoxic zone DO (%)"),
                                    make_test_column("Anoxic zone DO (mg/L)")));
  EXPECT_TRUE(detect_target_leakage(make_test_column("pH, method 150.1"), make_test_column("pH")));
  EXPECT_TRUE(detect_target_leakage(make_test_column("DO maximum"), make_test_column("DO")));
  EXPECT_FALSE(
      detect_target_leakage(make_test_column("Calcite saturation index"), make_test_column("DO")));
  EXPECT_EQ(get_turnaround(make_test_column("Anoxic zone DO")), Turnaround::probe);
  EXPECT_EQ(get_turnaround(make_test_column("Methyl chloride")), Turnaround::slower);
}

TEST(UnitConversion, UsesTheStatedBasisOfEveryParameter) {
  // Ratios of standard atomic weights.
  EXPECT_NEAR(get_factor("NOx (mg/L as N)", "NOx (mg/L as NO3)"), 4.4266, 1e-3);
  EXPECT_NEAR(get_factor("TKN (mg/L)", "TKN (mg/L as NH3)"), 1.2159, 1e-3);
  EXPECT_NEAR(get_factor("TDP (mg/L as P)", "TDP (ug/L as PO4)"), 3066, 1);
  EXPECT_NEAR(get_factor("Urea (mg/L as N)", "Urea (mg/L as NH4)"), 1.2878, 1e-3);
  EXPECT_NEAR(get_factor("Silica as SiO2 (mg/L)", "Silica as Si (mg/L)"), 0.4674, 1e-3);
  EXPECT_NEAR(get_factor("Calcium as CaCO3 (mg/L)", "Ca (mg/L)"), 0.4004, 1e-3);
  EXPECT_NEAR(get_factor("Alkalinity (meq/L)", "Alkalinity (mg/L as CaCO3)"), 50.04, 0.01);
  EXPECT_NEAR(get_factor("SO4 (meq/L)", "SO4 (mg/L)"), 48.03, 0.01);
  EXPECT_NEAR(get_factor("NH4-N (µM)", "NH4-N (ug/L)"), 14.007, 1e-3);
}

TEST(UnitConversion, RejectsIncompatibleBases) {
  EXPECT_EQ(get_factor("Cl (mg/L as NaCl)", "Cl (mg/L)"), -1);
  EXPECT_EQ(get_factor("TOC (mg/L as CO2)", "TOC (mg/L)"), -1);
  EXPECT_EQ(get_factor("TN (mg/L as P)", "TN (mg/L as N)"), -1);
  EXPECT_EQ(get_factor("Urea (mg/L)", "Urea (mg/L as N)"), -1);
}

TEST(MatchColumn, ConvertsBasisOfModelFeature) {
  const table::Table table{.columns = {make_test_column("NOx (mg/L as NO3)", {62.004})},
                           .file_rows = {2}};
  EXPECT_EQ(match_column(table, "NOx (mg/L as N)", "NOx", "mg/L as N")->values[0], 14.007);
  EXPECT_THROW(match_column(table, "NOx (mg/L as P)", "NOx", "mg/L as P"), InputError);
}

TEST(Unit, DistinguishesMolarityFromLengthByLetterCase) {
  EXPECT_EQ(parse_unit("mM")->dimension, "molarity");
  EXPECT_EQ(parse_unit("mm")->dimension, "length");
}

TEST(HeaderParts, FindsAUnitBeforeARemark) {
  const table::Column column = make_test_column("Nitrate, mg/L (as N)");
  EXPECT_EQ(column.unit, "mg/L");
  EXPECT_EQ(identify_parameter(column).basis, "n");
}

}  // namespace
}  // namespace thalweg::water
