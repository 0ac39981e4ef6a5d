#include "pipeline/model_shap.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <functional>

#include "base/sequence.hpp"
#include "ml/learners/registry.hpp"
#include "pipeline/importance.hpp"
#include "support/fitting.hpp"

namespace thalweg::pipeline {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

// Returns Shapley values by their definition, enumerating every coalition.
std::vector<double> compute_shapley_values(
    unsigned feature_count, const std::function<double(unsigned)>& evaluate_coalition) {
  const std::vector<double> coalition_values =
      map_to_vector(make_indices(1U << feature_count), std::cref(evaluate_coalition));
  std::vector<double> values(feature_count);
  for (unsigned coalition = 0; coalition < coalition_values.size(); ++coalition) {
    const int size = std::popcount(coalition);
    for (unsigned feature = 0; feature < feature_count; ++feature) {
      if ((coalition >> feature & 1) != 0) continue;
      const double weight = std::tgamma(size + 1) * std::tgamma(feature_count - size) /
                            std::tgamma(feature_count + 1);
      values[feature] +=
          weight * (coalition_values[coalition | 1U << feature] - coalition_values[coalition]);
    }
  }
  return values;
}

double evaluate_path_dependent(const ml::Tree& tree, std::size_t node_index,
                               const TestDataset& data, RowIndex row, unsigned present_mask) {
  const ml::Node& node = tree.nodes[node_index];
  if (node.is_leaf()) return tree.value(node_index);
  const std::size_t left = node_index + node.left_offset;
  const auto evaluate_child = [&](std::size_t child) {
    return evaluate_path_dependent(tree, child, data, row, present_mask);
  };
  if ((present_mask >> node.feature & 1) != 0)
    return evaluate_child(tree.goes_left(node, data.x[node.feature][row]) ? left : left + 1);
  return (tree.nodes[left].cover * evaluate_child(left) +
          tree.nodes[left + 1].cover * evaluate_child(left + 1)) /
         node.cover;
}

double evaluate_interventional(const auto& model, const TestDataset& data, RowIndex row,
                               TestDataset masked, unsigned present_mask) {
  for (std::size_t feature = 0; feature < data.x.size(); ++feature) {
    if ((present_mask >> feature & 1) != 0)
      std::ranges::fill(masked.x[feature], data.x[feature][row]);
  }
  const std::vector<double> predicted = model.predict(masked.matrix());
  return std::accumulate(predicted.begin(), predicted.end(), 0.0) / predicted.size();
}

std::vector<double> get_row_contributions(const ml::Explanation& shap, RowIndex row) {
  return map_to_vector(shap.contributions, [&](const std::vector<double>& feature_values) {
    return feature_values[row];
  });
}

void expect_additivity(const ml::Explanation& shap, const std::vector<double>& predicted) {
  const auto compute_total = [&](RowIndex row) {
    const std::vector<double> contributions = get_row_contributions(shap, row);
    return std::accumulate(contributions.begin(), contributions.end(), shap.base_value);
  };
  EXPECT_THAT(map_to_vector(make_indices(predicted.size()), compute_total),
              Pointwise(DoubleNear(1e-9), predicted));
}

class TreeShap : public testing::TestWithParam<std::string> {
 protected:
  ml::Ensemble fit_trees(const TestDataset& data) const {
    if (GetParam() == "log_normal")
      return fit_test_ensemble(
          "ngboost", data,
          {{"n_estimators", "12"}, {"learning_rate", "0.2"}, {"Dist", "LogNormal"}});
    return fit_test_ensemble(GetParam(), data, make_small_ensemble_parameters(GetParam()));
  }
};

INSTANTIATE_TEST_SUITE_P(, TreeShap, testing::ValuesIn([] {
                           std::vector<std::string> names = list_tree_learners();
                           names.emplace_back("log_normal");
                           return names;
                         }()),
                         [](const auto& test) { return test.param; });

TEST_P(TreeShap, MatchesBruteForce) {
  const TestDataset data = make_edge_case_dataset(4, 6, 2),
                    background = make_edge_case_dataset(5, 6, 3);
  const ml::Ensemble model = fit_trees(make_edge_case_dataset(200, 6, 1));
  const ml::Explanation interventional =
      ml::compute_interventional_shap(model, data.matrix(), background.matrix());
  for (RowIndex row = 0; row < 4; ++row) {
    const auto interventional_value = [&](unsigned present_mask) {
      return evaluate_interventional(model, data, row, background, present_mask);
    };
    EXPECT_THAT(get_row_contributions(interventional, row),
                Pointwise(DoubleNear(1e-11), compute_shapley_values(6, interventional_value)));
    if (!model.is_additive()) continue;
    const auto path_dependent_value = [&](unsigned present_mask) {
      double sum = 0;
      for (const ml::Tree& tree : model.groups[0].trees)
        sum += evaluate_path_dependent(tree, 0, data, row, present_mask);
      return sum / model.get_divisor();
    };
    EXPECT_THAT(get_row_contributions(ml::compute_path_dependent_shap(
                                          {model.groups[0], 0, model.get_divisor()}, data.matrix()),
                                      row),
                Pointwise(DoubleNear(1e-11), compute_shapley_values(6, path_dependent_value)));
  }
}

TEST(KernelMachineShap, MatchesBruteForceForEachKernel) {
  const TestDataset data = make_edge_case_dataset(19, 7, 2),
                    background = make_edge_case_dataset(5, 7, 3);
  for (const ml::Parameters& kernel :
       {ml::Parameters{}, ml::Parameters{{"gamma", "3"}},
        ml::Parameters{{"kernel", "poly"}, {"degree", "1"}},
        ml::Parameters{{"kernel", "poly"}, {"degree", "4"}, {"coef0", "1"}}}) {
    const auto model = fit_test_model("svr", make_edge_case_dataset(60, 7, 1), kernel)
                           .predictor.get<ml::KernelModel>();
    const ml::Explanation shap =
        ml::compute_kernel_machine_shap(model, data.matrix(), background.matrix());
    for (const RowIndex row : {0, 9, 18}) {
      const auto interventional_value = [&](unsigned present_mask) {
        return evaluate_interventional(model, data, row, background, present_mask);
      };
      EXPECT_THAT(get_row_contributions(shap, row),
                  Pointwise(DoubleNear(1e-11), compute_shapley_values(7, interventional_value)));
    }
    expect_additivity(shap, model.predict(data.matrix()));
  }
}

TEST(BlendShap, MatchesBruteForceAndSumsToPredictionWithManyFeatures) {
  const TestDataset data = make_edge_case_dataset(3, 6, 2),
                    background = make_edge_case_dataset(5, 6, 3);
  const ml::Blend blend =
      fit_test_model("blend", make_edge_case_dataset(80, 6, 1)).predictor.get<ml::Blend>();
  const ml::Explanation shap = ml::compute_blend_shap(blend, data.matrix(), background.matrix());
  for (RowIndex row = 0; row < 3; ++row) {
    const auto interventional_value = [&](unsigned present_mask) {
      return evaluate_interventional(blend, data, row, background, present_mask);
    };
    EXPECT_THAT(get_row_contributions(shap, row),
                Pointwise(DoubleNear(1e-11), compute_shapley_values(6, interventional_value)));
  }
  const TestDataset wide = make_edge_case_dataset(60, 70, 2);
  const Model model = fit_test_model("blend", wide);
  expect_additivity(explain(model, wide.matrix())[0], model.predictor.predict(wide.matrix()));
}

TEST(KernelMachineShap, SumsToPredictionWithManyFeatures) {
  const TestDataset data = make_edge_case_dataset(30, 65, 2);
  for (const char* kernel : {"rbf", "linear", "poly"}) {
    const Model model =
        fit_test_model("svr", make_edge_case_dataset(50, 65, 1), {{"kernel", kernel}});
    expect_additivity(explain(model, data.matrix())[0], model.predictor.predict(data.matrix()));
  }
}

TEST_P(TreeShap, SumsToPredictionWithManyFeatures) {
  const TestDataset data = make_edge_case_dataset(300, 70, 5),
                    background = make_edge_case_dataset(3, 70, 6);
  const ml::Ensemble model = fit_trees(make_edge_case_dataset(200, 70, 4));
  expect_additivity(
      explain(Model{.predictor = model, .background = background.x}, data.matrix())[0],
      model.predict(data.matrix()));
}

TEST(Shap, InteractionValuesMatchBruteForce) {
  const TestDataset data = make_edge_case_dataset(3, 5, 2);
  const Model model = fit_test_model("lightgbm", make_edge_case_dataset(300, 5, 1),
                                     make_small_ensemble_parameters("lightgbm"));
  const ml::Explanation interactions = explain_interactions(model, data.matrix())[0];
  expect_additivity(interactions, model.predictor.predict(data.matrix()));
  for (unsigned other_feature = 0; other_feature < 5; ++other_feature) {
    // The value function is half the marginal contribution of `other_feature`, which is a null
    // player in it.
    const auto half_marginal_value = [&](unsigned present_mask) {
      double sum = 0;
      for (const ml::Tree& tree : model.predictor.get<ml::Ensemble>().groups[0].trees) {
        sum += evaluate_path_dependent(tree, 0, data, 1, present_mask | 1U << other_feature) -
               evaluate_path_dependent(tree, 0, data, 1, present_mask & ~(1U << other_feature));
      }
      return sum / 2;
    };
    const std::vector<double> expected = compute_shapley_values(5, half_marginal_value);
    for (unsigned feature = 0; feature < 5; ++feature) {
      EXPECT_TRUE(feature == other_feature ||
                  std::abs(interactions.contributions[feature * 5 + other_feature][1] -
                           expected[feature]) < 1e-11);
    }
  }
}

TEST(Shap, SumsToCalibratedLogOddsForClassification) {
  const TestDataset data = make_edge_case_dataset(20, 4, 2);
  for (const std::string& learner : ml::list_learner_names()) {
    if (!ml::get_learner_traits(learner).supports_classification) continue;
    for (const std::size_t class_count : {2, 4}) {
      Model model =
          fit_test_model(learner, discretize_target(make_edge_case_dataset(200, 4, 1), class_count),
                         make_small_ensemble_parameters(learner));
      ml::Calibration& calibration = model.postprocessor.calibration;
      calibration.slope = 1.7;
      calibration.offsets[1] = -0.4;
      calibration.epsilon = 0.01;
      for (const auto& shap :
           {explain(model, data.matrix()), explain_interactions(model, data.matrix())}) {
        std::vector<double> totals;
        for (std::size_t i = 0; i < 20 * class_count; ++i) {
          const std::vector<double> contributions =
              get_row_contributions(shap.at(i % class_count), i / class_count);
          totals.push_back(std::accumulate(contributions.begin(), contributions.end(),
                                           shap[i % class_count].base_value));
          if (class_count == 2) totals.back() = 1 / (1 + std::exp(-totals.back()));
        }
        if (class_count > 2) ml::softmax_rows(totals, class_count);
        EXPECT_THAT(totals, Pointwise(DoubleNear(1e-9), model.predict(data.matrix()).probabilities))
            << learner << class_count;
      }
    }
  }
}

TEST(Importance, IsConcentratedOnInformativeFeature) {
  TestDataset data = make_edge_case_dataset(400, 4, 3);
  data.y = data.x[2];
  data = discretize_target(data, 2);
  for (const std::string& learner : list_tree_learners()) {
    const Model model = fit_test_model(learner, data);
    EXPECT_GT(compute_gain_importances(model)[2], learner == "catboost" ? 0.6 : 0.85) << learner;
    const auto compute_error = [&](const ml::PredictionBatch& predictions) {
      return std::ranges::count_if(
                 make_indices(400),
                 [&](RowIndex row) { return predictions.predicted[row] != data.y[row]; }) /
             400.0;
    };
    // With the only informative feature permuted, two balanced classes give an error rate of 0.5.
    EXPECT_THAT(compute_permutation_importances(model, data.matrix(), compute_error, Random(0)),
                Pointwise(DoubleNear(0.05), {0.0, 0.0, 0.5, 0.0}))
        << learner;
  }
}

TEST(Shap, SumsToPredictionAtDepth100) {
  // Each feature is nonzero in exactly one row, so each split separates only one row.
  TestDataset data{.x = std::vector(110, std::vector<double>(110))};
  for (RowIndex row = 0; row < 110; ++row) {
    data.x[row][row] = 1;
    data.y.push_back(std::sin(row));
  }
  const ml::Ensemble model = fit_test_ensemble("decision_tree", data);
  ASSERT_GE(model.groups[0].trees[0].compute_depth(), 100U);
  expect_additivity(ml::compute_path_dependent_shap({model.groups[0]}, data.matrix()), data.y);
}

TEST(Shap, SampledValuesAreDeterministicAndMatchStandardError) {
  const TestDataset data = make_edge_case_dataset(10, 12, 8),
                    background = make_edge_case_dataset(8, 12, 9);
  const ml::Ensemble model = fit_test_ensemble("adaboost", make_edge_case_dataset(200, 12, 7));
  ASSERT_EQ(model.get_used_features().size(), 12U);
  const ml::Explanation exact =
      ml::compute_interventional_shap(model, data.matrix(), background.matrix());
  const ml::Explanation sampled =
      ml::compute_interventional_shap(model, data.matrix(), background.matrix(), 0);
  EXPECT_EQ(exact.standard_error, 0);
  EXPECT_EQ(
      ml::compute_interventional_shap(model, data.matrix(), background.matrix(), 0).contributions,
      sampled.contributions);
  double max_error = 0;
  for (std::size_t feature = 0; feature < 12; ++feature) {
    for (RowIndex row = 0; row < 10; ++row)
      max_error = std::max(max_error, std::abs(sampled.contributions[feature][row] -
                                               exact.contributions[feature][row]));
  }
  EXPECT_GT(max_error, 0.5 * sampled.standard_error);
  EXPECT_LT(max_error, 4 * sampled.standard_error);
}

}  // namespace
}  // namespace thalweg::pipeline
