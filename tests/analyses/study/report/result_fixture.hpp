#pragma once

#include <string>
#include <string_view>

#include "analyses/study/result.hpp"

namespace thalweg::study {

struct ResultFixtureOptions {
  std::size_t sample_count = 40, input_count = 3;
  bool has_time = true, has_test = true;
  std::size_t fold_count = 5;
};

// Returns a Result with round numbers. Sample i is on row i + 2 and has the observed value i + 1;
// the last quarter is the test partition. Two learners are fitted to two input sets, and the best
// trial is trial 3: NGBoost on the second set. Trial 4 is the mean, which is the best baseline, and
// trial 5 is the linear model. The best trial's skills over trials 1, 4 and 5 are all clearly
// positive.
Result make_result_fixture(const ResultFixtureOptions& options = {});

// Adds station scores: the best trial beats the mean at Weir and is worse at Ford. Spring has too
// few samples for an NSE.
void add_stations(Analysis& analysis);
// Makes the test partition a network of those stations, with `skill` as the station-weighted skill.
void make_network(Analysis& analysis, const Skill& skill);
// In sample i, X0 is i modulo 3, and every other input is i.
void add_readings(Analysis& analysis);
// The best trial's scores on a validation. By default it has one sample, and skill is not shown.
struct ValidationFixtureOptions {
  std::size_t sample_count = 1;
  double mae = 2.5, nse = -0.5;
  Skill skill{4, 0.125, -0.25, 0.5};
};

void add_validation(Analysis& analysis, const std::string& name,
                    const ValidationFixtureOptions& options = {});
void add_selection_and_tuning(Analysis& analysis);

// Overwrites an existing score.
void set_score(std::vector<ml::Score>& scores, std::string_view partition, std::string_view metric,
               double value);

// Returns `result` with the evaluation that a study adds last. A fixture has none, so that a test
// can first change its scores.
Result evaluate_fixture(Result result);

// Evaluates `result`, and returns the bytes of its output file `name`.
std::string render_output_file(const Result& result, std::string_view name);

}  // namespace thalweg::study
