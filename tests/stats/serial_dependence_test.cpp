#include "stats/serial_dependence.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>

#include "base/sequence.hpp"
#include "ml/metrics/ranking_metrics.hpp"
#include "stats/statistics.hpp"

namespace thalweg::stats {
namespace {

constexpr std::size_t simulated_sample_count = 120, simulated_member_count = 40;

using SeriesGenerator = std::function<std::vector<double>(Random&)>;

// AR(1) with unit variance at each of `station_count` interleaved stations.
SeriesGenerator make_autoregression(double coefficient, std::size_t station_count = 1) {
  return [=](Random& random) {
    std::vector<double> values;
    while (values.size() < station_count) values.push_back(random.normal());
    while (values.size() < simulated_sample_count) {
      values.push_back(coefficient * values[values.size() - station_count] +
                       std::sqrt(1 - coefficient * coefficient) * random.normal());
    }
    return values;
  };
}

struct RejectionRates {
  double adjusted = 0, unadjusted = 0;
};

// Returns the rejection rates at the 5% level. The members are the top third of one series; the
// scores are a second series, plus `effect` for each member.
RejectionRates simulate_rejections(const SeriesGenerator& generate, std::size_t station_count = 1,
                                   double effect = 0) {
  constexpr int simulation_count = 1000;
  Random random(1);
  const ml::EnrichmentNullDistribution null_distribution(
      simulated_member_count, simulated_sample_count - simulated_member_count, Random(2));
  const auto stations = map_to_vector(make_indices(simulated_sample_count),
                                      [&](std::size_t i) { return i % station_count; });
  RejectionRates rates;
  for (int simulation = 0; simulation < simulation_count; ++simulation) {
    const std::vector<bool> is_member = map_to_vector(
        compute_ranks(generate(random)),
        [](double rank) { return rank >= simulated_sample_count - simulated_member_count; });
    std::vector<double> scores = generate(random);
    for (std::size_t i = 0; i < scores.size(); ++i) scores[i] += effect * is_member[i];
    const double enrichment = ml::Ranking(scores, is_member).compute_enrichment();
    const double inflation = estimate_variance_inflation(scores, is_member, stations);
    rates.adjusted += null_distribution.compute_p_value(enrichment, inflation) <= 0.05
                          ? 1.0 / simulation_count
                          : 0;
    rates.unadjusted +=
        null_distribution.compute_p_value(enrichment) <= 0.05 ? 1.0 / simulation_count : 0;
  }
  return rates;
}

TEST(SerialDependence, KeepsTheLevelAndPowerForIndependentSamples) {
  EXPECT_NEAR(simulate_rejections(make_autoregression(0)).adjusted, 0.05, 0.02);
  const RejectionRates power = simulate_rejections(make_autoregression(0), 1, 0.7);
  EXPECT_GT(power.adjusted, power.unadjusted - 0.05);
}

TEST(SerialDependence, ControlsFalsePositivesUnderAutocorrelation) {
  for (const std::size_t station_count : {1, 6}) {
    for (const double coefficient : {0.6, 0.9, 0.99}) {
      const RejectionRates rates =
          simulate_rejections(make_autoregression(coefficient, station_count), station_count);
      EXPECT_GT(rates.unadjusted, 0.08);
      EXPECT_LT(rates.adjusted, 0.07) << coefficient << " at " << station_count << " stations";
    }
  }
}

TEST(SerialDependence, ControlsFalsePositivesUnderUnrelatedSeasons) {
  const RejectionRates rates = simulate_rejections([](Random& random) {
    const double phase = 12 * random.uniform();
    return map_to_vector(make_indices(simulated_sample_count), [&](double month) {
      return std::sin((month + phase) * std::numbers::pi / 6) + 0.4 * random.normal();
    });
  });
  EXPECT_GT(rates.unadjusted, 0.5);
  EXPECT_LT(rates.adjusted, 0.07);
}

TEST(SerialDependence, ControlsFalsePositivesWhenStationsShareTheWeather) {
  constexpr std::size_t station_count = 8;
  const RejectionRates rates = simulate_rejections(
      [](Random& random) {
        double weather = 0;
        return map_to_vector(make_indices(simulated_sample_count), [&](std::size_t i) {
          if (i % station_count == 0) weather = random.normal();
          return weather + 0.4 * random.normal();
        });
      },
      station_count);
  EXPECT_GT(rates.unadjusted, 0.2);
  // With only 15 dates, the estimated factor is noisy and the test slightly liberal.
  EXPECT_LT(rates.adjusted, 0.09);
}

TEST(SerialDependence, StillDetectsAnEffectUnderAutocorrelation) {
  EXPECT_GT(simulate_rejections(make_autoregression(0.8), 1, 1.5).adjusted, 0.8);
}

TEST(SerialDependence, DoesNotMistakeAStationDifferenceForDependence) {
  Random random(1);
  const auto stations = map_to_vector(make_indices(200), [](std::size_t i) { return i % 2; });
  const auto scores =
      map_to_vector(stations, [&](double station) { return 5 * station + random.normal(); });
  const auto is_member = map_to_vector(stations, [](std::size_t station) { return station == 1; });
  EXPECT_LT(estimate_variance_inflation(scores, is_member, stations), 2);
}

}  // namespace
}  // namespace thalweg::stats
