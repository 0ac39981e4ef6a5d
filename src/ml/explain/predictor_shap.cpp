#include "ml/explain/predictor_shap.hpp"

#include <span>

#include "base/parallel.hpp"
#include "base/sequence.hpp"

namespace thalweg::ml {
namespace {

using ContributionColumns = std::vector<std::vector<double>>;

Explanation compute_linear_shap(const LinearOutput& linear, const Matrix& rows) {
  Explanation explanation{.method = "exact, against the training mean",
                          .base_value = linear.intercept};
  for (std::size_t feature = 0; feature < linear.terms.size(); ++feature) {
    explanation.contributions.push_back(
        map_to_vector(std::span(rows.columns[feature], rows.row_count),
                      [&](double x) { return linear.terms[feature].evaluate(x); }));
  }
  return explanation;
}

// Returns one `TreeShapInput` per raw output.
std::vector<TreeShapInput> make_tree_shap_inputs(const Ensemble& ensemble) {
  static const TreeGroup zero_group{{0.0}};
  std::vector<TreeShapInput> shap_inputs;
  const std::size_t output_count = ensemble.groups.size() * ensemble.groups[0].base_scores.size();
  if (output_count < ensemble.class_count) shap_inputs.push_back({zero_group});
  for (const TreeGroup& group :
       std::span(ensemble.groups)
           .first(ensemble.task_type() == TaskType::classification ? ensemble.groups.size() : 1)) {
    for (std::size_t output = 0; output < group.base_scores.size(); ++output)
      shap_inputs.push_back({group, output, ensemble.get_divisor()});
  }
  return shap_inputs;
}

std::vector<Explanation> explain_outputs(const Ensemble& ensemble, const Matrix& rows,
                                         const Matrix& background) {
  if (!ensemble.is_additive()) return {compute_interventional_shap(ensemble, rows, background)};
  return map_to_vector(make_tree_shap_inputs(ensemble), [&](const TreeShapInput& shap_input) {
    return compute_path_dependent_shap(shap_input, rows);
  });
}

std::vector<Explanation> explain_outputs(const LinearModel& linear, const Matrix& rows,
                                         const Matrix& /*background*/) {
  return map_to_vector(linear.outputs, [&](const LinearOutput& output) {
    return compute_linear_shap(output, rows);
  });
}

std::vector<Explanation> explain_outputs(const KernelModel& kernel, const Matrix& rows,
                                         const Matrix& background) {
  return {compute_kernel_machine_shap(kernel, rows, background)};
}

std::vector<Explanation> explain_outputs(const Blend& blend, const Matrix& rows,
                                         const Matrix& background) {
  return {compute_blend_shap(blend, rows, background)};
}

struct InteractionSupportVisitor {
  InteractionSupport operator()(const Ensemble& ensemble) const {
    return ensemble.is_additive() ? InteractionSupport::pairwise : InteractionSupport::none;
  }
  InteractionSupport operator()(const LinearModel&) const { return InteractionSupport::diagonal; }
  InteractionSupport operator()(const KernelModel&) const { return InteractionSupport::none; }
  InteractionSupport operator()(const Blend&) const { return InteractionSupport::none; }
};

// The interaction value of a pair is half the change in one feature's SHAP value between
// `other_feature` being present and absent.
void add_interaction_values(TreeShapInput shap_input, std::size_t other_feature, const Matrix& rows,
                            ContributionColumns& interactions) {
  const std::size_t feature_count = rows.columns.size();
  shap_input.conditioned_feature = other_feature;
  const ContributionColumns if_absent = compute_path_dependent_shap(shap_input, rows).contributions;
  shap_input.is_conditioned_present = true;
  const ContributionColumns if_present =
      compute_path_dependent_shap(shap_input, rows).contributions;
  for (std::size_t feature = 0; feature < feature_count; ++feature) {
    for (std::size_t row = 0; feature != other_feature && row < rows.row_count; ++row) {
      const double value = (if_present[feature][row] - if_absent[feature][row]) / 2;
      interactions[other_feature * feature_count + feature][row] = value;
      interactions[other_feature * feature_count + other_feature][row] -= value;
    }
  }
}

}  // namespace

std::vector<Explanation> compute_shap(const Predictor& predictor, const Matrix& rows,
                                      const Matrix& background) {
  return predictor.visit(
      [&](const auto& fitted) { return explain_outputs(fitted, rows, background); });
}

InteractionSupport get_interaction_support(const Predictor& predictor) {
  return predictor.visit(InteractionSupportVisitor());
}

std::vector<Explanation> compute_shap_interactions(const Predictor& predictor, const Matrix& rows) {
  const std::size_t feature_count = rows.columns.size();
  std::vector<Explanation> explanations = compute_shap(predictor, rows, {});
  for (Explanation& explanation : explanations) {
    ContributionColumns interactions(feature_count * feature_count,
                                     std::vector<double>(rows.row_count));
    for (std::size_t feature = 0; feature < feature_count; ++feature)
      interactions[feature * feature_count + feature] = explanation.contributions[feature];
    explanation.contributions = std::move(interactions);
  }
  if (get_interaction_support(predictor) == InteractionSupport::diagonal) return explanations;
  const std::vector<TreeShapInput> shap_inputs = make_tree_shap_inputs(predictor.get<Ensemble>());
  parallel_for(shap_inputs.size() * feature_count, [&](std::size_t task) {
    add_interaction_values(shap_inputs[task / feature_count], task % feature_count, rows,
                           explanations[task / feature_count].contributions);
  });
  return explanations;
}

}  // namespace thalweg::ml
