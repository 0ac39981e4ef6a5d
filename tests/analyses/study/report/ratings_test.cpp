#include "analyses/study/evaluation/ratings.hpp"

#include <gtest/gtest.h>

#include "analyses/study/report/result_fixture.hpp"
#include "base/measurement.hpp"

namespace thalweg::study {
namespace {

TEST(Ratings, AssignBoundaryScoreToLowerRating) {
  EXPECT_EQ(rate_nse(0.751), "very good");
  EXPECT_EQ(rate_nse(0.75), "good");
  EXPECT_EQ(rate_nse(0.65), "satisfactory");
  EXPECT_EQ(rate_nse(0.5), "unsatisfactory");
  EXPECT_EQ(rate_nse(missing_value), "");
}

TEST(Ratings, UsePbiasLimitsOfDeterminand) {
  EXPECT_EQ(rate_pbias(-25, "flow"), "unsatisfactory");
  EXPECT_EQ(rate_pbias(-25, "SS"), "good");
  EXPECT_EQ(rate_pbias(24.9, "TP"), "very good");
  EXPECT_EQ(rate_pbias(40, "NO3"), "satisfactory");
  EXPECT_EQ(rate_pbias(1, "DO"), "");
}

TEST(Ratings, ApplyOnlyToAMonthlySeriesOfARatedConstituentAtOneStation) {
  Result result = make_result_fixture();
  Analysis& analysis = result.analyses[0];
  analysis.target.determinand = "TP";
  EXPECT_FALSE(do_ratings_apply(analysis));  // The samples are daily.
  EXPECT_FALSE(render_output_file(result, "report.html").contains("NSE rating"));
  for (Sample& sample : analysis.samples) sample.time = sample.file_row * 30 * 86'400.0;
  EXPECT_TRUE(do_ratings_apply(analysis));
  EXPECT_TRUE(render_output_file(result, "report.html").contains("NSE rating"));
  analysis.target.determinand = "COD";
  EXPECT_FALSE(do_ratings_apply(analysis));
  analysis.target.determinand = "TP";
  analysis.samples.back().station = "Ford";
  EXPECT_FALSE(do_ratings_apply(analysis));
}

TEST(Ratings, RequireBothAcceptanceCriteria) {
  EXPECT_TRUE(meets_acceptance_criteria(0.81, 29));
  EXPECT_FALSE(meets_acceptance_criteria(0.8, 29));
  EXPECT_FALSE(meets_acceptance_criteria(0.81, 30));
  EXPECT_FALSE(meets_acceptance_criteria(0.81, -200));
}

}  // namespace
}  // namespace thalweg::study
