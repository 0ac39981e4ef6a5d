#include "stats/box_plot.hpp"

#include <gmock/gmock.h>

namespace thalweg::stats {
namespace {

using testing::ElementsAre;

TEST(BoxPlot, WhiskersEndAtValuesWithinFences) {
  // The quartiles are 3 and 7, so the fences are -3 and 13.
  const BoxPlot box = compute_box_plot({13.5, 2, 3, 4, 5, 6, 7, 13, -40});
  EXPECT_THAT((std::vector{box.lower_whisker, box.first_quartile, box.median, box.third_quartile,
                           box.upper_whisker}),
              ElementsAre(2, 3, 5, 7, 13));
  EXPECT_THAT(box.outliers, ElementsAre(-40, 13.5));
  EXPECT_EQ(compute_box_plot({8}).upper_whisker, 8);
}

}  // namespace
}  // namespace thalweg::stats
