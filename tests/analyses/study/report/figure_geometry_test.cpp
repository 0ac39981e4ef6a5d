// Compares the geometry rendered in the browser with the plotted values.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "analyses/study/report/browser.hpp"
#include "analyses/study/report/result_fixture.hpp"

namespace thalweg::study {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Returns a figure of the best trial. The observed test values are 31 to 40, and the errors
// alternate between +0.5 and -0.5.
const PageFigure& get_rendered_figure(const std::string& name) {
  static const RenderedPage page = open_report(make_result_fixture());
  return page.by_model.at(0).at(name);
}

// Returns the angle that `chord` spans on the right half of the circle, where the metrics are.
double compute_chord_angle(const PageMark& chord) {
  std::vector<double> angles;
  for (std::size_t i = 0; i + 1 < chord.outline.size(); i += 2) {
    const double x = chord.outline[i], y = chord.outline[i + 1];
    if (x > 0 && std::hypot(x, y) > 0.999 * std::hypot(chord.outline[0], chord.outline[1]))
      angles.push_back(std::atan2(y, x));
  }
  return std::ranges::max(angles) - std::ranges::min(angles);
}

TEST(FigureGeometry, ChordWidthIsProportionalToScore) {
  // Ordered by metric (r, NSE, RMSE, MAE), then by learner. The NSEs are equal, and the RMSEs are 2
  // and 3.
  const std::vector<PageMark>& chords = get_rendered_figure("chord").marks;
  const auto get_angle = [&](std::size_t chord) { return compute_chord_angle(chords.at(chord)); };
  EXPECT_NEAR(get_angle(2) / get_angle(3), 1, 0.002);
  EXPECT_NEAR(get_angle(4) / get_angle(5), 2 / 3.0, 0.002);
  EXPECT_NEAR(get_angle(4) + get_angle(5), get_angle(2) + get_angle(3), 0.001);
  EXPECT_EQ(chords[4].fill, get_rendered_figure("scatter").marks[0].fill);
}

TEST(FigureGeometry, BoxSpansQuartiles) {
  // The quartiles are 33.25 and 37.75 for the observations, and 33.5 and 37.5 for the predictions.
  const std::vector<PageMark>& boxes = get_rendered_figure("box").marks;
  EXPECT_NEAR(boxes.at(0).width / boxes.at(1).width, 4.5 / 4, 0.005);
  EXPECT_NEAR(boxes.at(0).x, boxes.at(1).x, 0.1);
  EXPECT_EQ(get_rendered_figure("violin").bands, 3);
}

TEST(FigureGeometry, WaterfallAndForcePlotSpanBaseValueToPrediction) {
  // From the base value 10 to the prediction 39.5, X2 contributes three quarters and X1 one
  // quarter.
  const std::vector<PageMark>& marks = get_rendered_figure("waterfall").marks;
  const PageMark &first = marks.at(0), &second = marks.at(1), &base = marks.at(2),
                 &end = marks.at(3);
  EXPECT_NEAR(first.width / second.width, 3, 0.01);
  EXPECT_NEAR(first.x - first.width / 2, base.x, 0.6);
  EXPECT_NEAR(first.x + first.width / 2, second.x - second.width / 2, 0.1);
  EXPECT_NEAR(second.x + second.width / 2, end.x, 0.6);
  EXPECT_THAT(get_rendered_figure("waterfall").text,
              AllOf(HasSubstr("X2 = 38.0 mg/L"), HasSubstr("+22.1"), HasSubstr("39.5")));

  // An arrow's tail adds 4 pixels to its width.
  const std::vector<PageMark>& arrows = get_rendered_figure("force").marks;
  EXPECT_NEAR((arrows.at(0).width - 4) / (arrows.at(1).width - 4), 3, 0.01);
  EXPECT_GT(arrows[0].x, arrows[1].x);
}

TEST(FigureGeometry, OverestimateHasPositiveResidual) {
  const std::vector<PageMark>& points = get_rendered_figure("residual_series").marks;
  EXPECT_LT(points.at(0).y, points.at(1).y - 100);
  EXPECT_NEAR(points.at(0).y, points.at(2).y, 0.1);
  EXPECT_THAT(get_rendered_figure("error_by_concentration").text,
              AllOf(HasSubstr("31.0 to 35.0"), HasSubstr("0.500")));
}

TEST(FigureGeometry, LineOnLogAxesIsFittedInLogSpace) {
  Result result = make_result_fixture();
  Analysis& analysis = result.analyses[0];
  for (Sample& sample : analysis.samples) sample.observed = std::pow(2, sample.observed - 31);
  Predictions& test = analysis.trials[3].predictions.back();
  for (std::size_t i = 0; i < 10; ++i)
    test.predicted[i] = std::exp(2) * std::sqrt(analysis.samples[30 + i].observed);
  EXPECT_THAT(open_report(result).by_model.at(0).at("scatter").text,
              HasSubstr("ln y = 0.500 ln x + 2.00"));
}

TEST(FigureGeometry, BeeswarmSeparatesTiesAndDependencePlotIsToScale) {
  // Consecutive pairs of predictions are equal.
  const std::vector<PageMark>& swarm = get_rendered_figure("shap_beeswarm").marks;
  EXPECT_NEAR(swarm.at(0).x, swarm.at(1).x, 0.1);
  EXPECT_GT(std::abs(swarm.at(0).y - swarm.at(1).y), 2);
  const std::vector<PageMark>& points = get_rendered_figure("dependence").marks;
  EXPECT_NEAR((points.at(0).y - points.at(8).y) / (points.at(0).y - points.at(2).y), 4, 0.01);
  EXPECT_NEAR((points.at(9).x - points.at(0).x) / (points.at(1).x - points.at(0).x), 9, 0.01);
}

}  // namespace
}  // namespace thalweg::study
