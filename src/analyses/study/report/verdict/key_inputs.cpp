#include "analyses/study/report/verdict/summary_context.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/sequence.hpp"

namespace thalweg::study {

std::string describe_key_inputs(const SummaryContext& context) {
  constexpr std::size_t max_inputs_named = 3;
  const std::vector<ShapImportance> importances = compute_shap_importances(context.best_trial);
  if (importances.empty()) return "The influence of each input was not computed for this model.";
  double total = 0;
  for (const ShapImportance& importance : importances) total += importance.mean_absolute_shap;
  std::vector<std::string> names, phrases;
  for (const auto& [position, mean_absolute_shap] : importances) {
    if (names.size() == max_inputs_named || mean_absolute_shap == 0) break;
    names.push_back(get_trial_input(context.analysis, context.best_trial, position).name);
    phrases.push_back(fmt::format("{} ({}{})", names.back(),
                                  document::format_percent(mean_absolute_shap / total),
                                  phrases.empty() ? " of all the inputs’ influence" : ""));
  }
  if (names.empty()) return "No input moves its estimates: it gives every sample the same value.";
  std::vector<std::string> pairs;
  for (const CorrelatedPair& pair : context.analysis.correlated_pairs) {
    if (pairs.size() < max_inputs_named && std::ranges::contains(names, pair.first))
      pairs.push_back(pair.first + " with " + pair.second);
  }
  return fmt::format(
      "It relies most on {}. This is association, not cause.{}", document::format_list(phrases),
      pairs.empty()
          ? ""
          : " Inputs that move together share the credit: " + document::format_list(pairs) + ".");
}

}  // namespace thalweg::study
