#include "water/target_leakage.hpp"
#include "water/parameter_descriptor.hpp"
#include "water/support.hpp"

namespace thalweg::water {
namespace {

using FeatureTargetPairs = std::vector<std::array<std::string, 2>>;

TEST(TargetLeakage, DetectsEquivalentAndDerivedColumns) {
  for (const auto& [feature, target] :
       FeatureTargetPairs{{"Nitrate, water, filtered 71851 (mg/L as NO3)",
                           "Nitrate, water, filtered 00618 (mg/L as N)"},
                          {"NO3+NO2 (mg/L)", "NO3-N"},
                          {"Dissolved Oxygen (%Saturation)", "Dissolved Oxygen"},
                          {"DO (mg/L)", "ODO % sat"},
                          {"COD (kg/d)", "COD (mg/L)"},
                          {"COD #2", "COD"},
                          {"DO_perc", "DO"},
                          {"DO %-17A3", "DO mg/L-17A3"},
                          {"DO saturation (probe 2)", "DO"},
                          {"log COD", "COD"},
                          {"O2-Index [%] (2 m)", "O2 [mg/l] (2 m)"},
                          {"Low Range, µS/cm", "SpC, µS/cm"},
                          {"WQI", "DO"},
                          {"COD removal (%)", "COD effluent"},
                          {"BOD/COD ratio", "COD"},
                          {"pH mV", "pH"},
                          {"Ca", "Total hardness"},
                          {"Atrazine load", "Atrazine (µg/L)"}}) {
    EXPECT_TRUE(detect_target_leakage(make_test_column(feature), make_test_column(target)))
        << feature << " for " << target;
  }
}

TEST(TargetLeakage, AcceptsLegitimateFeatures) {
  for (const auto& [feature, target] : FeatureTargetPairs{{"DQO-E", "DQO-S"},
                                                          {"BOD5", "COD"},
                                                          {"TOC", "COD"},
                                                          {"Tw", "DO"},
                                                          {"Tw", "DO (%)"},
                                                          {"SSV-S", "SS-S"},
                                                          {"COD lag 1", "COD"},
                                                          {"Influent COD load", "Effluent COD"},
                                                          {"Air temperature", "Tw"},
                                                          {"x1", "y"},
                                                          {"O2-Index [%] (4 m)", "O2 [mg/l] (2 m)"},
                                                          {"Inlet (µS/cm)", "Outlet EC (µS/cm)"},
                                                          {"DO", "WQI"},
                                                          {"NO3-N", "TN"}}) {
    EXPECT_FALSE(detect_target_leakage(make_test_column(feature), make_test_column(target)))
        << feature << " for " << target;
  }
}

TEST(TargetLeakage, DistinguishesArsenicSymbolFromPreposition) {
  const table::Column arsenic = make_test_column("Arsenic");
  EXPECT_TRUE(detect_target_leakage(make_test_column("Total As conc"), arsenic));
  EXPECT_NE(identify_parameter(make_test_column("Well As, dissolved")).determinand, nullptr);
  EXPECT_EQ(identify_parameter(make_test_column("Surfactants (as Manoxol OT) (mg/L)")).determinand,
            nullptr);
}

}  // namespace
}  // namespace thalweg::water
