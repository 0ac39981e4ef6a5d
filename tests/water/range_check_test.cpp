#include "water/range_check.hpp"
#include "water/quality_warnings.hpp"
#include "water/support.hpp"

namespace thalweg::water {
namespace {

using testing::ElementsAre;
using testing::Pair;

auto IsDiagnostic(const std::string& code, const auto&... arguments) {
  return testing::AllOf(testing::Field(&Diagnostic::code, code),
                        testing::Field(&Diagnostic::arguments, testing::Contains(arguments))...);
}

TEST(RangeCheck, KeepsValuesOfScaledColumn) {
  table::Column column = make_test_column("COD", {});
  for (int i = -20; i < 20; ++i) column.values.push_back(i / 10.0);
  EXPECT_THAT(*mask_out_of_range_values(column, make_indices(40)),
              IsDiagnostic("out_of_range_column", Pair("column", "COD")));
  EXPECT_EQ(column.compute_stats().detected_count, 40);
}

TEST(RangeCheck, SkipsUnitDependentBoundsWithoutUnit) {
  table::Column oxygen = make_test_column("DO", {120, -1}),
                temperature = make_test_column("Temp", {290, -2});
  mask_out_of_range_values(oxygen, make_indices(2));
  EXPECT_EQ(oxygen.compute_stats().sum, 120);
  EXPECT_FALSE(mask_out_of_range_values(temperature, make_indices(2)));
}

TEST(QualityWarnings, ReportsZerosAndCoordinateOutliers) {
  EXPECT_THAT(
      find_quality_warnings(make_test_column("As (ppb)", {0, 0, 0, 4}), make_indices(4)),
      ElementsAre(IsDiagnostic("frequent_zeros", Pair("count", "3"), Pair("detected_count", "4"))));
  EXPECT_THAT(
      find_quality_warnings(make_test_column("Rainfall (mm)", {0, 0, 0, 4}), make_indices(4)),
      ElementsAre());
  table::Column latitude = make_test_column("Latitude", {27.1, 27.4, 78.1, 26.9, 27.2, 27.0});
  latitude.role = table::ColumnRole::coordinate;
  EXPECT_THAT(
      find_quality_warnings(latitude, make_indices(6)),
      ElementsAre(IsDiagnostic("coordinate_outliers", Pair("value", "78.1"), Pair("row", "2"))));
}

}  // namespace
}  // namespace thalweg::water
