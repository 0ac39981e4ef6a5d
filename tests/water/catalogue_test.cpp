#include "water/catalogue.hpp"
#include "water/keywords.hpp"
#include "water/parameter_descriptor.hpp"
#include "water/support.hpp"
#include "water/unit.hpp"

namespace thalweg::water {
namespace {

TEST(Catalogue, HasNoDanglingReferences) {
  const auto& determinands = get_catalogue().determinands;
  for (const auto& [symbol, entry] : determinands) {
    EXPECT_TRUE(entry.unit.empty() || parse_unit(entry.unit)) << symbol;
    EXPECT_TRUE(entry.percent_symbol.empty() || determinands.contains(entry.percent_symbol))
        << symbol;
    EXPECT_TRUE(entry.dissolved_symbol.empty() || determinands.contains(entry.dissolved_symbol))
        << symbol;
    for (const auto& [acronym, other_symbol] : entry.acronyms)
      EXPECT_TRUE(determinands.contains(other_symbol)) << other_symbol;
    EXPECT_TRUE(entry.default_basis.empty() || entry.grams_per_mole.contains(entry.default_basis))
        << symbol;
    for (const std::string& other_symbol : entry.computed_from)
      EXPECT_TRUE(determinands.contains(other_symbol)) << other_symbol;
    for (const std::string& other_symbol : entry.depends_on)
      EXPECT_TRUE(determinands.contains(other_symbol)) << other_symbol;
    EXPECT_EQ(identify_parameter(symbol, entry.unit).determinand, &entry) << symbol;
  }
}

TEST(Tokenize, IgnoresCaseAccentsAndPunctuation) {
  EXPECT_THAT(tokenize("SiteID_Água (%)"), testing::ElementsAre("site", "id", "agua", "%"));
  EXPECT_EQ(make_lookup_key("B.O.D.₅ µg"), "bod5ug");
}

TEST(HeaderParts, ExtractsUnitFromAnyPosition) {
  const std::vector<std::array<std::string, 3>> cases{
      {"TP (mg/L)", "TP", "mg/L"},
      {"Temp, °C (LGR S/N: 1, SEN S/N: 2)", "Temp", "°C"},
      {"TP_ug_L", "TP", "ug_L"},
      {"Zn [mg/l] (2 m deep)", "Zn (2 m deep)", "mg/l"},
      {"DO%", "DO", "%"},
      {"Temp_F", "Temp", "F"},
      {"COD（mg/L）", "COD", "mg/L"},
      {"pH (std units)", "pH", ""},
      {"Silica (as SiO2) (mg/L)", "Silica (as SiO2)", "mg/L"},
      {"NO3 mg N/L", "NO3", "mg N/L"}};
  for (const auto& [header, stem, unit] : cases) {
    EXPECT_EQ(parse_header(header).stem, stem);
    EXPECT_EQ(parse_header(header).unit, unit);
  }
}

TEST(HeaderParts, DoesNotParseNameAsUnit) {
  for (const char* header : {"Fluoride (F)", "Ammonia(N)", "Organic C", "Flow (in)", "DBO (5, 20)",
                             "Vanadium (V)", "Site M", "Field pH", "SS-S"}) {
    EXPECT_EQ(parse_header(header).stem, header);
  }
}

TEST(ParameterDescriptor, RecognizesCommonNamesAndCodes) {
  const std::vector<std::array<std::string, 2>> cases{
      {"D.O.", "DO"},
      {"용존산소(DO)", "DO"},
      {"Dissolved Oxygen (%saturation)", "DO saturation"},
      {"DQO-S", "COD"},
      {"p00095", "SC"},
      {"Temperature, air", "Tair"},
      {"Temperature, water", "Tw"},
      {"Ammonia-Nitrogen", "NH4"},
      {"Nitrate plus nitrite", "NOx"},
      {"Total nitrogen [nitrate + nitrite], water 00600", "TN"},
      {"5-Day Biochemical Oxygen Demand", "BOD"},
      {"Plant B", ""}};
  for (const auto& [header, symbol] : cases) {
    const Determinand* determinand = identify_parameter(make_test_column(header)).determinand;
    EXPECT_EQ(determinand ? determinand->symbol : "", symbol) << header;
  }
}

TEST(ParameterDescriptor, ReportsTurnaround) {
  EXPECT_EQ(get_turnaround(make_test_column("COND-E")), Turnaround::probe);
  EXPECT_EQ(get_turnaround(make_test_column("COD (mg/L)")), Turnaround::same_day);
  EXPECT_EQ(get_turnaround(make_test_column("BOD5")), Turnaround::slower);
  EXPECT_EQ(get_turnaround(make_test_column("Atrazine")), Turnaround::slower);
  for (const char* name : {"District", "River name", "Salmonella"}) {
    table::Column category_column = make_test_column(name);
    category_column.type = table::ColumnType::category;
    EXPECT_EQ(get_turnaround(category_column) == Turnaround::probe, name[0] != 'S') << name;
  }
}

}  // namespace
}  // namespace thalweg::water
